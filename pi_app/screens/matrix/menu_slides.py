"""Draws the menu on a matrix. The selection holds still, and the help takes its turn."""

from pi_app.screens.frame_time import FrameTime
from pi_app.screens.lettering import COMPACT, FULL_ROW, TINY, figure, one_figure
from pi_app.screens.matrix.slides import (
    LINE,
    SLIDE_MS,
    Slide,
    endless,
    font_for,
    legend_slides,
    slide_show,
    stacked,
    still,
    words,
)
from pi_app.screens.score_sheet import cell_picture, scroll_track, sheet_window
from pi_app.screens.short_names import Names
from pi_app.screens.sprites import END, START, Size, Sprite, apart, chip, column, framed, row, solid
from pi_app.view import model


def menu_slides(page: model.PageView, names: Names, size: Size) -> list[Slide]:
    match page:
        case model.ListView() | model.EntryView():
            return _choosing(page, names, size)
        case model.SpellingView():
            return _spelling(page, size)
        case model.ScoreSheetView():
            return _score_sheet(page, names, size)
        case model.TextView():
            texts = [
                words(page.title, size),
                *(words(text, size) for text in page.text.splitlines()),
            ]
            return [*texts, *legend_slides(page.legend, size)]
        case model.PatternView():
            return [words(page.prompt, size)]
        case model.PairingCode(wifi=True):
            join = words(f"join {page.address}  password {page.code}", size, capitals=False)
            return [join, words(model.STAY_CONNECTED, size)]
        case model.PairingCode():
            code = words(page.code, size)
            return [words(f"open {page.address} and type", size), code, code, code]


def _choosing(page: model.ListView | model.EntryView, names: Names, size: Size) -> list[Slide]:
    line = size[0], LINE
    if isinstance(page, model.ListView) and page.note and not page.rows[1:]:
        # With only one answer there is nothing to step through, so the note has the display.
        notes = [words(names.whole(text), size) for text in page.note.splitlines()]
        yes, no = (words(f"{key}: {does}", size) for key, does in page.legend[:2])
        return [words(page.title, size), notes[0], yes, *notes[1:], *[yes] * len(notes[1:2]), no]
    selection = _selection(page, names, line)
    if size[1] > LINE:
        return [stacked(_looped(_help(page, names, line)), _looped([selection]))]
    if isinstance(page, model.EntryView) and not page.choices:
        number = one_figure(page.value, (FULL_ROW, TINY), size[0])
        if page.asked or number.width > size[0] * 2 // 3:
            # Words that scroll past the number could not be read before the question lapses.
            return [words(f"{page.title} {page.value}", size), *_help(page, names, size)[1:]]
        help_ = _looped(_help(page, names, (size[0] - number.width - 2, LINE)))
        return [endless(lambda s, t: apart(help_.draw(s, t), number, size[0]))]
    if isinstance(page, model.ListView) and page.cursor == 0 and page.asks:
        # A question that has just been opened is asked before its first answer is shown.
        title, *help_slides = _help(page, names, line)
        return [title, selection, selection, selection, *help_slides]
    # The help waits for long enough that it never cuts in while somebody is stepping through. A
    # note of several lines says what the answer will change, so that comes sooner.
    return [*[selection] * (1 if "\n" in page.note else 3), *_help(page, names, line)]


def _looped(slides: list[Slide]) -> Slide:
    return endless(lambda since, time: slide_show((), slides, since, time))


