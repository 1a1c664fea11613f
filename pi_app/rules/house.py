"""House rules. Each is declared once, as a field of `HouseRules` with a `Rule` beside it.

The game sheet, the configuration, the menu, the page and Ralph's cache all read `RULES`.
"""

from typing import Annotated, Any, Literal, Self, get_type_hints

from msgspec import Struct
from msgspec.structs import replace

from pi_app.rules.refusal import Refused, nearest, quoted
from pi_app.rules.text import whole_number, yes_or_no

Value = int | bool | str


class Rule(Struct, frozen=True):
    """How a house rule is offered to people."""

    label: str
    note: str  # This must fit one line of a small display.
    values: range | tuple[Value, ...] = (False, True)
    changes_odds: bool = True  # False for a rule that only moves quarters.
    disputed: bool = False  # Tables argue about it, so menus list it first.


_HOLDS, _QUARTERS = range(5, 1001, 5), range(21)


class HouseRules(Struct, frozen=True):
    """The rules of one game. The journal stores these, so a new field goes last, with a default."""

    target: Annotated[int, Rule("Target", "pass it for the final round", range(100, 10001, 5))] = (
        1000
    )
    open: Annotated[int, Rule("To open", "the least for a first hold", _HOLDS)] = 65
    hold: Annotated[int, Rule("To hold", "the least for later holds", _HOLDS)] = 35
    rolls: Annotated[int, Rule("Rolls", "for six dice; 0: no limit", range(7))] = 3
    ante: Annotated[int, Rule("Ante", "quarters into the pot", _QUARTERS, changes_odds=False)] = 1
    straight_pays: Annotated[
        int, Rule("Straight pays", "quarters from each player", _QUARTERS, changes_odds=False)
    ] = 1
    need_one_or_five: Annotated[
        bool, Rule("Need a 1 or 5", "yes: a bare 2 2 2 is a bust", disputed=True)
    ] = False
    four_and_pair: Annotated[bool, Rule("Four and a pair", "yes: counts as three pairs")] = False
    must_roll_again: Annotated[bool, Rule("Must roll again", "yes: no HOLD on hot dice")] = False
    refund: Annotated[
        Literal["next_roll", "turn"],
        Rule("Refund", "when a bust costs quarters", ("next_roll", "turn"), changes_odds=False),
    ] = "next_roll"
    tie: Annotated[
        Literal["split", "first"], Rule("A tie", "split the pot, or first wins", ("split", "first"))
    ] = "split"

    def changed(self, changes: dict[str, Any]) -> Self:
        return replace(self, **changes)

    def differences(self, other: "HouseRules") -> dict[str, Value]:
        """Return our value for each rule on which `other` disagrees."""
        ours = {name: getattr(self, name) for name in RULES}
        return {name: value for name, value in ours.items() if value != getattr(other, name)}


RULES: dict[str, Rule] = {
    name: hint.__metadata__[0]
    for name, hint in get_type_hints(HouseRules, include_extras=True).items()
    if name in HouseRules.__struct_fields__
}
ALLOWED = {name: rule.values for name, rule in RULES.items()}


def spell(value: Value) -> str:
    """Write a rule's value as a game sheet does."""
    return str(value).lower()


def allowed(name: str) -> str:
    """Say which values a rule may take."""
    values = ALLOWED[name]
    if isinstance(values, range):
        return f"{values[0]} to {values[-1]}" + (", in fives" if values.step == 5 else "")
    return " or ".join(map(spell, values))


def read_rule(name: str, text: str) -> tuple[str, Value]:
    """Read a rule's name and value as somebody typed them."""
    name = _key(name)
    if name not in ALLOWED:
        rules = ", ".join(ALLOWED)
        raise Refused(f"no rule is called {quoted(name)} (only {rules}){nearest(name, ALLOWED)}")
    values = ALLOWED[name]
    value: Value | None
    if isinstance(values, range):
        value, hint = whole_number(text), ""
    else:
        value = yes_or_no(text) if isinstance(values[0], bool) else _key(text)
        hint = nearest(text, map(spell, values))
    if value is None or value not in values:
        raise Refused(f"{name} must be {allowed(name)}, not {quoted(text)}{hint}")
    return name, value


def _key(text: str) -> str:
    return "_".join(text.lower().replace("-", " ").split())
