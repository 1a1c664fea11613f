"""A card is something that takes its turn in a small space: a still picture, or scrolling text."""

from collections.abc import Callable, Sequence

from msgspec import Struct

from pi_app.screens.moment import Moment
from pi_app.screens.sprites import END, MIDDLE, START, Size, Sprite, blank, column, framed
from pi_app.screens.type import SMALL, TINY, Font

LOOK_MS = 1500
_STEP_MS, _PAUSE_MS = 40, 600


class Card(Struct, frozen=True):
    length: int
    draw: Callable[[int, Moment], Sprite]  # given the time at which its turn began


def still(sprite: Sprite, length: int = LOOK_MS) -> Card:
    return Card(length, lambda since, moment: sprite)


def font_for(width: int) -> Font:
    return SMALL if width > 40 else TINY


def words(text: str, size: Size, align: float = MIDDLE, y: float = MIDDLE) -> Card:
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

    def draw(since: int, moment: Moment) -> Sprite:
        step = moment.beat(since + _PAUSE_MS, _STEP_MS, last=steps)
        if step == 0:
            return framed(font.text(_opening(text, font, width)), size, START, y)
        if step == steps:
            return framed(font.text(_opening(text[::-1], font, width)[::-1]), size, END, y)
        return framed(line.crop((step, 0, step + width, line.height)), size, y=y)

    return Card(2 * _PAUSE_MS + steps * _STEP_MS, draw)


def _opening(text: str, font: Font, width: int) -> str:
    """Whole words where it can, since part of a number would pass for a number."""
    start = font.cut(text, width, mark="")
    broken = text[len(start) : len(start) + 1].strip()
    return start.rpartition(" ")[0] if broken and " " in start else start


def in_turn(once: Sequence[Card], repeated: Sequence[Card], since: int, moment: Moment) -> Sprite:
    """Shows whichever card's turn it is. One still card on its own books no redraws."""
    for card in once:
        if moment.now < since + card.length:
            moment.saved(since + card.length)
            return card.draw(since, moment)
        since += card.length
    if not repeated:
        return blank(0, 0)
    cycle = sum(card.length for card in repeated)
    since += (moment.now - since) // cycle * cycle
    if len(repeated) == 1 and repeated[0].length == LOOK_MS:
        return repeated[0].draw(since, moment)
    return in_turn(repeated, (), since, moment)
