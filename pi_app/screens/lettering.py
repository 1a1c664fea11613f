"""Sets text. The fonts are fixed-width, and are spaced proportionally to fit more on a line."""

import re
import unicodedata
from functools import cache, lru_cache
from importlib.resources import files

from msgspec import Struct
from PIL import ImageDraw, ImageFont

from pi_app.screens.sprites import END, Sprite, blank, drawn, framed, row, scaled

_NO_SUCH_LETTER = "\uffff"
_RIGHT_TO_LEFT = re.compile("[\u05d0-\u05ea](?:[\u05d0-\u05ea ]*[\u05d0-\u05ea])?")

# Our own drawings of what the fonts leave unclear: a fixed width has no room for three upright
# strokes, their full stop and per cent look like crosses, and the smallest digits look alike.
_REDRAWN = {
    ("5x8", "0"): ".##. #..# #..# #..# #..# .##.",
    ("5x8", "."): "#",
    ("5x8", ":"): "# . . #",
    ("6x10", "."): "#",
    ("6x10", ":"): "# . . #",
    ("7x13B", "."): "## ##",
    ("7x13B", ":"): "## ## .. .. ## ##",
    ("4x6", "0"): "### #.# #.# #.# ###",
    ("4x6", "6"): "### #.. ### #.# ###",
    ("4x6", "8"): "### #.# ### #.# ###",
    ("4x6", "9"): "### #.# ### ..# ###",
    ("4x6", "+"): ".#. ### .#. ...",
    ("4x6", "%"): "##..# ##.#. ..#.. .#.## #..##",
    ("5x8", "%"): "##...# ##..#. ...#.. ..#... .#..## #...##",
    ("4x6", "M"): "#...# ##.## #.#.# #...# #...#",
    ("4x6", "N"): "#..# ##.# #.## #..# #..#",
    ("4x6", "W"): "#...# #...# #.#.# ##.## #...#",
    ("4x6", "m"): "####. #.#.# #.#.# #.#.#",
    ("4x6", "w"): "#...# #.#.# #.#.# .#.#.",
    ("5x8", "M"): "#...# ##.## #.#.# #.#.# #...# #...#",
    ("5x8", "W"): "#...# #...# #.#.# #.#.# ##.## #...#",
    ("7x13B", "M"): "##....## ###..### ######## ##.##.## ##.##.## ##....## ##....## ##....## "
    "##....##",
    ("7x13B", "W"): "##....## ##....## ##....## ##....## ##.##.## ##.##.## ######## ###..### "
    "##....##",
    ("7x13B", "m"): "#######. ##.##.## ##.##.## ##.##.## ##.##.## ##.##.##",
    ("7x13B", "w"): "##....## ##....## ##.##.## ##.##.## ######## .##..##.",
}


class Font(Struct, frozen=True, eq=False):
    face: str
    lines: int
    scale: int = 1

    @property
    def height(self) -> int:
        return self.lines * self.scale

    def text(self, text: str) -> Sprite:
        return _text(self, text)

    def capitals(self, text: str) -> Sprite:
        """Draw digits and plain capitals, without the room that accents and tails would take."""
        return _capitals(self, text)

    def width(self, text: str) -> int:
        return max(0, sum(_letter(self, letter).width + 1 for letter in text) - 1) * self.scale

    def has(self, letter: str) -> bool:
        return _stand_in(self, letter) != "?" or letter == "?"

    def cut(self, text: str, width: int, mark: str = ".") -> str:
        """Return as many whole letters as fit, with a mark where some were left off."""
        if self.width(text) <= width:
            return text
        while text and self.width(text.rstrip() + mark) > width:
            text = text[:-1]
        return text.rstrip() + mark if text else ""

    def wrap(self, text: str, width: int) -> list[str]:
        lines: list[str] = []
        for word in text.split(" "):
            if lines and self.width(f"{lines[-1]} {word}") <= width:
                lines[-1] += f" {word}"
            else:
                lines.append(self.cut(word, width))
        return lines


TINY = Font("4x6", 6)
SMALL = Font("5x8", 8)
MEDIUM = Font("6x10", 10)
BOLD = Font("7x13B", 13)
LARGE = Font("9x15B", 15)
TALL = Font("10x20", 20)
BOLD_2 = Font("7x13B", 13, scale=2)
LARGE_2 = Font("9x15B", 15, scale=2)
TALL_2 = Font("10x20", 20, scale=2)
LARGE_3 = Font("9x15B", 15, scale=3)

FIGURES = (LARGE_3, TALL_2, LARGE_2, BOLD_2, TALL, LARGE, BOLD, MEDIUM, SMALL, TINY)


def figure(number: int) -> str:
    """Write a number, abbreviating the millions that only an imported sheet can reach."""
    if number < 1_000_000:
        return str(number)
    return f"{number // 1_000_000}M" if number < 10_000_000_000 else "LOTS"


@lru_cache(maxsize=1024)
def _text(font: Font, text: str) -> Sprite:
    ordered = _RIGHT_TO_LEFT.sub(lambda run: run[0][::-1], text)
    letters = [_letter(font, letter) for letter in ordered] or [blank(0, font.lines)]
    return scaled(row(letters, gap=1), font.scale)


@lru_cache(maxsize=512)
def _capitals(font: Font, text: str) -> Sprite:
    _, top, _, bottom = font.text("H").getbbox() or (0, 0, 0, 0)
    line = font.text(text)
    return line.crop((0, top, line.width, bottom))


@lru_cache(maxsize=4096)
def _letter(font: Font, letter: str) -> Sprite:
    if art := _REDRAWN.get((font.face, letter)):
        glyph, ascent = drawn(art), _face(font.face, font.lines).getmetrics()[0]
        on_baseline = framed(glyph, (glyph.width, ascent), y=END)
        return on_baseline.crop((0, 0, glyph.width, font.lines))
    cell = _cell(font, _stand_in(font, letter))
    # Digits share one width, so that a changing number holds still.
    ink = (_cell(font, "8") if letter.isdecimal() else cell).getbbox()
    if letter == " " or ink is None:
        return blank(cell.width // 3, font.lines)
    own = cell.getbbox() or ink
    return cell.crop((min(ink[0], own[0]), 0, max(ink[2], own[2]), font.lines))


@lru_cache(maxsize=4096)
def _stand_in(font: Font, letter: str) -> str:
    """Return the letter, or else the same without its accents, or else a question mark."""
    missing = _cell(font, _NO_SUCH_LETTER)
    plain = unicodedata.normalize("NFKD", letter)[0]
    return next((option for option in (letter, plain) if _cell(font, option) != missing), "?")


@lru_cache(maxsize=64)
def _cell(font: Font, letter: str) -> Sprite:
    face = _face(font.face, font.lines)
    cell = blank(int(font.face.partition("x")[0]), font.lines)
    ImageDraw.Draw(cell).text((0, 0), letter, font=face, fill=255)
    return cell


@cache
def _face(name: str, lines: int) -> ImageFont.FreeTypeFont:
    path = files(__package__) / "fonts" / f"{name}.pcf"
    return ImageFont.truetype(str(path), lines, layout_engine=ImageFont.Layout.BASIC)
