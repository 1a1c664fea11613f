"""Draws the game on a matrix of one line or two."""

from collections.abc import Sequence
from functools import lru_cache

from pi_app.screens.frame_time import FrameTime
from pi_app.screens.icons import CROWN, die, mark, score_text
from pi_app.screens.lettering import BOLD, MEDIUM, SMALL, TINY, Font, figure
from pi_app.screens.matrix.menu_slides import legend_slides, page
from pi_app.screens.matrix.slides import (
    LINE,
    SLIDE_MS,
    Slide,
    notice_slides,
    sentences,
    slide_show,
    still,
    words,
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
    drawn,
    framed,
    row,
    solid,
)
from pi_app.view.model import ChaseStatus, DiceView, ResultView, Standing, TurnView, View

_BLOCK = 32
_STRIPE = 2


def board(view: View, size: Size, time: FrameTime) -> Sprite:
    width, height = size
    if view.bar:
        label = words(view.bar.label, (width, height - 1)).draw(0, time)
        return column([label, progress(time.fraction(view.bar.start, view.bar.full), width)])
    return _marked(view, _main(view, _room(view, size), time))


def standings_alone(view: View, size: Size, time: FrameTime) -> Sprite:
    room = _room(view, size)
    slides = standings_slides(view, room) or [words("dicebox", room)]
    return _marked(view, slide_show((), slides[:1] if view.entering else slides, view.since, time))


def _room(view: View, size: Size) -> Size:
    return size[0] - _STRIPE * bool(view.warnings), size[1]


