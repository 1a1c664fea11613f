"""The errors whose cause the user can mend."""

from collections.abc import Iterator
from contextlib import contextmanager

import click


class TowerError(click.ClickException):
    """The command prints this as one line, without a traceback."""


class CameraError(TowerError):
    """The camera has failed. It is worth trying again, since it may be plugged back in."""


@contextmanager
def memory_checked(job: str) -> Iterator[None]:
    """Turn a lack of memory into a `TowerError`. OpenCV reports it with an error of its own."""
    try:
        yield
    except Exception as error:
        opencv = any(words in str(error) for words in ("Insufficient memory", "bad_alloc"))
        if not (opencv or isinstance(error, MemoryError)):
            raise
        raise TowerError(f"there is not enough memory for {job}: try a smaller picture") from None
