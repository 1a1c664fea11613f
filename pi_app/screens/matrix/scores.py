"""A name and a number on one line. Points have a plus, a need an arrow, and a total neither."""

from collections.abc import Sequence
from functools import lru_cache

from pi_app.screens.icons import mark, score_text
from pi_app.screens.matrix.cards import Card, still
from pi_app.screens.names import Names
from pi_app.screens.sprites import START, Size, Sprite, apart, blank, drawn, framed, row, solid
from pi_app.screens.type import SMALL, TINY, Font, figure
from pi_app.view.model import ChaseStatus, Standing, TurnView, View

LINE = 8

_PLUS = drawn(".#. ### .#.")
_ARROW = drawn("..#. ...# #### ...# ..#.")


def turn_figure(turn: TurnView, fonts: Sequence[Font], width: int) -> Sprite:
    """In the first font that fits the width; the last is taken on trust."""
    digits = figure(turn.needs or turn.points)
    sign = _ARROW if turn.needs else _PLUS
    options = [row([sign, font.capitals(digits)], gap=1) for font in fonts]
    return next((option for option in options if option.width <= width), options[-1])


def progress(fraction: float, width: int) -> Sprite:
    return framed(solid(int(width * min(1, fraction)), 1), (width, 1), START)


def standings_cards(view: View, size: Size) -> list[Card]:
    """A page of as many players as there are lines, the player up and the leader first."""
    names, lines = Names(view.seats, capitals=True), size[1] // LINE
    order = list(dict.fromkeys([*view.foremost, *view.standings]))
    pages = [tuple(order[start : start + lines]) for start in range(0, len(order), lines)]
    return [still(_page(page, names, size)) for page in pages]


@lru_cache(maxsize=64)
def _page(page: tuple[Standing, ...], names: Names, size: Size) -> Sprite:
    canvas = blank(*size)
    for place, standing in enumerate(page):
        canvas.paste(_standing(standing, names, size[0]), (0, place * LINE))
    return canvas


def _standing(standing: Standing, names: Names, width: int) -> Sprite:
    """Every letter counts here, so only the leader and those who are out get a mark."""
    marked = standing.leads or standing.chase is ChaseStatus.OUT
    badge = row([mark(standing), blank(1, 0)]) if marked else blank(0, 0)
    name_font = SMALL if width > 40 else TINY
    for font in (SMALL, TINY):
        score = font.capitals(score_text(standing))
        room = width - badge.width - score.width - 2
        if room >= TINY.width("ABC"):
            break
    name = name_font.text(names.short(standing.name, name_font, room))
    return framed(apart(row([badge, name]), score, width), (width, LINE))
