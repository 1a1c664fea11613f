"""The file's layout, and entries as rows of it. `docs/journal.md` describes both."""

import sqlite3
from typing import Any

import msgspec

from pi_app.gamelog import entries
from pi_app.gamelog.entries import Entry, Row

FILE_NAME = "journal.sqlite3"
APPLICATION_ID = int.from_bytes(b"dice")
VERSION = 1

SCHEMA = (
    """CREATE TABLE entries (
        revision INTEGER PRIMARY KEY,
        press INTEGER NOT NULL,
        game INTEGER,
        kind TEXT NOT NULL,
        body TEXT NOT NULL,
        run INTEGER NOT NULL,
        uptime REAL NOT NULL,
        wall_time REAL NOT NULL,
        clock_known INTEGER NOT NULL
    )""",
    "CREATE INDEX by_game ON entries (game)",
    "CREATE INDEX by_kind ON entries (kind)",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {VERSION}",
)

# Spelt out, so that renaming a class cannot change what is on disk. A new kind needs a higher
# VERSION, or an older release would take its rows for damage.
_KINDS: dict[str, Any] = {
    "preferences": entries.Preferences,
    "configured": entries.Configured,
    "named": entries.Named,
    "on_table": entries.OnTable,
    "started": entries.Started,
    "acted": entries.Acted,
    "took_back": entries.TookBack,
    "put_back": entries.PutBack,
    "seated": entries.Seated,
    "amended": entries.Amended,
    "thrown": entries.Thrown,
    "seeded": entries.Seeded,
    "finished": entries.Finished,
    "abandoned": entries.Abandoned,
    "reopened": entries.Reopened,
    "withdrawn": entries.Withdrawn,
}
_NAMES = {kind: name for name, kind in _KINDS.items()}


class JournalError(Exception):
    """The message names the file or folder, and the cause."""


class Damaged(JournalError):
    pass


def encode(row: Row) -> tuple[int, int, int | None, str, str]:
    game = getattr(row.entry, "game", None)
    body = msgspec.json.encode(row.entry).decode()
    return row.revision, row.press, game, _NAMES[type(row.entry)], body


def decode(revision: int, press: int, kind: str, body: str) -> Row:
    entry: Entry = msgspec.json.decode(body, type=_KINDS[kind])
    return Row(revision, press, entry)


def is_set_up(connection: sqlite3.Connection, where: object) -> bool:
    """False for an empty file. Anything that this release should not touch is refused."""
    (application,) = connection.execute("PRAGMA application_id").fetchone()
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if version > VERSION and application == APPLICATION_ID:
        raise JournalError(
            f"{where} is from a newer dicebox (format {version}; this one reads up to {VERSION}). "
            "Upgrade dicebox, or use another state folder."
        )
    if application == APPLICATION_ID:
        return True
    if application or connection.execute("SELECT 1 FROM sqlite_master").fetchone():
        raise JournalError(f"{where} belongs to another program. Use another state folder.")
    return False
