"""A phone's finger on the box's buttons.

The network must not turn a tap into a long press, so a tap is timed here. A button that is kept
down is on a lease, which the phone renews for as long as its finger stays.
"""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Literal

from pi_app.box.panel import Timing
from pi_app.buttons.button import Button
from pi_app.link import Link
from pi_app.web.wire import Denied

Touch = Literal["tap", "long", "down", "still", "up"]

STALE = "the game has moved on; look again"
_RUN_S = 1.0  # a phone's presses this close together are one run, and nobody else may cut in
_MOST_WAITING = 32


class Fingers:
    def __init__(self, link: Link, timing: Timing) -> None:
        self._link, self._timing = link, timing
        self._edge_s = (timing.debounce_ms + 25) / 1000
        # Between a tap and a full bar, where letting go of HOLD or NEXT does nothing.
        self._lease_s = max(timing.tap_ms + min(timing.menu_ms, timing.undo_ms), 1200) / 2000
        self._in_turn, self._waiting = asyncio.Lock(), 0
        self._held: tuple[Button, asyncio.TimerHandle] | None = None
        self._phone: str | None = None  # whose run it is
        self._run_from, self._run_until = 0, 0.0  # a revision, and a time

    async def touch(self, phone: str, button: Button, how: Touch, revision: int) -> None:
        if button not in self._link.buttons:
            raise Denied(422, f"this box has no {button.label}")
        async with self._turn():
            if how in ("still", "up"):
                await self._carry_on(phone, button, how)
                return
            await self._begin(phone, revision)
            self._link.push(button, True)
            down_s = self._long_s(button) if how == "long" else self._edge_s
            self._lease(button, self._lease_s + (down_s if how == "long" else 0))
            await asyncio.sleep(down_s)
            if how != "down":
                await self._let_go()

    async def turn(self, phone: str, clicks: int, revision: int) -> None:
        async with self._turn():
            await self._begin(phone, revision)
            self._link.turn(clicks)

    def lift(self) -> None:
        if self._held:
            (button, lease), self._held = self._held, None
            lease.cancel()
            self._link.push(button, False)

    @asynccontextmanager
    async def _turn(self) -> AsyncIterator[None]:
        if self._waiting >= _MOST_WAITING:
            raise Denied(429, "too many presses at once", retry_after=1)
        self._waiting += 1
        try:
            async with self._in_turn:
                yield
        finally:
            self._waiting -= 1

    async def _begin(self, phone: str, revision: int) -> None:
        """A quick finger is ahead of its own page, so its own presses do not make it stale."""
        latest, running = self._link.glance.saved.revision, time.monotonic() < self._run_until
        if running and phone != self._phone:
            raise Denied(409, "somebody else is pressing the buttons")
        if revision == latest or (running and self._run_from <= revision < latest):
            self._phone, self._run_from = phone, revision
            self._run_until = time.monotonic() + _RUN_S
            await self._let_go()
        else:
            raise Denied(409, STALE)

    async def _carry_on(self, phone: str, button: Button, how: Touch) -> None:
        """One that comes too late must not press the button afresh."""
        if self._held and (phone, button) == (self._phone, self._held[0]):
            if how == "still":
                self._lease(button, self._lease_s)
            else:
                await self._let_go()

    def _lease(self, button: Button, seconds: float) -> None:
        if self._held:
            self._held[1].cancel()
        self._held = button, asyncio.get_running_loop().call_later(seconds, self.lift)
        self._run_until = time.monotonic() + max(seconds, _RUN_S)

    async def _let_go(self) -> None:
        if self._held:
            self.lift()
            self._run_until = time.monotonic() + _RUN_S
            await asyncio.sleep(self._edge_s)

    def _long_s(self, button: Button) -> float:
        timing = self._timing
        long_ms = {Button.KEEP: timing.tap_ms, Button.NEXT: timing.undo_ms}
        return (long_ms.get(button, timing.menu_ms) + 80) / 1000
