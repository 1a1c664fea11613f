"""The JSON that describes the game on the table, for the API and for the page's events."""

from itertools import islice
from typing import Any, Self

from msgspec import Struct

from pi_app.gamelog import commands
from pi_app.gamelog.log import GameLog
from pi_app.gamelog.saved import SavedState
from pi_app.history.coin import Coin
from pi_app.link import Snapshot
from pi_app.rules.game import Game
from pi_app.rules.house import RULES
from pi_app.rules.notation import write_action
from pi_app.rules.state import state_of
from pi_app.view.model import (
    EntryView,
    ListView,
    Notice,
    PatternView,
    ResultView,
    SheetView,
    TextView,
    TurnView,
    View,
)

MOST_TURNS = 300  # A longer game is cut to its latest turns.
_MOST_LINES = 40  # A longer turn is cut to its latest actions.

HOUSE_RULES = {
    "rules": {
        name: {"label": rule.label, "note": rule.note}
        | ({} if isinstance(rule.values, range) else {"choices": rule.values})
        for name, rule in sorted(RULES.items(), key=lambda named: not named[1].disputed)
    },
    "limits": {
        name: {"min": rule.values[0], "max": rule.values[-1], "step": rule.values.step}
        for name, rule in RULES.items()
        if isinstance(rule.values, range)
    },
}


def board_json(snapshot: Snapshot, coin: Coin) -> dict[str, Any]:
    saved, view = snapshot.saved, snapshot.view
    return {
        "revision": saved.revision,
        "state": state_of(saved.game),
        "game": _game(saved, saved.game, coin) if saved.game else None,
        "turn": _turn(view.main) if isinstance(view.main, TurnView) else None,
        "notice": _notice(view.notice) if view.notice else None,
        "warnings": view.warnings,
        "advice": snapshot.advice,
        "screen": _spoken(view),
        "lamps": sorted(view.lamps),
    }


def setup_json(saved: SavedState) -> dict[str, Any]:
    players = commands.line_up(saved)
    played = saved.game is not None and not saved.log.untouched
    if played and not (saved.preferences.players or saved.log.game.players[0].left):
        players = players[1:] + players[:1]  # The next seat starts, as in a rematch.
    known = sorted(saved.names.items(), key=lambda player: player[1].casefold())
    return {
        "players": players,
        "rules": saved.preferences.next_rules,
        "known": [{"player": player, "name": name} for player, name in known],
    }


def _game(saved: SavedState, game: Game, coin: Coin) -> dict[str, Any]:
    return {
        "id": saved.log.id,
        "rules": game.rules,
        "begun": not saved.log.untouched,
        "up": None if game.over else game.up,
        "ranking": game.ranking,
        "leaders": game.leaders,
        "chased": game.rival.name if game.needs else None,
        "to_play": game.to_play,
        "pot": coin.amount(game.pot),
        "nets": [coin.amount(player.quarters) for player in game.players],
    }


def _turn(turn: TurnView) -> dict[str, Any]:
    figures = {"points": turn.points, "goal": turn.goal, "needs": turn.needs}
    rolls = [] if turn.rolls_left is None else [f"rolls left: {turn.rolls_left}"]
    return figures | {"dice": turn.dice, "lines": [*map(str, turn.lines), *rolls]}


def _notice(notice: Notice) -> dict[str, Any]:
    lines = list(map(str, notice.lines))
    return {"news": notice.news.name.lower(), "title": notice.title, "lines": lines}


def _spoken(view: View) -> str:
    """Put the display into words, for somebody who cannot see its pixels."""
    parts: list[object] = []
    match main := view.main:
        case TurnView():
            parts = [f"{main.name}, {main.points} this turn", *main.lines]
        case ResultView():
            parts = [f"{' and '.join(main.winners)} won with {main.score}", *main.lines]
        case ListView():
            parts = [main.title, *map(" ".join, main.rows[main.cursor :][:1]), main.note]
        case EntryView():
            parts = [main.title, main.value, *main.choices[main.cursor :][:1], main.note]
        case SheetView():
            cell = main.cells[main.cursor]
            parts = ["Score sheet", f"turn {cell.turn}", main.names[cell.column], cell.points]
        case TextView():
            parts = [main.title, main.text]
        case PatternView():
            parts = ["Self-test", main.prompt]
    if view.notice:
        parts = [view.notice.title, *view.notice.lines, *parts]
    return ". ".join(filter(None, (str(part).strip() for part in parts)))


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
            "target": log.game.rules.target,
            "turns": turns,
            "scores": [[player.score for player in game.players] for game in moments],
        }
        return cls(json, moments)
