"""Questions to the journal. They change nothing, so they are safe beside the daemon.

History is read from the `finished` rows and the rules, so that no finished game has to be replayed.
"""

import logging
import sqlite3
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from functools import lru_cache
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import TypeVar

import msgspec

from pi_app.gamelog.entries import Feats, Struck
from pi_app.gamelog.log import GameLog
from pi_app.gamelog.saved import SavedState
from pi_app.history import formats
from pi_app.history.ledger import Ledger
from pi_app.history.nights import GameResult, PlayerResult, Timestamp, nights
from pi_app.history.records import History
from pi_app.journal import database as sql
from pi_app.journal.format import FILE_NAME, Damaged, JournalError, StoredRow
from pi_app.journal.recovery import is_unrelated, recover
from pi_app.journal.second_copy import SecondCopy
from pi_app.rules.house import HouseRules
from pi_app.rules.state import State, state_of
from pi_app.system.clock import clock_is_known

_T = TypeVar("_T")

# The plus sign keeps SQLite to the index by game, where the first action is a few rows in.
_FINISHES = """
    SELECT last.game, last.revision, last.body,
        last.run, last.uptime, last.wall_time, last.clock_known,
        first.run, first.uptime, first.wall_time, first.clock_known,
        (SELECT json_extract(body, '$.rules') FROM entries
            WHERE game = last.game AND +kind = 'started')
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


class _FinalPlayer(msgspec.Struct):
    name: str
    score: int
    quarters: int
    left: bool


class _FinalState(msgspec.Struct):
    players: list[_FinalPlayer]
    winners: list[str]


class _Summary(msgspec.Struct):
    state: _FinalState
    feats: list[Feats]


_read_summary = msgspec.json.Decoder(_Summary).decode
_read_rules = lru_cache(maxsize=32)(msgspec.json.Decoder(HouseRules).decode)

log = logging.getLogger(__name__)


def read(folder: Path, query: Callable[[sqlite3.Connection], _T]) -> _T:
    """Run a query on the database, or on the second copy if it finds the database damaged."""
    copy = SecondCopy(folder)
    last = copy.last_row()
    try:
        with sql.reading(folder) as database:
            behind = last and last.revision > sql.aggregate(database, "max(revision)")
            if last and behind and not is_unrelated(database, copy, last):
                raise sqlite3.DatabaseError("its latest rows are missing")
            return query(database)
    except Damaged as damage:
        recovered = recover(folder)
        with closing(recovered.database) as database, sql.reporting_faults(folder / FILE_NAME):
            if not recovered.complete:
                raise
            log.warning("%s. Reading its second copy; dicebox doctor --mend repairs it", damage)
            return query(database)


def load_saved(folder: Path) -> SavedState:
    return read(folder, sql.saved_in)


def load_names(folder: Path) -> SavedState:
    """Return a state that holds only the players' names and their merges."""
    return read(folder, _names)


def load_log(folder: Path, game: int | None = None) -> GameLog:
    """Return the game with this number, or the latest, under today's names."""
    log = load_stored_log(folder, game)
    return log.renamed(load_names(folder).todays_names(log))


def load_stored_log(folder: Path, game: int | None = None) -> GameLog:
    """Return a game under the names that it was stored with."""

    def query(database: sqlite3.Connection) -> GameLog:
        stored = database.execute(
            "SELECT game FROM entries WHERE kind = 'started' "
            "EXCEPT SELECT game FROM entries WHERE kind = 'withdrawn' ORDER BY game"
        )
        games = [number for (number,) in stored]
        if not games:
            raise JournalError(f"{folder} holds no games yet")
        if game is not None and game not in games:
            raise JournalError(f"{folder} has no game {game}; the latest is {games[-1]}")
        number = game or games[-1]
        return sql.replay(sql.rows_of_game(database, number)).logs[number]

    return read(folder, query)


def tonight(folder: Path) -> Ledger:
    """Return the latest night's ledger, or an empty one once that night is known to be over."""
    night = read(folder, lambda db: next(nights(r for r in _results(db) if not r.imported), None))
    now = Timestamp(None, time.monotonic(), time.time(), clock_is_known())
    return Ledger() if night is None or night.is_over(now) else night.ledger


def load_history(folder: Path) -> History:
    return read(folder, lambda database: History.of(_results(database)))


def load_results(folder: Path, games: Iterable[int]) -> dict[int, GameResult]:
    wanted = list(games)
    return read(folder, lambda db: {result.game: result for result in _results(db, wanted)})


