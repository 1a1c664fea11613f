"""Stopping cleanly when systemd, a terminal or Ctrl-C asks."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from signal import SIGHUP, SIGINT, SIGTERM


@contextmanager
def stopping_on_signals(stop: Callable[[], None]) -> Iterator[None]:
    loop, signals = asyncio.get_running_loop(), (SIGTERM, SIGINT, SIGHUP)
    for signal in signals:
        loop.add_signal_handler(signal, stop)
    try:
        yield
    finally:
        for signal in signals:
            loop.remove_signal_handler(signal)
