"""The tower's serial port. It has a module of its own so that pyserial loads only when needed."""

import os

import serial


class NonBlockingSerial(serial.Serial):
    def write(self, data: bytes, /) -> int:  # type: ignore[override]
        """Write without waiting. pyserial's own method spins for ever on a full buffer."""
        return os.write(self.fileno(), data)
