"""The one clock that stamps edges and runs timers, so that the simulator can replace it."""

import asyncio
import time
from collections.abc import Callable
from pathlib import Path
from typing import Protocol

_BOARD = Path("/proc/device-tree/model")
_SYNCHRONISED = Path("/run/systemd/timesync/synchronized")


def clock_is_known() -> bool:
    """Say whether the date is right. A Pi has no battery clock, and guesses until it is online."""
    return _SYNCHRONISED.exists() or not _BOARD.exists()


class Clock(Protocol):
    def now(self) -> int:
        """Return milliseconds that only go forwards. Any thread may call this."""

    def set_alarm(self, at: int | None, ring: Callable[[], None]) -> None:
        """Replace the one alarm, or with None, cancel it."""

    async def sleep(self, ms: int) -> None: ...


class MonotonicClock:
    def __init__(self) -> None:
        self._alarm: asyncio.TimerHandle | None = None

    def now(self) -> int:
        return time.monotonic_ns() // 1_000_000

    def set_alarm(self, at: int | None, ring: Callable[[], None]) -> None:
        if self._alarm:
            self._alarm.cancel()
        if at is not None:
            self._alarm = asyncio.get_running_loop().call_later((at - self.now()) / 1000, ring)

    async def sleep(self, ms: int) -> None:
        await asyncio.sleep(ms / 1000)
