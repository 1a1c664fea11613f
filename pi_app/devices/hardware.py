"""The interfaces of the lowest layer. The simulator replaces these and nothing else."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol

from msgspec import Struct

from pi_app.config.settings import Display

PinFactory = Any  # gpiozero has no type information.


class HardwareError(Exception):
    """A part cannot be used. The message names the part, the cause and what to do."""


class DisplayPort(Protocol):
    """A display's end of a bus, in the form that luma calls a serial interface."""

    def command(self, *command: int) -> None: ...
    def data(self, data: Sequence[int]) -> None: ...
    def cleanup(self) -> None: ...


class TowerSerial(Protocol):
    """A pyserial port whose reads time out and whose writes never wait."""

    @property
    def in_waiting(self) -> int: ...
    def read(self, size: int, /) -> bytes: ...
    def write(self, data: bytes, /) -> object: ...
    def cancel_read(self) -> None: ...
    def close(self) -> None: ...


class AccessPoint(Protocol):
    def network(self) -> tuple[str, str] | None:
        """Return the name and password of the box's own Wi-Fi, or None while it is off."""

    def switch(self, on: bool) -> None:
        """Wait until the network is up or down, or raise HardwareError."""


PortOpener = Callable[[Display], DisplayPort]


class Hardware(Struct, frozen=True):
    pins: PinFactory
    open_port: PortOpener
    radio: AccessPoint
    tower: TowerSerial | None = None  # With None, the box looks for a real port.
