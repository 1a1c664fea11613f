"""`GameLog`: one game's actions, grouped into the presses that undo takes back.

One press can log several actions: HOLD with dice typed logs a `keep` and a `hold`. Each `Press`
holds the game's `Record` as it was afterwards, and points to the press before. Undo is therefore a
step back along that chain, and nothing has to be worked out again. The press that was taken back
is remembered until the next undo, in case a stuck button made it.

A throw that waits for the turn to end is not an action, and so is kept beside the chain.
"""

from collections.abc import Iterator, Mapping
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from pi_app.gamelog.entries import (
    Acted,
    Amended,
    Confirmed,
    Corrected,
    Feats,
    Finished,
    GameEntry,
    PutBack,
    Reopened,
    Seated,
    Seeded,
    Started,
    Struck,
    Thrown,
    TookBack,
    Waiting,
)
from pi_app.rules.actions import (
    Action,
    Close,
    Correction,
    Give,
    Join,
    Leave,
    Roll,
    Score,
    Seats,
    Undo,
    Up,
)
from pi_app.rules.game import Game
from pi_app.rules.names import name_key
from pi_app.rules.notation import read_action
from pi_app.rules.record import Record, SheetTurn
from pi_app.rules.refusal import Refused
from pi_app.rules.state import state_of

_A = TypeVar("_A", bound=Action | Undo)


class Press(Struct, frozen=True, eq=False):
    """One step of undo: all the actions that one press, throw or request logged."""

    number: int  # This is the revision of its first row.
    record: Record
    actions: tuple[Action | Undo, ...] = ()
    before: "Press | None" = None
    unsure: bool = False  # The tower doubts the latest roll, and nobody has confirmed it.
    thrown: Thrown | None = None
    waiting: Waiting | None = None  # This throw was waiting when the press began.

    def __repr__(self) -> str:
        return f"<Press {self.number} {self.actions}>"  # The default would print the whole chain.

    @property
    def played_on(self) -> Waiting | None:
        """Return the waiting throw, if this press was a later throw that ended the turn for it."""
        by_tower = self.thrown is not None and self.thrown.actions == len(self.actions)
        return self.waiting if by_tower else None

    def then(self, action: Action | Undo) -> "Press":
        record, unsure = self.record.then(action), self.unsure and not isinstance(action, Roll)
        return replace(self, record=record, actions=(*self.actions, action), unsure=unsure)

    def backwards(self) -> Iterator["Press"]:
        press: Press | None = self
        while press:
            yield press
            press = press.before


