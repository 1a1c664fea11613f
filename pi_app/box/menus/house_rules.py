"""The house rules, in the players' words."""

from functools import partial

from msgspec.structs import replace

from pi_app.box.menus.navigation import enter, leave, swap
from pi_app.box.menus.pages import Adder, Dial, Listing, Option, given
from pi_app.box.state import BoxState
from pi_app.gamelog import commands
from pi_app.rules.house import ALLOWED, Value

# The ruling that tables dispute most comes first.
_WORDS = {
    "need_one_or_five": ("Need a 1 or 5", "yes: a bare 2 2 2 is a bust"),
    "target": ("Target", "pass it for the final round"),
    "open": ("To open", "the least for a first hold"),
    "hold": ("To hold", "the least for later holds"),
    "rolls": ("Rolls", "for six dice; 0: no limit"),
    "ante": ("Ante", "quarters into the pot"),
    "straight_pays": ("Straight pays", "quarters from each player"),
    "four_and_pair": ("Four and a pair", "yes: counts as three pairs"),
    "must_roll_again": ("Must roll again", "yes: no HOLD on hot dice"),
    "refund": ("Refund", "when a bust costs quarters"),
    "tie": ("A tie", "split the pot, or first wins"),
}
_VALUES = {"False": "no", "True": "yes", "next_roll": "next roll", "turn": "all turn"}


def open_rules(box: BoxState) -> BoxState:
    return enter(box, _listing(box))


def _listing(box: BoxState) -> Listing:
    saved = box.saved
    options = []
    for name, (label, note) in _WORDS.items():
        value = str(getattr(saved.preferences.next_rules, name))
        options.append(Option(label, given(_edit, name), _VALUES.get(value, value), note))
    now = saved.game is None or saved.log.untouched
    return Listing("House rules" if now else "Rules, next game", tuple(options), verb="change")


def _edit(box: BoxState, name: str) -> BoxState:
    value, values = getattr(box.saved.preferences.next_rules, name), ALLOWED[name]
    if not isinstance(values, range):
        return _change(name, box, values[1 - values.index(value)])
    page = Dial if values.step == 1 else Adder
    return enter(box, page(_WORDS[name][0], value, values, partial(_dialled, name)))


def _dialled(name: str, box: BoxState, value: int) -> BoxState:
    return _change(name, leave(box), value)


def _change(name: str, box: BoxState, value: Value) -> BoxState:
    rules = box.saved.preferences.next_rules.changed({name: value})
    box = replace(box, saved=commands.change_rules(box.saved, rules))
    return swap(box, _listing(box).moved(list(_WORDS).index(name)))
