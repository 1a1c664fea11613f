"""Divides an OLED between the turn, the standings, notices and warnings."""

from pi_app.screens.frame_time import FrameTime
from pi_app.screens.lettering import BOLD, SMALL, TALL, TINY
from pi_app.screens.oled.animations import ANIMATIONS, FRAME_MS, animation
from pi_app.screens.oled.menu import page, text_page
from pi_app.screens.oled.paragraphs import notice_box, one_line
from pi_app.screens.oled.standings import standings
from pi_app.screens.oled.turn_panel import heading, number, result_panel, turn_panel
from pi_app.screens.short_names import Names
from pi_app.screens.sprites import MIDDLE, Size, Sprite, chip, column, framed, gauge, row
from pi_app.view.model import EntryView, ListView, News, Notice, ResultView, TurnView, View

_SHAKE = (0.5, 0.1, 0.9, 0.2, 0.8, 0.3, 0.7, 0.5)


def board(view: View, size: Size, time: FrameTime) -> Sprite:
    width, height = size
    if not isinstance(view.main, TurnView | ResultView) or _is_animated(view):
        return _with_strips(view, size, time)
    if height > width:
        panel = _with_strips(view, (width, 64), time)
        return column([panel, standings(view, (width, height - 64), time)])
    panel = _with_strips(view, (62 if width < 200 else 112, height), time)
    return row([panel, standings(view, (width - panel.width - 2, height), time)], gap=2)


def standings_alone(view: View, size: Size, time: FrameTime) -> Sprite:
    width, height = size
    if not view.standings:
        return framed(one_line("dicebox", size, (TALL, BOLD)), size)
    if not view.warnings:
        return standings(view, size, time)
    return column([standings(view, (width, height - 8), time), _warning(view, width)])


def _warning(view: View, width: int) -> Sprite:
    return chip(one_line(", ".join(view.warnings), (width - 2, 8), (SMALL, TINY)), (width, 8))


def _is_animated(view: View) -> bool:
    return view.notice is not None and view.notice.news in ANIMATIONS and not view.bar


def _with_strips(view: View, size: Size, time: FrameTime) -> Sprite:
    """A long press or a warning takes a strip along the bottom, and the rest makes room."""
    width, height = size
    if view.bar:
        label, filled = SMALL.text(view.bar.label), time.fraction(view.bar.start, view.bar.full)
        strip = row([label, gauge(filled, (width - label.width - 2, 8))], gap=2)
    elif view.warnings:
        strip = _warning(view, width)
    else:
        return _main(view, size, time)
    return column([_main(view, (width, height - strip.height), time), strip])


def _main(view: View, size: Size, time: FrameTime) -> Sprite:
    names = Names(view.seats)
    if view.notice and _is_animated(view):
        return animation(view.notice, view.notice_since, names, size, time)
    if view.notice and not view.bar:
        return _with_notice(view, view.notice, names, size, time)
    match view.main:
        case TurnView():
            return turn_panel(view.main, names, size)
        case ResultView():
            return result_panel(view.main, names, size)
        case ListView() | EntryView():
            return page(view.main, names, size)
        case _:
            return text_page(view.main, size, view.since, time)


def _with_notice(view: View, notice: Notice, names: Names, size: Size, time: FrameTime) -> Sprite:
    """Who is up, and their number, stay on show where the notice leaves room."""
    width, height = size
    lean = MIDDLE
    if notice.news is News.BUST:
        lean = _SHAKE[time.step(view.notice_since, FRAME_MS, last=len(_SHAKE) - 1)]
    if not isinstance(view.main, TurnView) or height < 48:
        return framed(notice_box(notice, names, size, lean), size)
    top = heading(view.main.name, names, size)
    box = notice_box(notice, names, (width, height - top.height), lean)
    spare = width, height - top.height - box.height
    if (view.main.begun or view.main.needs) and spare[1] >= 11:
        return column([top, framed(number(view.main, (width, spare[1] - 2)), spare), box])
    return column([top, framed(box, (width, height - top.height))])
