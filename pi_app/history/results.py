"""A finished game, and when it was played."""

from msgspec import Struct

from pi_app.gamelog.entries import Feats

# Two clocks that have kept step this well have not been through a reboot.
_SAME_BOOT_S = 5.0
BREAK_S = 6 * 3600  # this long without a finished game, and the night is over


class Moment(Struct, frozen=True):
    run: int | None  # which process saw it; None for the present
    uptime: float
    wall_time: float
    clock_known: bool

    @property
    def booted(self) -> float:
        return self.wall_time - self.uptime

    def since(self, earlier: "Moment") -> float | None:
        """Seconds; None where the box was switched off, and cannot know for how long."""
        if self.clock_known and earlier.clock_known:
            return abs(self.wall_time - earlier.wall_time)
        same_boot = self.run == earlier.run or abs(self.booted - earlier.booted) < _SAME_BOOT_S
        return self.uptime - earlier.uptime if same_boot and self.uptime >= earlier.uptime else None

    def set_by(self, later: "Moment") -> "Moment":
        """A box that hears the time can work out when its earlier games were."""
        if self.clock_known or not later.clock_known or self.run != later.run:
            return self
        return Moment(self.run, self.uptime, later.booted + self.uptime, True)


class Seat(Struct, frozen=True):
    name: str  # as it is spelt today
    score: int
    quarters: int
    won: bool
    left: bool
    feats: Feats


class Result(Struct, frozen=True):
    game: int
    seats: tuple[Seat, ...]
    began: Moment  # its first action
    ended: Moment  # when it first ended: a later correction does not move it
    imported: bool = False

    @property
    def played(self) -> float | None:
        """Seconds since 1970, where the box knew. A game left overnight counts from its end."""
        if self.imported or not self.ended.clock_known:
            return None
        lasted = self.ended.since(self.began)
        return self.ended.wall_time - (lasted if lasted and lasted < BREAK_S else 0)
