"""A backup is a zip of the journal, and of the configuration file where there is one."""

import os
import shutil
import sqlite3
import zipfile
import zlib
from contextlib import closing
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from msgspec import Struct

from pi_app.journal.folder import sync
from pi_app.journal.format import FILE_NAME, JournalError, decode
from pi_app.journal.history import load_history
from pi_app.journal.reader import load_saved, reading
from pi_app.journal.writer import Writer

CONFIG_NAME = "dicebox.toml"
RESTORED_CONFIG = "restored-dicebox.toml"
MOST_BYTES = 4 * 1024**3  # some 200,000 games

_SQLITE = b"SQLite format 3\0"
_BESIDE = ("-wal", "-shm")
_BAD_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError)


class Restored(Struct, frozen=True):
    games: int
    set_aside: Path | None  # the journal that was there
    config: Path | None


def write_backup(folder: Path, file: IO[bytes], config_file: Path | None = None) -> None:
    """Safe beside a running daemon: the copy is of one moment."""
    with TemporaryDirectory() as scratch:
        copy = Path(scratch, FILE_NAME)
        with reading(folder) as journal, closing(sqlite3.connect(copy)) as target:
            if not journal.execute("SELECT 1 FROM entries").fetchone():
                raise JournalError(f"{folder} holds nothing to back up yet")
            journal.backup(target)
        # A Pi that has never heard the time may date files before 1980, which zip cannot.
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            archive.write(copy, FILE_NAME)
            if config_file:
                archive.write(config_file, CONFIG_NAME)


def restore(backup: Path, folder: Path) -> Restored:
    """Takes a backup or a bare journal. The folder's journal is untouched until that is checked."""
    try:
        with Writer(folder), TemporaryDirectory(dir=folder, prefix="restoring-") as name:
            scratch = Path(name)
            _unpack(backup, scratch)
            games = _checked(scratch, backup)
            set_aside = _set_aside(folder)
            for suffix in _BESIDE:
                (folder / f"{FILE_NAME}{suffix}").unlink(missing_ok=True)
            sync(folder)
            _move_in(scratch / FILE_NAME, folder / FILE_NAME)
            config = folder / RESTORED_CONFIG if (scratch / CONFIG_NAME).exists() else None
            if config:
                _move_in(scratch / CONFIG_NAME, config)
            return Restored(games, set_aside, config)
    except OSError as error:
        raise JournalError(
            f"cannot restore: {error.filename or folder}: {error.strerror}"
        ) from None


def _unpack(backup: Path, scratch: Path) -> None:
    with backup.open("rb") as file:
        is_journal = file.read(len(_SQLITE)) == _SQLITE
    if is_journal:
        _copy_journal(backup, scratch)
        return
    try:
        with zipfile.ZipFile(backup) as archive:
            if FILE_NAME not in archive.namelist():
                raise JournalError(f"{backup} is not a dicebox backup: it has no {FILE_NAME}")
            for name in {FILE_NAME, CONFIG_NAME}.intersection(archive.namelist()):
                if archive.getinfo(name).file_size > MOST_BYTES:
                    raise JournalError(f"{backup} holds a file over the limit of 4 GB")
                archive.extract(name, scratch)
    except _BAD_ZIP as error:
        raise JournalError(f"{backup} is not a dicebox backup, or is damaged: {error}") from None


def _checked(scratch: Path, backup: Path) -> int:
    """Reads every row, and returns how many games are finished."""
    path = scratch / FILE_NAME
    try:
        with reading(scratch) as journal:
            (verdict,) = journal.execute("PRAGMA integrity_check(1)").fetchone()
            if verdict != "ok":
                raise sqlite3.DatabaseError(verdict)
            for row in journal.execute("SELECT revision, press, kind, body FROM entries"):
                decode(*row)
        if not load_saved(scratch).revision:
            raise JournalError(f"{path} is empty")
        games = sum(len(night.games) for night in load_history(scratch).nights)
        with closing(sqlite3.connect(path)) as journal:
            journal.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # so that it is one file
    except (JournalError, sqlite3.Error) as error:
        raise JournalError(str(error).replace(str(path), str(backup))) from None
    return games


def _set_aside(folder: Path) -> Path | None:
    """A copy and not a move, so that a power cut never finds the folder without a journal."""
    if not (folder / FILE_NAME).exists():
        return None
    names = (folder / f"before-restore-{number}" for number in count(1))
    aside = next(name for name in names if not name.exists())
    aside.mkdir()
    _copy_journal(folder / FILE_NAME, aside)
    for path in (*aside.iterdir(), aside, folder):
        sync(path)
    return aside / FILE_NAME


def _copy_journal(journal: Path, folder: Path) -> None:
    """After a power cut the latest turns are in the log, and not yet in the file."""
    shutil.copyfile(journal, folder / FILE_NAME)
    if (log := journal.with_name(f"{journal.name}-wal")).exists():
        shutil.copyfile(log, folder / f"{FILE_NAME}-wal")


def _move_in(file: Path, place: Path) -> None:
    if os.geteuid() == 0:  # under sudo, the daemon's own user must still be able to write it
        owner = place.parent.stat()
        os.chown(file, owner.st_uid, owner.st_gid)
    sync(file)
    file.replace(place)
    sync(place.parent)
