"""What the player who is up should know or do, as facts, with words for displays of every size."""

from enum import Enum, auto

from msgspec import Struct


class PromptKind(Enum):
    TO_OPEN = auto()
    TO_HOLD = auto()
    MAY_HOLD = auto()
    MUST_ROLL = auto()
    BUST_COSTS = auto()
    HOLD_OR_RISK = auto()
    HOLD_ENDS_IT = auto()
    AHEAD = auto()
    TO_BEAT = auto()
    SO_FAR = auto()
    HOLD_LEADS = auto()
    HOLD_WINS = auto()
    HOLD_TIES = auto()
    HOLD_LOSES = auto()
    HOT_DICE = auto()
    ONE_ROLL = auto()
    BAD_KEEP = auto()
    LOST = auto()
    LOST_FOR_NEXT = auto()
    LOST_FOR_THROW = auto()
    UNSURE = auto()
    UNSURE_BUST = auto()
    IF_MISREAD = auto()
    THROW_WAITS = auto()
    THROW_WAITS_FOR_HOLD = auto()
    THROW_WAITS_FOR_NEXT = auto()
    ADVICE = auto()
    CHANCE = auto()
    TIP_LONG_KEEP = auto()
    TIP_END_TURN = auto()
    TIP_UNDO = auto()
    TIP_UNDO_BUTTON = auto()
    TIP_MENU = auto()


class Prompt(Struct, frozen=True):
    kind: PromptKind
    value: int | str = ""
    name: str = ""

    @property
    def urgent(self) -> bool:
        """An urgent prompt is shown lit, and never left off."""
        return self.kind in _URGENT

    @property
    def is_tip(self) -> bool:
        return self.kind in _TIPS

    @property
    def wordings(self) -> tuple[str, ...]:
        """Return ways to say it, from the fullest to the shortest. `{}` stands for the name."""
        texts = _URGENT.get(self.kind) or _TIPS.get(self.kind) or _PLAIN[self.kind]
        return tuple(text.replace("$", str(self.value)) for text in texts)


# In these tables `$` stands for the prompt's value.
_URGENT = {
    PromptKind.HOLD_ENDS_IT: ("HOLD starts the final round", "HOLD: final round"),
    PromptKind.HOLD_LEADS: ("HOLD leads by $", "HOLD leads"),
    PromptKind.HOLD_WINS: ("HOLD wins by $", "HOLD wins"),
    PromptKind.HOLD_TIES: ("HOLD ties",),
    PromptKind.HOLD_LOSES: ("HOLD loses",),
    PromptKind.HOT_DICE: ("HOLD, or throw on",),
    PromptKind.ONE_ROLL: ("$ in ONE roll", "All in ONE roll?"),
    PromptKind.LOST: ("$",),
    PromptKind.LOST_FOR_NEXT: ("$: press NEXT", "$: NEXT"),
    PromptKind.LOST_FOR_THROW: ("$: {} throws",),
    PromptKind.UNSURE: ("Read right? KEEP: yes", "Right? KEEP: yes"),
    PromptKind.UNSURE_BUST: ("Bust? NEXT: yes",),
    PromptKind.IF_MISREAD: ("No: nudge the dice",),
    PromptKind.THROW_WAITS: ("$ waits",),
    PromptKind.THROW_WAITS_FOR_HOLD: ("$ waits for HOLD", "$ waits: HOLD"),
    PromptKind.THROW_WAITS_FOR_NEXT: ("$ waits for NEXT", "$ waits: NEXT"),
    PromptKind.ADVICE: ("Ralph: $",),
}
_PLAIN = {
    PromptKind.TO_OPEN: ("$ to open", "$ more"),
    PromptKind.TO_HOLD: ("$ to hold", "$ more"),
    PromptKind.MAY_HOLD: ("HOLD for $", "HOLD OK"),
    PromptKind.MUST_ROLL: ("Must roll again",),
    PromptKind.BAD_KEEP: ("$",),  # It shows on the way to every triple, so it must not alarm.
    PromptKind.HOLD_OR_RISK: ("HOLD, or risk -$", "Bust: -$"),
    PromptKind.BUST_COSTS: ("A bust now costs $", "Bust: -$"),
    PromptKind.AHEAD: ("$ ahead",),
    PromptKind.TO_BEAT: ("to beat {}",),
    PromptKind.SO_FAR: ("+$ so far",),
    PromptKind.CHANCE: ("Chance to win: $", "Chance: $"),
}
_TIPS = {
    PromptKind.TIP_LONG_KEEP: ("Long press KEEP: +$", "Long KEEP: +$"),
    PromptKind.TIP_END_TURN: ("NEXT busts, HOLD banks",),
    PromptKind.TIP_UNDO: ("Long press NEXT: undo", "Long NEXT: undo"),
    PromptKind.TIP_UNDO_BUTTON: ("UNDO takes a press back", "UNDO goes back"),
    PromptKind.TIP_MENU: ("Long press HOLD: menu", "Long HOLD: menu"),
}
