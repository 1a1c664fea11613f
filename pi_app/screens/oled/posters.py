"""Pages that are only read: a text, and the invitation to a phone."""

from functools import lru_cache

from pi_app.screens.moment import Moment
from pi_app.screens.oled.words import legend_strip, one_line
from pi_app.screens.sprites import (
    START,
    Size,
    Sprite,
    apart,
    blank,
    chip,
    column,
    drawn,
    framed,
    inverted,
    row,
    scaled,
)
from pi_app.screens.type import BOLD, LARGE, MEDIUM, SMALL, TINY, Font
from pi_app.view.model import PairingCode, PatternView, TextView

_READ_MS = 1000  # a line


def poster(
    view: TextView | PatternView | PairingCode, size: Size, since: int, moment: Moment
) -> Sprite:
    match view:
        case TextView():
            sheets = _sheets(view, size)
            beats = moment.beat(since, size[1] // 10 * _READ_MS) if sheets[1:] else 0
            return sheets[beats % len(sheets)]
        case PatternView():
            return framed(one_line(view.prompt, size, (SMALL,)), size)
        case PairingCode():
            return _invitation(view, size)


@lru_cache(maxsize=2)
def _sheets(view: TextView, size: Size) -> list[Sprite]:
    width, height = size
    title = chip(one_line(view.title, (width - 2, 8), (SMALL, TINY)), (width, 9))
    legend = legend_strip(view.legend, width)
    room = width, height - title.height - legend.height
    lines = [SMALL.text(line) for line in _wrapped(view.text, SMALL, width)]
    deep = max(1, room[1] // SMALL.height)
    starts = range(0, len(lines), deep)
    sheets = []
    for number, start in enumerate(starts, 1):
        place = TINY.text(f"{number}/{len(starts)}" if starts[1:] else "")
        body = framed(column(lines[start : start + deep], align=START), room, x=START)
        sheets.append(column([title, body, apart(legend, place, width)]))
    return sheets


@lru_cache(maxsize=2)
def _invitation(view: PairingCode, size: Size) -> Sprite:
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
