"""Notices on a matrix: the title, with its flourish, and then the words."""

from collections.abc import Callable

from pi_app.screens.matrix.cards import Card, font_for, words
from pi_app.screens.moment import Moment
from pi_app.screens.names import Names
from pi_app.screens.sprites import Size, Sprite, column, drawn, framed
from pi_app.view.model import Line, News, Notice

_BEAT_MS, _BEATS = 100, 10

# For each beat, whether a dot that far across the line is lit.
_FLOURISHES: dict[News, Callable[[int, int, int], bool]] = {
    News.STRAIGHT: lambda beat, x, width: x * 6 // width <= beat and x % (width // 6) != 0,
    News.HOT_DICE: lambda beat, x, width: (x // 2 + beat) % 2 == 0,
    News.BUST: lambda beat, x, width: abs(2 * x - width) < width * (1 - beat / (_BEATS - 1)),
    News.CHASE: lambda beat, x, width: (x - 2 * beat) % 8 < 3,
    News.WIN: lambda beat, x, width: (abs(2 * x - width + 1) // 2 - beat) % 4 == 0,
}


def spoken(lines: tuple[Line, ...], names: Names) -> list[str]:
    return [
        line.text.replace("{}", names.whole(line.name)) if line.name else names.whole(line.text)
        for line in lines
    ]


def notice_cards(notice: Notice, names: Names, size: Size) -> list[Card]:
    title = [_title(notice, size)] if notice.title else []
    return [*title, *(words(text, size) for text in spoken(notice.lines, names))]


def _title(notice: Notice, size: Size) -> Card:
    width, height = size
    font = font_for(width)
    # "FINAL ROUND" gives way to "FINAL" sooner than scroll, and an exclamation mark goes first.
    options = notice.title, notice.title.rstrip("!"), notice.title.split()[0]
    title = next((option for option in options if font.width(option) <= width), None)
    if title is None or notice.news not in _FLOURISHES:
        return words(title or notice.title, size)
    top, lit = (
        framed(font.capitals(title), (width, height - 2), y=0.5 if height > 8 else 1),
        _FLOURISHES[notice.news],
    )

    def draw(since: int, moment: Moment) -> Sprite:
        beat = moment.beat(since, _BEAT_MS, last=_BEATS)
        return column([top, drawn("".join(".#"[lit(beat, x, width)] for x in range(width)))], gap=1)

    return Card(_BEAT_MS * _BEATS, draw)
