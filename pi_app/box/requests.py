"""What a paired phone may ask of the table."""

from msgspec import Struct

from pi_app.rules.actions import Action, Undo
from pi_app.rules.house import HouseRules


class Amend(Struct, frozen=True):
    """A past turn, by its number, really was this seat's and banked this much."""

    turn: int
    seat: int
    banked: int


class NextGame(Struct, frozen=True):
    """It starts at once with `now`, or if nothing has happened in the game on the table."""

    players: tuple[str, ...]
    rules: HouseRules
    now: bool = False


class Rename(Struct, frozen=True):
    """A new spelling for anyone who has ever played, by their permanent id."""

    player: int
    name: str


Request = Action | Undo | Amend | NextGame | Rename


class Answer(Struct, frozen=True):
    revision: int  # of the saved, afterwards
    refusal: str | None = None
    stale: bool = False  # refused because the phone had not seen the latest revision