def _marked(view: View, picture: Sprite) -> Sprite:
    """A warning's words have to wait their turn, so a dotted edge stands for it meanwhile."""
    return row([drawn("#. .. " * (picture.height // 2)), picture]) if view.warnings else picture


def _main(view: View, size: Size, time: FrameTime) -> Sprite:
    width, height = size
    names = Names(view.seats, capitals=True)
    if not isinstance(view.main, TurnView | ResultView):
        menu = view.main
        rest = Slide(2**40, lambda since, time: page(menu, names, size, since, time))
        return _after_notice(view, names, size, [rest], time)
    if height == LINE:
        return _after_notice(view, names, size, _one_line(view, view.main, names, size), time)
    wide = width > _BLOCK
    ours = (width - _BLOCK, height) if wide else (width, LINE)
    side = (_BLOCK, height) if wide else (width, LINE)
    first = _headline(view.main, names, ours)
    second = _after_notice(view, names, side, _details(view, view.main, names, side), time)
    return row([first, second]) if wide else column([first, second])


def _after_notice(
    view: View, names: Names, size: Size, slides: list[Slide], time: FrameTime
) -> Sprite:
    if view.latest_notice is None:
        return slide_show((), slides, view.since, time)
    return slide_show(
        notice_slides(view.latest_notice, names, size), slides, view.notice_since, time
    )


def _one_line(view: View, main: TurnView | ResultView, names: Names, size: Size) -> list[Slide]:
    if not (isinstance(main, TurnView) and main.begun):
        return [
            still(_headline(main, names, size), 2 * SLIDE_MS),
            *_details(view, main, names, size),
        ]
    # The number holds still, and the details pass through the name's place after a pause.
    zone = _name_zone(main, size)
    pressing = any(line.urgent for line in main.lines) or (main.dice and main.dice.rolled)
    name = still(_name(main, names, zone), 300 if pressing else 3000)
    passing = [name, words("   ".join(_texts(view, main, names)), zone, START, START)]

    def draw(since: int, time: FrameTime) -> Sprite:
        return _turn_line(main, slide_show((), passing, since, time), size)

    return [Slide(2**40, draw)]


def _details(view: View, main: TurnView | ResultView, names: Names, size: Size) -> list[Slide]:
    dice = main.dice if isinstance(main, TurnView) and size[1] > LINE else None
    slides = [words(text, size) for text in _texts(view, main, names, spell_dice=dice is None)]
    if dice and (faces := _dice(dice)):
        urgent = any(line.urgent for line in main.lines)
        picture = column([row(faces[:3], gap=1), row(faces[3:], gap=1)], gap=1)
        slides.insert(len(view.warnings) + urgent, still(framed(picture, size)))
    if view.entering:
        return slides or [still(blank(*size))]
    return [*standings_slides(view, size), *slides, *legend_slides(main.legend, size)]


def _dice(dice: DiceView) -> list[Sprite]:
    lit = [die(face, 7) for face in dice.kept + dice.chosen]
    return [*lit, *(die(face, 7, lit=False) for face in dice.rolled)]


def _texts(
    view: View, main: TurnView | ResultView, names: Names, spell_dice: bool = True
) -> list[str]:
    if isinstance(main, ResultView):
        winners = " and ".join(map(names.whole, main.winners))
        return [*view.warnings, " ".join([winners, *sentences(main.lines, names)])]
    dice = main.dice if main.dice and spell_dice else DiceView()
    groups = {"kept": dice.kept + dice.chosen, "left": dice.rolled}
    faces = [" ".join([word, *map(str, group)]) for word, group in groups.items() if group]
    urgent = " ".join(sentences(tuple(line for line in main.lines if line.urgent), names))
    plain = sentences(tuple(line for line in main.lines if not line.urgent), names)
    return [*view.warnings, *filter(None, [urgent]), *faces, *plain]


def _headline(main: TurnView | ResultView, names: Names, size: Size) -> Sprite:
    width, height = size
    if isinstance(main, ResultView):
        font = TINY if height == LINE else SMALL
        room = width - CROWN.width - 1 if height == LINE else width
        name = names.short(main.winners[0], font, room) if len(main.winners) == 1 else "TIE"
        return framed((row if height == LINE else column)([CROWN, font.text(name)], gap=1), size)
    if height == LINE:
        return _turn_line(main, _name(main, names, _name_zone(main, size)), size)
    # An upright bar towards the goal also parts the turn from what stands beside it.
    width -= 3
    number = turn_figure(main, (BOLD, MEDIUM, SMALL, TINY), width)
    who = framed(TINY.text(names.short(main.name, TINY, width)), (width, 7), START, START)
    bar = progress(main.points / main.goal, height).rotate(90, expand=True)
    return row([column([who, framed(number, (width, 9), START)]), framed(bar, (3, height))])


def _number(turn: TurnView, width: int) -> Sprite:
    return turn_figure(turn, (SMALL, TINY), width - TINY.width("AB") - 4)


def _name_zone(turn: TurnView, size: Size) -> Size:
    return max(0, size[0] - _number(turn, size[0]).width - 2), 6


def _name(turn: TurnView, names: Names, zone: Size) -> Sprite:
    return framed(TINY.text(names.short(turn.name, TINY, zone[0])), zone, START)


def _turn_line(turn: TurnView, left: Sprite, size: Size) -> Sprite:
    """Draw the turn over a bar towards the goal, and a dot for each die in hand if known."""
    width, number = size[0], _number(turn, size[0])
    top = row([left, framed(number, (width - left.width, 6), END, START)])
    if turn.dice is None:
        return column([top, progress(turn.points / turn.goal, width)], gap=1)
    dots = drawn(("#." * turn.dice.in_hand).ljust(13, "."))
    return column([top, row([dots, progress(turn.points / turn.goal, width - dots.width)])], gap=1)


_PLUS = drawn(".#. ### .#.")
_ARROW = drawn("..#. ...# #### ...# ..#.")


def turn_figure(turn: TurnView, fonts: Sequence[Font], width: int) -> Sprite:
    """Draw the points after a plus, or the need after an arrow, in the first font that fits."""
    digits = figure(turn.needs or turn.points)
    sign = _ARROW if turn.needs else _PLUS
    options = [row([sign, font.capitals(digits)], gap=1) for font in fonts]
    return next((option for option in options if option.width <= width), options[-1])


def progress(fraction: float, width: int) -> Sprite:
    return framed(solid(int(width * min(1, fraction)), 1), (width, 1), START)


def standings_slides(view: View, size: Size) -> list[Slide]:
    """Return slides of a player to a line, with the player up and the leader first."""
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
