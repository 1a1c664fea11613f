"""Buttons, the knob and the lamps."""

import logging
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from gpiozero import LED, DigitalInputDevice, RotaryEncoder

from pi_app.box.events import Edge, Turned
from pi_app.buttons.button import Button
from pi_app.config.settings import Config
from pi_app.devices.hardware import HardwareError, PinFactory

log = logging.getLogger(__name__)


class Controls:
    """Passes on every edge, bounce and all: lgpio's debounce delays taps and loses short ones."""

    def __init__(
        self, config: Config, pins: PinFactory, post: Callable[[Edge | Turned], None]
    ) -> None:
        self._post = post
        self._buttons: dict[Button, Any] = {}
        with ExitStack() as stack:
            for button, pin in config.button_pins.items():
                with claiming(pin, button.label):
                    # Not gpiozero's Button, which keeps a thread polling for long presses.
                    device = DigitalInputDevice(pin, pull_up=True, pin_factory=pins)
                self._buttons[button] = stack.enter_context(device)
                device.when_activated = self._posting(Edge(button, down=True))
                device.when_deactivated = self._posting(Edge(button, down=False))
            if knob := config.knob:
                with claiming(knob.a, f"the knob, or its GPIO{knob.b}"):
                    encoder = RotaryEncoder(knob.a, knob.b, max_steps=0, pin_factory=pins)
                stack.enter_context(encoder)
                encoder.when_rotated_clockwise = self._posting(Turned(1))
                encoder.when_rotated_counter_clockwise = self._posting(Turned(-1))
            self.close = stack.pop_all().close

    def down(self) -> list[Button]:
        return [button for button, device in self._buttons.items() if device.is_active]

    def _posting(self, event: Edge | Turned) -> Callable[[], None]:
        def post() -> None:
            try:
                self._post(event)
            except Exception:  # one that escaped would silence every button for good
                log.exception("lost %s", event)

        return post


class Lamps:
    def __init__(self, config: Config, pins: PinFactory) -> None:
        self._lamps: dict[Button, Any] = {}
        self._lit: frozenset[Button] = frozenset()
        for button, pin in config.lamp_pins.items():
            with claiming(pin, f"the {button.label} lamp"):
                self._lamps[button] = LED(pin, pin_factory=pins)

    def light(self, buttons: frozenset[Button]) -> None:
        for button in (buttons ^ self._lit) & self._lamps.keys():
            self._lamps[button].value = button in buttons
        self._lit = buttons

    def close(self) -> None:
        self.light(frozenset())
        for lamp in self._lamps.values():
            lamp.close()


@contextmanager
def claiming(pin: int, part: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # each pin library has error classes of its own
        raise HardwareError(
            f"cannot use GPIO{pin} for {part}: {error}. Is another program, or a bus, using it?"
        ) from None
