"""The state folder: its lock, its owner, and the folders in it where old files are kept."""

import fcntl
import os
import stat
from contextlib import suppress
from errno import EDQUOT, ENOSPC, EROFS
from itertools import count
from pathlib import Path
from typing import Literal

from pi_app.journal.format import JournalError
from pi_app.system.files import sync


class BadFolder(JournalError):
    """The state folder cannot be made or opened."""


def lock(folder: Path) -> int | None:
    """Keep other writers out. Return None if the disk cannot take a new folder yet."""
    try:
        _make(folder)
        handle = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    except OSError as error:
        if error.errno in (ENOSPC, EDQUOT, EROFS):
            return None
        raise BadFolder(f"cannot use {folder} as the state folder: {error.strerror}") from None
    try:
        fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)  # A lock file would need space.
    except BlockingIOError:
        os.close(handle)
        raise JournalError(
            f"another dicebox is using {folder}. Stop it first, or use another state folder."
        ) from None
    return handle


def _make(folder: Path) -> None:
    """Make a folder and sync its parent, without which a power cut could take it away."""
    if not folder.exists():
        _make(folder.parent)
        folder.mkdir(exist_ok=True)
        sync(folder.parent)


def give_to_owner(folder: Path) -> None:
    """Give what root made under sudo to the folder's owner, so that the service can write it."""
    with suppress(OSError):
        owner = folder.stat()
        if os.geteuid() != 0 or owner.st_uid == 0:
            return
        for _, folders, files, parent in os.fwalk(folder):
            for name in (*folders, *files):
                found = os.stat(name, dir_fd=parent, follow_symlinks=False)
                # A link may lead to a file that is not this folder's to give away.
                if found.st_uid == 0 and (stat.S_ISDIR(found.st_mode) or found.st_nlink == 1):
                    os.chown(name, owner.st_uid, owner.st_gid, dir_fd=parent, follow_symlinks=False)


def file_size(path: Path) -> int:
    """Return 0 for a file that is not there."""
    try:
        return path.stat().st_size
    except OSError:
        return 0


def next_aside(folder: Path, why: Literal["damaged", "before-restore"], *names: str) -> Path:
    """Return the first numbered folder that holds none of these files."""
    places = (folder / f"{why}-{number}" for number in count(1))
    return next(place for place in places if not any((place / name).exists() for name in names))


def set_aside(folder: Path, aside: Path, *names: str) -> None:
    """Move those of the files that exist, each for good before the next."""
    for name in names:
        if (folder / name).exists():
            aside.mkdir(exist_ok=True)
            (folder / name).rename(aside / name)
            sync(aside)
            sync(folder)
