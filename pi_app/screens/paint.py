"""A view, a size and a time give a picture."""

from typing import Literal

from msgspec import Struct

from pi_app.screens.matrix import board as matrix
from pi_app.screens.moment import Moment
from pi_app.screens.oled import board as oled
from pi_app.screens.pattern import pattern
from pi_app.screens.sprites import END, START, Size, Sprite, blank, framed
from pi_app.view.model import PatternView, View

Role = Literal["board", "standings"]

_SHIFT_MS = 60_000
_TALLEST_MATRIX = 16


class Picture(Struct, frozen=True):
    image: Sprite
    changes_at: int | None  # when the same view next looks different


def paint(view: View, size: Size, now: int, role: Role = "board") -> Picture:
    if not view.light:
        return Picture(blank(*size), None)
    moment = Moment(now)
    small = size[1] <= _TALLEST_MATRIX
    if isinstance(view.main, PatternView):
        words = " ".join(map(str, view.notice.lines)) if view.notice else view.main.prompt
        image = pattern(words, size, small, max(view.since, view.notice_since), moment)
        return Picture(image, moment.changes_at)
    if small:
        image = (matrix.board if role == "board" else matrix.standings_alone)(view, size, moment)
        return Picture(image, moment.changes_at)
    # One column is left spare, so that a resting picture can move without losing an edge.
    room = size[0] - 1, size[1]
    image = (oled.board if role == "board" else oled.standings_alone)(view, room, moment)
    shifted = view.resting and moment.beat(view.since, _SHIFT_MS) % 2
    return Picture(framed(image, size, x=END if shifted else START), moment.changes_at)
