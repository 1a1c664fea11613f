"""Draws the panel beside the standings, which holds the turn in play or the result."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import groupby

from pi_app.screens.icons import BIG_CROWN, dice_row
from pi_app.screens.lettering import BOLD, FIGURES, LARGE, MEDIUM, SMALL, TINY, Font, figure
from pi_app.screens.oled.paragraphs import legend_across, legend_down, legend_strip, paragraph
from pi_app.screens.short_names import Names
from pi_app.screens.sprites import (
    END,
    START,
    Size,
    Sprite,
    apart,
    blank,
    column,
    first_fit,
    fits,
    framed,
    row,
    solid,
)
from pi_app.view.model import Line, ResultView, TurnView

_LEAST_FIGURE = 9
_NOTHING = blank(0, 0)

_Label = Callable[[Font, str], Sprite]


@lru_cache(maxsize=32)
def heading(name: str, names: Names, size: Size) -> Sprite:
    width, height = size
    fonts: tuple[Font, ...] = (LARGE, BOLD) if width >= 70 else (BOLD, MEDIUM)
    fonts = fonts if height >= 48 else (SMALL,)
    font = next((font for font in fonts if font.width(names.whole(name)) <= width), fonts[-1])
    return framed(font.text(names.short(name, font, width)), (width, fonts[0].height))


@lru_cache(maxsize=16)
def turn_panel(turn: TurnView, names: Names, size: Size) -> Sprite:
    width, height = size
    numbered, wordy = turn.begun or turn.needs, height < 48 and len(turn.lines) > 2
    if numbered and width >= 1.7 * height and (turn.dice or turn.legend or wordy):
        return _side_by_side(turn, names, size)
    top = heading(turn.name, names, size)
    room = width, height - top.height - (_LEAST_FIGURE + 1 if numbered else 0)
    bottom = first_fit(_details(turn, names, size), room) or _NOTHING
    if not numbered:
        return column([top, framed(bottom, (width, height - top.height))])
    middle = width, height - top.height - bottom.height
    figure = number(turn, (width, middle[1] - 1))
    # Three rows down is the top of a page of the controller's memory, so fewer bytes change.
    above = min(3, middle[1] - figure.height - 1) if turn.dice else (middle[1] - figure.height) // 2
    lowered = column([blank(0, above), figure])
    return column([top, framed(lowered, middle, y=START), bottom])


def _side_by_side(turn: TurnView, names: Names, size: Size) -> Sprite:
    """A low, wide panel puts the number beside the name."""
    width, height = size
    least = 22 if height >= 48 else _LEAST_FIGURE + 1
    bottom = first_fit(_details(turn, names, size), (width, height - least)) or _NOTHING
    tall = height - bottom.height
    figure = number(turn, (width * 3 // 5 + 4 * bool(turn.needs), tall - 1))
    name = heading(turn.name, names, (width - figure.width - 2, height))
    return column([framed(apart(name, figure, width), (width, tall), y=START), bottom])


def number(turn: TurnView, size: Size) -> Sprite:
    """Points always have their plus sign and a need its word, so neither looks like a total."""
    return _number(figure(turn.needs or turn.points), turn.needs is not None, size)


@lru_cache(maxsize=128)
def _number(digits: str, need: bool, size: Size) -> Sprite:
    # Sized for two digits at least, so that the first few presses do not change the type.
    style = _number_style(max(2, len(digits)), need, size)
    return style[0](style[1], digits) if style else _NOTHING


@lru_cache(maxsize=64)
def _number_style(length: int, need: bool, size: Size) -> tuple[_Label, Font] | None:
    labels = (_need_over, _need_beside) if need else (_plus,)
    styles = ((label, font) for font in FIGURES for label in labels)
    room = size[0] - 2, size[1]
    return next(
        ((label, font) for label, font in styles if fits(label(font, "0" * length), room)), None
    )


@lru_cache(maxsize=4)
def result_panel(result: ResultView, names: Names, size: Size) -> Sprite:
    return framed(first_fit(_results(result, names, size), size) or _NOTHING, size)


def _details(turn: TurnView, names: Names, size: Size) -> Iterator[Sprite]:
    """Yield what may go under the number, from the fullest version to the shortest."""
    width = size[0]
    side = 7 if size[1] < 48 else 13 if width >= 90 else 9
    dice = [dice_row(turn.dice, side)] if turn.dice else []
    vital = tuple(line for line in turn.lines if line.urgent) or turn.lines[-1:]
    fonts = (MEDIUM, SMALL, TINY) if width >= 90 else (SMALL, TINY)

    def texts() -> Iterator[Sprite]:
        yield from (paragraph(turn.lines, names, font, width) for font in fonts[:-1])
        if not turn.legend or (turn.needs and size[1] < 48):
            yield _mixed(turn.lines, names, width)
            yield paragraph(turn.lines, names, TINY, width)
        yield from (paragraph(vital, names, font, width) for font in fonts[-2:])

    if turn.legend and not (turn.needs and size[1] < 48):  # by the chase, the buttons are known
        if not turn.needs and width < 90:
            yield column([next(texts()), legend_down(turn.legend, width)], gap=2)
        yield from (column([text, legend_across(turn.legend, width)], gap=1) for text in texts())
        yield from (column([text, legend_strip(turn.legend, width)]) for text in texts())
    yield from (column([*dice, text]) for text in texts())
    yield from texts()
    yield from (paragraph(vital[:most], names, TINY, width) for most in (3, 2, 1))


def _mixed(lines: tuple[Line, ...], names: Names, width: int) -> Sprite:
    """Urgent lines keep their size, and the smallest type keeps clear of their lit ground."""
    parts = []
    for urgent, group in groupby(lines, lambda line: line.urgent):
        parts.append(paragraph(tuple(group), names, SMALL if urgent else TINY, width))
        parts.append(blank(0, int(urgent)))
    return column(parts[:-1])


def _results(result: ResultView, names: Names, size: Size) -> Iterator[Sprite]:
    width = size[0]
    word = "WINNER" if len(result.winners) == 1 else "A TIE"
    title = SMALL.text(word)
    prize, legend = paragraph(result.lines, names, SMALL, width), legend_down(result.legend, width)
    large = column([heading(name, names, size) for name in result.winners])
    small = paragraph(tuple(Line("{}", name) for name in result.winners), names, SMALL, width)
    counted = SMALL.text(f"{len(result.winners)} winners")
    pot = paragraph(result.lines[-1:], names, SMALL, width)
    yield column([BIG_CROWN, title, large, prize, legend], gap=2)
    for winners in (large, small, counted):
        yield column([title, winners, prize, legend], gap=1)
    for winners in (small, counted):
        yield column([title, winners, pot, legend])
    yield column([title, pot])


def _plus(font: Font, digits: str) -> Sprite:
    number = font.capitals(digits)
    thick = 2 if number.height > 10 else 1
    arm = 8 if thick == 2 else 5
    plus = column(
        [solid(thick, (arm - thick) // 2), solid(arm, thick), solid(thick, (arm - thick) // 2)]
    )
    return row([plus, number], gap=2)


def _need_over(font: Font, digits: str) -> Sprite:
    return column([TINY.capitals("NEEDS"), font.capitals(digits)], gap=1)


def _need_beside(font: Font, digits: str) -> Sprite:
    return row([TINY.capitals("NEEDS"), font.capitals(digits)], gap=2, align=END)
