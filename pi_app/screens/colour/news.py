"""Notices, and the moments that open a straight, the chase and the win.

Things move, and nothing blinks: no LED lights more than three times in a second.
"""

from collections.abc import Callable
from random import Random

from pi_app.screens.colour import captions, standings
from pi_app.screens.colour.canvas import (
    BLUE,
    GOLD,
    GREEN,
    HEIGHT,
    PLAYERS,
    RED,
    WHITE,
    WIDTH,
    Canvas,
    colour_of,
    dim,
)
from pi_app.screens.colour.captions import PITCH, Caption, Page
from pi_app.screens.colour.fonts import SMALL, TALL
from pi_app.screens.frame_time import FrameTime
from pi_app.screens.icons import BIG_CROWN, die
from pi_app.screens.lettering import BODY, MEDIUM, first_that_fits
from pi_app.screens.short_names import Names
from pi_app.screens.sprites import Sprite, column, drawn, framed, solid
from pi_app.view.model import ChaseStatus, Notice, Style, TurnView, View

FRAME_MS, _PAGE_MS = 50, 1500
_TITLE_Y, _TITLE_HEIGHT, _DETAILS_Y = 7, 12, 21
_STRETCHED = 0, 1, 1, 2, 2, 3, 4, 4, 5, 5, 6
_INKS = {
    Style.NOTE: BLUE,
    Style.REFUSAL: RED,
    Style.BUST: RED,
    Style.CHASE: RED,
    Style.BANKED: GREEN,
}
_RAINBOW = RED, (255, 140, 0), GOLD, GREEN, BLUE, (200, 110, 255)
_CHEVRONS = drawn(" ".join(dots * 7 for dots in ("####........", "..####......", "####........")))


def due_notice(view: View, time: FrameTime) -> Notice | None:
    """A notice with much to say outlasts its time, though never the next press."""
    notice = view.notice or view.latest_notice
    if notice and not view.notice:
        ends = notice.since + _moment_ms(notice) + _PAGE_MS * len(_pages(view, notice))
        if time.now >= ends:
            return None
        time.redraw_at(ends)
    return notice


