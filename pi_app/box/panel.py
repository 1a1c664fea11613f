"""The buttons that a box may have, and the settings that give them their feel."""

from typing import Annotated

from msgspec import Meta, Struct

from pi_app.buttons.button import Button
from pi_app.history.coin import Coin

_Flick = Annotated[int, Meta(ge=0, le=100)]
_Moment = Annotated[int, Meta(ge=100, le=5000)]
_Pause = Annotated[int, Meta(ge=0, le=10_000)]
_Seconds = Annotated[int, Meta(ge=10, le=86_400)]


class Timing(Struct, frozen=True):
    debounce_ms: _Flick = 25  # a little over the 20 ms for which a switch may bounce
    together_ms: _Flick = 50
    tap_ms: _Moment = 600
    repeat_ms: _Moment = 500
    menu_ms: _Moment = 1200
    undo_ms: _Moment = 1200
    scroll_ms: _Moment = 250
    habit_ms: _Pause = 3000
    rematch_ms: _Pause = 1000
    notice_ms: _Moment = 2500
    ralph_ms: _Moment = 1800
    stuck_ms: Annotated[int, Meta(ge=6000, le=60_000)] = 10_000
    dim_s: _Seconds = 120
    blank_s: _Seconds = 600


class Panel(Struct, frozen=True):
    timing: Timing = Timing()
    face_keys: bool = False
    buzzer: bool = False
    first_tap_jumps: bool = False
    buttons: tuple[Button, ...] = (Button.KEEP, Button.HOLD, Button.NEXT)
    knob: bool = False
    coin: Coin = Coin()
