"""`GameLog`: one game's actions, grouped into the presses that undo takes back.

One press can log several actions: HOLD with dice typed logs a `keep` and a `hold`. Each `Press`
holds the game's `Record` as it was afterwards, and points to the press before. Undo is therefore a
step back along that chain, and nothing has to be worked out again. The press that was taken back
is remembered until the next undo, in case a stuck button made it.
"""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from pi_app.gamelog.entries import (
    Abandoned,
    Acted,
    Amended,
    Finished,
    PlayEntry,
    PutBack,
    Reopened,
    Seated,
    Seeded,
    Started,
    Thrown,
    TookBack,
    Withdrawn,
)
from pi_app.rules.actions import Action, Join, Leave, Roll, Score, Undo
from pi_app.rules.game import Game, PastTurn
from pi_app.rules.names import name_key
from pi_app.rules.notation import read_action
from pi_app.rules.record import Record
from pi_app.rules.refusal import Refused


class Press(Struct, frozen=True, eq=False):
    number: int
    record: Record
    actions: tuple[Action | Undo, ...] = ()
    amendments: tuple[Amended, ...] = ()  # all so far, and not only this press's
    before: "Press | None" = None
    thrown: Thrown | None = None

    def __repr__(self) -> str:
        return f"<Press {self.number} {self.actions}>"  # and not the whole chain

    def then(self, action: Action | Undo) -> "Press":
        return replace(self, record=self.record.then(action), actions=(*self.actions, action))

    def backwards(self) -> Iterator["Press"]:
        press: Press | None = self
        while press:
            yield press
            press = press.before


class GameLog(Struct, frozen=True):
    id: int
    players: dict[str, int]  # name to permanent id
    press: Press
    taken_back: Press | None = None
    closed: bool = False  # written down as finished or given up
    seed: int | None = None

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
    def unsure(self) -> bool:
        """The roll on show is one that the tower doubts."""
        presses = self.press.backwards() if self.game.turn.roll else ()
        rolled = (p for p in presses if any(isinstance(action, Roll) for action in p.actions))
        thrown = next((press.thrown for press in rolled), None)
        return thrown is not None and not thrown.sure

    def after(self, entry: PlayEntry, number: int) -> "GameLog":
        match entry:
            case Acted(line=line):
                return replace(self, press=self._open(number).then(read_action(line)))
            case Amended():
                press = self._open(number)
                return replace(self, press=replace(press, amendments=(*press.amendments, entry)))
            case TookBack():
                if self.press.before is None:
                    raise Refused("nothing to undo")
                return replace(self, press=self.press.before, taken_back=self.press)
            case PutBack():
                return replace(self, press=self.taken_back or self.press, taken_back=None)
            case Seated(name=name, player=player, was=was):
                press = _renamed(self.press, was, name) if was else self.press
                players = self.players | {name: player}
                return replace(self, players=players, press=press, taken_back=None)
            case Thrown():
                ours = self.press.number == number  # a reread may only have taken back
                return replace(self, press=replace(self.press, thrown=entry)) if ours else self
            case Seeded(seed=seed):
                return replace(self, seed=seed)
            case Finished() | Abandoned() | Withdrawn() | Reopened():
                return replace(self, closed=not isinstance(entry, Reopened))

    def turns(self) -> Iterator[PastTurn]:
        """Finished turns as the table has corrected them, the latest first."""
        amendments = {amended.turn: amended for amended in self.press.amendments}
        previous = None
        for record in self.record.backwards():
            turn = record.game.last
            if turn is None:
                return
            if turn is not previous:
                previous, amended = turn, amendments.get(turn.number)
                yield replace(turn, seat=amended.seat, banked=amended.banked) if amended else turn

    def _open(self, number: int) -> Press:
        press = self.press
        if press.number == number:
            return press
        return Press(number, press.record, amendments=press.amendments, before=press)


def _renamed(latest: Press, was: str, name: str) -> Press:
    """Actions name their players, so the game is played through again under the new name."""
    first, *later = reversed(list(latest.backwards()))
    opening = first.record.game
    names = [name if player.name == was else player.name for player in opening.players]
    rebuilt = replace(first, record=Record.begin(names, opening.rules))
    for press in later:
        rebuilt = replace(press, record=rebuilt.record, actions=(), before=rebuilt)
        for action in press.actions:
            if isinstance(action, Score | Join | Leave) and name_key(action.name) == name_key(was):
                action = replace(action, name=name)
            rebuilt = rebuilt.then(action)
    return rebuilt
