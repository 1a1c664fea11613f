"""Animates the news that takes the whole display. Its words are all there from the first frame."""

from collections.abc import Callable

from pi_app.screens.frame_time import FrameTime
from pi_app.screens.icons import BIG_CROWN, die
from pi_app.screens.lettering import BOLD, LARGE, MEDIUM, SMALL, TINY
from pi_app.screens.oled.paragraphs import paragraph
from pi_app.screens.short_names import Names
from pi_app.screens.sprites import (
    END,
    START,
    Size,
    Sprite,
    blank,
    column,
    drawn,
    first_fit,
    framed,
    inverted,
    row,
    scaled,
)
from pi_app.view.model import News, Notice

FRAME_MS = 100
FRAMES = 12

_CHEVRON = drawn("##... .##.. ..##. .##.. ##...")
_SPARKS = drawn("..... ..#.. .###. ..#.. ....."), drawn("..#.. ..#.. ##.## ..#.. ..#..")


def animation(notice: Notice, since: int, names: Names, size: Size, time: FrameTime) -> Sprite:
    width, height = size
    banner = _banner(notice.title, size)
    below = width, height - banner.height
    fonts = (BOLD, MEDIUM, SMALL) if notice.news is News.WIN else (SMALL,)
    texts = [paragraph(notice.lines, names, font, width) for font in fonts]
    texts += [paragraph(notice.lines[:keep], names, SMALL, width) for keep in (2, 1)]
    words = first_fit(texts, (width, below[1] - 12)) or blank(0, 0)
    area = width, below[1] - words.height
    step = time.step(since, FRAME_MS, last=FRAMES)
    picture = ANIMATIONS[notice.news](notice, step, (width, min(area[1] - 2, 24)))
    return column([banner, framed(picture, area), words])


def _banner(title: str, size: Size) -> Sprite:
    width, height = size
    fonts = (LARGE, BOLD, MEDIUM, SMALL, TINY) if height >= 48 else (BOLD, SMALL, TINY)
    font = next((font for font in fonts if font.width(title) <= width - 2), TINY)
    words = font.capitals(title)
    return inverted(framed(words, (width, words.height + (4 if height >= 48 else 2))))


def _die_side(size: Size, spare: int) -> int:
    room = min((size[0] - 5) // 6, size[1] - spare)
    return max((side for side in (9, 13, 19) if side <= room), default=7)


def _straight(notice: Notice, step: int, size: Size) -> Sprite:
    """The dice light up in order."""
    side = _die_side(size, spare=0)
    return row([die(face, side, lit=face <= step + 1) for face in notice.faces], gap=1)


def _hot_dice(notice: Notice, step: int, size: Size) -> Sprite:
    """The dice hop up and down."""
    side = _die_side(size, spare=3)
    hops = [step < FRAMES and (step + place) % 2 == 0 for place in range(len(notice.faces))]
    dice = [
        framed(die(face, side), (side, side + 3), y=START if hop else END)
        for face, hop in zip(notice.faces, hops, strict=True)
    ]
    return row(dice, gap=1)


def _chase(notice: Notice, step: int, size: Size) -> Sprite:
    """Three chevrons run after the crown."""
    scale = 2 if size[1] >= 14 and size[0] >= 90 else 1
    pack, crown = row([scaled(_CHEVRON, scale)] * 3, gap=1), scaled(BIG_CROWN, scale)
    runners = row([pack, crown], gap=scale * (4 + FRAMES - step))
    return framed(runners, (size[0], runners.height), x=step / FRAMES / 2)


def _win(notice: Notice, step: int, size: Size) -> Sprite:
    """Sparks fly out from the crown."""
    crown = scaled(BIG_CROWN, min(3, size[1] // BIG_CROWN.height))
    reach = min(step + 1, (size[0] - crown.width) // 16)
    sparks = [_SPARKS[(step + place) % 2] for place in range(reach)]
    return row([*reversed(sparks), crown, *sparks], gap=3)


ANIMATIONS: dict[News, Callable[[Notice, int, Size], Sprite]] = {
    News.STRAIGHT: _straight,
    News.HOT_DICE: _hot_dice,
    News.CHASE: _chase,
    News.WIN: _win,
}
