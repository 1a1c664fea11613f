"""Telling systemd that the box is ready, alive or stopping: sd_notify(3), without its library."""

import asyncio
import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_PATIENCE_S = 1.0


class Notifier:
    """Says nothing unless systemd started this process."""

    def __init__(self) -> None:
        # Taken, so that no child speaks for the daemon.
        address, watchdog, watched = (
            os.environ.pop(name, "") for name in ("NOTIFY_SOCKET", "WATCHDOG_USEC", "WATCHDOG_PID")
        )
        self._address = f"\0{address[1:]}" if address.startswith("@") else address
        ours = watchdog.isdecimal() and watched in ("", str(os.getpid()))
        self._feed_s = int(watchdog) / 3_000_000 if ours else 0

    @contextmanager
    def running(self) -> Iterator[None]:
        """The watchdog is fed from the game's own loop, so that it starves if the game freezes."""
        self._send("READY=1")
        feeding = asyncio.create_task(self._feed())
        try:
            yield
        finally:
            feeding.cancel()
            self._send("STOPPING=1")

    async def _feed(self) -> None:
        while self._feed_s:
            self._send("WATCHDOG=1")
            await asyncio.sleep(self._feed_s)

    def _send(self, message: str) -> None:
        if self._address:
            with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as link:
                link.settimeout(_PATIENCE_S)
                link.sendto(message.encode(), self._address)
