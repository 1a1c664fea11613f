"""Keeps every display showing the view, without making the game loop wait for a bus.

`Displays` paints the view for each display's size, on the game loop. The picture goes to that
bus's thread, which keeps only the newest one for each display. There `DisplayDevice` sends it, and
after a fault it opens the port again with the next picture.
"""

import logging
from contextlib import suppress
from threading import Condition, Thread

from luma.core.error import Error as LumaError
from msgspec import Struct
from msgspec.structs import replace
from PIL import Image

from pi_app.config.settings import Display
from pi_app.devices.encoders import Memory, encoder_for
from pi_app.devices.hardware import DisplayPort, PortOpener
from pi_app.screens.paint import paint
from pi_app.screens.sprites import Sprite, blank
from pi_app.view.model import View

# Nothing tells us that a display on SPI lost power or was garbled, so all are repainted this often.
REPAINT_MS = 9000
_FAULTS = (OSError, LumaError, ImportError)  # SPI without spidev raises ImportError.
_TIMEOUT_S = 2.0

log = logging.getLogger(__name__)


class Displays:
    def __init__(self, displays: tuple[Display, ...], open_port: PortOpener) -> None:
        self._buses = {name: _BusThread(name) for name in {each.bus_name for each in displays}}
        self._painters = [
            _Painter(DisplayDevice(each, open_port), self._buses[each.bus_name])
            for each in displays
        ]

    def show(self, view: View, now: int) -> int:
        """Show the view, and return when to call again if it stays the same."""
        return min(painter.show(view, now) for painter in self._painters)

    @property
    def picture(self) -> Sprite:
        """Return the picture that the first display was last given."""
        return self._painters[0].picture

    def wait_until_idle(self) -> None:
        for bus in self._buses.values():
            bus.wait_until_idle()

    def close(self) -> None:
        for painter in self._painters:
            painter.blank()
        for bus in self._buses.values():
            bus.stop()
        for painter in self._painters:
            painter.device.close()


class DisplayUpdate(Struct, frozen=True):
    image: Image.Image
    contrast: int | None  # None switches the panel off.
    repaint: bool = False  # Send the set-up and the whole picture, and not only the changes.


class DisplayDevice:
    """One physical display, and what it is believed to be showing."""

    def __init__(self, display: Display, open_port: PortOpener) -> None:
        self.display, self._open_port = display, open_port
        self._encoder = encoder_for(display)
        self._port: DisplayPort | None = None
        self._shown: Memory | None = None
        self._contrast: int | None = None
        self._missing = False

    def show(self, update: DisplayUpdate) -> None:
        try:
            self._send(update)
        except _FAULTS as fault:
            self._report(f"does not answer ({fault}); playing on without it", missing=True)
            self.close()
        else:
            self._report("is back", missing=False)

    def close(self) -> None:
        if self._port:
            with suppress(*_FAULTS):
                self._port.cleanup()
        self._port = self._shown = None

    def _send(self, update: DisplayUpdate) -> None:
        encoder = self._encoder
        if self._port is None:
            self._port = self._open_port(self.display)
            encoder.connect(self._port)
        afresh = update.repaint or self._shown is None
        if afresh:
            encoder.set_up()
        memory = encoder.memory(update.image)
        encoder.send(None if afresh else self._shown, memory)
        if afresh or update.contrast != self._contrast:
            if update.contrast is None:
                encoder.hide()
            else:
                encoder.light(update.contrast)
        self._shown, self._contrast = memory, update.contrast

    def _report(self, text: str, missing: bool) -> None:
        if missing != self._missing:
            log.warning("the %s at %s %s", self.display.driver, self.display.place, text)
        self._missing = missing


class _BusThread:
    def __init__(self, name: str) -> None:
        self._changed = Condition()
        self._waiting: dict[DisplayDevice, DisplayUpdate] = {}
        self._busy = self._stopping = False
        self._thread = Thread(target=self._work, name=name, daemon=True)
        self._thread.start()

    def send(self, device: DisplayDevice, update: DisplayUpdate) -> None:
        with self._changed:
            if (dropped := self._waiting.get(device)) and dropped.repaint:
                update = replace(update, repaint=True)
            self._waiting[device] = update
            self._changed.notify_all()

    def wait_until_idle(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not (self._waiting or self._busy), _TIMEOUT_S)

    def stop(self) -> None:
        """Send what is waiting and end the thread, unless the bus has hung."""
        with self._changed:
            self._stopping = True
            self._changed.notify_all()
        self._thread.join(_TIMEOUT_S)

    def _work(self) -> None:
        while True:
            with self._changed:
                self._busy = False
                self._changed.notify_all()
                self._changed.wait_for(lambda: self._waiting or self._stopping)
                if not self._waiting:
                    return
                device = next(iter(self._waiting))
                update, self._busy = self._waiting.pop(device), True
            device.show(update)


class _Painter:
    """Paints for one display when the view changes, the picture moves or a repaint is due."""

    def __init__(self, device: DisplayDevice, bus: _BusThread) -> None:
        self.device, self._bus = device, bus
        width, height = device.display.pixels
        self._size = (height, width) if device.display.rotation % 180 else (width, height)
        self.picture = blank(*self._size)
        self._view: View | None = None
        self._due = self._repaint_due = 0

    def show(self, view: View, now: int) -> int:
        if view != self._view or now >= self._due:
            display, repaint = self.device.display, now >= self._repaint_due
            if repaint:
                self._repaint_due = now + REPAINT_MS
            picture = paint(view, self._size, now, display.role)
            contrast = round(2.55 * display.brightness * view.light) if view.light else None
            self._bus.send(self.device, DisplayUpdate(picture.image, contrast, repaint))
            self._view, self.picture = view, picture.image
            self._due = min(picture.changes_at or self._repaint_due, self._repaint_due)
        return self._due

    def blank(self) -> None:
        self._bus.send(self.device, DisplayUpdate(blank(*self._size), None))
