"""Finds the tower's serial port, which may come and go, and reads it on a thread."""

import logging
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from threading import Event, Lock, Thread

from pi_app.config.settings import TowerSettings
from pi_app.devices.hardware import TowerSerial
from pi_app.tower.messages import Ack, Hello, Mark, Throw
from pi_app.tower.wire import Decoder, encode

BY_ID = Path("/dev/serial/by-id")
ON_THIS_PI = Path("/run/dicebox-tower/port")
RETRY_S = 2.0

# No more than this is taken in each window of time, so that a flood cannot delay the buttons.
_WINDOW_MS, _MOST_BYTES, _MOST_MESSAGES = 50, 4096, 8

log = logging.getLogger(__name__)


def candidates(tower: TowerSettings) -> list[str]:
    """List the ports that name themselves a tower. Opening any other could reset its device."""
    if tower.port:
        return [tower.port]
    with suppress(OSError):
        return [
            str(path) for path in (*sorted(BY_ID.glob("*dicebox*")), ON_THIS_PI) if path.exists()
        ]
    return []


class TowerPort:
    def __init__(
        self,
        tower: TowerSettings,
        given: TowerSerial | None,
        post: Callable[[Hello | Throw], None],
        now: Callable[[], int],
    ) -> None:
        self._tower, self._given, self._post, self._now = tower, given, post, now
        self._port: TowerSerial | None = None
        self._lock, self._stopping = Lock(), Event()
        self._warning = ""
        self._thread = Thread(target=self._work, name="tower", daemon=True)
        if tower.enabled:
            self._thread.start()

    def tell(self, message: Mark | Ack) -> None:
        """Send a message without waiting. If it is lost, the tower asks again."""
        with self._lock, suppress(OSError):
            if self._port:
                self._port.write(encode(message))

    def close(self) -> None:
        self._stopping.set()
        with self._lock, suppress(OSError):
            if self._port:
                self._port.cancel_read()
        if self._thread.is_alive():
            self._thread.join(RETRY_S)

    def _work(self) -> None:
        while not self._stopping.is_set():
            if port := self._given or self._open():
                with self._lock:
                    self._port = port
                with suppress(OSError):  # It was unplugged, which the display will show.
                    self._listen(port)
                with self._lock:
                    self._port = None
                with suppress(OSError):
                    port.close()
            self._stopping.wait(RETRY_S)

    def _open(self) -> TowerSerial | None:
        for path in candidates(self._tower):
            from pi_app.devices.serial_port import NonBlockingSerial

            try:
                return NonBlockingSerial(path, self._tower.baud, timeout=RETRY_S, exclusive=True)
            except Exception as error:  # termios raises errors of its own through pyserial.
                reason = os.strerror(error.args[0]) if isinstance(error.args[0], int) else error
                self._warn(f"cannot open the tower's port {path}: {reason}")
        return None

    def _listen(self, port: TowerSerial) -> None:
        decoder = Decoder(self._tower.bare)
        window_ends = taken = posted = 0
        while not self._stopping.is_set():
            data = port.read(min(max(port.in_waiting, 1), _MOST_BYTES))
            if self._now() >= window_ends:
                window_ends, taken, posted = self._now() + _WINDOW_MS, 0, 0
            messages = [m for m in decoder.feed(data) if isinstance(m, Hello | Throw)]
            for message in messages[: _MOST_MESSAGES - posted]:
                self._post(message)
            taken, posted = taken + len(data), posted + len(messages)
            if taken >= _MOST_BYTES or posted >= _MOST_MESSAGES:
                self._stopping.wait(_WINDOW_MS / 1000)
                taken = posted = 0

    def _warn(self, warning: str) -> None:
        """Log a fault once and not at every retry, to spare the card."""
        if warning != self._warning:
            log.warning("%s; still looking", warning)
        self._warning = warning
