"""A sound journal, in memory, from whichever rows of a damaged one could be read."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import groupby
from operator import attrgetter

from pi_app.gamelog.entries import Entry, Finished, Named, OnTable, Row, Seated, Started
from pi_app.gamelog.log import GameLog
from pi_app.gamelog.saved import SavedState
from pi_app.gamelog.summary import summary_of
from pi_app.journal.format import SCHEMA, encode
from pi_app.journal.reader import select
from pi_app.journal.stored import NONSENSE, PLACES, Stored, on_table

_OUTCOMES = "('finished', 'reopened', 'abandoned', 'withdrawn')"


def mend(found: Iterable[Stored]) -> sqlite3.Connection:
    with closing(_Mender(found)) as mender:
        mender.cut_at_gaps()
        return mender.journal(mender.likely_table())


def mend_in_play(found: Iterable[Stored], sure: list[Stored], revision: int) -> sqlite3.Connection:
    """`sure` is all that the daemon's saved is built from, and it will go on from `revision`."""
    games = {stored.game for stored in sure if stored.game}
    others = (each for each in found if each.game not in games and each.revision <= revision)
    with closing(_Mender(others, sure)) as mender:
        mender.cut_at_gaps(but=games)
        return mender.journal(on_table(sure), revision)


class _Mender:
    """The rows wait in a database, where they take a fraction of the memory that objects would."""

    def __init__(self, found: Iterable[Stored], sure: Iterable[Stored] = ()) -> None:
        self._rows = _empty_journal()
        self.close = self._rows.close
        self._gameless: set[int] = set()  # unreadable, but no game has lost anything by them
        self._added: dict[int, list[Entry]] = defaultdict(list)  # by the revision that they follow
        self._last_loss = 0
        for rows in (self._sound(found), sure):
            self._rows.executemany(f"INSERT OR REPLACE INTO entries VALUES {PLACES}", rows)

    def cut_at_gaps(self, but: Iterable[int] = ()) -> None:
        """Nothing says which game a lost row was of, so none that had begun goes on past it."""
        astray: dict[int, list[int]] = defaultdict(list)
        unbroken, previous = set(but), 0
        for stored in select(self._rows, "ORDER BY revision"):
            lost = range(previous + 1, stored.revision)
            if lost:
                self._last_loss = lost[-1]
            if any(revision not in self._gameless for revision in lost):
                unbroken = set(but)
                self._drop_torn_press(stored.press, previous, but, astray)
            if stored.kind == "started" and stored.game:
                unbroken.add(stored.game)
            if stored.game and stored.game not in unbroken:
                astray[stored.game].append(stored.revision)
            previous = stored.revision
        for game, revisions in astray.items():
            self._cut(game, min(revisions))

    def likely_table(self) -> OnTable | None:
        rows = list(select(self._rows, "WHERE kind = 'on_table' ORDER BY revision DESC LIMIT 1"))
        table = on_table(rows)
        if not rows or rows[0].revision < self._last_loss:
            latest = self._last("game IS NOT NULL")
            if latest and latest.game and (table is None or table.showing != latest.game):
                table = OnTable(latest.game)
        play = self._replay(table.showing) if table else None
        if table and play and (play.game.over or not play.closed):
            return table if table.behind and self._replay(table.behind) else OnTable(table.showing)
        plays = map(self._replay, self._games())
        return next((OnTable(play.id) for play in plays if play and play.game.over), None)

    def journal(self, table: OnTable | None, revision: int | None = None) -> sqlite3.Connection:
        """It has no gaps, or a second mending would cut its games again; so rows move up."""
        last = self._last("1")
        for game in self._games():
            if self._outcome(game) in (None, "reopened"):
                self._replay(game)
        self._rows.execute("DELETE FROM entries WHERE kind = 'on_table'")
        names = self._lost_names()
        (count,) = self._rows.execute("SELECT count(*) FROM entries").fetchone()
        count += len(names) + sum(map(len, self._added.values())) + bool(table)
        journal = _empty_journal()
        if last:
            top = max(count, last.revision) if revision is None else revision
            rows = self._in_order(names, table, last._replace(press=last.revision + 1))
            journal.executemany(
                f"INSERT INTO entries VALUES {PLACES}", _numbered(rows, top - count)
            )
        journal.commit()
        return journal

    def _sound(self, found: Iterable[Stored]) -> Iterator[Stored]:
        for stored in found:
            if stored.is_sound:
                yield stored
            elif stored.game is None:
                self._gameless.add(stored.revision)

    def _drop_torn_press(
        self, press: int, previous: int, but: Iterable[int], astray: dict[int, list[int]]
    ) -> None:
        """A press that goes on after a gap must not be kept in part."""
        for stored in select(self._rows, "WHERE revision BETWEEN ? AND ?", press, previous):
            if stored.game and stored.game not in but and stored.kind != "started":
                astray[stored.game].append(stored.revision)

    def _cut(self, game: int, revision: int) -> None:
        """A result outlives its game's lost rows. History also wants the first action's time."""
        result = self._last(f"game = {game} AND +kind IN {_OUTCOMES}")
        where = "WHERE game = ? AND +kind = 'acted' ORDER BY revision LIMIT 1"
        first = next(select(self._rows, where, game), None)
        self._rows.execute("DELETE FROM entries WHERE game = ? AND revision >= ?", (game, revision))
        if result and result.kind == "finished" and result.revision >= revision:
            if first and first.revision >= revision:
                self._rows.execute("DELETE FROM entries WHERE game = ?", (game,))
            kept = filter(None, (first, result))
            self._rows.executemany(f"INSERT OR REPLACE INTO entries VALUES {PLACES}", kept)

    def _replay(self, game: int) -> GameLog | None:
        """Cuts it at the first press that the rules refuse. None if it cannot be played on."""
        rows = list(select(self._rows, "WHERE game = ? ORDER BY revision", game))
        saved, reached = SavedState(), 0
        for _, group in groupby(rows, attrgetter("press")):
            press = list(group)
            try:
                saved, reached = _after(saved, game, press), press[-1].revision
            except NONSENSE:
                self._cut(game, press[0].revision)
                break
        play, finished = saved.logs.get(game), self._outcome(game) == "finished"
        if play and play.game.over and not finished:
            self._added[reached] = [summary_of(play)]
        return None if play is None or (finished and not play.game.over) else play

    def _lost_names(self) -> list[Named]:
        """Games spell out their players' names, so each is taken from the latest that has it."""
        named: set[int] = set()
        spelt: dict[int, str] = {}
        kinds = "('named', 'started', 'seated', 'finished')"
        for stored in select(self._rows, f"WHERE kind IN {kinds} ORDER BY revision"):
            match stored.row.entry:
                case Named(player):
                    named.add(player)
                case Started(players=players):
                    spelt |= {player: name for name, player in players.items()}
                case Seated(name=name, player=player):
                    spelt[player] = name
                case Finished(state=state, feats=feats):
                    seats = zip(feats, state["players"], strict=True)
                    spelt |= {feat.player: seat["name"] for feat, seat in seats}
        return [Named(player, name) for player, name in spelt.items() if player not in named]

    def _in_order(self, names: list[Named], table: OnTable | None, end: Stored) -> Iterator[Stored]:
        yield from (_beside(end, name) for name in names)
        for stored in select(self._rows, "ORDER BY revision"):
            yield stored
            yield from (_beside(stored, entry) for entry in self._added.get(stored.revision, ()))
        if table:
            yield _beside(end, table)

    def _games(self) -> list[int]:
        """The latest first."""
        query = "SELECT DISTINCT game FROM entries WHERE kind = 'started' ORDER BY game DESC"
        return [game for (game,) in self._rows.execute(query)]

    def _outcome(self, game: int) -> str | None:
        last = self._last(f"game = {game} AND +kind IN {_OUTCOMES}")
        return last.kind if last else None

    def _last(self, condition: str) -> Stored | None:
        return next(select(self._rows, f"WHERE {condition} ORDER BY revision DESC LIMIT 1"), None)


def _after(saved: SavedState, game: int, press: list[Stored]) -> SavedState:
    for stored in press:
        saved = saved.after(stored.row)
    play = saved.logs[game]
    if any(player.name not in play.players for player in play.game.players):
        raise KeyError("a latecomer's id is lost")
    return saved


def _beside(stored: Stored, entry: Entry) -> Stored:
    return Stored(*encode(Row(stored.revision, stored.press, entry)), *stored[5:])


def _numbered(rows: Iterable[Stored], revision: int) -> Iterator[Stored]:
    for _, press in groupby(rows, attrgetter("press")):
        first = revision + 1
        for stored in press:
            revision += 1
            yield stored._replace(revision=revision, press=first)


def _empty_journal() -> sqlite3.Connection:
    journal = sqlite3.connect(":memory:", check_same_thread=False)
    journal.executescript(";".join(SCHEMA))
    return journal
