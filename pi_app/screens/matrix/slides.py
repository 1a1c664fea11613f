"""Shows slides one after another in a small space. A slide is a picture, or scrolling text."""

from collections.abc import Callable, Sequence

from msgspec import Struct

from pi_app.screens.frame_time import FrameTime
from pi_app.screens.lettering import SMALL, TINY, Font
from pi_app.screens.short_names import Names
from pi_app.screens.sprites import END, MIDDLE, START, Size, Sprite, blank, column, drawn, framed
from pi_app.view.model import Line, News, Notice

LINE = 8  # The height of one row of blocks.
SLIDE_MS = 1500
_STEP_MS, _PAUSE_MS = 40, 600


class Slide(Struct, frozen=True):
    length: int
    draw: Callable[[int, FrameTime], Sprite]  # given the time at which its turn began


def still(sprite: Sprite, length: int = SLIDE_MS) -> Slide:
    return Slide(length, lambda since, time: sprite)


def font_for(width: int) -> Font:
    return SMALL if width > 40 else TINY


def words(text: str, size: Size, align: float = MIDDLE, y: float = MIDDLE) -> Slide:
    """Text holds still if it fits, and otherwise scrolls, with a rest at each end."""
    font, text, width = font_for(size[0]), text.upper(), size[0]
    if font.height - (font.text(text).getbbox() or (0, 0))[1] > size[1]:
        font = TINY  # an accent would lose its top
    line = font.text(text)
    if line.width <= width:
        return still(framed(line, size, align, y))
    lines = font.wrap(text, width)
    if len(lines) * (font.height + 1) <= size[1] + 2 and " ".join(lines) == text:
        return still(framed(column([font.text(part) for part in lines]), size))
    steps = line.width - width

    def draw(since: int, time: FrameTime) -> Sprite:
        step = time.step(since + _PAUSE_MS, _STEP_MS, last=steps)
        if step == 0:
            return framed(font.text(_opening(text, font, width)), size, START, y)
        if step == steps:
            return framed(font.text(_opening(text[::-1], font, width)[::-1]), size, END, y)
        return framed(line.crop((step, 0, step + width, line.height)), size, y=y)

    return Slide(2 * _PAUSE_MS + steps * _STEP_MS, draw)


def _opening(text: str, font: Font, width: int) -> str:
    """Cut at a space where possible, since part of a number would pass for a number."""
    start = font.cut(text, width, mark="")
    broken = text[len(start) : len(start) + 1].strip()
    return start.rpartition(" ")[0] if broken and " " in start else start


def slide_show(
    once: Sequence[Slide], repeated: Sequence[Slide], since: int, time: FrameTime
) -> Sprite:
    """Draw the slide whose turn it is. One still slide on its own asks for no redraws."""
    for slide in once:
        if time.now < since + slide.length:
            time.redraw_at(since + slide.length)
            return slide.draw(since, time)
        since += slide.length
    if not repeated:
        return blank(0, 0)
    cycle = sum(slide.length for slide in repeated)
    since += (time.now - since) // cycle * cycle
    if len(repeated) == 1 and repeated[0].length == SLIDE_MS:
        return repeated[0].draw(since, time)
    return slide_show(repeated, (), since, time)


_FRAME_MS, _FRAMES = 100, 10

# For each step, whether a dot that far across the line is lit.
_ANIMATIONS: dict[News, Callable[[int, int, int], bool]] = {
    News.STRAIGHT: lambda step, x, width: x * 6 // width <= step and x % (width // 6) != 0,
    News.HOT_DICE: lambda step, x, width: (x // 2 + step) % 2 == 0,
    News.BUST: lambda step, x, width: abs(2 * x - width) < width * (1 - step / (_FRAMES - 1)),
    News.CHASE: lambda step, x, width: (x - 2 * step) % 8 < 3,
    News.WIN: lambda step, x, width: (abs(2 * x - width + 1) // 2 - step) % 4 == 0,
}


def sentences(lines: tuple[Line, ...], names: Names) -> list[str]:
    return [
        line.text.replace("{}", names.whole(line.name)) if line.name else names.whole(line.text)
        for line in lines
    ]


def notice_slides(notice: Notice, names: Names, size: Size) -> list[Slide]:
    title = [_title(notice, size)] if notice.title else []
    return [*title, *(words(text, size) for text in sentences(notice.lines, names))]


def _title(notice: Notice, size: Size) -> Slide:
    width, height = size
    font = font_for(width)
    # "FINAL ROUND" gives way to "FINAL" sooner than scroll, and an exclamation mark goes first.
    options = notice.title, notice.title.rstrip("!"), notice.title.split()[0]
    title = next((option for option in options if font.width(option) <= width), None)
    if title is None or notice.news not in _ANIMATIONS:
        return words(title or notice.title, size)
    top, lit = (
        framed(font.capitals(title), (width, height - 2), y=0.5 if height > 8 else 1),
        _ANIMATIONS[notice.news],
    )

    def draw(since: int, time: FrameTime) -> Sprite:
        step = time.step(since, _FRAME_MS, last=_FRAMES)
        return column([top, drawn("".join(".#"[lit(step, x, width)] for x in range(width)))], gap=1)

    return Slide(_FRAME_MS * _FRAMES, draw)
