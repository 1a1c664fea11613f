"""The whole picture on a matrix of one line or two."""

from pi_app.screens.icons import CROWN, die
from pi_app.screens.matrix.cards import LOOK_MS, Card, in_turn, still, words
from pi_app.screens.matrix.news import notice_cards, spoken
from pi_app.screens.matrix.pages import legend_cards, page
from pi_app.screens.matrix.scores import LINE, progress, standings_cards, turn_figure
from pi_app.screens.moment import Moment
from pi_app.screens.names import Names
from pi_app.screens.sprites import END, START, Size, Sprite, blank, column, drawn, framed, row
from pi_app.screens.type import BOLD, MEDIUM, SMALL, TINY
from pi_app.view.model import DiceView, ResultView, TurnView, View

_BLOCK = 32
_STRIPE = 2


def board(view: View, size: Size, moment: Moment) -> Sprite:
    width, height = size
    if view.bar:
        label = words(view.bar.label, (width, height - 1)).draw(0, moment)
        return column([label, progress(moment.fraction(view.bar.start, view.bar.full), width)])
    return _marked(view, _main(view, _room(view, size), moment))


def standings_alone(view: View, size: Size, moment: Moment) -> Sprite:
    room = _room(view, size)
    cards = standings_cards(view, room) or [words("dicebox", room)]
    return _marked(view, in_turn((), cards[:1] if view.entering else cards, view.since, moment))


def _room(view: View, size: Size) -> Size:
    return size[0] - _STRIPE * bool(view.warnings), size[1]


def _marked(view: View, picture: Sprite) -> Sprite:
    """A warning's words have to wait their turn, so a dotted edge stands for it meanwhile."""
    return row([drawn("#. .. " * (picture.height // 2)), picture]) if view.warnings else picture


def _main(view: View, size: Size, moment: Moment) -> Sprite:
    width, height = size
    names = Names(view.seats, capitals=True)
    if not isinstance(view.main, TurnView | ResultView):
        menu = view.main
        rest = Card(2**40, lambda since, moment: page(menu, names, size, since, moment))
        return _after_notice(view, names, size, [rest], moment)
    if height == LINE:
        return _after_notice(view, names, size, _one_line(view, view.main, names, size), moment)
    wide = width > _BLOCK
    ours = (width - _BLOCK, height) if wide else (width, LINE)
    side = (_BLOCK, height) if wide else (width, LINE)
    first = _headline(view.main, names, ours)
    second = _after_notice(view, names, side, _details(view, view.main, names, side), moment)
    return row([first, second]) if wide else column([first, second])


def _after_notice(
    view: View, names: Names, size: Size, cards: list[Card], moment: Moment
) -> Sprite:
    if view.latest_notice is None:
        return in_turn((), cards, view.since, moment)
    return in_turn(notice_cards(view.latest_notice, names, size), cards, view.notice_since, moment)


def _one_line(view: View, main: TurnView | ResultView, names: Names, size: Size) -> list[Card]:
    if not (isinstance(main, TurnView) and main.begun):
        return [
            still(_headline(main, names, size), 2 * LOOK_MS),
            *_details(view, main, names, size),
        ]
    # The number holds still, and the details pass through the name's place after a pause.
    zone = _name_zone(main, size)
    pressing = any(line.urgent for line in main.lines) or (main.dice and main.dice.rolled)
    name = still(_name(main, names, zone), 300 if pressing else 3000)
    passing = [name, words("   ".join(_texts(view, main, names)), zone, START, START)]

    def draw(since: int, moment: Moment) -> Sprite:
        return _turn_line(main, in_turn((), passing, since, moment), size)

    return [Card(2**40, draw)]


def _details(view: View, main: TurnView | ResultView, names: Names, size: Size) -> list[Card]:
    dice = main.dice if isinstance(main, TurnView) and size[1] > LINE else None
    cards = [words(text, size) for text in _texts(view, main, names, spell_dice=dice is None)]
    if dice and (faces := _dice(dice)):
        urgent = any(line.urgent for line in main.lines)
        picture = column([row(faces[:3], gap=1), row(faces[3:], gap=1)], gap=1)
        cards.insert(len(view.warnings) + urgent, still(framed(picture, size)))
    if view.entering:
        return cards or [still(blank(*size))]
    return [*standings_cards(view, size), *cards, *legend_cards(main.legend, size)]


def _dice(dice: DiceView) -> list[Sprite]:
    lit = [die(face, 7) for face in dice.kept + dice.chosen]
    return [*lit, *(die(face, 7, lit=False) for face in dice.rolled)]


def _texts(
    view: View, main: TurnView | ResultView, names: Names, spell_dice: bool = True
) -> list[str]:
    if isinstance(main, ResultView):
        winners = " and ".join(map(names.whole, main.winners))
        return [*view.warnings, " ".join([winners, *spoken(main.lines, names)])]
    dice = main.dice if main.dice and spell_dice else DiceView()
    groups = {"kept": dice.kept + dice.chosen, "left": dice.rolled}
    faces = [" ".join([word, *map(str, group)]) for word, group in groups.items() if group]
    urgent = " ".join(spoken(tuple(line for line in main.lines if line.urgent), names))
    plain = spoken(tuple(line for line in main.lines if not line.urgent), names)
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
    """Beneath it: a bar towards the goal; and where dice are counted, a dot for each in hand."""
    width, number = size[0], _number(turn, size[0])
    top = row([left, framed(number, (width - left.width, 6), END, START)])
    if turn.dice is None:
        return column([top, progress(turn.points / turn.goal, width)], gap=1)
    dots = drawn(("#." * turn.dice.in_hand).ljust(13, "."))
    return column([top, row([dots, progress(turn.points / turn.goal, width - dots.width)])], gap=1)
