"""Writing files so that a power cut leaves the old contents or the new, and never a mixture."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft to write, which takes the place of `path` only if the block succeeds."""
    draft = path.with_name(f".{path.name}.draft")
    try:
        draft.unlink(missing_ok=True)
        yield draft
        sync(draft)
        draft.replace(path)
    finally:
        if draft.exists():
            draft.unlink()
    sync(path.parent)


def write_atomically(path: Path, data: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(data)


def sync(path: Path) -> None:
    """Wait until a file's contents, or a folder's list of names, are on the disk."""
    if sys.platform == "win32" and path.is_dir():
        return  # Windows cannot open a folder, and it can only flush a file opened for writing.
    handle = os.open(path, os.O_RDWR if sys.platform == "win32" else os.O_RDONLY)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)
