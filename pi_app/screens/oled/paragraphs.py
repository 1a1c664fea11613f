"""Sets lines, legends and notices to fit a space."""

from collections.abc import Iterator
from functools import lru_cache

from pi_app.screens.lettering import BOLD, LARGE, MEDIUM, SMALL, TINY, Font
from pi_app.screens.short_names import Names
from pi_app.screens.sprites import (
    MIDDLE,
    START,
    Size,
    Sprite,
    blank,
    chip,
    column,
    first_fit,
    framed,
    inverted,
    row,
)
from pi_app.view.model import Legend, Line, Notice


def one_line(text: str, size: Size, fonts: tuple[Font, ...]) -> Sprite:
    """Set the text in the first font that has room for it, or cut it short in the last."""
    fonts = tuple(font for font in fonts if font.height <= size[1]) or (TINY,)
    font = next((font for font in fonts if font.width(text) <= size[0]), fonts[-1])
    return font.text(font.cut(text, size[0]))


@lru_cache(maxsize=256)
def paragraph(lines: tuple[Line, ...], names: Names, font: Font, width: int) -> Sprite:
    rows = []
    for line in lines:
        room = width - 2 * line.urgent
        for text in font.wrap(names.line(line, font, room), room):
            sprite = framed(font.text(text), (width, font.height))
            rows.append(inverted(sprite) if line.urgent else sprite)
    return column(rows)


@lru_cache(maxsize=32)
def legend_down(legend: Legend, width: int) -> Sprite:
    rows = [
        row([_key(key, 20), SMALL.text(SMALL.cut(does, width - 23))], 3) for key, does in legend
    ]
    return column(rows, align=START)


@lru_cache(maxsize=64)
def legend_across(legend: Legend, width: int) -> Sprite:
    """Draw the big buttons side by side, as they are on the box."""
    cell = min(42, (width - 2) // 3)
    cells = [
        column([_key(key, cell), one_line(does, (cell, 8), (SMALL, TINY))])
        for key, does in legend[-3:]
    ]
    return row(cells, gap=1, align=START)


@lru_cache(maxsize=64)
def legend_strip(legend: Legend, width: int) -> Sprite:
    """Draw the legend in one row, without the buttons' names if they do not fit."""
    named = row([row([_key(key, 19), TINY.text(does)], 1) for key, does in legend[-3:]], gap=3)
    cell = (width - 2) // 3
    bare = row([_key(TINY.cut(does, cell - 2), cell) for _, does in legend[-3:]], gap=1)
    return named if named.width <= width else bare


def notice_box(notice: Notice, names: Names, size: Size, lean: float = MIDDLE) -> Sprite:
    """Draw a notice as large as the space allows. `lean` moves the title sideways, to shake it."""
    width, height = size
    inside = width - 4, height - 2
    words = first_fit(_notice_words(notice, names, inside[0], lean), inside)
    if words is None:
        words = _as_much_as_fits(notice, names, inside)
    return chip(words, (width, min(height, words.height + 4)))


def _notice_words(notice: Notice, names: Names, width: int, lean: float) -> Iterator[Sprite]:
    styles = [(LARGE, BOLD), (LARGE, MEDIUM), (BOLD, SMALL), (SMALL, SMALL), (SMALL, TINY)]
    for heading, font in styles:
        words = [word for line in notice.lines for word in names.line(line, font, width).split()]
        if heading.width(notice.title) > width or any(font.width(word) > width for word in words):
            continue
        if font is not TINY and font is not SMALL and _shortens(notice, names, font, width):
            continue
        title = heading.capitals(notice.title) if notice.title else blank(0, 0)
        title = framed(title, (width, title.height + bool(notice.title)), x=lean, y=1)
        yield column([title, paragraph(notice.lines, names, font, width)], gap=2)


def _shortens(notice: Notice, names: Names, font: Font, width: int) -> bool:
    return any(names.whole(line.name) not in names.line(line, font, width) for line in notice.lines)


def _as_much_as_fits(notice: Notice, names: Names, size: Size) -> Sprite:
    texts = [notice.title, *(names.line(line, TINY, size[0]) for line in notice.lines)]
    lines = TINY.wrap(" ".join(filter(None, texts)), size[0])
    return column([TINY.text(line) for line in lines[: size[1] // TINY.height]])


def _key(label: str, width: int) -> Sprite:
    return chip(framed(TINY.text(label), (TINY.width(label), 7), y=1), (width, 7))
