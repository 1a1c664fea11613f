"""The menus' pages, in five lines of small print."""

from typing import assert_never

from pi_app.screens.colour import captions
from pi_app.screens.colour.canvas import (
    BLUE,
    FAINT,
    GOLD,
    GREEN,
    GREY,
    HEIGHT,
    RED,
    SIZE,
    WHITE,
    WIDTH,
    Canvas,
    colour_of,
    dim,
)
from pi_app.screens.colour.captions import PITCH, Caption
from pi_app.screens.colour.fonts import SMALL, TALL
from pi_app.screens.colour.standings import ROWS, UP
from pi_app.screens.frame_time import FrameTime
from pi_app.screens.lettering import BODY, COMPACT, MATRIX, MEDIUM, TINY, one_figure, one_line
from pi_app.screens.score_sheet import cell_picture, sheet_window
from pi_app.screens.short_names import Names
from pi_app.screens.sprites import END, START, blank, chip, drawn, framed, inverted, row, solid
from pi_app.view.model import (
    SPELLING_BACK,
    SPELLING_KEYS,
    STAY_CONNECTED,
    EntryView,
    ListView,
    PageView,
    PairingCode,
    PatternView,
    ScoreSheetView,
    SpellingView,
    TextView,
    View,
)

_BUTTONS = GOLD, GREEN, RED  # KEEP, HOLD and NEXT, as the parts list colours them
_READ_MS = 3500
_LEAST_NAME, _LEAST_LABEL = 15, 28  # Three letters tell a player, but not a setting.
_ARROW = drawn("..#.. .###. #.#.# ..#.. ..#..")


def menu_screen(canvas: Canvas, view: View, page: PageView, time: FrameTime) -> None:
    match page:
        case ListView():
            _list(canvas, view, page, time)
        case EntryView():
            _entry(canvas, view, page, time)
        case SpellingView():
            _spelling(canvas, view, page, time)
        case ScoreSheetView():
            _sheet(canvas, view, page, time)
        case TextView():
            _text(canvas, view, page, time)
        case PairingCode():
            _pairing(canvas, view, page, time)
        case PatternView():
            _pattern(canvas, view, page, time)
        case _:
            assert_never(page)


def _title(canvas: Canvas, view: View, title: str, time: FrameTime) -> None:
    text = SMALL.text(Names(view.seats).whole(title))
    canvas.put(captions.scrolled(text, WIDTH, view.since, time), 0, 0, BLUE)


def _notes(view: View, page: ListView | EntryView) -> list[Caption]:
    """A wide space parts two buttons, and each gets a line."""
    parts = Names(view.seats).whole(page.note).replace("   ", "\n").splitlines()
    note = [Caption(text, GOLD) for text in parts]
    return captions.warnings(view) + note + captions.legend(page.legend)


