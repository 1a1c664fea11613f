"""Reading the journal. It takes no lock and changes nothing, so it is safe beside the daemon."""

import shutil
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from pi_app.gamelog.log import GameLog
from pi_app.gamelog.saved import SavedState
from pi_app.journal.format import FILE_NAME, SCHEMA, Damaged, JournalError, is_set_up
from pi_app.journal.stored import NONSENSE, Stored, on_table


def load_saved(folder: Path) -> SavedState:
    with reading(folder) as connection:
        return saved_in(connection)


def saved_in(connection: sqlite3.Connection) -> SavedState:
    (revision,) = connection.execute("SELECT max(revision) FROM entries").fetchone()
    (latest_game,) = connection.execute("SELECT max(game) FROM entries").fetchone()
    saved = _fold(saved_rows(connection))
    return replace(saved, revision=revision or 0, latest_game=latest_game or 0)


def saved_rows(connection: sqlite3.Connection) -> list[Stored]:
    """Of the game in play and the one before it, however many others are stored."""
    last = list(_last(connection, "on_table"))
    table = on_table(last)
    games = filter(None, (table.behind, table.showing)) if table else ()
    return [
        *select(connection, "WHERE kind = 'named' ORDER BY revision"),
        *_last(connection, "preferences"),
        *_last(connection, "configured"),
        *(stored for game in games for stored in _of_game(connection, game)),
        *last,
    ]


def load_log(folder: Path, game: int | None = None) -> GameLog:
    """A game by its number; or the latest."""
    with reading(folder) as connection:
        stored = connection.execute(
            "SELECT game FROM entries WHERE kind = 'started' "
            "EXCEPT SELECT game FROM entries WHERE kind = 'withdrawn' ORDER BY game"
        )
        games = [number for (number,) in stored]
        if not games:
            raise JournalError(f"{folder} holds no games yet")
        if game is not None and game not in games:
            raise JournalError(f"{folder} has no game {game}; the latest is {games[-1]}")
        game = game or games[-1]
        return _fold(_of_game(connection, game)).logs[game]


@contextmanager
def reading(folder: Path) -> Iterator[sqlite3.Connection]:
    """One consistent view of the journal; an empty one where there is no journal yet."""
    path = folder / FILE_NAME
    try:
        with ExitStack() as stack:
            connection = _open(path, stack) if path.exists() else None
            if connection is None or not is_set_up(connection, path):
                connection = stack.enter_context(closing(sqlite3.connect(":memory:")))
                connection.execute(SCHEMA[0])
            yield connection
    except OSError as error:
        raise JournalError(f"cannot read {path}: {error.strerror}") from None
    except (sqlite3.Error, *NONSENSE) as error:
        if _out_of_reach(error):
            raise JournalError(f"cannot read {path}: {error}") from None
        raise Damaged(f"{path} is damaged: {error}") from None


def _out_of_reach(error: Exception) -> bool:
    causes = ("SQLITE_CANTOPEN", "SQLITE_READONLY", "SQLITE_IOERR", "SQLITE_BUSY", "SQLITE_FULL")
    return str(getattr(error, "sqlite_errorname", "")).startswith(causes)


def _open(path: Path, stack: ExitStack) -> sqlite3.Connection:
    """SQLite wants to make files beside a WAL database, and the folder may not allow that."""
    log = path.with_name(f"{path.name}-wal")
    if not log.exists():
        return _connect(path, "immutable=1", stack)
    if not path.stat().st_size and log.stat().st_size:  # SQLite would delete the log
        raise sqlite3.DatabaseError("it is empty, and its log is not")
    try:
        return _connect(path, "mode=ro", stack)
    except sqlite3.OperationalError:
        copy = Path(stack.enter_context(TemporaryDirectory()))
        for file in (path, log):
            shutil.copyfile(file, copy / file.name)
        return _connect(copy / path.name, "mode=rw", stack)


def _connect(path: Path, how: str, stack: ExitStack) -> sqlite3.Connection:
    address = f"{path.resolve().as_uri()}?{how}"
    connection = stack.enter_context(closing(sqlite3.connect(address, uri=True)))
    connection.execute("BEGIN")
    connection.execute("PRAGMA schema_version")
    return connection


def select(connection: sqlite3.Connection, where: str, *values: object) -> Iterator[Stored]:
    return map(Stored._make, connection.execute(f"SELECT * FROM entries {where}", values))


def _last(connection: sqlite3.Connection, kind: str) -> Iterator[Stored]:
    return select(connection, "WHERE kind = ? ORDER BY revision DESC LIMIT 1", kind)


def _of_game(connection: sqlite3.Connection, game: int) -> Iterator[Stored]:
    return select(connection, "WHERE game = ? ORDER BY revision", game)


def _fold(rows: Iterable[Stored]) -> SavedState:
    saved = SavedState()
    for stored in rows:
        saved = saved.after(stored.row)
    return saved
