"""A game at one moment, and what can be read off it. Only the referee makes the next moment."""

from enum import StrEnum

from msgspec import Struct

from pi_app.rules.house import HouseRules
from pi_app.rules.names import is_ralph, name_key
from pi_app.rules.scoring import DICE, Faces


class Phase(StrEnum):
    PLAYING = "playing"
    FINAL = "final"
    OVER = "over"


class Player(Struct, frozen=True):
    name: str
    quarters: int
    score: int = 0
    reached: int = 0  # the moment at which the score was reached, for ties
    left: bool = False

    @property
    def open(self) -> bool:
        return self.score > 0


class Turn(Struct, frozen=True):
    points: int = 0
    kept: Faces = ()  # from the present set of six
    rolls: int = 0  # of the present set of six
    roll: Faces = ()  # a roll that awaits its keep, or that went bust
    begun: bool = False
    tallied: bool = False
    bust: bool = False
    hot: bool = False  # all six have just scored
    straights: int = 0
    at_risk: int = 0  # straights whose quarters would go back

    @property
    def dice(self) -> int | None:
        return None if self.tallied else DICE - len(self.kept)


class PastTurn(Struct, frozen=True):
    number: int
    seat: int
    banked: int
    lost: int = 0
    straights: int = 0
    given_back: int = 0  # quarters


class Game(Struct, frozen=True):
    rules: HouseRules
    players: tuple[Player, ...]  # in seat order, leavers included
    pot: int
    phase: Phase = Phase.PLAYING
    up: int = 0
    turn: Turn = Turn()
    last: PastTurn | None = None
    to_play: tuple[int, ...] = ()  # the final round's chasers who are not done, the one up first
    winners: tuple[int, ...] = ()
    moment: int = 0  # how many actions led here

    @property
    def over(self) -> bool:
        return self.phase is Phase.OVER

    @property
    def player(self) -> Player:
        return self.players[self.up]

    @property
    def ralph_is_up(self) -> bool:
        return not self.over and is_ralph(self.player.name)

    @property
    def seated(self) -> tuple[int, ...]:
        return tuple(seat for seat, player in enumerate(self.players) if not player.left)

    @property
    def ranking(self) -> tuple[int, ...]:
        """The seats from first place to last; of equal scores, the one reached sooner is first."""
        players = self.players
        return tuple(sorted(self.seated, key=lambda s: (-players[s].score, players[s].reached)))

    @property
    def leaders(self) -> tuple[int, ...]:
        top = self.players[self.ranking[0]].score
        return tuple(seat for seat in self.ranking if self.players[seat].score == top)

    @property
    def rival(self) -> Player:
        """The best placed of those who are not up."""
        return self.players[next(seat for seat in self.ranking if seat != self.up)]

    @property
    def minimum(self) -> int:
        return self.rules.hold if self.player.open else self.rules.open

    @property
    def needs(self) -> int | None:
        if self.phase is not Phase.FINAL:
            return None
        return max(self.rival.score - self.player.score + 5, self.minimum)

    @property
    def rolls_left(self) -> int | None:
        """None where rolls are not counted."""
        if self.turn.tallied or not self.rules.rolls:
            return None
        return self.rules.rolls - self.turn.rolls

    @property
    def straight_wins(self) -> int:
        """The quarters that one straight collects."""
        return self.rules.straight_pays * (len(self.seated) - 1)

    def seat_of(self, name: str) -> int | None:
        key = name_key(name)
        return next((s for s, p in enumerate(self.players) if name_key(p.name) == key), None)

    def seats_after(self, seat: int) -> tuple[int, ...]:
        """The other seated players, in the order in which the dice reach them."""
        seated = self.seated
        return (*(s for s in seated if s > seat), *(s for s in seated if s < seat))
