"""Every display on the box: each is painted for its own size, when the view or the time asks."""

from collections.abc import Callable

from pi_app.config.settings import Display
from pi_app.devices.bus import Bus, Frame, Glass
from pi_app.devices.hardware import Port
from pi_app.screens.paint import paint
from pi_app.screens.sprites import Sprite, blank
from pi_app.view.model import View

# Nothing tells us that a display on SPI lost power or was garbled, so all are repainted this often.
REPAIR_MS = 9000


class Displays:
    def __init__(self, displays: tuple[Display, ...], open_port: Callable[[Display], Port]) -> None:
        self._buses = {name: Bus(name) for name in {display.bus_name for display in displays}}
        self._screens = [
            _Screen(display, Glass(display, open_port), self._buses[display.bus_name])
            for display in displays
        ]

    def show(self, view: View, now: int) -> int:
        """Returns when to be called again, should the view stay the same."""
        return min(screen.show(view, now) for screen in self._screens)

    @property
    def picture(self) -> Sprite:
        """What the first display was last given."""
        return self._screens[0].picture

    def wait_until_idle(self) -> None:
        for bus in self._buses.values():
            bus.wait_until_idle()

    def close(self) -> None:
        for screen in self._screens:
            screen.blank()
        for bus in self._buses.values():
            bus.stop()
        for screen in self._screens:
            screen.glass.close()


class _Screen:
    def __init__(self, display: Display, glass: Glass, bus: Bus) -> None:
        self.glass = glass
        self._display, self._bus = display, bus
        width, height = display.pixels
        self._size = (height, width) if display.rotation % 180 else (width, height)
        self.picture = blank(*self._size)
        self._view: View | None = None
        self._due = self._repair_due = 0

    def show(self, view: View, now: int) -> int:
        if view != self._view or now >= self._due:
            repair = now >= self._repair_due
            if repair:
                self._repair_due = now + REPAIR_MS
            picture = paint(view, self._size, now, self._display.role)
            contrast = round(2.55 * self._display.brightness * view.light) if view.light else None
            self._bus.send(self.glass, Frame(picture.image, contrast, repair))
            self._view, self.picture = view, picture.image
            self._due = min(picture.changes_at or self._repair_due, self._repair_due)
        return self._due

    def blank(self) -> None:
        self._bus.send(self.glass, Frame(blank(*self._size), None))
