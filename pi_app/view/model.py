"""Everything that is on show, as plain data. Each display picks what it has room for."""

from enum import Enum, auto

from msgspec import Struct

from pi_app.facts.fact import Fact
from pi_app.facts.fact import Kind as Kind
from pi_app.rules.names import RALPH as RALPH
from pi_app.rules.scoring import Faces
from pi_app.view.button import Button
from pi_app.view.catalogue import CATALOGUE
from pi_app.view.catalogue import Style as Style

Legend = tuple[tuple[str, str], ...]  # Each pair is a button and what it does.
NEEDS = CATALOGUE[Kind.NEEDS].short.format(points="").strip()  # Displays set its figure apart.
SPELLING_KEYS, SPELLING_BACK = ("KEEP", "HOLD", "NEXT"), "long NEXT: back"
STAY_CONNECTED = "no internet? stay connected"  # Phones offer to leave the box's own Wi-Fi.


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

    def __str__(self) -> str:
        return self.text.replace("{}", self.name) if self.name else self.text

    @property
    def without_name(self) -> str:
        return self.text.replace("{}", "").strip()


class Prompt(Struct, frozen=True):
    """Something that the player who is up should know or do."""

    fact: Fact
    style: Style
    wordings: tuple[str, ...]  # from the fullest to the shortest, with `{}` for the name
    name: str = ""

    @property
    def urgent(self) -> bool:
        return self.style is Style.URGENT


class DiceView(Struct, frozen=True):
    kept: Faces = ()
    chosen: Faces = ()  # typed or picked, and not kept yet
    rolled: Faces = ()  # on the table, and not chosen
    in_hand: int = 0
    unsure: bool = False


class TurnView(Struct, frozen=True):
    name: str
    begun: bool
    points: int
    goal: int  # Enough to allow a hold, or take the lead in the chase.
    needs: int | None  # A chaser has still to get this much.
    dice: DiceView | None
    rolls_left: int | None
    prompts: tuple[Prompt, ...]  # The one that matters most is first.
    total: Prompt  # the player's own
    tips: tuple[Prompt, ...] = ()  # about the box's own buttons
    legend: Legend = ()  # empty once the buttons have been learnt

    @property
    def lines(self) -> tuple[Line, ...]:
        """Return the prompts in their fullest words."""
        return tuple(Line(prompt.wordings[0], prompt.name) for prompt in self.prompts)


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
    asks: bool = False  # Its rows make no sense without its title.


class EntryView(Struct, frozen=True):
    """A number being entered, with a strip of choices if it has one."""

    title: str
    value: str
    choices: tuple[str, ...]
    cursor: int
    note: str
    legend: Legend
    asked: bool = False  # It is a question in play, and no menu, so anyone may see it.


class SpellingChoice(Struct, frozen=True):
    """The letters that one button stands for."""

    lines: tuple[str, ...]  # Each line is what one button would stand for next.
    brief: str


class SpellingView(Struct, frozen=True):
    """A name being spelt. KEEP, HOLD and NEXT each choose some of the letters, in that order."""

    title: str
    text: str
    choices: tuple[SpellingChoice, ...]
    dialled: str = ""  # The knob points at this letter.


class ScoreCell(Struct, frozen=True):
    """One finished turn on the score sheet."""

    turn: int  # Turns are numbered from 1.
    column: int
    row: int
    points: int  # A bust has 0, or less if it brought a penalty.
    void: bool = False  # The points are written down, and do not count.
    straights: int = 0


class ScoreSheetView(Struct, frozen=True):
    """The score sheet, with a column for each player and the oldest turn in the top row."""

    names: tuple[str, ...]
    totals: tuple[int, ...]
    cells: tuple[ScoreCell, ...]
    cursor: int  # an index into `cells`
    legend: Legend


class TextView(Struct, frozen=True):
    title: str
    text: str
    legend: Legend
    box_only: bool = False  # The text may name a file, so no phone is shown it.


class PatternView(Struct, frozen=True):
    """The self-test, on every display."""

    prompt: str


class PairingCode(Struct, frozen=True):
    """What the box shows to a phone that wants to pair."""

    code: str
    address: str  # for typing, such as 192.168.1.20:8080
    qr: tuple[tuple[bool, ...], ...]  # True is dark. It has no margin, and at most 29 rows.
    wifi: bool = False  # Then `address` is the name of a network, and `code` is its password.


PageView = (
    ListView | EntryView | SpellingView | ScoreSheetView | TextView | PatternView | PairingCode
)


class Notice(Struct, frozen=True):
    """News, a note or a refusal. If it has a name, its first line is about that player."""

    style: Style
    title: str = ""
    lines: tuple[Line, ...] = ()
    faces: Faces = ()
    since: int = 0
    name: str = ""
    points: int = 0  # banked, or so far
    short_titles: tuple[str, ...] = ()


class Bar(Struct, frozen=True):
    """A long press that is on its way, with the times at which its bar starts and is full."""

    label: str
    start: int
    full: int


class View(Struct, frozen=True):
    main: TurnView | ResultView | PageView
    standings: tuple[Standing, ...]  # from first place to last
    seats: tuple[str, ...]  # Every name in the game is here, leavers included.
    since: int  # Scrolling and rotation count from this time, which is that of the last press.
    notice: Notice | None = None
    latest_notice: Notice | None = None  # kept until the next press, for slow displays
    bar: Bar | None = None
    warnings: tuple[str, ...] = ()
    light: float = 1.0  # a fraction of full brightness
    resting: bool = False  # The box has been idle for long enough to guard against burn-in.
    lamps: frozenset[Button] = frozenset()
    target: int = 0
    colours: tuple[int, ...] = ()  # each seat's, as the page numbers them; seat order if empty

    @property
    def entering(self) -> bool:
        return isinstance(self.main, TurnView) and self.main.begun

    @property
    def leader(self) -> Standing | None:
        return next((standing for standing in self.standings if standing.leads), None)

    @property
    def up(self) -> Standing | None:
        return next((standing for standing in self.standings if standing.up), None)

    @property
    def still_to_play(self) -> list[Standing]:
        """Return the chasers who come after the player who is up."""
        return [s for s in self.standings if s.chase is ChaseStatus.TO_PLAY and not s.up]
