"""Remembers the dice in the tray, and decides what is a throw. It sees no pixels."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from .moves import Moves, explain
from .reading import Die, Reading, Spot, faces_of

FULL_THROW = 6
_STRAGGLER = 1.5  # seconds; nobody picks up and throws again so soon
_SAME_PLACE = 0.45  # dice
_UNMOVED = 0.08  # dice; the finder is no steadier than this


@dataclass(frozen=True)
class Report:
    faces: tuple[int, ...]
    sure: bool
    reread: bool = False  # of the throw last reported


@dataclass(frozen=True)
class Still:
    """A still picture, and what led up to it since the last one."""

    at: float
    reading: Reading
    disturbed: Callable[[Spot], bool]
    rolled: Callable[[Spot], bool]
    hidden: Callable[[Spot], bool]
    lifted: frozenset[Die]  # seen to be out of the tray
    held: frozenset[Die]  # or else under a hand
    hand: bool  # there has been one
    obscured: bool  # and it is still there


@dataclass
class _LatestThrow:
    at: float
    dice: list[Die]
    muddled: bool
    obscured: bool
    fixtures: list[Spot]  # doubts that were there before it
    doubts: list[Spot] = field(default_factory=list)
    told: tuple[tuple[int, ...], bool] | None = None

    @property
    def sure(self) -> bool:
        clear = not (self.muddled or self.obscured or self.doubts)
        return clear and all(die.sure for die in self.dice)


class Tray:
    def __init__(self, resting: Iterable[Die] = ()) -> None:
        self.resting = list(resting)
        self._throw: _LatestThrow | None = (
            None  # until a die is picked out, when it is beyond mending
        )

    @property
    def wants_another_look(self) -> bool:
        return self._throw is not None and not self._throw.sure

    def settle(self, still: Still) -> Report | None:
        left = [die for die in self.resting if die not in still.lifted]
        stayed = [die for die in left if _stayed(die, still)]
        gone = [die for die in left if die not in stayed]
        fresh = [die for die in still.reading.dice if not _among(die, stayed)]
        new = [die for die in fresh if still.disturbed(die) or _among(die, still.lifted)]
        overlooked = [die for die in fresh if die not in new]
        rolled = any(still.rolled(die) for die in new)
        if rolled:  # so what the hand took, it threw
            gone = [die for die in gone if die not in still.held]
        moves = explain(gone, new, stayed=bool(stayed), hand=still.hand, rolled=rolled)
        now = {die: _read_again(die, still.reading) for die in stayed} | moves.shifted
        self.resting = [*(now[die] for die in stayed), *fresh]
        self._follow(now, overlooked)
        if moves.arrived or (self._throw is None and not gone and _only_doubts_rolled(still)):
            self._arrive(moves, still)
        return self._news(still)

    def _follow(self, now: dict[Die, Die], overlooked: list[Die]) -> None:
        throw = self._throw
        if throw is None or any(die not in now for die in throw.dice):
            self._throw = None
            return
        throw.dice = [now[die] for die in throw.dice]
        throw.dice += [die for die in overlooked if _among(die, throw.doubts)]

    def _arrive(self, moves: Moves, still: Still) -> None:
        rolled = not moves.arrived or any(still.rolled(die) for die in moves.arrived)
        if (throw := self._throw) and _completes(throw, moves.arrived, still, rolled):
            throw.dice += moves.arrived
        elif rolled or len(moves.arrived) >= FULL_THROW:  # otherwise they were put down by hand
            fixtures = [spot for spot in still.reading.doubts if not still.disturbed(spot)]
            self._throw = _LatestThrow(
                still.at, moves.arrived, moves.muddled, still.obscured, fixtures
            )

    def _news(self, still: Still) -> Report | None:
        if (throw := self._throw) is None:
            return None
        throw.obscured = throw.obscured and still.obscured
        if throw.told is None or not throw.told[1]:
            known = [*throw.fixtures, *self.resting]
            throw.doubts = [spot for spot in still.reading.doubts if not _among(spot, known)]
        told, throw.told = throw.told, (faces_of(throw.dice), throw.sure)
        return None if told == throw.told else Report(*throw.told, reread=told is not None)


def _stayed(die: Die, still: Still) -> bool:
    """The edge of a shadow changes how a die looks, but not its face or its place."""
    twins = (other for other in still.reading.dice if other.face == die.face)
    unmoved = any(die.distance(twin) < _UNMOVED for twin in twins)
    return unmoved or still.hidden(die) or not still.disturbed(die)


def _completes(throw: _LatestThrow, dice: list[Die], still: Still, rolled: bool) -> bool:
    """Whether the dice are the rest of the throw: late from the chute, uncovered or set flat."""
    if len(throw.dice) + len(dice) > FULL_THROW:
        return False
    late = still.at - throw.at < _STRAGGLER and not still.hand
    uncovered = throw.obscured and not rolled
    righted = sum(still.disturbed(spot) for spot in throw.doubts) >= len(dice)
    return late or uncovered or righted


def _only_doubts_rolled(still: Still) -> bool:
    """A throw of which nothing can be read is still a throw, and the players should hear of it."""
    return any(still.disturbed(spot) and still.rolled(spot) for spot in still.reading.doubts)


def _read_again(die: Die, reading: Reading) -> Die:
    """A die that has not moved keeps its face, unless it was in doubt and is now clearer."""
    twin = next((other for other in reading.dice if _among(other, [die])), die)
    return twin if not die.sure and twin.confidence > die.confidence else die


def _among(spot: Spot, others: Iterable[Spot]) -> bool:
    return any(spot.distance(other) < _SAME_PLACE for other in others)
