"""All that the box knows at one moment."""

from collections.abc import Callable
from typing import Protocol

from msgspec import Struct
from msgspec.structs import replace

from pi_app.box.debounce import Switch
from pi_app.box.events import AskRalph, Effect, Served, Sound, Trouble
from pi_app.box.panel import Panel
from pi_app.buttons.button import Button
from pi_app.gamelog.saved import SavedState
from pi_app.odds.advice import Advice
from pi_app.rules.game import Game
from pi_app.rules.scoring import Faces
from pi_app.tower.messages import Hello, Throw, ThrowId
from pi_app.tower.sender import SILENCE_MS
from pi_app.view.model import Line, News, Notice, PageView

Move = Callable[["BoxState"], "BoxState"]


class Page(Protocol):
    """One page of a menu."""

    def moved(self, steps: int) -> "Page": ...
    def turned(self, clicks: int) -> "Page": ...
    def choose(self, box: "BoxState") -> "BoxState": ...
    def back(self, box: "BoxState") -> "BoxState": ...
    def view(self) -> PageView: ...


class LongPress(Struct, frozen=True):
    move: Move
    after: int
    every: int | None = None
    label: str = ""  # shown with a filling bar


class Held(Struct, frozen=True):
    """A button that is down."""

    since: int
    long: LongPress | None = None
    beats: int = 0  # how often the long press has acted
    spent: bool = False  # it will do nothing more, on release either
    stuck: bool = False
    reversals: tuple[Move, ...] = ()  # should it turn out to be stuck


class Saving(Struct, frozen=True):
    failing: bool = False
    turn_end: int | None = None  # the revision of a turn's end that is not on disk yet
    patience_ends: int = 0


class Tower(Struct, frozen=True):
    hello: Hello | None = None  # the latest; None if there is no tower to miss
    heard: int = 0
    told: int | None = None  # the mark that it was last sent
    latest: ThrowId | None = None  # dealt with
    saving: int | None = None  # the revision that must be on disk before that is acknowledged

    @property
    def silent_at(self) -> int:
        return self.heard + SILENCE_MS if self.hello else 0


class PendingAdvice(Struct, frozen=True):
    """The latest question to Ralph."""

    question: AskRalph
    since: int
    answered: bool = False
    advice: Advice | None = None


class BoxState(Struct, frozen=True):
    panel: Panel
    saved: SavedState
    now: int  # milliseconds on a monotonic clock, as are all times here
    touched: int
    switches: dict[Button, Switch] = {}
    held: dict[Button, Held] = {}
    typed: Faces = ()
    marked: Faces = ()  # the keep that KEEP has stepped to, of the roll on show
    waiting: Throw | None = None  # the next player's
    menu: tuple[Page, ...] = ()  # the open pages, the one on show last
    notice: Notice | None = None
    notice_since: int = 0
    forgiven: dict[Button, int] = {}  # until when a tap of each is taken for habit
    keep_from: int = 0  # KEEP is ignored until then
    saving: Saving = Saving()
    tower: Tower = Tower()
    counsel: PendingAdvice | None = None
    luck: int = 0  # a random number, should the saved have none yet
    served: Served | None = None
    troubles: tuple[Trouble, ...] = ()
    bedtime_at: int | None = None  # when its warning appears
    effects: tuple[Effect, ...] = ()  # gathered during one step

    @property
    def game(self) -> Game:
        return self.saved.log.game

    @property
    def dims_at(self) -> int:
        return self.touched + self.panel.timing.dim_s * 1000

    @property
    def blanks_at(self) -> int:
        return self.touched + self.panel.timing.blank_s * 1000

    @property
    def notice_until(self) -> int:
        return self.notice_since + self.panel.timing.notice_ms

    @property
    def frame_waits(self) -> bool:
        """A turn's end is shown once it is safe on disk, or else late and marked."""
        saving = self.saving
        return (
            saving.turn_end is not None and not saving.failing and self.now < saving.patience_ends
        )

    @property
    def tower_ready(self) -> bool:
        tower = self.tower
        return tower.hello is not None and tower.hello.seeing and self.now < tower.silent_at

    @property
    def advice(self) -> Advice | None:
        return self.counsel.advice if self.counsel else None

    def forgive(self, *buttons: Button) -> "BoxState":
        until = dict.fromkeys(buttons, self.now + self.panel.timing.habit_ms)
        return replace(self, forgiven=self.forgiven | until)

    def announce(self, notice: Notice) -> "BoxState":
        return replace(self, notice=notice, notice_since=self.now)

    def say(self, *lines: str, title: str = "") -> "BoxState":
        return self.announce(Notice(News.NOTE, title, tuple(map(Line, lines))))

    def refuse(self, reason: str) -> "BoxState":
        refusal = Notice(News.REFUSAL, lines=tuple(map(Line, reason.split("\n"))))
        return self.announce(refusal).sound(Sound.REFUSED)

    def sound(self, sound: Sound) -> "BoxState":
        return self.cause(sound) if self.saved.preferences.sound else self

    def cause(self, effect: Effect) -> "BoxState":
        return replace(self, effects=(*self.effects, effect))

    def holding(self, button: Button, held: Held) -> "BoxState":
        return replace(self, held=self.held | {button: held})
