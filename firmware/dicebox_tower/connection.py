"""Delivers reports to the box, over a serial port or, on the same Pi, a pseudo-terminal."""

import os
import select
import termios
import threading
import time
import tty
from contextlib import suppress
from pathlib import Path
from secrets import token_hex
from typing import Protocol

import serial

from pi_app.tower.messages import Reason
from pi_app.tower.sender import Sender

from .errors import TowerError
from .tray import Report

BAUD = 115_200
TICK = 0.05  # seconds that a read waits
_CHUNK = 1024


class Port(Protocol):
    """Neither call waits long or fails. Bytes may be lost, which the protocol allows for."""

    def read(self) -> bytes: ...
    def write(self, data: bytes) -> None: ...
    def close(self) -> None: ...


class SerialPort:
    """A port that is reopened when it hangs up, as a USB gadget does when the box restarts."""

    def __init__(self, path: Path) -> None:
        self._serial = serial.Serial(None, BAUD, timeout=TICK, write_timeout=4 * TICK)
        self._serial.port = str(path)
        try:
            self._serial.open()
        except (OSError, termios.error) as error:
            number = error.args[0]
            reason = os.strerror(number) if isinstance(number, int) else "it is not a serial port"
            raise TowerError(f"cannot open {path}: {reason}") from None

    def read(self) -> bytes:
        try:
            if not self._serial.is_open:
                time.sleep(10 * TICK)
                self._serial.open()
            return self._serial.read(_CHUNK)
        except (OSError, termios.error):
            self.close()
            return b""

    def write(self, data: bytes) -> None:
        with suppress(OSError):  # nobody is listening; or it has hung up, and `read` will see
            self._serial.write(data)

    def close(self) -> None:
        with suppress(OSError, termios.error):
            self._serial.reset_output_buffer()  # or closing would wait for a listener
        with suppress(OSError):
            self._serial.close()


class Pty:
    """A pseudo-terminal. The symbolic link `link` leads to the end that the box opens."""

    def __init__(self, link: Path) -> None:
        if link.exists() and not link.is_symlink():
            raise TowerError(f"{link} is in the way: --pty makes a link, and replaces only a link")
        # Their end is held open too, so that the box may come and go without a hang-up.
        self._ours, self._theirs = os.openpty()
        self._link, self._target = link, Path(os.ttyname(self._theirs))
        tty.setraw(self._theirs)
        os.set_blocking(self._ours, False)
        try:
            link.parent.mkdir(parents=True, exist_ok=True)
            link.unlink(missing_ok=True)
            link.symlink_to(self._target)
        except OSError as error:
            self.close()
            raise TowerError(f"cannot make {link}: {error.strerror}") from None

    def read(self) -> bytes:
        ready, _, _ = select.select([self._ours], [], [], TICK)
        return os.read(self._ours, _CHUNK) if ready else b""

    def write(self, data: bytes) -> None:
        try:
            os.write(self._ours, data)
        except BlockingIOError:  # full of lines that nobody read
            termios.tcflush(self._theirs, termios.TCIFLUSH)

    def close(self) -> None:
        with suppress(OSError):
            if self._link.readlink() == self._target:
                self._link.unlink()
        os.close(self._ours)
        os.close(self._theirs)


class BoxConnection:
    """Runs the protocol on a thread of its own, so that a slow reading delays no heartbeat."""

    def __init__(self, port: Port) -> None:
        self._port = port
        # A random boot id needs no counter on the card, for a power cut to damage.
        self._sender = Sender(token_hex(4))
        self._sender.seeing = False
        self._changed = threading.Condition()
        self._closing = False
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    def send(self, report: Report | Reason) -> None:
        """Send a throw or a reread, or the reason why something was not counted as one."""
        with self._changed:
            if isinstance(report, Reason):
                self._sender.miss(report)
            else:
                tell = self._sender.reread if report.reread else self._sender.throw
                tell(report.faces, report.sure, _now(), report.reason)

    def set_seeing(self, seeing: bool) -> None:
        self._sender.seeing = seeing

    def wait_for_box(self, seconds: float) -> bool:
        with self._changed:
            return self._changed.wait_for(lambda: self._sender.connected(_now()), seconds)

    def wait_until_delivered(self, seconds: float) -> bool:
        with self._changed:
            return self._changed.wait_for(lambda: self._sender.idle, seconds)

    def close(self) -> None:
        self._closing = True
        self._thread.join()
        self._port.close()

    def _serve(self) -> None:
        while not self._closing:
            heard = self._port.read()
            with self._changed:
                self._sender.receive(heard, _now())
                said = self._sender.poll(_now())
                self._changed.notify_all()
            if said:
                self._port.write(said)


def _now() -> int:
    return time.monotonic_ns() // 1_000_000
