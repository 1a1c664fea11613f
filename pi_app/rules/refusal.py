"""The exception for what the rules do not allow, and helpers for wording it."""

from collections.abc import Iterable


class Refused(Exception):
    """An action or input that is not allowed. The message is for the person who made it."""


def count(number: int, thing: str, things: str = "") -> str:
    return f"{number} {thing if number == 1 else things or thing + 's'}"


def quoted(text: str) -> str:
    """Quote somebody's text, cut short and with control characters made visible."""
    return repr(text if len(text) <= 40 else text[:40] + "...")


def nearest(word: str, known: Iterable[str], likeness: float = 0.6) -> str:
    """Return the end of a message that suggests a spelling, or nothing if none is close."""
    from difflib import get_close_matches  # It is slow to import, and only mistakes need it.

    spellings = {spelling.casefold(): spelling for spelling in known}
    close = get_close_matches(word.casefold()[:40], spellings, n=1, cutoff=likeness)
    return f"; did you mean {spellings[close[0]]}?" if close else ""