def _list(canvas: Canvas, view: View, page: ListView, time: FrameTime) -> None:
    _title(canvas, view, page.title, time)
    places = 2 if page.note or len(page.rows) < 3 else 3
    first = max(0, min(page.cursor - (places - 1) // 2, len(page.rows) - places))
    names, left, right = Names(view.seats, capitals=True), UP.width + 1, WIDTH
    right -= 2 * (len(page.rows) > places)
    for place, (label, value) in enumerate(page.rows[first : first + places]):
        y, chosen = PITCH * (place + 1) + 1, first + place == page.cursor
        ink = colour_of(view, label) if chosen or label in view.seats else GREY
        text, figure = SMALL.text(names.whole(label)), SMALL.text(names.whole(value))
        room = right - left - (figure.width + 3 if value else 0)
        least = _LEAST_NAME if label in view.seats else _LEAST_LABEL
        if room < min(text.width, least):  # The value shows only as the row scrolls.
            text, figure, room = row([text, figure], gap=4), blank(0, 0), right - left
        if chosen:
            canvas.put(UP, 0, y, GOLD)
            canvas.put(captions.scrolled(text, room, view.since, time), left, y, ink)
        else:
            canvas.put(SMALL.text(names.short(label, SMALL, room)), left, y, ink)
        canvas.put(figure, right - figure.width, y, WHITE if chosen else GREY)
    if len(page.rows) > places:
        length = PITCH * places - 1
        thumb = (length - 3) * page.cursor // (len(page.rows) - 1)
        for start, end, colour in (0, thumb, FAINT), (thumb, thumb + 3, BLUE):
            canvas.put(solid(1, end - start), WIDTH - 1, PITCH + 1 + start, colour)
        canvas.put(solid(1, length - thumb - 3), WIDTH - 1, PITCH + 4 + thumb, FAINT)
    captions.footer(canvas, _notes(view, page), ROWS - 1 - places, view.since, time)


def _entry(canvas: Canvas, view: View, page: EntryView, time: FrameTime) -> None:
    _title(canvas, view, page.title, time)
    notes = _notes(view, page)
    lines = 1 if page.choices else 3 if page.asked and notes[2:] else 2  # All answers show at once.
    fonts = (TALL,) if lines == 3 else (MEDIUM, BODY, TALL)
    canvas.across(one_figure(page.value, fonts, WIDTH), PITCH + 1, WHITE)
    if page.choices:
        chosen = SMALL.text(page.choices[page.cursor])
        chosen = chip(chosen, (chosen.width + 4, SMALL.height + 2))
        left = (WIDTH - chosen.width) // 2
        canvas.plate(chosen, left, 19, WHITE, dim(BLUE))
        before, after = (page.choices[(page.cursor + n) % len(page.choices)] for n in (-1, 1))
        for text, align in (before, START), (after, END):
            if SMALL.width(text) < left - 1:
                canvas.across(SMALL.text(text), 20, GREY, align)
    captions.footer(canvas, notes, lines, view.since, time)


def _spelling(canvas: Canvas, view: View, page: SpellingView, time: FrameTime) -> None:
    """Small letters matter here. For anyone who pauses, the top line names the buttons."""
    width, pause = WIDTH // len(_BUTTONS) - 1, time.step(view.since, captions.PAGE_MS) % 3
    if pause == 1:
        for place, (key, colour) in enumerate(zip(SPELLING_KEYS, _BUTTONS, strict=True)):
            canvas.put(framed(SMALL.text(key), (width, 7)), place * (width + 2), 0, colour)
    elif pause == 2:
        canvas.across(row([*map(SMALL.text, SPELLING_BACK.split())], gap=2), 1, GREY)
    elif page.text or page.dialled:
        cursor = COMPACT.text(page.dialled or "_")
        text = COMPACT.text(page.text)
        text = text.crop((max(0, text.width + cursor.width - WIDTH + 1), 0, *text.size))
        canvas.put(text, 0, 0, WHITE)
        canvas.put(cursor, text.width + 1, 0, BLUE)
        canvas.put(solid(cursor.width * bool(page.dialled), 1), text.width + 1, 8, BLUE)
    else:
        _title(canvas, view, page.title, time)
    for place, (choice, colour) in enumerate(zip(page.choices, _BUTTONS, strict=False)):
        left, top = place * (width + 2), 9 + (len(_BUTTONS) - len(choice.lines)) * 7 // 2
        for number, letters in enumerate(choice.lines):
            line = one_line(letters, (MATRIX, TINY), width)
            canvas.put(framed(line, (width, 7)), left, top + 7 * number, colour)
        canvas.put(solid(width, 1), left, HEIGHT - 1, colour)


def _sheet(canvas: Canvas, view: View, page: ScoreSheetView, time: FrameTime) -> None:
    """The totals take turns with the legend."""
    window = sheet_window(page, SMALL, WIDTH, rows=3)
    parts = [(window.heading(Names(view.seats, capitals=True, mark=""), SMALL), 0)]
    for cell in page.cells:
        if cell.row in window.rows and cell.column in window.columns:
            marks, size = cell_picture(cell, SMALL), (window.cell_width, 7)
            x = (cell.column - window.columns.start) * window.cell_width
            y = 5 + 7 * (cell.row - window.rows.start)
            if cell is page.cells[page.cursor]:
                canvas.plate(chip(marks, size), x, y, WHITE, dim(BLUE))
            else:
                canvas.put(framed(marks, size), x, y, GREY)
    said = captions.warnings(view) + captions.legend(page.legend)
    step = time.step(view.since, captions.PAGE_MS) % (len(said) + 2) - 2
    if step < 0:
        parts.append((window.totals(SMALL.height), HEIGHT - SMALL.height))
    else:
        text = SMALL.text(SMALL.cut(said[step].text, WIDTH))
        canvas.across(text, HEIGHT - SMALL.height, said[step].colour)
    for sprite, y in parts:
        for place, column in enumerate(window.columns):
            left = place * window.cell_width
            part = sprite.crop((left, 0, left + window.cell_width, sprite.height))
            canvas.put(part, left, y, colour_of(view, page.names[column]))


def _text(canvas: Canvas, view: View, page: TextView, time: FrameTime) -> None:
    _title(canvas, view, page.title, time)
    said = list(map(Caption, Names(view.seats).whole(page.text).splitlines()))
    shown = captions.due_page(captions.pages(said, ROWS - 2), view.since, time, _READ_MS)
    captions.write(canvas, shown, PITCH + 1, START)
    below = captions.warnings(view) + captions.legend(page.legend)
    captions.footer(canvas, below, 1, view.since, time)


def _pairing(canvas: Canvas, view: View, page: PairingCode, time: FrameTime) -> None:
    """The QR code takes turns with the whole panel's width for what must be typed."""
    step = time.step(view.since, _READ_MS) % (4 + page.wifi)
    if step == 4:
        said = [Caption(STAY_CONNECTED), *captions.legend((("KEEP", "next"),))]
        captions.write(canvas, captions.pages(said, ROWS)[0], PITCH)
        return
    if step >= 2:
        canvas.across(one_line(page.code, (BODY, COMPACT), WIDTH), 0, GOLD)
        whole = COMPACT.width(page.address) <= WIDTH  # A port must not be broken in two.
        address = page.address if whole else page.address.replace(":", " :")
        for place, text in enumerate(COMPACT.wrap(address, WIDTH)[:2]):
            canvas.across(COMPACT.text(text), 14 + 9 * place, WHITE)
        return
    squares = drawn(" ".join("".join(".#"[dark] for dark in line) for line in page.qr))
    canvas.put(inverted(framed(squares, (HEIGHT, HEIGHT))), 0, 0, GREY)
    lines = COMPACT.wrap(page.code, WIDTH - HEIGHT - 1)[:3]
    for place, text in enumerate(lines):
        y = (HEIGHT - 9 * len(lines)) // 2 + 9 * place
        canvas.across(COMPACT.text(text), y, GOLD, left=HEIGHT + 1)


def _pattern(canvas: Canvas, view: View, page: PatternView, time: FrameTime) -> None:
    """A wrong size loses an edge, a wrong layout scrambles it, and R, G, B name their colours."""
    canvas.put(inverted(framed(solid(WIDTH - 2, HEIGHT - 2), SIZE)), 0, 0, WHITE)
    canvas.put(row([_ARROW, SMALL.text("TOP"), _ARROW], gap=2), 3, 3, WHITE)
    for place, letter in enumerate("RGB"):
        pure = (255 * (place == 0), 255 * (place == 1), 255 * (place == 2))
        canvas.put(TALL.text(letter), 42 + 7 * place, 2, pure)
    prompt = " ".join(map(str, view.notice.lines)) if view.notice else page.prompt
    pages = captions.pages([Caption(prompt)], 3, WIDTH - 4)
    captions.write(canvas, captions.due_page(pages, view.since, time), 12)
