"""What can be written in the saved.

These are the journal's format: a field may be added with a default, and none may change.
"""

from msgspec import Struct

from pi_app.odds.advice import Strength
from pi_app.rules.house import HouseRules
from pi_app.rules.scoring import Faces
from pi_app.rules.state import State
from pi_app.tower.messages import ThrowId

BRIGHTEST = 5


class Preferences(Struct, frozen=True):
    rules: HouseRules = HouseRules()  # for the next game
    players: tuple[str, ...] = ()  # for the next game, if not those of the last one
    visiting_rules: HouseRules | None = None  # an imported game's, which its rematches keep
    brightness: int = 4
    sound: bool = True
    hints: bool = False  # Ralph speaks unasked
    strength: Strength = Strength.STEADY  # of his play, when he takes a seat
    luck: int = 0  # drawn once; each game's seed for his dice is made from it

    @property
    def next_rules(self) -> HouseRules:
        return self.visiting_rules or self.rules


class Configured(Struct, frozen=True):
    """What the configuration file said when last read, so that an edit can be told from none."""

    rules: HouseRules = HouseRules()
    players: tuple[str, ...] = ()
    named: tuple[str, ...] = ()  # the rules that it spelt out, be it at their defaults


class Named(Struct, frozen=True):
    """A new player, or a new spelling for a known one."""

    player: int
    name: str


class OnTable(Struct, frozen=True):
    """The game on show, and the one to which undo returns from before its first action."""

    showing: int
    behind: int | None = None


class Started(Struct, frozen=True):
    game: int
    rules: HouseRules
    players: dict[str, int]  # name to permanent id, in seat order


class Acted(Struct, frozen=True):
    game: int
    line: str  # as on a game sheet


class TookBack(Struct, frozen=True):
    """Undo on the panel: all that the latest standing press logged."""

    game: int


class PutBack(Struct, frozen=True):
    """Cancels the undo just before it, which a stuck button made."""

    game: int


class Seated(Struct, frozen=True):
    """Who a name in this game is: a latecomer, or with `was`, a seat under a new name."""

    game: int
    name: str
    player: int
    was: str | None = None


class Amended(Struct, frozen=True):
    """Which turn the `score` actions of the same press put right."""

    game: int
    turn: int
    seat: int
    banked: int


class Thrown(Struct, frozen=True):
    """The tower's part in a press. Undo leaves it, so that a resend cannot count again."""

    game: int
    id: ThrowId | None  # a bare line has none
    sure: bool
    actions: int  # how many of the press's, from its end
    mark: int  # the saved's, which a throw does not move
    typed: Faces = ()  # that it kept


class Seeded(Struct, frozen=True):
    """Where Ralph's dice come from in this game."""

    game: int
    seed: int


class Feats(Struct, frozen=True):
    player: int
    turns: int
    busts: int
    straights: int
    best_turn: int
    furthest_behind: int


class Finished(Struct, frozen=True):
    """A summary, so that history need replay nothing. The game's other entries can rebuild it."""

    game: int
    state: State
    feats: tuple[Feats, ...]  # in seat order


class Abandoned(Struct, frozen=True):
    game: int


class Reopened(Struct, frozen=True):
    """Undo has brought back a finished or abandoned game."""

    game: int


class Withdrawn(Struct, frozen=True):
    """A game that was replaced before anything happened in it."""

    game: int


Outcome = Finished | Abandoned | Reopened | Withdrawn
PlayEntry = Acted | TookBack | PutBack | Seated | Amended | Thrown | Seeded | Outcome
Entry = Preferences | Configured | Named | OnTable | Started | PlayEntry


class Row(Struct, frozen=True):
    revision: int
    press: int  # the revision of the first row that the same press wrote
    entry: Entry
