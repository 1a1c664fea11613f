"""Draws everybody's score: the leader on top under a crown, and the rest as large as they fit."""

from collections.abc import Sequence
from functools import lru_cache
from math import ceil

from msgspec import Struct

from pi_app.screens.frame_time import FrameTime
from pi_app.screens.icons import BIG_CROWN, OUT, SMALL_CROWN, score_text
from pi_app.screens.lettering import (
    BODY,
    BODY_DENSE,
    HEADING,
    HUGE,
    LARGE,
    MEDIUM,
    SMALL,
    SMALL_DENSE,
    Font,
    one_figure,
)
from pi_app.screens.short_names import Names
from pi_app.screens.sprites import (
    END,
    START,
    Size,
    Sprite,
    apart,
    blank,
    column,
    framed,
    inverted,
    row,
    solid,
    spread,
    text_row,
)
from pi_app.view.model import ChaseStatus, Standing, TurnView, View

ROTATE_MS = 3000
WIDE = 200  # A display over this width has room for two screens side by side.

_GUTTER = 3
_WIDE_TOP = 112  # On a wide display the leader has this much, at the left.
_TABLE_FONTS = (LARGE, HEADING, MEDIUM, BODY, BODY_DENSE, SMALL, SMALL_DENSE)
_LEADER_FONTS = (
    (LARGE, HUGE),
    (HEADING, HUGE),
    (HEADING, LARGE),
    (MEDIUM, LARGE),
    (BODY, LARGE),
    (BODY, HEADING),
    (BODY, BODY),
)


class _Grid(Struct, frozen=True):
    font: Font
    columns: int
    places: int


def standings(view: View, size: Size, time: FrameTime) -> Sprite:
    top, rest = _top_and_rest(view)
    top_size, rest_size = _divide(size, len(rest))
    banner = _top(top, _aside(view), Names(view.seats), top_size)
    if rest_size[1] <= SMALL_DENSE.height:
        return framed(banner, size, y=START)
    return (row if size[0] > WIDE else column)([banner, table(view, rest, rest_size, time)])


def shows_everybody(view: View, size: Size) -> bool:
    _, rest = _top_and_rest(view)
    return table_holds(view, rest, _divide(size, len(rest))[1])


def table(view: View, players: tuple[Standing, ...], size: Size, time: FrameTime) -> Sprite:
    names = Names(view.seats)
    grid = _grid(players, names, size)
    return _table(on_show(view, players, grid.places, time), names, grid, size)


def table_holds(view: View, players: tuple[Standing, ...], size: Size) -> bool:
    return _grid(players, Names(view.seats), size).places >= len(players)


def on_show(
    view: View, players: tuple[Standing, ...], places: int, time: FrameTime
) -> tuple[Standing, ...]:
    """Pick a player for each place. The leader and whoever is up stay, and the rest rotate."""
    if len(players) <= places:
        return players
    staying = [player for player in players if player in (view.leader, view.up)][: places - 1]
    rest = [player for player in players if player not in staying]
    spare = places - len(staying)
    page = 0 if view.entering else time.step(view.since, ROTATE_MS)
    start = min(page % ceil(len(rest) / spare) * spare, len(rest) - spare)
    return *staying, *rest[start : start + spare]


def _top_and_rest(view: View) -> tuple[Standing, tuple[Standing, ...]]:
    """Until somebody is open there is no leader, and the player who is up goes on top."""
    top = view.leader or view.up or view.standings[0]
    return top, tuple(standing for standing in view.standings if standing is not top)


def _aside(view: View) -> str:
    """With no leader there is no score to show on top, so the goal takes its place."""
    turn = view.main
    if view.leader or not isinstance(turn, TurnView) or turn.begun:
        return ""
    return str(turn.lines[0])


def _divide(size: Size, others: int) -> tuple[Size, Size]:
    width, height = size
    if width > WIDE:
        return (_WIDE_TOP, height), (width - _WIDE_TOP, height)
    top = 48 if height > width else 28 if height - 28 >= 17 * others else 20
    return (width, top), (width, height - top)


@lru_cache(maxsize=16)
def _top(player: Standing, aside: str, names: Names, size: Size) -> Sprite:
    if size[1] < 40 and size[0] > _WIDE_TOP:
        picture = _top_row(player, aside, names, size)
        return inverted(picture) if player.up else picture
    # Beside the table it keeps a dark edge, so that its light does not run into a lit row.
    inside = size[0] - _GUTTER * (size[0] == _WIDE_TOP), size[1]
    picture = _top_stacked(player, aside, names, inside)
    return framed(inverted(picture) if player.up else picture, size, START)


