"""Finished games, and which were played on one night. Only a gap ends a night, not midnight."""

from collections import Counter
from collections.abc import Iterable, Iterator

from msgspec import Struct

from pi_app.gamelog.entries import Feats
from pi_app.history.ledger import Ledger
from pi_app.rules.house import FAMILY, HouseRules

# Two clocks that have kept step this well have not been through a reboot.
_SAME_BOOT_S = 5.0
BREAK_S = 6 * 3600  # A night is over when this long passes without a finished game.


class Timestamp(Struct, frozen=True):
    """A time by both of the box's clocks, since a Pi away from a network only guesses the date."""

    run: int | None  # This tells one process from another, and is None for the present.
    uptime: float
    wall_time: float
    clock_known: bool

    @property
    def booted(self) -> float:
        return self.wall_time - self.uptime

    def since(self, earlier: "Timestamp") -> float | None:
        """Return the seconds between them, or None if the box was off for an unknown time."""
        if self.clock_known and earlier.clock_known:
            return abs(self.wall_time - earlier.wall_time)
        same_boot = self.run == earlier.run or abs(self.booted - earlier.booted) < _SAME_BOOT_S
        return self.uptime - earlier.uptime if same_boot and self.uptime >= earlier.uptime else None

    def set_by(self, later: "Timestamp") -> "Timestamp":
        """Work out the true time from a later one, if the same process had heard it by then."""
        if self.clock_known or not later.clock_known or self.run != later.run:
            return self
        return Timestamp(self.run, self.uptime, later.booted + self.uptime, True)


class PlayerResult(Struct, frozen=True):
    player: int  # This is their id after any merging.
    name: str  # This is the name as it is spelt today.
    score: int
    quarters: int
    won: bool
    left: bool
    feats: Feats


class GameResult(Struct, frozen=True):
    game: int
    seats: tuple[PlayerResult, ...]
    began: Timestamp  # This is the time of its first action.
    ended: Timestamp  # This is when it first ended: a later correction does not move it.
    imported: bool = False
    struck: bool = False  # It still holds its night together, but counts for nothing.
    rules: HouseRules = FAMILY

    @property
    def played(self) -> float | None:
        """Return seconds since 1970, if known. A game left overnight counts from its end."""
        if self.imported or not self.ended.clock_known:
            return None
        lasted = self.ended.since(self.began)
        return self.ended.wall_time - (lasted if lasted and lasted < BREAK_S else 0)


class Night(Struct, frozen=True):
    games: tuple[int, ...]  # The oldest is first.
    ledger: Ledger
    began: float | None  # This is in seconds since 1970, if the box knew the time.
    ended: Timestamp
    imported: bool
    struck: tuple[int, ...] = ()  # These games are not among `games`.

    @property
    def all_games(self) -> list[int]:
        return sorted(self.games + self.struck)

    def is_over(self, now: Timestamp) -> bool:
        """Return False when the box cannot tell, since somebody may still have to pay."""
        return self.imported or (now.since(self.ended) or 0) >= BREAK_S


def nights(newest_first: Iterable[GameResult]) -> Iterator[Night]:
    """Yield each night as soon as it is whole, so that the latest costs only its own games.

    One import is a night of its own, and does not split the night on which it was made.
    """
    open_nights: dict[bool, _NightSums] = {}
    for result in newest_first:
        night = open_nights.get(result.imported)
        if night and not _same_night(result, night.earliest):
            yield night.close()
            night = None
        open_nights[result.imported] = night = night or _NightSums(result)
        night.add(result)
    for night in open_nights.values():
        yield night.close()


def _same_night(earlier: GameResult, later: GameResult) -> bool:
    if later.imported:
        return earlier.ended.run == later.ended.run
    gap = later.ended.since(earlier.ended)
    if gap is None:
        # The box was off. If that was part-way through a game, it was a power cut.
        gap = later.began.since(earlier.ended)
    return gap is not None and gap < BREAK_S


class _NightSums:
    """A night that is being added up. It keeps no results, since an import may hold thousands."""

    def __init__(self, latest: GameResult) -> None:
        self.earliest = self._latest = latest
        self._games: list[int] = []
        self._struck: list[int] = []
        self._nets = Counter[str]()
        self._has_quarters = False

    def add(self, result: GameResult) -> None:
        self.earliest = result
        self._has_quarters |= result.rules.has_quarters
        (self._struck if result.struck else self._games).append(result.game)
        for seat in () if result.struck else result.seats:
            self._nets[seat.name] += seat.quarters

    def close(self) -> Night:
        return Night(
            games=tuple(reversed(self._games)),
            ledger=Ledger.settling(len(self._games), self._nets, self._has_quarters),
            began=self.earliest.played,
            ended=self._latest.ended,
            imported=self._latest.imported,
            struck=tuple(reversed(self._struck)),
        )
