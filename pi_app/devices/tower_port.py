"""The tower's serial port, which may come and go. Its thread only waits and reads."""

import logging
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from threading import Event, Lock, Thread

from pi_app.config.settings import TowerSettings
from pi_app.devices.hardware import Serial
from pi_app.tower.messages import Ack, Hello, Mark, Throw
from pi_app.tower.wire import Decoder, encode

BY_ID = Path("/dev/serial/by-id")
ON_THIS_PI = Path("/run/dicebox-tower/port")
LOOK_S = 2.0

# The most that is taken in any one spell, so that a flood cannot hold the buttons up.
_SPELL_MS, _MOST_BYTES, _MOST_MESSAGES = 50, 4096, 8

log = logging.getLogger(__name__)


def candidates(tower: TowerSettings) -> list[str]:
    """Only ports that say what they are: opening an unknown one may reset what is on it."""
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
        given: Serial | None,
        post: Callable[[Hello | Throw], None],
        now: Callable[[], int],
    ) -> None:
        self._tower, self._given, self._post, self._now = tower, given, post, now
        self._port: Serial | None = None
        self._lock, self._stopping = Lock(), Event()
        self._complaint = ""
        self._thread = Thread(target=self._work, name="tower", daemon=True)
        if tower.enabled:
            self._thread.start()

    def tell(self, message: Mark | Ack) -> None:
        """Never waits. A line that is lost is asked for again."""
        with self._lock, suppress(OSError):
            if self._port:
                self._port.write(encode(message))

    def close(self) -> None:
        self._stopping.set()
        with self._lock, suppress(OSError):
            if self._port:
                self._port.cancel_read()
        if self._thread.is_alive():
            self._thread.join(LOOK_S)

    def _work(self) -> None:
        while not self._stopping.is_set():
            if port := self._given or self._open():
                with self._lock:
                    self._port = port
                with suppress(OSError):  # pulled out, which the display shows
                    self._listen(port)
                with self._lock:
                    self._port = None
                with suppress(OSError):
                    port.close()
            self._stopping.wait(LOOK_S)

    def _open(self) -> Serial | None:
        for path in candidates(self._tower):
            from pi_app.devices.serial_port import SerialPort  # only a box with a tower loads it

            try:
                return SerialPort(path, self._tower.baud, timeout=LOOK_S, exclusive=True)
            except Exception as error:  # termios raises errors of its own through pyserial
                reason = os.strerror(error.args[0]) if isinstance(error.args[0], int) else error
                self._complain(f"cannot open the tower's port {path}: {reason}")
        return None

    def _listen(self, port: Serial) -> None:
        decoder = Decoder(self._tower.bare)
        spell_ends = taken = heard = 0
        while not self._stopping.is_set():
            data = port.read(min(max(port.in_waiting, 1), _MOST_BYTES))
            if self._now() >= spell_ends:
                spell_ends, taken, heard = self._now() + _SPELL_MS, 0, 0
            messages = [m for m in decoder.feed(data) if isinstance(m, Hello | Throw)]
            for message in messages[: _MOST_MESSAGES - heard]:
                self._post(message)
            taken, heard = taken + len(data), heard + len(messages)
            if taken >= _MOST_BYTES or heard >= _MOST_MESSAGES:
                self._stopping.wait(_SPELL_MS / 1000)
                taken = heard = 0

    def _complain(self, complaint: str) -> None:
        """Once, and not at every look, to spare the card."""
        if complaint != self._complaint:
            log.warning("%s; still looking", complaint)
        self._complaint = complaint