def _top_row(player: Standing, aside: str, names: Names, size: Size) -> Sprite:
    width, height = size[0] - 2, size[1]
    crown = [BIG_CROWN] if player.leads else []
    whole = names.whole(player.name)

    def right(font: Font) -> Sprite:
        return SMALL.text(aside) if aside else font.tight(score_text(player))

    def gap(font: Font) -> int:
        return 7 if font is HUGE else 3

    def room(score_font: Font) -> int:
        return width - right(score_font).width - gap(score_font) - sum(c.width + 2 for c in crown)

    options = [(n, s) for n, s in _LEADER_FONTS if max(n.height, right(s).height + 2) <= height]
    # A long name steps down as far as it may, and is then cut sooner than shrink the score.
    font, score_font = next(
        (
            (name, score)
            for name, score in options
            if name.width(whole) <= room(score) or (name is BODY and room(score) >= 36)
        ),
        options[-1],
    )
    name = font.text(names.short(player.name, font, room(score_font)))
    who = _on_baseline([*crown, name], font, gap=2)
    return apart(
        text_row(who, (who.width + 2, height)), _beside(right(score_font), height), size[0]
    )


def _beside(figure: Sprite, height: int) -> Sprite:
    return framed(figure, (figure.width + 1, height), START)


def _top_stacked(player: Standing, aside: str, names: Names, size: Size) -> Sprite:
    width = size[0] - 2
    crown = [BIG_CROWN if width > 100 else SMALL_CROWN] if player.leads else []
    room = width - sum(c.width + 2 for c in crown)
    fonts = (LARGE, HEADING, MEDIUM, BODY)[size[1] < 52 :]
    font = next((f for f in fonts if f.width(names.whole(player.name)) <= room), fonts[-1])
    who = _on_baseline([*crown, font.text(names.short(player.name, font, room))], font, gap=2)
    if aside:
        score = one_figure(aside, (HEADING, BODY, SMALL), width)
    else:
        fonts = (HUGE, LARGE, HEADING, BODY)[size[1] < 44 :]
        score = one_figure(score_text(player), fonts, width)
    return spread([who, score], size)


def _on_baseline(sprites: Sequence[Sprite], font: Font, gap: int) -> Sprite:
    """Stand marks on the baseline of the text that comes last."""
    *marks, text = sprites
    raised = [column([mark, blank(1, font.below)]) for mark in marks]
    return row([*raised, text], gap, align=END)


@lru_cache(maxsize=64)
def _grid(players: tuple[Standing, ...], names: Names, size: Size) -> _Grid:
    """Find the largest type that shows everybody, or else the most places in the smallest."""
    grids = [
        _Grid(font, columns, columns * (size[1] // (font.height + 1)))
        for font in _TABLE_FONTS
        for columns in range(1, size[0] // 56 + 1)
    ]
    # One column reads best, so it wins as long as its type is bold.
    grids.sort(key=lambda grid: grid.columns > 1 or grid.font.above < BODY.above)
    most = _Grid(SMALL_DENSE, 1, max(1, size[1] // (SMALL_DENSE.height + 1)))
    for grid in grids:
        width = _column_width(size[0], grid.columns)
        if grid.places > most.places or grid.places >= len(players):
            if not all(_is_legible(player, names, grid.font, width) for player in players):
                continue
            if grid.places >= len(players):
                return grid
            most = grid
    return most


def _is_legible(player: Standing, names: Names, font: Font, width: int) -> bool:
    """Only the smaller fonts may cut a name, and only the smallest may make two names alike."""
    font, _, _, room = _cell_parts(player, font, width)
    if font.width(names.whole(player.name)) <= room:
        return True
    if font is SMALL_DENSE:
        return room >= font.width("Abc.")
    cuts = font in (BODY_DENSE, SMALL) and room >= font.width("South")
    return cuts and not names.clash(font, room)


@lru_cache(maxsize=16)
def _table(shown: tuple[Standing, ...], names: Names, grid: _Grid, size: Size) -> Sprite:
    deep = ceil(len(shown) / grid.columns)
    cell = _column_width(size[0], grid.columns), min(size[1] // deep, grid.font.height + 6)
    rows = [table_row(player, names, grid.font, cell) for player in shown]
    stacks = [column(rows[start : start + deep]) for start in range(0, len(rows), deep)]
    rule = framed(solid(1, stacks[0].height - 1), (_GUTTER, stacks[0].height), y=END)
    parts = [part for stack in stacks for part in (rule, stack)][1:]
    return framed(row(parts, align=START), size, START)


@lru_cache(maxsize=64)
def table_row(player: Standing, names: Names, font: Font, size: Size) -> Sprite:
    font, marks, score, room = _cell_parts(player, font, size[0])
    who = _on_baseline([*marks, font.text(names.short(player.name, font, room))], font, gap=1)
    return text_row(apart(who, score, size[0] - 2, align=END), size, lit=player.up)


def _cell_parts(player: Standing, font: Font, width: int) -> tuple[Font, list[Sprite], Sprite, int]:
    """Return a row's font, marks and score, and the room that they leave for the name."""
    marks = [BIG_CROWN if font.above > 12 else SMALL_CROWN] if player.leads else []
    if player.chase is ChaseStatus.OUT:
        # Those who are out fade to the light font, so that those still to play stand out.
        marks, font = [framed(OUT, (6, 6), START, START)], SMALL if font.below > 1 else SMALL_DENSE
    score = font.text(font.cut(score_text(player), width - 14))
    return font, marks, score, width - 5 - score.width - sum(mark.width + 1 for mark in marks)


def _column_width(width: int, columns: int) -> int:
    return (width - _GUTTER * (columns - 1)) // columns
