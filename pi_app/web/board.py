"""The glance as JSON: the state, and the words that the box's own display has chosen."""

from typing import Any

from pi_app.gamelog import commands
from pi_app.gamelog.saved import SavedState
from pi_app.history.coin import Coin
from pi_app.link import Glance
from pi_app.rules.game import Game
from pi_app.rules.state import state_of
from pi_app.view.model import (
    EntryView,
    ListView,
    Notice,
    PatternView,
    ResultView,
    TextView,
    TurnView,
    View,
)


def board_json(glance: Glance, coin: Coin) -> dict[str, Any]:
    saved, view = glance.saved, glance.view
    return {
        "revision": saved.revision,
        "state": state_of(saved.game),
        "game": _game(saved, saved.game, coin) if saved.game else None,
        "turn": _turn(view.main) if isinstance(view.main, TurnView) else None,
        "notice": _notice(view.notice) if view.notice else None,
        "warnings": view.warnings,
        "advice": glance.advice,
        "screen": _spoken(view),
        "lamps": sorted(view.lamps),
    }


def setup_json(saved: SavedState) -> dict[str, Any]:
    players = commands.line_up(saved)
    played = saved.game is not None and not saved.log.untouched
    if played and not (saved.preferences.players or saved.log.game.players[0].left):
        players = players[1:] + players[:1]  # as in a rematch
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
    return figures | {"dice": turn.dice, "lines": list(map(str, turn.lines))}


def _notice(notice: Notice) -> dict[str, Any]:
    lines = list(map(str, notice.lines))
    return {"news": notice.news.name.lower(), "title": notice.title, "lines": lines}


def _spoken(view: View) -> str:
    """The display in words, for somebody who cannot see its pixels."""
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
        case TextView():
            parts = [main.title, main.text]
        case PatternView():
            parts = ["Self-test", main.prompt]
    if view.notice:
        parts = [view.notice.title, *view.notice.lines, *parts]
    return ". ".join(filter(None, (str(part).strip() for part in parts)))
