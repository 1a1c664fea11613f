"""Draws the pages of the menu on an OLED: lists, entries, texts and the pairing code."""

from functools import lru_cache

from pi_app.screens.frame_time import FrameTime
from pi_app.screens.lettering import BOLD, FIGURES, LARGE, MEDIUM, SMALL, TINY, Font
from pi_app.screens.oled.paragraphs import (
    legend_across,
    legend_down,
    legend_strip,
    one_line,
    paragraph,
)
from pi_app.screens.short_names import Names
from pi_app.screens.sprites import (
    START,
    Size,
    Sprite,
    apart,
    blank,
    chip,
    column,
    drawn,
    first_fit,
    framed,
    inverted,
    row,
    scaled,
    solid,
)
from pi_app.view.model import EntryView, Line, ListView, PairingCode, PatternView, TextView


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
        text = text[1:]  # the end is where the letters are added
    return row([font.text(text), column([blank(0, font.height - 3), solid(5, 1), blank(0, 1)])], 1)


def _strip(view: EntryView, width: int) -> Sprite:
    """Draw as many whole choices as fit round the cursor."""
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


_READ_MS = 1000  # a line


def text_page(
    view: TextView | PatternView | PairingCode, size: Size, since: int, time: FrameTime
) -> Sprite:
    match view:
        case TextView():
            frames = _text_frames(view, size)
            steps = time.step(since, size[1] // 10 * _READ_MS) if frames[1:] else 0
            return frames[steps % len(frames)]
        case PatternView():
            return framed(one_line(view.prompt, size, (SMALL,)), size)
        case PairingCode():
            return _pairing(view, size)


@lru_cache(maxsize=2)
def _text_frames(view: TextView, size: Size) -> list[Sprite]:
    width, height = size
    title = chip(one_line(view.title, (width - 2, 8), (SMALL, TINY)), (width, 9))
    legend = legend_strip(view.legend, width)
    room = width, height - title.height - legend.height
    lines = [SMALL.text(line) for line in _wrapped(view.text, SMALL, width)]
    deep = max(1, room[1] // SMALL.height)
    starts = range(0, len(lines), deep)
    frames = []
    for number, start in enumerate(starts, 1):
        place = TINY.text(f"{number}/{len(starts)}" if starts[1:] else "")
        body = framed(column(lines[start : start + deep], align=START), room, x=START)
        frames.append(column([title, body, apart(legend, place, width)]))
    return frames


@lru_cache(maxsize=2)
def _pairing(view: PairingCode, size: Size) -> Sprite:
    """A camera needs dark squares on a light ground, with a light margin."""
    width, height = size
    side = min(size)
    squares = drawn(" ".join("".join(".#"[dark] for dark in line) for line in view.qr))
    scale = (side - 2) // squares.width
    qr = inverted(framed(scaled(squares, scale), (side, side))) if scale else blank(0, 0)
    room = (width - qr.width - 2, height) if width > height else (width, height - qr.height)
    font = SMALL if SMALL.width(view.address) <= room[0] or room[1] >= 48 else TINY
    parts = view.address if font.width(view.address) <= room[0] else view.address.replace(":", " :")
    address = [font.text(line) for line in _wrapped(parts, font, room[0])]
    code = one_line(f"{view.code[:3]} {view.code[3:]}", room, (LARGE, BOLD, MEDIUM))
    words = [*address, code]
    if room[1] >= 48:
        words = [TINY.text("scan, or open"), *address, blank(0, 2), TINY.text("and type"), code]
    text = framed(column(words), room)
    return row([qr, text], gap=2) if width > height else column([qr, text])


def _wrapped(text: str, font: Font, width: int) -> list[str]:
    """A word too long for a line, such as a path, is broken and not cut short."""
    pieces = []
    for word in text.split():
        while word:
            pieces.append(font.cut(word, width, mark="") or word[0])
            word = word[len(pieces[-1]) :]
    return font.wrap(" ".join(pieces), width)
