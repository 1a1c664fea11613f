"""What the box is built with, and the settings that give its buttons their feel."""

from typing import Annotated

from msgspec import Meta, Struct

from pi_app.gamelog.ledger import Coin
from pi_app.view.button import Button

_ShortMs = Annotated[int, Meta(ge=0, le=100)]
_PressMs = Annotated[int, Meta(ge=100, le=5000)]
_GuardMs = Annotated[int, Meta(ge=0, le=10_000)]
_Seconds = Annotated[int, Meta(ge=10, le=86_400)]

_ON_A_STICK = {
    Button.UP: "stick up",
    Button.DOWN: "stick down",
    Button.UNDO: "stick left",
    Button.RALPH: "stick right",
    Button.KNOB: "stick in",
}


class Timing(Struct, frozen=True):
    debounce_ms: _ShortMs = 25  # A switch may bounce for 20 ms.
    together_ms: _ShortMs = 50
    double_ms: Annotated[int, Meta(ge=0, le=240)] = 150
    tap_ms: _PressMs = 600
    repeat_ms: _PressMs = 500
    menu_ms: _PressMs = 1200
    undo_ms: _PressMs = 1200
    scroll_ms: _PressMs = 250
    habit_ms: _GuardMs = 3000
    rematch_ms: _GuardMs = 1000
    notice_ms: _PressMs = 2500
    ralph_ms: _PressMs = 1800
    stuck_ms: Annotated[int, Meta(ge=6000, le=60_000)] = 10_000
    dim_s: _Seconds = 120
    blank_s: _Seconds = 600


class Panel(Struct, frozen=True):
    """The fitted controls, their timing, the coin and the start-up seed."""

    timing: Timing = Timing()
    face_keys: bool = False
    buzzer: bool = False
    first_tap_jumps: bool = True
    buttons: tuple[Button, ...] = (Button.KEEP, Button.HOLD, Button.NEXT)
    knob: bool = False
    coin: Coin = Coin()
    seed: int = 0  # for Ralph's dice, if none has been saved yet

    def label(self, button: Button) -> str:
        """Name a control by what the players see, since a stick has no UNDO written on it."""
        return _ON_A_STICK.get(button, button.label) if Button.UP in self.buttons else button.label
