"""Draws the menu on a matrix. The selection holds still, and the help takes its turn."""

from pi_app.screens.frame_time import FrameTime
from pi_app.screens.lettering import MEDIUM, SMALL, TINY
from pi_app.screens.matrix.slides import LINE, Slide, font_for, slide_show, still, words
from pi_app.screens.short_names import Names
from pi_app.screens.sprites import START, Size, Sprite, apart, chip, column, framed, row, solid
from pi_app.view.model import (
    EntryView,
    Legend,
    ListView,
    PageView,
    PairingCode,
    PatternView,
    TextView,
)


def legend_slides(legend: Legend, size: Size) -> list[Slide]:
    return [words("   ".join(f"{key}: {does}" for key, does in legend), size)] if legend else []


def page(view: PageView, names: Names, size: Size, since: int, time: FrameTime) -> Sprite:
    if not isinstance(view, ListView | EntryView):
        return slide_show((), _text_page(view, size), since, time)
    line = size[0], LINE
    if size[1] > LINE:
        top = slide_show((), _help(view, names, line), since, time)
        return column([top, slide_show((), [_selection(view, names, line)], since, time)])
    if isinstance(view, EntryView) and not view.choices:
        number = MEDIUM.capitals(view.value)
        zone = size[0] - number.width - 2, LINE
        return apart(slide_show((), _help(view, names, zone), since, time), number, size[0])
    selection = _selection(view, names, line)
    # Long enough that the help never cuts in while somebody is stepping through the choices.
    return slide_show((), [selection, selection, selection, *_help(view, names, line)], since, time)


def _text_page(view: TextView | PatternView | PairingCode, size: Size) -> list[Slide]:
    match view:
        case TextView():
            return [
                words(view.title, size),
                words(view.text, size),
                *legend_slides(view.legend, size),
            ]
        case PatternView():
            return [words(view.prompt, size)]
        case PairingCode():
            code = words(view.code, size)
            return [words(f"open {view.address} and type", size), code, code, code]


def _help(view: ListView | EntryView, names: Names, size: Size) -> list[Slide]:
    texts = filter(None, (names.whole(view.title), view.note))
    return [*(words(text, size) for text in texts), *legend_slides(view.legend, size)]


def _selection(view: ListView | EntryView, names: Names, size: Size) -> Slide:
    if isinstance(view, ListView):
        return _option(view, names, size)
    if not view.choices:
        return still(framed(MEDIUM.capitals(view.value), size))
    choice = view.choices[view.cursor].replace("space", "_")
    letters = (SMALL if view.spelling else TINY).text(choice)
    cursor = chip(letters, (letters.width + 2, LINE))
    room = size[0] - cursor.width - 1
    if view.spelling:
        font = font_for(size[0])
        so_far = font.text(font.cut(view.value[::-1], room, mark="")[::-1])
        return still(framed(row([so_far, cursor], gap=1), size, START))
    font = SMALL if SMALL.width(view.value) <= room else TINY
    if font.width(view.value) > room:
        return words(f"{view.value} {choice}", size)
    return still(apart(cursor, font.capitals(view.value), size[0]))


def _option(view: ListView, names: Names, size: Size) -> Slide:
    """Draw the chosen row, over a marker that shows how far down the list it is."""
    width = size[0]
    label, value = view.rows[view.cursor]
    place = view.cursor / max(1, len(view.rows) - 1)
    marker = framed(solid(max(2, width // len(view.rows)), 1), (width, 1), place)
    fixed = font_for(width).capitals(value.upper())
    if not value or fixed.width > width // 2:
        label, fixed = f"{names.whole(label)} {value}".strip(), fixed.crop((0, 0, 0, 0))
    text = words(
        names.whole(label), (width - fixed.width - 3 * bool(fixed.width), LINE - 1), START, 1
    )

    def draw(since: int, time: FrameTime) -> Sprite:
        return column([apart(text.draw(since, time), fixed, width), marker])

    return Slide(text.length, draw)
