"""What the table should see, as plain data. The words are decided here and the pixels elsewhere."""

from enum import Enum, auto

from msgspec import Struct

from pi_app.buttons.button import Button
from pi_app.rules.names import RALPH as RALPH
from pi_app.rules.scoring import Faces

Legend = tuple[tuple[str, str], ...]  # a button, and what it does


class ChaseStatus(Enum):
    TO_PLAY = auto()
    OUT = auto()


class Standing(Struct, frozen=True):
    name: str
    score: int
    open: bool
    up: bool
    leads: bool
    chase: ChaseStatus | None = None


class Line(Struct, frozen=True):
    """A few words. `{}` stands for the name, which is the part to shorten if room is tight."""

    text: str
    name: str = ""
    urgent: bool = False

    def __str__(self) -> str:
        return self.text.replace("{}", self.name) if self.name else self.text


class DiceView(Struct, frozen=True):
    kept: Faces = ()
    chosen: Faces = ()  # typed or marked, and not kept yet
    rolled: Faces = ()  # on the table, and not chosen
    in_hand: int = 0
    unsure: bool = False


class TurnView(Struct, frozen=True):
    name: str
    begun: bool  # somebody is entering it, so nothing should rotate
    points: int
    goal: int  # the points that would allow a hold, or win the chase
    needs: int | None  # what a chaser still has to get
    dice: DiceView | None
    lines: tuple[Line, ...]
    legend: Legend = ()


class ResultView(Struct, frozen=True):
    winners: tuple[str, ...]
    score: int
    lines: tuple[Line, ...]
    legend: Legend


class ListView(Struct, frozen=True):
    title: str
    rows: tuple[tuple[str, str], ...]  # a label and a value
    cursor: int
    note: str
    legend: Legend


class EntryView(Struct, frozen=True):
    """A number or a name being entered, with a strip of choices if it has one."""

    title: str
    value: str
    choices: tuple[str, ...]
    cursor: int
    note: str
    legend: Legend
    spelling: bool = False


class SheetCell(Struct, frozen=True):
    """One finished turn on the score sheet."""

    turn: int  # Turns are numbered from 1.
    column: int
    row: int
    points: int  # A bust has 0.
    struck: bool = False  # The points are written down, and do not count.
    straights: int = 0


class SheetView(Struct, frozen=True):
    """The score sheet, with a column for each player and the oldest turn in the top row."""

    names: tuple[str, ...]
    totals: tuple[int, ...]
    cells: tuple[SheetCell, ...]
    cursor: int  # This is an index into `cells`.
    legend: Legend


class TextView(Struct, frozen=True):
    title: str
    text: str
    legend: Legend


class PatternView(Struct, frozen=True):
    """The self-test, on every display."""

    prompt: str


class PairingCode(Struct, frozen=True):
    """What the box shows to a phone that wants to pair."""

    code: str  # digits
    address: str  # to be typed, such as 192.168.1.20:8080
    qr: tuple[tuple[bool, ...], ...]  # true where dark; no margin; at most 29 modules across


PageView = ListView | EntryView | TextView | PatternView | PairingCode


class News(Enum):
    NOTE = auto()
    REFUSAL = auto()
    BANKED = auto()
    BUST = auto()
    STRAIGHT = auto()
    HOT_DICE = auto()
    CHASE = auto()
    WIN = auto()


class Notice(Struct, frozen=True):
    news: News
    title: str = ""
    lines: tuple[Line, ...] = ()
    faces: Faces = ()
    since: int = 0


class Bar(Struct, frozen=True):
    """A long press on its way."""

    label: str
    start: int
    full: int


class View(Struct, frozen=True):
    main: TurnView | ResultView | PageView
    standings: tuple[Standing, ...]
    seats: tuple[str, ...]  # every name in the game, leavers included
    since: int  # the last press, from which scrolling and rotation count
    notice: Notice | None = None
    latest_notice: Notice | None = None  # until the next press, for displays that scroll it
    notice_since: int = 0
    bar: Bar | None = None
    warnings: tuple[str, ...] = ()
    light: float = 1.0  # of full brightness; 0 is blank
    resting: bool = False  # idle for long enough to care about burn-in
    lamps: frozenset[Button] = frozenset()

    @property
    def entering(self) -> bool:
        return isinstance(self.main, TurnView) and self.main.begun

    @property
    def foremost(self) -> list[Standing]:
        """The player up and the leader, who come first where players take turns on show."""
        up = [standing for standing in self.standings if standing.up]
        leader = [standing for standing in self.standings if standing.leads][:1]
        return list(dict.fromkeys(up + leader))
