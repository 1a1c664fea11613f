"""What the reader saw in one picture, as plain data."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import hypot
from typing import Protocol, TypeVar

from pi_app.tower.messages import Reason

SURE = 0.95  # chosen on held-out photographs and drawn rigs; see docs/reader.md
_SAME_PLACE = 0.45  # dice

WHY = {
    Reason.FAINT: "a die is hard to read",
    Reason.UNREAD: "something of a die's size arrived, and was not read as a die",
    Reason.KNOCKED: "dice that were lying there moved",
    Reason.COVERED: "a hand is over the dice",
    Reason.HURRIED: "the dice were not seen to lie still for long enough",
    Reason.PLACED: "the dice were not seen to roll",
    Reason.DARK: "the picture is black",
}


@dataclass(frozen=True)
class Spot:
    """A place in a picture, in pixels. `size` is the side of a loose box round a die there."""

    x: float
    y: float
    size: float

    def distance(self, other: "Spot") -> float:
        """Return the distance from middle to middle, in widths of a die."""
        return 2 * hypot(self.x - other.x, self.y - other.y) / (self.size + other.size)


@dataclass(frozen=True)
class Die(Spot):
    face: int
    confidence: float

    @property
    def sure(self) -> bool:
        return self.confidence >= SURE


S = TypeVar("S", bound=Spot)


class Move(Protocol):
    """Returns a spot as it lies in another picture."""

    def __call__(self, spot: S) -> S: ...


@dataclass(frozen=True)
class Reading:
    dice: tuple[Die, ...] = ()
    doubts: tuple[Spot, ...] = ()  # a die without pips, or something that may be a die

    @property
    def faces(self) -> tuple[int, ...]:
        return faces_of(self.dice)

    @property
    def sure(self) -> bool:
        return bool(self.dice) and not self.doubts and all(die.sure for die in self.dice)

    def moved(self, move: Move) -> "Reading":
        return Reading(tuple(map(move, self.dice)), tuple(map(move, self.doubts)))


def among(spot: Spot, others: Iterable[Spot]) -> bool:
    """Whether any of the others is in the same place."""
    return any(spot.distance(other) < _SAME_PLACE for other in others)


def faces_of(dice: Iterable[Die]) -> tuple[int, ...]:
    return tuple(sorted(die.face for die in dice))


def in_words(faces: Sequence[int], sure: bool) -> str:
    if not faces:
        return "no dice"
    return f"{' '.join(map(str, faces))} {'sure' if sure else 'unsure'}"
