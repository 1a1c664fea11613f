"""Each player's records, and the history that all the finished games add up to."""

from collections.abc import Iterable, Iterator
from typing import Self

from msgspec import Struct

from pi_app.history.nights import GameResult, Night, PlayerResult, nights
from pi_app.rules.house import FAMILY, GAMES, HouseRules


class Career(Struct):
    """One player's records at one named game. Players go by id, so a new name keeps them."""

    player: int
    name: str
    games: int = 0
    wins: int = 0  # A shared win counts for each winner.
    quarters: int = 0
    best_turn: int = 0
    straights: int = 0
    turns: int = 0
    busts: int = 0  # These are the turns that banked nothing.
    comeback: int = 0  # This is the furthest behind that they were in a game that they won.
    game: str = FAMILY.game
    has_quarters: bool = False  # Some of these games were played for quarters.

    @property
    def bust_rate(self) -> float | None:
        return round(self.busts / self.turns, 4) if self.turns else None

    def add(self, seat: PlayerResult, rules: HouseRules) -> None:
        self.has_quarters |= rules.has_quarters
        feats = seat.feats
        self.games += 1
        self.quarters += seat.quarters
        self.best_turn = max(self.best_turn, feats.best_turn)
        self.straights += feats.straights
        self.turns += feats.turns
        self.busts += feats.busts
        if seat.won:
            self.wins += 1
            self.comeback = max(self.comeback, feats.furthest_behind)


class History(Struct, frozen=True):
    nights: tuple[Night, ...]  # The oldest is first.
    careers: tuple[Career, ...]  # These go by game, and within it the most wins come first.

    @classmethod
    def of(cls, newest_first: Iterable[GameResult]) -> Self:
        """Add up the nights and the records in one pass, so that no result need be kept."""
        careers: dict[tuple[int, str], Career] = {}

        def counted() -> Iterator[GameResult]:
            for result in newest_first:
                for seat in () if result.struck else result.seats:
                    key = seat.player, result.rules.game
                    if key not in careers:
                        careers[key] = Career(seat.player, seat.name, game=result.rules.game)
                    careers[key].add(seat, result.rules)
                yield result

        in_order = sorted(nights(counted()), key=lambda night: night.all_games[-1])
        ranked = sorted(careers.values(), key=lambda c: (-c.wins, -c.quarters, c.name.casefold()))
        ranked.sort(key=lambda career: list(GAMES).index(career.game))
        return cls(tuple(in_order), tuple(ranked))
