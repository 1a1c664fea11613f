"""Opening the journal to play on. One that is damaged is set aside, and what is left is used."""

import logging
import sqlite3
from pathlib import Path

from pi_app.gamelog.saved import SavedState
from pi_app.journal.folder import next_aside
from pi_app.journal.format import APPLICATION_ID, FILE_NAME, VERSION, Damaged, JournalError
from pi_app.journal.mending import mend
from pi_app.journal.pages import Pages
from pi_app.journal.reader import reading, saved_in, saved_rows, select
from pi_app.journal.stored import Stored
from pi_app.journal.writer import Writer
from pi_app.rules.refusal import count

# Above this, only what the saved needs is read at start-up, so that years of games cannot slow it.
QUICK_TO_READ = 1024**2

log = logging.getLogger(__name__)


def open_saved(writer: Writer, *, thorough: bool = False) -> tuple[SavedState, str | None]:
    """The saved; and a sentence for the players, if the journal had to be mended."""
    folder = writer.folder
    try:
        saved, rows = examine(folder, thorough=thorough)
    except Damaged as damage:
        aside = next_aside(folder)
        with _pages(folder) as pages:
            _refuse_newer(pages.header, folder)
            mended = mend(pages.rows())
        log.warning("%s. It goes to %s, and what can be read is recovered", damage, aside)
        saved = saved_in(mended)
        (games,) = mended.execute("SELECT count(DISTINCT game) FROM entries").fetchone()
        writer.remember(sorted(saved_rows(mended)))
        writer.replace_journal(mended)
        return saved, (
            f"The journal was damaged, and is kept in {aside.name}; "
            f"{count(games, 'game')} could be read, so check the scores."
        )
    writer.remember(sorted(rows))
    return saved, None


def examine(folder: Path, *, thorough: bool) -> tuple[SavedState, list[Stored]]:
    """The saved and its rows, or else `Damaged`. It changes nothing."""
    with _pages(folder) as pages:
        commits = pages.commits()
    with reading(folder) as connection:
        saved, rows = saved_in(connection), saved_rows(connection)
        # SQLite takes a bad page in its log for a torn last write, and drops all that follows.
        if sum(revision > saved.revision for revision in commits) > 1:
            raise sqlite3.DatabaseError("its log breaks off early")
        if not all(stored.is_sound for stored in rows) or not _knows_everyone(saved):
            raise sqlite3.DatabaseError("a row of the game in play is altered or missing")
        query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        if thorough or connection.execute(query).fetchone()[0] <= QUICK_TO_READ:
            _read_everything(connection)
    return saved, rows


def _knows_everyone(saved: SavedState) -> bool:
    return all(
        play.players[player.name] in saved.names
        for play in saved.logs.values()
        for player in play.game.players
    )


def _read_everything(connection: sqlite3.Connection) -> None:
    (verdict,) = connection.execute("PRAGMA integrity_check(1)").fetchone()
    if verdict != "ok":
        raise sqlite3.DatabaseError(verdict.splitlines()[-1])
    for stored in select(connection, ""):
        if not stored.is_sound:
            raise sqlite3.DatabaseError(f"row {stored.revision} cannot be read")


def _refuse_newer(header: bytes, folder: Path) -> None:
    """Only the release that wrote it can tell what is worth keeping."""
    if int.from_bytes(header[68:72]) == APPLICATION_ID and int.from_bytes(header[60:64]) > VERSION:
        raise JournalError(
            f"{folder / FILE_NAME} is damaged, and from a newer dicebox. Upgrade to mend it."
        )


def _pages(folder: Path) -> Pages:
    try:
        return Pages(folder / FILE_NAME)
    except OSError as error:
        raise JournalError(f"cannot read {error.filename}: {error.strerror}") from None
