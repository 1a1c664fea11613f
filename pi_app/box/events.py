"""What goes into `step` (an `Input`), and what comes out of it (an `Effect`)."""

from enum import Enum, StrEnum, auto

from msgspec import Struct

from pi_app.box.requests import Answer, MayEndTurn, Request
from pi_app.buttons.button import Button
from pi_app.gamelog.entries import Row
from pi_app.history.ledger import Ledger
from pi_app.odds.advice import Advice, Strength
from pi_app.rules.game import Game
from pi_app.tower.messages import Ack, Hello, Mark, Throw
from pi_app.view.model import PairingCode


class Edge(Struct, frozen=True):
    """A button's pin changed. It has not been debounced."""

    button: Button
    down: bool
    client: str = ""  # This names the phone that pressed it, if one did.
    lasted: int = 0  # By the kernel's clock, the pin had been the other way for this many ms.


class Turned(Struct, frozen=True):
    """The knob turned by this many clicks, clockwise."""

    clicks: int


class Saved(Struct, frozen=True):
    """Every row up to this revision is on disk."""

    revision: int


class SaveFailed(Struct, frozen=True):
    """The disk refused a save, which will be tried again."""


class AskRalph(Struct, frozen=True):
    game: Game
    strength: Strength


class Advised(Struct, frozen=True):
    """Ralph has answered a question, or with None, has failed to."""

    question: AskRalph
    advice: Advice | None


class Requested(Struct, frozen=True):
    """A phone that had seen this revision asks for a change. `Answered` quotes the ticket."""

    ticket: int
    request: Request | MayEndTurn
    revision: int
    client: str = "phone"  # Each paired phone has its own.


class PageServed(Struct, frozen=True):
    """The web page is up, and somebody may be watching it."""

    watched: bool


class Reminder(Struct, frozen=True):
    """A text to show between games, at a time or before the rematch if that is sooner."""

    title: str
    text: str
    at: int
    mark: int  # It is dropped if play moves on from this `SavedState.mark`.


class Trouble(Struct, frozen=True):
    """A fault of the box itself, which the people at the table must be told of."""

    title: str
    text: str
    warning: str = ""  # These two words stay on the display.


class SelfTest(Struct, frozen=True):
    """The builder wants to test the buttons and displays."""


class HotspotSwitched(Struct, frozen=True):
    """The box's own Wi-Fi is now on, with this code to join it, or with None, off."""

    code: PairingCode | None
    failure: str = ""


MenuEvent = PairingCode | Ledger | Reminder | Trouble | SelfTest  # Each opens a menu page.
Input = (
    Edge
    | Turned
    | Saved
    | SaveFailed
    | Hello
    | Throw
    | Advised
    | Requested
    | PageServed
    | HotspotSwitched
    | MenuEvent
)


class Save(Struct, frozen=True):
    """The rows of one press, to be stored together or not at all."""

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
    """Deliver this answer to the request that has this ticket."""

    ticket: int
    answer: Answer


class Command(Enum):
    """A job for the daemon that a menu item asks for."""

    INVITE = auto()
    UNPAIR = auto()
    START_HOTSPOT = auto()
    STOP_HOTSPOT = auto()
    COUNT_TONIGHT = auto()
    SHUT_DOWN = auto()


Effect = Save | Sound | Mark | Ack | AskRalph | Answered | Command
