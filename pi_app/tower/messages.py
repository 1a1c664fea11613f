"""What the two ends say to each other."""

from enum import StrEnum

from msgspec import Struct


class Reason(StrEnum):
    """Why the tower is unsure of a throw, or counted none. Each is one word on the link."""

    FAINT = "faint"  # a die is hard to read
    UNREAD = "unread"  # something arrived that was not read as a die
    KNOCKED = "knocked"  # dice that were lying there moved, so which were thrown is a guess
    COVERED = "covered"  # a hand is over the dice
    HURRIED = "hurried"  # the dice were not seen to lie still for long enough
    PLACED = "placed"  # dice were not seen to roll
    DARK = "dark"  # the picture is black


class ThrowId(Struct, frozen=True):
    boot: str  # new each time that the tower's program starts
    count: int  # throws since then, from 1
    reading: int = 0  # rereads of this throw

    def same_throw(self, other: "ThrowId | None") -> bool:
        return other is not None and (self.boot, self.count) == (other.boot, other.count)

    def follows(self, other: "ThrowId | None") -> bool:
        if other is None or self.boot != other.boot:
            return True
        return (self.count, self.reading) > (other.count, other.reading)


class Hello(Struct, frozen=True):
    """The tower's heartbeat."""

    boot: str
    seeing: bool = True
    misses: int = 0  # times since the start that it counted nothing, and the players should know
    reason: Reason | None = None  # for the latest of them


class Throw(Struct, frozen=True):
    faces: tuple[int, ...]  # may be empty, if nothing could be read
    sure: bool = True
    id: ThrowId | None = None  # a bare line has none
    mark: int = 0  # the box's mark, as last heard when the dice landed
    age_s: int = 0
    reason: Reason | None = None  # why it is unsure


class Mark(Struct, frozen=True):
    """The box's heartbeat. The number changes whenever anything is logged by hand."""

    mark: int


class Ack(Struct, frozen=True):
    id: ThrowId


Message = Hello | Throw | Mark | Ack
