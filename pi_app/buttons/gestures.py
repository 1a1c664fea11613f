"""Debouncing, and telling taps from long presses.

`Gestures` is an immutable value. Report each change of a pin with `edge`. Whenever the time in
`due` comes, call `advance`, which returns the next value and what the finger did.

The first edge of a switch is believed at once, so nothing lags. The pin is then ignored for a
moment and looked at again afterwards, so a release during the bounce is not lost.
"""

from collections.abc import Iterator
from enum import Enum, auto
from typing import Protocol

from msgspec import Struct
from msgspec.structs import replace

from pi_app.buttons.button import Button


class ButtonTiming(Protocol):
    """The settings that gestures depend on, all in milliseconds."""

    @property
    def debounce_ms(self) -> int: ...
    @property
    def together_ms(self) -> int: ...
    @property
    def tap_ms(self) -> int: ...
    @property
    def stuck_ms(self) -> int: ...


class LongPress(Struct, frozen=True):
    """When a button that stays down acts: once after `after` ms, or again every `every` ms."""

    name: str
    after: int
    every: int | None = None


class HeldButton(Struct, frozen=True):
    """A button that is down."""

    button: Button
    since: int
    long: LongPress | None = None  # Without one, it is a tap however long it stays down.
    repeats: int = 0  # This is how often the long press has acted.
    spent: bool = False  # It will do nothing more, even on release.
    stuck: bool = False


class Gesture(Enum):
    DOWN = auto()  # The caller may answer with `arm` or `spend`.
    CROWDED = auto()  # A big button went down while another was down, so it is ignored.
    TAP = auto()
    LONG = auto()
    CUT_SHORT = auto()  # It was let go too late for a tap, and too soon for its long press.
    STUCK = auto()


class _Switch(Struct, frozen=True):
    pin_down: bool = False
    ignored_until: int = 0


class Gestures(Struct, frozen=True):
    timing: ButtonTiming
    switches: dict[Button, _Switch] = {}
    held: dict[Button, HeldButton] = {}

    def edge(self, button: Button, down: bool) -> "Gestures":
        switch = replace(self.switches.get(button, _Switch()), pin_down=down)
        return replace(self, switches=self.switches | {button: switch})

    def stuck_from_start(self, button: Button, now: int) -> "Gestures":
        return self.edge(button, True)._with(HeldButton(button, now, spent=True, stuck=True))

    def arm(self, button: Button, long: LongPress | None) -> "Gestures":
        """Say what a long press of a button that is down is to be."""
        return self._with(replace(self.held[button], long=long))

    def disarm(self, held: HeldButton) -> "Gestures":
        """Cancel the long press that `advance` has just reported for `held`."""
        return self._with(replace(held, long=None))

    def spend(self, button: Button) -> "Gestures":
        """Make a button that is down do nothing more until it is pressed again."""
        return self._with(replace(self.held[button], spent=True))

    @property
    def due(self) -> int | None:
        return min((due for due, _, _ in self._pending()), default=None)

    def advance(self, now: int) -> tuple["Gestures", Gesture | None, HeldButton]:
        """Carry out the one thing that is due first, and return it with its button as it was."""
        _, gesture, button = min(self._pending(), key=lambda pending: pending[0])
        if gesture is Gesture.DOWN:
            return self._press(button, now)
        held = self.held[button]
        if gesture is Gesture.TAP:
            return self._release(held, now)
        if gesture is Gesture.STUCK:
            return self._with(replace(held, spent=True, stuck=True)), gesture, held
        return self._with(replace(held, repeats=held.repeats + 1)), gesture, held

    def _pending(self) -> Iterator[tuple[int, Gesture, Button]]:
        for button, switch in self.switches.items():
            if switch.pin_down != (button in self.held):
                yield switch.ignored_until, Gesture.DOWN if switch.pin_down else Gesture.TAP, button
        for button, held in self.held.items():
            if (long := held.long) and not held.spent and (long.every or not held.repeats):
                due = held.since + long.after + held.repeats * (long.every or 0)
                yield due, Gesture.LONG, button
            if not held.stuck:
                yield held.since + self.timing.stuck_ms + 1, Gesture.STUCK, button

    def _press(self, button: Button, now: int) -> tuple["Gestures", Gesture, HeldButton]:
        timing = self.timing
        others = [h for h in self.held.values() if button.big and h.button.big and not h.stuck]
        # A tap of a big button must not act before it is known to be alone.
        ignored = max(timing.debounce_ms, timing.together_ms if button.big else 0)
        held = HeldButton(button, now, spent=bool(others))
        after = self._ignoring(button, now + ignored)._with(held)
        for other in others:
            if now - other.since <= timing.together_ms:
                after = after.spend(other.button)
        return after, Gesture.CROWDED if others else Gesture.DOWN, held

    def _release(self, held: HeldButton, now: int) -> tuple["Gestures", Gesture | None, HeldButton]:
        still = {button: other for button, other in self.held.items() if other is not held}
        after = replace(self._ignoring(held.button, now + self.timing.debounce_ms), held=still)
        if held.spent or held.repeats:
            return after, None, held
        slow = held.long and now - held.since >= self.timing.tap_ms
        return after, Gesture.CUT_SHORT if slow else Gesture.TAP, held

    def _ignoring(self, button: Button, until: int) -> "Gestures":
        switch = replace(self.switches[button], ignored_until=until)
        return replace(self, switches=self.switches | {button: switch})

    def _with(self, held: HeldButton) -> "Gestures":
        return replace(self, held=self.held | {held.button: held})
