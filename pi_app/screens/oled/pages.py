"""Menu pages."""

from functools import lru_cache

from pi_app.screens.names import Names
from pi_app.screens.oled.words import legend_across, legend_down, legend_strip, one_line, paragraph
from pi_app.screens.sprites import (
    START,
    Size,
    Sprite,
    apart,
    blank,
    chip,
    column,
    first_fit,
    framed,
    inverted,
    row,
    solid,
)
from pi_app.screens.type import BOLD, FIGURES, LARGE, MEDIUM, SMALL, TINY, Font
from pi_app.view.model import EntryView, Line, ListView


@lru_cache(maxsize=8)
def page(view: ListView | EntryView, names: Names, size: Size) -> Sprite:
    width, height = size
    if height < 48:
        note = blank(0, 0)
        legend = legend_strip(view.legend, width) if height >= 32 else note
    else:
        legend = (legend_across if width >= 90 else legend_down)(view.legend, width)
        legend = column([blank(0, 1), legend])
        note = paragraph((Line(view.note),) if view.note else (), names, SMALL, width)
    title = _title(view, names, size)
    room = width, height - title.height - note.height - legend.height
    body = _list(view, names, room) if isinstance(view, ListView) else _entry(view, room)
    return column([title, body, note, legend])


def _title(view: ListView | EntryView, names: Names, size: Size) -> Sprite:
    width, height = size
    title = names.whole(view.title)
    if isinstance(view, EntryView):
        fonts = (BOLD, MEDIUM, SMALL)[2 if height < 48 else bool(view.choices) :]
        return framed(one_line(title, size, (*fonts, TINY)), (width, fonts[0].height))
    place = TINY.text(f"{view.cursor + 1}/{len(view.rows)}" if width >= 90 else "")
    words = one_line(title, (width - place.width - 2, height), (SMALL, TINY))
    return framed(apart(words, place, width), (width, SMALL.height + 1), y=START)


def _list(view: ListView, names: Names, size: Size) -> Sprite:
    width, height = size
    texts = [(names.whole(label), value) for label, value in view.rows]
    for font in (BOLD, MEDIUM, SMALL):
        roomy = all(font.width(f"{label}  {value}") <= width - 4 for label, value in texts)
        if roomy and height // font.height >= min(len(texts), 3 if height >= 24 else 1):
            break
    # A narrow display gives each value a line of its own.
    stacked = width < 90 and any(value for _, value in texts)
    deep = max(1, height // (font.height * (1 + stacked)))
    start = view.cursor // deep * deep
    rows = [
        _option(label, value, font, width, stacked, chosen=place == view.cursor)
        for place, (label, value) in enumerate(texts[start : start + deep], start)
    ]
    return framed(column(rows), size, y=START)


def _option(label: str, value: str, font: Font, width: int, stacked: bool, chosen: bool) -> Sprite:
    inside = width - 4
    right = one_line(value, (inside, font.height), (font,))
    room = inside if stacked else inside - right.width - 3
    left = one_line(label, (room, font.height), (font, TINY) if width < 90 else (font,))
    nothing = blank(0, font.height)
    pairs = [(left, nothing), (nothing, right)] if stacked else [(left, right)]
    lines = column([apart(*pair, inside) for pair in pairs])
    line = framed(lines, (width, lines.height))
    return inverted(line) if chosen else line


def _entry(view: EntryView, size: Size) -> Sprite:
    width, height = size
    beside = height < 24
    strip_width = width // 2 if beside else width
    strip = _strip(view, strip_width) if view.choices else blank(0, 0)
    room = (width - strip.width, height) if beside else (width, height - strip.height)
    value = _spelling(view.value, room) if view.spelling else _number(view.value, room)
    return (row if beside else column)([framed(value, room), strip])


def _number(digits: str, size: Size) -> Sprite:
    room = size[0], size[1] - 3
    return first_fit((font.capitals(digits) for font in FIGURES), room) or blank(0, 0)


def _spelling(text: str, size: Size) -> Sprite:
    width, height = size[0] - 7, size[1]
    fonts = [font for font in (LARGE, BOLD, MEDIUM, SMALL) if font.height <= height] or [TINY]
    font = next((font for font in fonts if font.width(text) <= width), fonts[-1])
    while font.width(text) > width:
        text = text[1:]  # the end is where the work is
    return row([font.text(text), column([blank(0, font.height - 3), solid(5, 1), blank(0, 1)])], 1)


def _strip(view: EntryView, width: int) -> Sprite:
    """The choices round the cursor, whole ones only."""
    chosen = MEDIUM.text(view.choices[view.cursor])
    cells = [chip(chosen, (chosen.width + 4, 11))]
    for distance in range(1, len(view.choices)):
        ahead = distance % 2
        place = view.cursor + (distance + 1) // 2 * (1 if ahead else -1)
        cell = SMALL.text(view.choices[place % len(view.choices)])
        if sum(shown.width + 4 for shown in cells) + cell.width > width:
            break
        cells.insert(len(cells) if ahead else 0, cell)
    return framed(row(cells, gap=4), (width, 12), y=START)
