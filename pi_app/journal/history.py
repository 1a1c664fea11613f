"""History from the journal's `finished` rows. No finished game is replayed."""

import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import TypeVar

import msgspec

from pi_app.gamelog.entries import Feats, Named
from pi_app.history import formats
from pi_app.history.history import History
from pi_app.history.ledger import Ledger
from pi_app.history.nights import nights
from pi_app.history.results import Moment, Result, Seat
from pi_app.journal.reader import load_saved, reading
from pi_app.rules.state import State, state_of
from pi_app.system.clock import clock_is_known

_T = TypeVar("_T")

# The plus sign keeps SQLite to the index by game, where the first action is a few rows in.
_FINISHES = """
    SELECT last.game, last.revision, last.body,
        last.run, last.uptime, last.wall_time, last.clock_known,
        first.run, first.uptime, first.wall_time, first.clock_known
    FROM entries AS last JOIN entries AS first ON first.revision = (
        SELECT revision FROM entries WHERE game = last.game AND +kind = 'acted'
        ORDER BY revision LIMIT 1
    )
    WHERE {} ORDER BY last.revision DESC
"""
_ALL = _FINISHES.format("last.kind = 'finished'")
_SOME = _FINISHES.format(
    "+last.kind = 'finished' AND last.game IN (SELECT value FROM json_each(?))"
)


class _Player(msgspec.Struct):
    name: str
    score: int
    quarters: int
    left: bool


class _State(msgspec.Struct):
    players: list[_Player]
    winners: list[str]


class _Summary(msgspec.Struct):
    state: _State
    feats: list[Feats]


_read_summary = msgspec.json.Decoder(_Summary).decode


def tonight(folder: Path) -> Ledger:
    """The latest night's ledger; an empty one once that night is known to be over."""
    with reading(folder) as connection:
        played = (result for result, _ in _finished(connection) if not result.imported)
        night = next(nights(played), None)
    now = Moment(None, time.monotonic(), time.time(), clock_is_known())
    return Ledger() if night is None or night.is_over(now) else night.ledger


def load_history(folder: Path) -> History:
    with reading(folder) as connection:
        return History.of(result for result, _ in _finished(connection))


def load_results(folder: Path, games: Iterable[int]) -> dict[int, Result]:
    with reading(folder) as connection:
        return {result.game: result for result, _ in _finished(connection, list(games))}


def last_revision(folder: Path, *kinds: str) -> int:
    """Of all the rows, or of those of some kinds."""
    latest = "SELECT max(revision) FROM entries"
    queries = [(f"{latest} WHERE kind = ?", [kind]) for kind in kinds] or [(latest, [])]
    with reading(folder) as connection:
        return max(connection.execute(*query).fetchone()[0] or 0 for query in queries)


def history_json(folder: Path) -> bytes:
    def encoded(result: Result, body: str) -> msgspec.Raw:
        state = _respelt(msgspec.json.decode(body)["state"], [seat.name for seat in result.seats])
        return msgspec.Raw(msgspec.json.encode({"id": result.game, "state": state}))

    history, games = _history_with(folder, encoded)
    saved = load_saved(folder)
    if saved.game and not (saved.game.over or saved.log.untouched):
        names = [saved.names[saved.log.players[player.name]] for player in saved.game.players]
        in_play = {"id": saved.log.id, "state": _respelt(state_of(saved.game), names)}
        games[saved.log.id] = msgspec.Raw(msgspec.json.encode(in_play))
    return msgspec.json.encode(
        {
            "games": [games[game] for game in sorted(games)],
            "quarters": {career.name: career.quarters for career in history.careers},
            "nights": [formats.night_json(*night) for night in enumerate(history.nights, 1)],
            "records": list(map(formats.career_json, history.careers)),
        }
    )


def history_csv(folder: Path) -> str:
    def date(seconds: float) -> str:
        return time.strftime("%Y-%m-%d %H:%M", time.localtime(seconds))

    history, rows = _history_with(folder, lambda result, _: formats.game_rows(result, date))
    return "".join(formats.games_csv(history.nights, rows))


def _history_with(
    folder: Path, write: Callable[[Result, str], _T]
) -> tuple[History, dict[int, _T]]:
    """Each game is written as it goes by, since text takes far less memory than objects."""
    written = {}

    def results(connection: sqlite3.Connection) -> Iterator[Result]:
        for result, body in _finished(connection):
            written[result.game] = write(result, body)
            yield result

    with reading(folder) as connection:
        return History.of(results(connection)), written


def _finished(
    connection: sqlite3.Connection, only: list[int] | None = None
) -> Iterator[tuple[Result, str]]:
    """The games that stand finished, the newest first, each with its row's body."""
    names = _names(connection)
    reopened = dict(
        connection.execute(
            "SELECT game, revision FROM entries WHERE kind = 'reopened' ORDER BY revision"
        )
    )
    finishes = connection.execute(_ALL) if only is None else connection.execute(_SOME, [str(only)])
    seen: set[int] = set()
    later = None
    for game, group in groupby(finishes, itemgetter(0)):
        rows = list(group)
        (_, revision, body, *_), first = rows[0], rows[-1]
        if game not in seen and revision > reopened.get(game, 0):
            ended, began = Moment(*first[3:7]), Moment(*first[7:])
            imported = began == ended  # only an import writes a whole game in one instant
            later = ended = ended.set_by(later) if later else ended
            yield Result(game, _seats(_read_summary(body), names), began, ended, imported), body
        seen.add(game)


def _seats(summary: _Summary, names: dict[int, str]) -> tuple[Seat, ...]:
    won = summary.state.winners
    return tuple(
        Seat(names[feats.player], seat.score, seat.quarters, seat.name in won, seat.left, feats)
        for seat, feats in zip(summary.state.players, summary.feats, strict=True)
    )


def _respelt(state: State, names: list[str]) -> State:
    today = {}
    for player, name in zip(state["players"], names, strict=True):
        today[player["name"]], player["name"] = name, name
    return state | {"up": today.get(state["up"]), "winners": [today[w] for w in state["winners"]]}


def _names(connection: sqlite3.Connection) -> dict[int, str]:
    rows = connection.execute("SELECT body FROM entries WHERE kind = 'named' ORDER BY revision")
    entries = (msgspec.json.decode(body, type=Named) for (body,) in rows)
    return {named.player: named.name for named in entries}