class GameLog(Struct, frozen=True):
    id: int
    players: dict[str, int]  # These are names and permanent ids.
    press: Press
    taken_back: Press | None = None
    has_outcome: bool = False  # It is written down as finished or given up.
    struck: bool = False  # It is left out of the records.
    seed: int | None = None
    waiting: Waiting | None = None
    waiting_press: int = 0
    amendments: dict[int, Amended] = {}  # These are format 1's corrections, by their press.

    @classmethod
    def begin(cls, started: Started) -> "GameLog":
        record = Record.begin(started.players, started.rules)
        return cls(started.game, started.players, Press(0, record))

    @property
    def record(self) -> Record:
        return self.press.record

    @property
    def game(self) -> Game:
        return self.press.record.game

    @property
    def untouched(self) -> bool:
        return self.press.before is None

    @property
    def ends_in_correction(self) -> bool:
        return any(isinstance(action, Correction) for action in self.press.actions)

    @property
    def unsure(self) -> bool:
        """Say whether the roll on show is one that the tower doubts."""
        return self.press.unsure and bool(self.game.turn.roll)

    def after(self, entry: GameEntry, number: int) -> "GameLog":
        """Apply one row, which the press with this number wrote."""
        match entry:
            case Acted(line=line):
                return self._acted(read_action(line), number)
            case TookBack():
                if self.press.before is None:
                    raise Refused("nothing to undo")
                return replace(self, press=self.press.before, taken_back=self.press, waiting=None)
            case PutBack():
                return replace(
                    self, press=self.taken_back or self.press, taken_back=None, waiting=None
                )
            case Seated(name=name, player=player, was=was):
                press = _renamed(self.press, {was: name}) if was else self.press
                players = self.players | {name: player}
                return replace(self, players=players, press=press, taken_back=None)
            case Thrown() | Waiting() | Confirmed():
                return self._after_tower(entry, number)
            case Amended():
                return replace(self, amendments=self.amendments | {number: entry})
            case Corrected(line=line):
                return self._corrected(read_action(line), number)
            case Struck(struck=struck):
                return replace(self, struck=struck)
            case Seeded(seed=seed):
                return replace(self, seed=seed)
            case _:
                return replace(self, has_outcome=not isinstance(entry, Reopened))

    def turns(self) -> Iterator[SheetTurn]:
        """Yield the finished turns, the latest first.

        Format 1 corrected a turn by setting totals, and noted which turn it meant. Such a turn is
        shown as it was corrected, unless it has been corrected again since.
        """
        presses = reversed(list(self.press.backwards())) if self.amendments else ()
        standing = (self.amendments[p.number] for p in presses if p.number in self.amendments)
        amendments = {amended.turn: amended for amended in standing}
        for written in self.record.turns():
            old, turn = amendments.get(written.line.logged_as or 0), written.turn
            if old and not turn.corrected:
                points = {"banked": old.banked, "held": old.banked}
                written = replace(
                    written, turn=replace(turn, seat=old.seat, corrected=True, **points)
                )
            yield written

    def summary(self) -> Finished:
        """Return what history needs to know about the game, once it is over."""
        players = self.game.players
        turns = [written.turn for written in self.turns() if written.turn.struck != "late"][::-1]
        scores, behind = [0] * len(players), [0] * len(players)
        for turn in turns:
            scores[turn.seat] += turn.banked
            top = max(scores)
            behind = [max(gap, top - score) for gap, score in zip(behind, scores, strict=True)]

        def feats(seat: int) -> Feats:
            theirs = [turn for turn in turns if turn.seat == seat]
            return Feats(
                player=self.players[players[seat].name],
                turns=len(theirs),
                busts=sum(not turn.banked for turn in theirs),
                straights=sum(turn.straights for turn in theirs),
                best_turn=max((turn.banked for turn in theirs), default=0),
                furthest_behind=behind[seat],
            )

        return Finished(self.id, state_of(self.game), tuple(map(feats, range(len(players)))))

    def renamed(self, names: Mapping[str, str]) -> "GameLog":
        """Return the game with a new name for each of its players, all changed at once."""
        if all(was == name for was, name in names.items()):
            return self
        players = {name: self.players[was] for was, name in names.items()}
        return replace(self, players=players, press=_renamed(self.press, names), taken_back=None)

    def _corrected(self, action: Action | Undo, number: int) -> "GameLog":
        if isinstance(action, Undo):
            return self.after(TookBack(self.id), number)
        return (self if self.game.closed else self._acted(Close(), number))._acted(action, number)

    def _acted(self, action: Action | Undo, number: int) -> "GameLog":
        press, was = self.press, self.game
        if press.number != number:
            press = Press(number, press.record, (), press, press.unsure, waiting=self.waiting)
        press = press.then(action)
        # A waiting throw outlasts only a correction that leaves the turn in play alone.
        game = press.record.game
        waits = self.waiting and (game.turn, game.player.name) == (was.turn, was.player.name)
        return replace(self, press=press, waiting=self.waiting if waits else None)

    def _after_tower(self, entry: Thrown | Waiting | Confirmed, number: int) -> "GameLog":
        press = self.press
        if isinstance(entry, Waiting):
            return replace(self, waiting=entry if entry.faces else None, waiting_press=number)
        if isinstance(entry, Confirmed):
            return replace(self, press=replace(press, unsure=False))
        if press.number != number:
            return self  # The throw logged no action.
        rolled = entry.actions and isinstance(press.actions[-1], Roll)
        unsure = not entry.sure if rolled else press.unsure
        return replace(self, press=replace(press, thrown=entry, unsure=unsure))


def with_names(action: _A, names: Mapping[str, str]) -> _A:
    """Return the action with any of these names replaced."""
    by_key = {name_key(was): name for was, name in names.items()}
    if isinstance(action, Score | Join | Leave | Give | Up):
        return replace(action, name=by_key.get(name_key(action.name), action.name))
    if isinstance(action, Seats):
        return replace(action, names=tuple(by_key.get(name_key(n), n) for n in action.names))
    return action


def _renamed(latest: Press, names: Mapping[str, str]) -> Press:
    """Actions name their players, so the game is played through again under the new names."""
    first, *later = reversed(list(latest.backwards()))
    opening = first.record.game
    seated = [names.get(player.name, player.name) for player in opening.players]
    rebuilt = replace(first, record=Record.begin(seated, opening.rules))
    for press in later:
        rebuilt = replace(press, record=rebuilt.record, actions=(), before=rebuilt)
        for action in press.actions:
            rebuilt = rebuilt.then(with_names(action, names))
        rebuilt = replace(rebuilt, unsure=press.unsure)
    return rebuilt
