"""What goes into `step`, and what comes out."""

from enum import Enum, StrEnum, auto

from msgspec import Struct

from pi_app.box.requests import Answer, Request
from pi_app.buttons.button import Button
from pi_app.gamelog.entries import Row
from pi_app.history.ledger import Ledger
from pi_app.odds.advice import Advice, Strength
from pi_app.rules.game import Game
from pi_app.tower.messages import Ack, Hello, Mark, Throw
from pi_app.view.model import PairingCode


class Edge(Struct, frozen=True):
    """A pin changed, bounce and all."""

    button: Button
    down: bool


class Turned(Struct, frozen=True):
    clicks: int  # of the knob, clockwise


class Saved(Struct, frozen=True):
    revision: int


class SaveFailed(Struct, frozen=True):
    pass


class AskRalph(Struct, frozen=True):
    game: Game
    strength: Strength


class Advised(Struct, frozen=True):
    question: AskRalph
    advice: Advice | None  # None if Ralph failed


class Requested(Struct, frozen=True):
    """By a phone that had seen this revision."""

    ticket: int
    request: Request
    revision: int


class Served(Struct, frozen=True):
    """The page is up."""

    watched: bool


class Late(Struct, frozen=True):
    """A game has ended past bedtime."""


class Trouble(Struct, frozen=True):
    """Something about the box itself that whoever sits at it must be told."""

    title: str
    text: str
    warning: str = ""  # two words that stay on the board


class SelfTest(Struct, frozen=True):
    pass


PageEvent = PairingCode | Ledger | Late | Trouble | SelfTest  # each opens a page
Input = (
    Edge | Turned | Saved | SaveFailed | Hello | Throw | Advised | Requested | Served | PageEvent
)


class Save(Struct, frozen=True):
    rows: tuple[Row, ...]


class Sound(StrEnum):
    ACCEPTED = "accepted"
    REFUSED = "refused"
    UNSURE = "unsure"
    BANKED = "banked"
    BUST = "bust"
    FANFARE = "fanfare"
    WIN = "win"


class Answered(Struct, frozen=True):
    ticket: int
    answer: Answer


class Command(Enum):
    INVITE = auto()
    UNPAIR = auto()
    COUNT_TONIGHT = auto()
    SHUT_DOWN = auto()


Effect = Save | Sound | Mark | Ack | AskRalph | Answered | Command