def _spelling(page: model.SpellingView, size: Size) -> list[Slide]:
    """The three buttons' letters stand in the buttons' order, under the name or in turn with it."""
    width, height = size
    line, font, third = (width, LINE), font_for(width), (width // 3, LINE)
    typed = f"{page.text}{page.dialled or '_'}"
    name = still(framed(font.text(font.cut(typed[::-1], width, mark="")[::-1]), line))
    briefs = [choice.brief.upper() for choice in page.choices]
    if any(font.width(brief) >= third[0] for brief in briefs):
        briefs = [brief[::2] if len(brief) == 3 else brief for brief in briefs]
    cells = [framed(font.tight(brief), third) for brief in briefs]
    choices = still(framed(row(cells, gap=width % 3 // 2), line, START), 4 * SLIDE_MS)
    tips = "KEEP left, HOLD middle, NEXT right", "NEXT twice: OK", model.SPELLING_BACK
    help_ = [words(tip, line) for tip in tips]
    if height > LINE:
        return [stacked(_looped([*[name] * (3 if page.text else 0), *help_]), choices)]
    if page.dialled:
        return [name]
    if not page.text and len(page.choices[-1].lines) == 3:
        # Before the first press, say early that the three cells are the three buttons.
        return [Slide(SLIDE_MS, choices.draw), help_[0], choices, *help_[1:], choices]
    # After a whole letter the name is shown for a moment, so that a wrong one is noticed.
    glimpse = [Slide(600, name.draw)] if page.text and len(page.choices[-1].lines) == 3 else []
    return [*glimpse, choices, name, *help_]


def _score_sheet(sheet: model.ScoreSheetView, names: Names, size: Size) -> list[Slide]:
    """Two lines show one round under the names. One line shows only the turn under the cursor."""
    width, height = size
    cell = sheet.cells[sheet.cursor]
    name, back = sheet.names[cell.column], len(sheet.cells) - sheet.cursor
    age = "last turn" if back == 1 else f"{back} turns ago"
    line = width, LINE
    total = f"{names.whole(name)} has {figure(sheet.totals[cell.column])}"
    captions = [words(age, line), words(total, line), *legend_slides(sheet.legend, line)]
    if height == LINE:
        marks = cell_picture(cell, COMPACT if cell.points < 1000 else TINY)
        who = TINY.tight(names.short(name, TINY, width - marks.width - 2))
        marker = _marker(sheet.cursor, len(sheet.cells), width)
        turn = column([framed(apart(who, marks, width, END), (width, 6)), marker], gap=1)
        return [still(turn, 3 * SLIDE_MS), *captions]
    window = sheet_window(sheet, TINY, width, rows=1)
    track = scroll_track(window.columns, len(sheet.names), width)
    heading = framed(column([window.heading(names, TINY), track], align=START), line, y=START)
    turns = still(framed(window.turns(7), line, START, END), 0)
    return [stacked(top, turns) for top in (still(heading, 3 * SLIDE_MS), *captions)]


def _help(view: model.ListView | model.EntryView, names: Names, size: Size) -> list[Slide]:
    texts = filter(None, (view.title, *view.note.splitlines()))
    return [*(words(names.whole(text), size) for text in texts), *legend_slides(view.legend, size)]


def _selection(view: model.ListView | model.EntryView, names: Names, size: Size) -> Slide:
    if isinstance(view, model.ListView):
        return _option(view, names, size)
    if not view.choices:
        return still(framed(one_figure(view.value, (FULL_ROW, TINY), size[0]), size))
    choice = view.choices[view.cursor]
    letters = TINY.text(choice)
    cursor = chip(letters, (letters.width + 2, LINE))
    room = size[0] - cursor.width - 1
    font = COMPACT if COMPACT.width(view.value) <= room else TINY
    if font.width(view.value) > room:
        return words(f"{view.value} {choice}", size)
    return still(apart(cursor, font.tight(view.value), size[0]))


def _option(view: model.ListView, names: Names, size: Size) -> Slide:
    """Draw the chosen row, over a marker that shows how far down the list it is."""
    width = size[0]
    label, value = view.rows[view.cursor]
    marker = _marker(view.cursor, len(view.rows), width)
    fixed = font_for(width).tight(value.upper())
    if not value or fixed.width > width // 2:
        label, fixed = f"{names.whole(label)} {value}".strip(), fixed.crop((0, 0, 0, 0))
    text = words(
        names.whole(label), (width - fixed.width - 3 * bool(fixed.width), LINE - 1), START, START
    )

    def draw(since: int, time: FrameTime) -> Sprite:
        return column([apart(text.draw(since, time), fixed, width, START), marker])

    return Slide(text.length, draw)


def _marker(place: int, count: int, width: int) -> Sprite:
    return framed(solid(max(2, width // count), 1), (width, 1), place / max(1, count - 1))
