"""Draws everybody's score, in the largest type that the room allows."""

from functools import lru_cache
from math import ceil

from msgspec import Struct

from pi_app.screens.frame_time import FrameTime
from pi_app.screens.icons import mark, score_text
from pi_app.screens.lettering import BOLD, BOLD_2, LARGE, LARGE_2, MEDIUM, SMALL, TALL, Font
from pi_app.screens.short_names import Names
from pi_app.screens.sprites import START, Size, Sprite, apart, column, framed, inverted, row, scaled
from pi_app.view.model import Standing, View

TURN_ON_SHOW_MS = 3000
_GUTTER = 3


class _Style(Struct, frozen=True):
    name: Font
    score: Font
    stacked: bool = False

    @property
    def height(self) -> int:
        score = self.score.capitals("0").height
        return self.name.height + score + 1 if self.stacked else max(self.name.height, score + 2)

    @property
    def mark_scale(self) -> int:
        return 2 if self.name.height >= LARGE.height else 1

    def name_room(self, width: int, digits: int) -> int:
        room = width - 6 * self.mark_scale - 2
        score = self.score.width("0" * digits)
        return (room if score <= width - 2 else 0) if self.stacked else room - score - 3


_STYLES = (
    _Style(BOLD_2, LARGE_2),
    _Style(TALL, BOLD_2),
    _Style(BOLD, BOLD_2, stacked=True),
    _Style(LARGE, TALL),
    _Style(BOLD, TALL, stacked=True),
    _Style(BOLD, LARGE),
    _Style(BOLD, BOLD),
    _Style(MEDIUM, BOLD),
    _Style(MEDIUM, MEDIUM),
    _Style(SMALL, SMALL),
)


def on_show(view: View, places: int, time: FrameTime) -> tuple[Standing, ...]:
    """Pick a player for each place. The rest rotate through, except while a turn is entered."""
    if len(view.standings) <= places:
        return view.standings
    first = view.foremost[: places - 1]
    rest = [standing for standing in view.standings if standing not in first]
    spare = places - len(first)
    page = 0 if view.entering else time.step(view.since, TURN_ON_SHOW_MS)
    start = min(page % ceil(len(rest) / spare) * spare, len(rest) - spare)
    return *first, *rest[start : start + spare]


def standings(view: View, size: Size, time: FrameTime) -> Sprite:
    names = Names(view.seats)
    digits = max(3, *(len(score_text(standing)) for standing in view.standings))
    style, columns, places = _arrangement(names, len(view.standings), digits, size)
    return _table(on_show(view, places, time), names, style, columns, digits, size)


@lru_cache(maxsize=32)
def _arrangement(names: Names, players: int, digits: int, size: Size) -> tuple[_Style, int, int]:
    width, height = size
    for style in _STYLES:
        widest = max(style.name.width(names.whole(name)) for name in names.seats)
        for columns in range(1, 5):
            room = style.name_room(_column_width(width, columns), digits)
            places = columns * (height // style.height)
            enough = room >= min(widest, style.name.width("South") - 1)
            # Smaller type is better than two names that have to be mangled to differ.
            distinct = style is _STYLES[-1] or not names.clash(style.name, room)
            if places >= players and enough and distinct:
                return style, columns, places
    columns = max(1, (width + _GUTTER) // 64)
    return _STYLES[-1], columns, columns * (height // SMALL.height)


@lru_cache(maxsize=16)
def _table(
    shown: tuple[Standing, ...], names: Names, style: _Style, columns: int, digits: int, size: Size
) -> Sprite:
    deep = ceil(len(shown) / columns)
    cell = _column_width(size[0], columns), min(size[1] // deep, style.height + 4)
    rows = [_row(standing, names, style, digits, cell) for standing in shown]
    stacks = [column(rows[start : start + deep]) for start in range(0, len(rows), deep)]
    return framed(row(stacks, gap=_GUTTER, align=START), size)


@lru_cache(maxsize=64)
def _row(standing: Standing, names: Names, style: _Style, digits: int, size: Size) -> Sprite:
    inside = size[0] - 2
    name = names.short(standing.name, style.name, style.name_room(size[0], digits))
    badge = scaled(mark(standing), style.mark_scale)
    who = row([badge, style.name.text(name)], gap=style.mark_scale)
    if style.stacked:
        score = style.score.capitals(score_text(standing))
        line = column([who if badge.getbbox() else style.name.text(name), score])
    else:
        same = style.score is style.name
        score = (style.score.text if same else style.score.capitals)(score_text(standing))
        line = apart(who, score, inside)
    line = framed(line, size)
    return inverted(line) if standing.up else line


def _column_width(width: int, columns: int) -> int:
    return (width - _GUTTER * (columns - 1)) // columns
