"""The journal's file names, and entries as stored rows. `docs/journal.md` describes both."""

from typing import Any, NamedTuple, Self

import msgspec

from pi_app.gamelog import entries
from pi_app.gamelog.entries import Entry, Finished, Row
from pi_app.rules.refusal import Refused

FILE_NAME = "journal.sqlite3"
WAL_NAME, SHM_NAME, COPY_NAME = f"{FILE_NAME}-wal", f"{FILE_NAME}-shm", f"{FILE_NAME}-copy"
VERSION = 2

# These names are spelt out so that renaming a class cannot change what is on disk. A new kind
# needs a higher VERSION, or an older release would take its rows for damage.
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
    "waiting": entries.Waiting,
    "confirmed": entries.Confirmed,
    "seeded": entries.Seeded,
    "finished": entries.Finished,
    "abandoned": entries.Abandoned,
    "reopened": entries.Reopened,
    "withdrawn": entries.Withdrawn,
    "corrected": entries.Corrected,
    "rescored": entries.Rescored,
    "struck": entries.Struck,
    "merged": entries.Merged,
}
_NAMES = {kind: name for name, kind in _KINDS.items()}

# A row that was altered on disk may raise any of these as it is decoded or replayed.
BAD_ROW_ERRORS = (Refused, KeyError, ValueError, TypeError, IndexError, OverflowError)

_MOST_ROWS_IN_PRESS = 1000
_LATEST_TIME_S = 2**36  # A date much later than this cannot be printed.
_SEAT_FIELDS = {"name": str, "score": int, "quarters": int, "left": bool}


class JournalError(Exception):
    """The journal cannot be used. The message names the file or folder, and the cause."""


class Damaged(JournalError):
    """A file of the journal does not hold what was written to it."""


class StoredRow(NamedTuple):
    """A row with all of the table's columns."""

    revision: int
    press: int
    game: int | None
    kind: str
    body: str
    run: int
    uptime: float
    wall_time: float
    clock_known: int

    @classmethod
    def of(cls, row: Row, *run_and_times: Any) -> Self:
        game, body = getattr(row.entry, "game", None), msgspec.json.encode(row.entry).decode()
        return cls(row.revision, row.press, game, _NAMES[type(row.entry)], body, *run_and_times)

    @property
    def row(self) -> Row:
        entry: Entry = msgspec.json.decode(self.body, type=_KINDS[self.kind])
        return Row(self.revision, self.press, entry)

    @property
    def is_valid(self) -> bool:
        """Return whether dicebox could have written this row. SQLite keeps no checksums."""
        try:
            entry = self.row.entry
            return (
                getattr(entry, "game", None) == self.game
                and type(self.press) is type(self.run) is int
                and 0 <= self.revision - self.press < _MOST_ROWS_IN_PRESS
                and 0 <= self.uptime < _LATEST_TIME_S
                and 0 <= self.wall_time < _LATEST_TIME_S
                and self.clock_known in (0, 1)
                and (not isinstance(entry, Finished) or _is_valid_result(entry))
            )
        except BAD_ROW_ERRORS:
            return False


def refuse_newer(version: int, where: object) -> None:
    if version > VERSION:
        raise JournalError(
            f"{where} is from a newer dicebox (format {version}; this one reads up to {VERSION}). "
            "Upgrade dicebox, or use another state folder."
        )


def _is_valid_result(result: Finished) -> bool:
    """Check what history reads of a final state, which decoding takes as any JSON object."""
    seats = result.state["players"]
    return (
        len(seats) == len(result.feats)
        and all(type(seat[key]) is kind for seat in seats for key, kind in _SEAT_FIELDS.items())
        and sum(seat["quarters"] for seat in seats) == 0
        and {seat["name"] for seat in seats}.issuperset(result.state["winners"])
        and result.state["up"] is None
    )
