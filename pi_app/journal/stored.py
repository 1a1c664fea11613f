"""A row of the journal with all of its columns, as it lies on the disk."""

from collections.abc import Iterable
from typing import NamedTuple

from pi_app.gamelog.entries import Finished, OnTable, Row
from pi_app.journal.format import decode
from pi_app.rules.refusal import Refused

PLACES = "(?,?,?,?,?,?,?,?,?)"
# What a row that was altered on disk may raise on its way into the saved.
NONSENSE = (Refused, KeyError, ValueError, TypeError, IndexError, OverflowError)

_LONGEST_PRESS = 1000  # rows
_LATEST_TIME = 2**36  # seconds; much beyond this, a date cannot be printed
_SEAT = {"name": str, "score": int, "quarters": int, "left": bool}


class Stored(NamedTuple):
    revision: int
    press: int
    game: int | None
    kind: str
    body: str
    run: int
    uptime: float
    wall_time: float
    clock_known: int

    @property
    def row(self) -> Row:
        return decode(self.revision, self.press, self.kind, self.body)

    @property
    def is_sound(self) -> bool:
        """SQLite keeps no checksums, so this is as much as can be known of one row."""
        try:
            entry = self.row.entry
            return (
                getattr(entry, "game", None) == self.game
                and type(self.press) is type(self.run) is int
                and 0 <= self.revision - self.press < _LONGEST_PRESS
                and 0 <= self.uptime < _LATEST_TIME
                and 0 <= self.wall_time < _LATEST_TIME
                and (not isinstance(entry, Finished) or _suits_history(entry))
            )
        except NONSENSE:
            return False


def on_table(rows: Iterable[Stored]) -> OnTable | None:
    last = max((stored for stored in rows if stored.kind == "on_table"), default=None)
    entry = last.row.entry if last else None
    return entry if isinstance(entry, OnTable) else None


def still_needed(rows: list[Stored]) -> list[Stored]:
    """Those that the saved is built from: names, the latest settings and the games on the table."""
    table = on_table(rows)
    games = (table.showing, table.behind) if table else ()
    latest = {stored.kind: stored for stored in rows if stored.game is None}
    return [
        stored
        for stored in rows
        if stored.kind == "named"
        or (stored.game in games if stored.game else stored is latest[stored.kind])
    ]


def _suits_history(result: Finished) -> bool:
    """Its state is free-form, so decoding has checked none of it."""
    seats = result.state["players"]
    return (
        len(seats) == len(result.feats)
        and all(type(seat[key]) is kind for seat in seats for key, kind in _SEAT.items())
        and sum(seat["quarters"] for seat in seats) == 0
        and {seat["name"] for seat in seats}.issuperset(result.state["winners"])
        and result.state["up"] is None
    )
