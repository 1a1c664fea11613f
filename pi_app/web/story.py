"""A game turn by turn, for the log and the charts."""

from collections.abc import Iterator
from itertools import groupby, islice
from typing import Any, Self

from msgspec import Struct

from pi_app.gamelog.log import GameLog
from pi_app.rules.game import Game
from pi_app.rules.notation import write_action
from pi_app.rules.record import Record

MOST_TURNS = 300  # of a longer game, the latest
_MOST_LINES = 40  # likewise, of a turn


class Story(Struct, frozen=True):
    json: dict[str, Any]
    moments: tuple[Game, ...]  # before the first turn that is listed, and after each

    @classmethod
    def of(cls, play: GameLog) -> Self:
        spans = list(islice(_spans(play.record), MOST_TURNS + 1))[::-1]
        moments = tuple(_between_turns(span) for span in spans)
        amended = {amendment.turn for amendment in play.press.amendments}
        corrected = list(islice(play.turns(), len(spans) - 1))[::-1]
        turns = [
            {
                "number": turn.number,
                "seat": turn.seat,
                "banked": turn.banked,
                "lost": turn.lost,
                "straights": turn.straights,
                "corrected": turn.number in amended,
                "actions": _lines([*before[1:], after[0]]),
            }
            for turn, before, after in zip(corrected, spans, spans[1:], strict=False)
        ]
        json = {
            "game": play.id,
            "players": [player.name for player in play.game.players],
            "target": play.game.rules.target,
            "turns": turns,
            "scores": [[player.score for player in game.players] for game in moments],
        }
        return cls(json, moments)


def _spans(latest: Record) -> Iterator[list[Record]]:
    """Each runs from the action that ended a turn up to the next such. The latest comes first."""
    for _, span in groupby(latest.backwards(), lambda record: record.game.last):
        yield list(span)[::-1]


def _between_turns(span: list[Record]) -> Game:
    """After any latecomer or correction, and before the dice are thrown."""
    return next(record.game for record in reversed(span) if not record.game.turn.begun)


def _lines(records: list[Record]) -> list[str]:
    return [write_action(record.action) for record in records[-_MOST_LINES:] if record.action]