def notice_screen(canvas: Canvas, view: View, notice: Notice, time: FrameTime) -> None:
    start = notice.since + _moment_ms(notice)
    if notice.style in _MOMENTS and time.now < start:
        _MOMENTS[notice.style][1](canvas, view, notice, time.step(notice.since, FRAME_MS))
        return
    page = captions.due_page(_pages(view, notice), start, time, _PAGE_MS)
    out = [player.name for player in view.standings if player.chase is ChaseStatus.OUT]
    ink = RED if notice.name in out else _INKS.get(notice.style, GOLD)
    if _has_heading(notice):
        heading = Names(view.seats, capitals=True).line(notice.lines[0], SMALL, WIDTH)
        text = captions.scrolled(SMALL.text(heading), WIDTH, start, time)
        canvas.across(text, 0, colour_of(view, notice.name))
        canvas.across(framed(_title(notice.title), (WIDTH, _TITLE_HEIGHT)), _TITLE_Y, ink)
        captions.write(canvas, page, _DETAILS_Y + (PITCH // 2) * (len(page) == 1))
        if not page and view.up:
            standings.line(canvas, view, view.up, _DETAILS_Y + PITCH)
    elif notice.title:
        canvas.across(framed(_title(notice.title), (WIDTH, _TITLE_HEIGHT)), 0, ink)
        captions.write(canvas, page, _TITLE_HEIGHT + 3)
    else:
        captions.write(canvas, page, (HEIGHT + 1 - PITCH * len(page)) // 2)
        if len(page) < standings.ROWS:
            for y in (0, HEIGHT - 1):
                canvas.put(solid(WIDTH, 1), 0, y, ink)


def _has_heading(notice: Notice) -> bool:
    return bool(notice.name and notice.lines)


def _pages(view: View, notice: Notice) -> list[Page]:
    names, headed = Names(view.seats), _has_heading(notice)
    said = [Caption(names.sentence(line)) for line in notice.lines[headed:]]
    if notice.style is Style.REFUSAL and isinstance(view.main, TurnView):
        # A full table has no row to spare for the buttons, so they are named here if they fit.
        taught = captions.pages(said + captions.legend(view.main.legend), standings.ROWS)
        if len(taught) == 1 and not (headed or notice.title):
            return taught
    return captions.pages(said, 2 if headed else 3 if notice.title else standings.ROWS)


def _title(text: str) -> Sprite:
    """A title too wide for bold type is stretched upwards instead."""
    text, font = first_that_fits([text.upper()], (MEDIUM, BODY, TALL), WIDTH)
    title = font.tight(text)
    if font is not TALL:
        return title
    return column([title.crop((0, y, title.width, y + 1)) for y in _STRETCHED])


def _moment_ms(notice: Notice) -> int:
    return _MOMENTS[notice.style][0] if notice.style in _MOMENTS else 0


def _straight(canvas: Canvas, view: View, notice: Notice, frame: int) -> None:
    """Six dice rise into a row, one after another, and their colours spread through the title."""
    title, side = _title(notice.title), 9
    left = (WIDTH - title.width) // 2
    for place, (face, colour) in enumerate(zip(notice.faces, _RAINBOW, strict=False)):
        risen = min(side, max(0, 3 * (frame - 3 * place + 1)))
        if risen:
            sprite = die(face, side).crop((0, 0, side, risen))
            canvas.plate(sprite, 2 + (side + 1) * place, 14 + side - risen, WHITE, dim(colour))
        start, end = (title.width * edge // len(_RAINBOW) for edge in (place, place + 1))
        part = title.crop((start, 0, end, title.height))
        canvas.put(part, left + start, 1, colour if risen == side else WHITE)
    name = standings.name_of(view, notice.name, TALL, WIDTH)
    canvas.across(name, HEIGHT - TALL.height, colour_of(view, notice.name))


def _chase(canvas: Canvas, view: View, notice: Notice, frame: int) -> None:
    """Chevrons run round the title."""
    shift = 12 - frame % 12
    run = _CHEVRONS.crop((shift, 0, shift + WIDTH, _CHEVRONS.height))
    canvas.put(run, 0, 0, GOLD)
    canvas.put(run.rotate(180), 0, HEIGHT - run.height, GOLD)
    lines = MEDIUM.wrap(notice.title.upper(), WIDTH)[:2]
    for place, text in enumerate(lines):
        canvas.across(MEDIUM.tight(text), HEIGHT // 2 + 12 * place - 6 * len(lines), RED)


def _win(canvas: Canvas, view: View, notice: Notice, frame: int) -> None:
    """Confetti falls beside a crown, above the winner's name."""
    random, crown_x = Random(0), (WIDTH - BIG_CROWN.width) // 2
    lanes = (x for x in range(0, WIDTH - 1, 3) if not -3 < x - crown_x <= BIG_CROWN.width)
    for x in lanes:
        y = int(random.uniform(0, 24) + frame * random.uniform(0.4, 0.9)) % 24 - 2
        colour = random.choice((*PLAYERS[:9], GOLD))
        canvas.put(solid(2, min(y + 2, 17) - max(y, 0)), x, max(y, 0), colour)
    canvas.put(BIG_CROWN, crown_x, 2, GOLD)
    text = Names(view.seats, capitals=True).whole(notice.name) or notice.title
    ink = colour_of(view, notice.name)
    canvas.across(framed(_title(text), (WIDTH, 14)), HEIGHT - 14, ink)


_MOMENTS: dict[Style, tuple[int, Callable[[Canvas, View, Notice, int], None]]] = {
    Style.STRAIGHT: (1500, _straight),
    Style.CHASE: (2000, _chase),
    Style.WIN: (4000, _win),
}
