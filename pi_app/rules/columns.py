"""Tables for a terminal, whatever script the names are in."""

import unicodedata
from collections.abc import Iterator, Sequence


def columns(rows: Sequence[Sequence[object]]) -> Iterator[str]:
    """Align the first column to the left, and the rest to the right."""
    texts = [list(map(str, row)) for row in rows]
    widths = [max(map(_width, column)) for column in zip(*texts, strict=True)]
    for row in texts:
        gaps = [" " * (width - _width(text)) for width, text in zip(widths, row, strict=True)]
        yield "  ".join([row[0] + gaps[0], *map(str.__add__, gaps[1:], row[1:])])


def _width(text: str) -> int:
    """Count a terminal's cells. A Chinese character takes two, and an accent none."""
    seen = (letter for letter in text if unicodedata.category(letter) not in ("Mn", "Cf"))
    return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in seen)
