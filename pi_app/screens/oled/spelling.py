"""Draws the speller on an OLED: the name so far, and the letters under each button's name."""

from pi_app.screens.lettering import BODY, COMPACT, HEADING, MEDIUM, SMALL, TINY, Font, one_line
from pi_app.screens.oled.strips import NARROW
from pi_app.screens.sprites import START, Size, Sprite, apart, chip, column, framed, row, text_row
from pi_app.view.model import SPELLING_BACK, SPELLING_KEYS, SpellingChoice, SpellingView


def spelling_screen(page: SpellingView, size: Size) -> Sprite:
    width, height = size
    cap = min(60, (width - 4) // 3)
    keys = [chip(TINY.tight(button), (min(cap, 48), 7)) for button in SPELLING_KEYS]
    if height < 54:
        cells = [_brief(choice, key, cap) for choice, key in zip(page.choices, keys, strict=False)]
        name = [_name(page, (MEDIUM, BODY), width)] if height >= 32 else []
        return framed(column([*name, row(cells, 2)]), size)
    room = (width - 22, 33) if width < NARROW else (cap, 33)
    blocks = [_block(choice, room) for choice in page.choices]
    join = row if width < NARROW else column
    cells = [join([key, block], 1) for key, block in zip(keys, blocks, strict=False)]
    choices = column(cells) if width < NARROW else framed(row(cells, 2), (3 * cap + 4, 41), START)
    way_back = one_line(SPELLING_BACK, (COMPACT, TINY), width)
    whole = column([_name(page, (MEDIUM, BODY, SMALL), width), choices, way_back])
    if whole.height > height:  # A warning has taken some of the room.
        whole = column([_name(page, (BODY, SMALL), width), choices])
    return framed(whole, size)


def _name(page: SpellingView, fonts: tuple[Font, ...], width: int) -> Sprite:
    """Letters are added at the end, so that is the part of a long name to show."""
    text = page.text or ("" if page.dialled else f"{page.title}: ")
    letter = BODY.text(page.dialled)
    caret = text_row(letter, (letter.width + 4, 12), lit=True) if page.dialled else SMALL.text("_")
    room = width - caret.width - 1
    font = next((font for font in fonts if font.width(text) <= room), fonts[-1])
    while font.width(text) > room:
        text = text[1:]
    line = apart(font.text(text), caret, font.width(text) + caret.width + 1)
    return framed(line, (width, max(fonts[0].height, 12)))


def _block(choice: SpellingChoice, size: Size) -> Sprite:
    fonts = (BODY, SMALL, COMPACT, TINY) if choice.lines[1:] else (HEADING, MEDIUM, BODY, SMALL)
    return framed(column([one_line(line, fonts, size[0]) for line in choice.lines]), size)


def _brief(choice: SpellingChoice, key: Sprite, width: int) -> Sprite:
    label = f"{choice.brief} OK" if choice.lines[-1] == "OK" != choice.brief else choice.brief
    return framed(column([key, one_line(label, (BODY, SMALL, COMPACT), width)]), (width, 18))
