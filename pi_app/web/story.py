"""A game turn by turn, as JSON for the page's score sheet and charts."""

from itertools import islice
from typing import Any, Self

from msgspec import Struct

from pi_app.gamelog.log import GameLog
from pi_app.rules.game import Game
from pi_app.rules.notation import write_action

MOST_TURNS = 300  # A longer game is cut to its latest turns.
_MOST_LINES = 40  # A longer turn is cut to its latest actions.


class Story(Struct, frozen=True):
    """A game turn by turn, for the score sheet and the charts."""

    json: dict[str, Any]
    moments: tuple[Game, ...]  # These are the game before the first listed turn, and after each.

    @classmethod
    def of(cls, log: GameLog) -> Self:
        written = list(islice(log.turns(), MOST_TURNS))[::-1]
        moments = tuple(islice(log.record.moments(), len(written) + 1))[::-1]
        turns = [
            {
                "number": each.turn.number,
                "seat": each.turn.seat,
                "banked": each.turn.banked,
                "lost": each.turn.lost,
                "straights": each.turn.straights,
                "corrected": each.turn.corrected,
                "actions": list(map(write_action, each.line.since_last_turn[-_MOST_LINES:])),
            }
            for each in written
        ]
        json = {
            "game": log.id,
            "players": [player.name for player in log.game.players],
            "ids": [log.players[player.name] for player in log.game.players],
            "target": log.game.rules.target,
            "turns": turns,
            "scores": [[player.score for player in game.players] for game in moments],
        }
        return cls(json, moments)
