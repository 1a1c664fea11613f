"""Adding to the journal, which one process at a time may do."""

import logging
import os
import sqlite3
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Self

from msgspec import Struct

from pi_app.gamelog.entries import Row
from pi_app.journal.folder import finish_swap, hand_over, lock, next_aside, swap_in
from pi_app.journal.format import FILE_NAME, SCHEMA, Damaged, JournalError, encode, is_set_up
from pi_app.journal.mending import mend_in_play
from pi_app.journal.pages import PAGE, Pages
from pi_app.journal.reader import reading, saved_rows
from pi_app.journal.stored import PLACES, Stored, still_needed
from pi_app.system.clock import clock_is_known

# Only WAL with FULL keeps every commit through a power cut. fullfsync is for macOS.
PRAGMAS = ("synchronous = FULL", "fullfsync = ON", "journal_mode = WAL")

log = logging.getLogger(__name__)


class Batch(Struct, frozen=True):
    """Rows, and when they happened. The times are for history: order never depends on them."""

    rows: tuple[Row, ...]
    uptime: float
    wall_time: float
    clock_known: bool

    @classmethod
    def now(cls, rows: Iterable[Row]) -> Self:
        return cls(tuple(rows), time.monotonic(), time.time(), clock_is_known())


class Writer:
    """Holds the state folder's lock. The file is opened when needed, so a disk may come and go."""

    def __init__(self, folder: Path) -> None:
        self.folder, self._path = folder, folder / FILE_NAME
        self._lock = lock(folder)
        self._connection: sqlite3.Connection | None = None
        self._run = self._revision = 0
        self._sure: list[Stored] | None = None
        self._mended: sqlite3.Connection | None = None  # waiting for the disk to take it
        self._just_mended = False
        with suppress(OSError):
            finish_swap(folder)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.disconnect()
        if self._sure and self._revision and not self._mended:
            with suppress(JournalError, sqlite3.Error, OSError):
                self._read_back(self._sure)
        if self._mended:
            self._mended.close()
        hand_over(self.folder)
        if self._lock is not None:
            os.close(self._lock)

    @property
    def awaits_disk(self) -> bool:
        """A mended journal has yet to be written."""
        return self._mended is not None

    def remember(self, rows: list[Stored]) -> None:
        """With these rows, damage that is met in mid-game costs the game nothing."""
        self._sure = rows

    def replace_journal(self, mended: sqlite3.Connection) -> None:
        """The damaged one is set aside now if the disk allows, or else before the next save."""
        self._mended = mended
        with suppress(sqlite3.Error, OSError):
            self._swap()

    def append(self, batches: list[Batch]) -> None:
        """All of them or none, and on the disk before it returns."""
        self._run = self._run or batches[0].rows[0].revision
        rows = [
            Stored(*encode(row), self._run, batch.uptime, batch.wall_time, batch.clock_known)
            for batch in batches
            for row in batch.rows
        ]
        try:
            self._insert_or_mend(rows)
        except (sqlite3.Error, OSError) as error:
            self.disconnect()
            raise JournalError(f"cannot save to {self._path}: {error}") from None
        self._revision, self._just_mended = rows[-1].revision, False
        if self._sure is not None:
            self._sure += rows
            if any(stored.game is None for stored in rows):
                self._sure = still_needed(self._sure)

    def disconnect(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    def _insert_or_mend(self, rows: list[Stored]) -> None:
        try:
            self._insert(rows)
        except sqlite3.DatabaseError as error:
            # Subclasses are for a disk that is full or gone. And a card that spoils each new
            # journal at once must not be filled with them.
            if type(error) is not sqlite3.DatabaseError or self._sure is None or self._just_mended:
                raise
            self._mend(self._sure, rows[0].revision - 1, error)
            self._insert(rows)

    def _mend(self, sure: list[Stored], revision: int, why: object) -> None:
        log.warning("%s is damaged (%s): see %s", self._path, why, next_aside(self.folder))
        # Before disconnecting, which would copy a damaged log over sound pages.
        with Pages(self._path) as pages:
            self._mended = mend_in_play(pages.rows(), sure, revision)
        self._sure, self._just_mended = sorted(saved_rows(self._mended)), True
        self.disconnect()

    def _read_back(self, sure: list[Stored]) -> None:
        """SQLite's cache can hide damage until the next start, when the game has left memory."""
        with suppress(Damaged), reading(self.folder) as connection:
            if set(saved_rows(connection)).issuperset(still_needed(sure)):
                return
        self._mend(sure, self._revision, "the game in play does not read back")
        self._swap()

    def _insert(self, rows: list[Stored]) -> None:
        connection = self._connection or self._connect()
        connection.execute("BEGIN IMMEDIATE")
        # A commit that reported failure may have gone through, so a retry skips what is there.
        connection.executemany(f"INSERT OR IGNORE INTO entries VALUES {PLACES}", rows)
        connection.execute("COMMIT")

    def _connect(self) -> sqlite3.Connection:
        self._lock_at_last()
        self._swap()
        connection = sqlite3.connect(self._path, isolation_level=None, check_same_thread=False)
        self._connection = connection
        set_up = is_set_up(connection, self._path)
        if self._sure and not set_up:
            raise sqlite3.DatabaseError("it has been emptied")
        for pragma in (f"page_size = {PAGE}", *PRAGMAS):
            connection.execute(f"PRAGMA {pragma}")
        if not set_up:
            connection.executescript(";".join(("BEGIN IMMEDIATE", *SCHEMA, "COMMIT")))
        hand_over(self.folder)
        return connection

    def _lock_at_last(self) -> None:
        """For a folder that the disk was too full, or read-only, to take at the start."""
        if self._lock is None:
            if self._path.exists():
                raise JournalError(f"another dicebox has begun a journal in {self.folder}")
            self._lock = lock(self.folder)
        if self._lock is None:
            raise JournalError(f"cannot make {self.folder}: the disk is full or read-only")

    def _swap(self) -> None:
        if self._mended:
            swap_in(self._mended, self.folder)
            self._mended.close()
            self._mended = None