def last_revision(folder: Path, *kinds: str) -> int:
    """Return the revision of the latest row, or of the latest that is of one of these kinds."""
    latest = "SELECT max(revision) FROM entries"
    queries = [(f"{latest} WHERE kind = ?", [kind]) for kind in kinds] or [(latest, [])]
    return read(folder, lambda db: max(db.execute(*query).fetchone()[0] or 0 for query in queries))


def history_json(folder: Path) -> bytes:
    def encoded(result: GameResult, body: str) -> msgspec.Raw:
        state = _respelt(msgspec.json.decode(body)["state"], [seat.name for seat in result.seats])
        return msgspec.Raw(msgspec.json.encode({"id": result.game, "state": state}))

    history, games = _history_with(folder, encoded)
    saved = load_saved(folder)
    if saved.game and not (saved.game.over or saved.log.untouched):
        names = list(saved.todays_names(saved.log).values())
        in_play = {"id": saved.log.id, "state": _respelt(state_of(saved.game), names)}
        games[saved.log.id] = msgspec.Raw(msgspec.json.encode(in_play))
    quarters = Counter[str]()
    for career in history.careers:
        quarters[career.name] += career.quarters
    return msgspec.json.encode(
        {
            "games": [games[game] for game in sorted(games)],
            "quarters": dict(quarters),
            "nights": [formats.night_json(*night) for night in enumerate(history.nights, 1)],
            "records": list(map(formats.career_json, history.careers)),
            "merged": formats.merges_json(saved),
        }
    )


def history_csv(folder: Path) -> str:
    def date(seconds: float) -> str:
        return time.strftime("%Y-%m-%d %H:%M", time.localtime(seconds))

    def row(result: GameResult, _body: str) -> tuple[str, str]:
        return formats.game_rows(result, date), result.rules.game

    return "".join(formats.games_csv(*_history_with(folder, row)))


def _history_with(
    folder: Path, write: Callable[[GameResult, str], _T]
) -> tuple[History, dict[int, _T]]:
    """Turn each game into text as it goes by, since text takes far less memory than objects."""
    written = {}

    def results(database: sqlite3.Connection) -> Iterator[GameResult]:
        for result, body in _finished(database):
            if not result.struck:
                written[result.game] = write(result, body)
            yield result

    return read(folder, lambda database: History.of(results(database))), written


def _results(database: sqlite3.Connection, only: list[int] | None = None) -> Iterator[GameResult]:
    return (result for result, _ in _finished(database, only))


def _finished(
    database: sqlite3.Connection, only: list[int] | None = None
) -> Iterator[tuple[GameResult, str]]:
    """Yield the games that are still finished, the newest first, each with its row's body."""
    names = _names(database)
    reopened, rescored, strikes = (_latest(database, k) for k in ("reopened", "rescored", "struck"))
    struck = {game for game, row in strikes.items() if game and row.row.entry == Struck(game)}
    finishes = database.execute(_ALL) if only is None else database.execute(_SOME, [str(only)])
    seen: set[int] = set()
    later = None
    for game, group in groupby(finishes, itemgetter(0)):
        rows = list(group)
        (_, revision, body, *_), first = rows[0], rows[-1]
        if game not in seen and not (game in reopened and reopened[game].revision > revision):
            if game in rescored and rescored[game].revision > revision:
                body = rescored[game].body
            ended, began = Timestamp(*first[3:7]), Timestamp(*first[7:11])
            imported = began == ended  # Only an import writes a whole game in one instant.
            later = ended = ended.set_by(later) if later else ended
            seats = _seats(_read_summary(body), names)
            rules = _read_rules(first[11] or "{}")  # A game whose start was lost has none.
            yield GameResult(game, seats, began, ended, imported, game in struck, rules), body
        seen.add(game)


def _latest(database: sqlite3.Connection, kind: str) -> dict[int | None, StoredRow]:
    """Return each game's latest row of one kind."""
    return {row.game: row for row in sql.select(database, "WHERE kind = ? ORDER BY revision", kind)}


def _seats(summary: _Summary, saved: SavedState) -> tuple[PlayerResult, ...]:
    players, won = [feats.player for feats in summary.feats], summary.state.winners
    players = saved.identities(players) if saved.merges else players
    return tuple(
        PlayerResult(id_, saved.names[id_], s.score, s.quarters, s.name in won, s.left, feats)
        for id_, s, feats in zip(players, summary.state.players, summary.feats, strict=True)
    )


def _respelt(state: State, names: list[str]) -> State:
    today = {}
    for player, name in zip(state["players"], names, strict=True):
        today[player["name"]], player["name"] = name, name
    return state | {"up": today.get(state["up"]), "winners": [today[w] for w in state["winners"]]}


def _names(database: sqlite3.Connection) -> SavedState:
    return sql.replay(sql.rows_of_names(database))
