"""The whole picture on an OLED."""

from pi_app.screens.moment import Moment
from pi_app.screens.names import Names
from pi_app.screens.oled.fanfare import ACTS, BEAT_MS, fanfare
from pi_app.screens.oled.pages import page
from pi_app.screens.oled.posters import poster
from pi_app.screens.oled.standings import standings
from pi_app.screens.oled.turn import heading, number, result_panel, turn_panel
from pi_app.screens.oled.words import notice_box, one_line
from pi_app.screens.sprites import MIDDLE, Size, Sprite, chip, column, framed, gauge, row
from pi_app.screens.type import BOLD, SMALL, TALL, TINY
from pi_app.view.model import EntryView, ListView, News, Notice, ResultView, TurnView, View

_SHAKE = (0.5, 0.1, 0.9, 0.2, 0.8, 0.3, 0.7, 0.5)


def board(view: View, size: Size, moment: Moment) -> Sprite:
    width, height = size
    whole = not isinstance(view.main, TurnView | ResultView) or _has_fanfare(view)
    if whole:
        return _with_strips(view, size, moment)
    if height > width:
        panel = _with_strips(view, (width, 64), moment)
        return column([panel, standings(view, (width, height - 64), moment)])
    panel = _with_strips(view, (62 if width < 200 else 112, height), moment)
    return row([panel, standings(view, (width - panel.width - 2, height), moment)], gap=2)


def standings_alone(view: View, size: Size, moment: Moment) -> Sprite:
    width, height = size
    if not view.standings:
        return framed(one_line("dicebox", size, (TALL, BOLD)), size)
    if not view.warnings:
        return standings(view, size, moment)
    return column([standings(view, (width, height - 8), moment), _warning(view, width)])


def _warning(view: View, width: int) -> Sprite:
    return chip(one_line(", ".join(view.warnings), (width - 2, 8), (SMALL, TINY)), (width, 8))


def _has_fanfare(view: View) -> bool:
    return view.notice is not None and view.notice.news in ACTS and not view.bar


def _with_strips(view: View, size: Size, moment: Moment) -> Sprite:
    """A long press or a warning takes a strip along the bottom, and the rest makes room."""
    width, height = size
    if view.bar:
        label = SMALL.text(view.bar.label)
        strip = row(
            [
                label,
                gauge(moment.fraction(view.bar.start, view.bar.full), (width - label.width - 2, 8)),
            ],
            gap=2,
        )
    elif view.warnings:
        strip = _warning(view, width)
    else:
        return _main(view, size, moment)
    return column([_main(view, (width, height - strip.height), moment), strip])


def _main(view: View, size: Size, moment: Moment) -> Sprite:
    names = Names(view.seats)
    if view.notice and _has_fanfare(view):
        return fanfare(view.notice, view.notice_since, names, size, moment)
    if view.notice and not view.bar:
        return _with_notice(view, view.notice, names, size, moment)
    match view.main:
        case TurnView():
            return turn_panel(view.main, names, size)
        case ResultView():
            return result_panel(view.main, names, size)
        case ListView() | EntryView():
            return page(view.main, names, size)
        case _:
            return poster(view.main, size, view.since, moment)


def _with_notice(view: View, notice: Notice, names: Names, size: Size, moment: Moment) -> Sprite:
    """Who is up, and their number, stay on show where the notice leaves room."""
    width, height = size
    lean = MIDDLE
    if notice.news is News.BUST:
        lean = _SHAKE[moment.beat(view.notice_since, BEAT_MS, last=len(_SHAKE) - 1)]
    if not isinstance(view.main, TurnView) or height < 48:
        return framed(notice_box(notice, names, size, lean), size)
    top = heading(view.main.name, names, size)
    box = notice_box(notice, names, (width, height - top.height), lean)
    spare = width, height - top.height - box.height
    if (view.main.begun or view.main.needs) and spare[1] >= 11:
        return column([top, framed(number(view.main, (width, spare[1] - 2)), spare), box])
    return column([top, framed(box, (width, height - top.height))])
