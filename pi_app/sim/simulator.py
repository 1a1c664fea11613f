"""Builds the daemon on simulated parts, and offers methods to press its buttons."""

import asyncio
import socket
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from pi_app.config.checks import check
from pi_app.config.drivers import DRIVERS
from pi_app.config.settings import (
    ButtonSettings,
    BuzzerSettings,
    Config,
    Display,
    KnobSettings,
    LampSettings,
)
from pi_app.daemon import Daemon
from pi_app.devices.hardware import DisplayPort, Hardware
from pi_app.devices.mock_pins import MockPins
from pi_app.devices.wled import wled_opener
from pi_app.rules.game import Game
from pi_app.rules.scoring import Faces
from pi_app.sim.controllers import ControllerModel, model_for
from pi_app.sim.parts import SimulatedAccessPoint, SimulatedClock, SimulatedTower
from pi_app.system.clock import Clock
from pi_app.text import Refused
from pi_app.tower.sender import HEARTBEAT_MS
from pi_app.view.button import Button

TAP_MS, REST_MS = 80, 250

DISPLAYS = {
    name: Display(driver, size)
    for driver, kind in DRIVERS.items()
    for size in kind.sizes
    for name in ([driver] if size == kind.sizes[0] else []) + [f"{driver}:{size}"]
}

LOOPBACK = "127.0.0.1"


class SimulatedBox(Struct, frozen=True):
    daemon: Daemon
    clock: Clock
    pins: MockPins
    chips: tuple[ControllerModel, ...]
    tower: SimulatedTower | None = None  # None if the port is real or switched off
    link: str = ""  # opens the page and pairs with it

    @property
    def game(self) -> Game | None:
        return self.daemon.state.saved.game

    def set(self, button: Button, down: bool) -> None:
        if button not in self.pins.buttons:
            raise self._lacks(button.label)
        self.pins.set(button, down)

    async def press(self, button: Button, ms: int = TAP_MS, rest: int = REST_MS) -> None:
        self.set(button, down=True)
        await self.clock.sleep(ms)
        self.set(button, down=False)
        await self.clock.sleep(rest)

    async def turn(self, clicks: int, rest: int = REST_MS) -> None:
        if not self.pins.knob:
            raise self._lacks("knob")
        for _ in range(abs(clicks)):
            self.pins.click(clockwise=clicks > 0)
        await self.clock.sleep(rest)

    async def throw(self, faces: Faces, sure: bool = True, again: bool = False) -> None:
        """Send a throw from the tower, switching the tower on if this is the first."""
        if self.tower is None:
            raise Refused("the configuration leaves no room for a simulated tower")
        if not self.tower.on:
            if (latest := self.daemon.state.saved.thrown) and latest.id:
                self.tower.sender.recall(latest.id, latest.mark)
            self.tower.on = True
            self._send_heartbeats()
        self.drain()
        (self.tower.sender.reread if again else self.tower.sender.throw)(
            faces, sure, self.clock.now()
        )
        self.drain()
        await self.clock.sleep(REST_MS)

    async def finish_presses(self) -> None:
        """Wait the few milliseconds in which the box tells a release from noise."""
        self.drain()
        while self.daemon.state.gestures.releasing:
            await self.clock.sleep(1)
            self.drain()

    def drain(self) -> None:
        self.daemon.drain()
        while self.tower and self.tower.send_what_is_due():
            self.daemon.drain()

    def _lacks(self, control: str) -> Refused:
        is_full = Button.UNDO in self.pins.buttons
        return Refused(f"this panel has no {control}" + ("" if is_full else "; use --panel full"))

    def _send_heartbeats(self) -> None:
        if isinstance(self.clock, SimulatedClock):
            self.clock.longest_stride = 2 * HEARTBEAT_MS
        elif self.tower:
            self.tower.send_what_is_due()
            asyncio.get_running_loop().call_later(HEARTBEAT_MS / 4000, self._send_heartbeats)


@contextmanager
def open_box(
    config: Config,
    state_dir: Path,
    clock: Clock,
    players: tuple[str, ...] = (),
    host: str | None = None,
) -> Iterator[SimulatedBox]:
    """Start the daemon. If the clock is real, a tower's port in `config` is really opened.

    So is a panel's `device` or `host`, on any clock, and a model shows the same beside it.
    """
    pins, open_real = MockPins(config), wled_opener(config)
    real = [display for display in config.displays if display.device or display.host]
    modelled = [
        replace(display, device=f"model {place}", host=None) if display in real else display
        for place, display in enumerate(config.displays)
    ]
    chips = {display: model_for(display) for display in modelled}
    config = replace(config, displays=(*modelled, *real))

    def open_port(display: Display) -> DisplayPort:
        return chips[display] if display in chips else open_real(display)

    real_port = config.tower.port and not isinstance(clock, SimulatedClock)
    tower = SimulatedTower(clock.now) if config.tower.enabled and not real_port else None
    hardware = Hardware(pins.factory, open_port, SimulatedAccessPoint(), tower)
    with Daemon(config, state_dir, hardware, clock, players, host) as daemon:
        box = SimulatedBox(daemon, clock, pins, tuple(chips.values()), tower)
        if isinstance(clock, SimulatedClock):
            clock.before_moving.append(box.drain)
        box.drain()
        yield box


def simulated(config: Config, full_panel: bool = True, displays: Sequence[str] = ()) -> Config:
    """Return `config` with the reference build's controls, and a button for Ralph on GPIO1.

    That build has no pin for a stick, so a configuration with one keeps its own controls.
    """
    if not (full_panel and (config.buttons.up or config.buttons.down)):
        config = replace(
            config,
            buttons=ButtonSettings(undo=23, ralph=1, faces=(5, 6, 13, 19, 26, 21))
            if full_panel
            else ButtonSettings(),
            knob=KnobSettings(16, 20, push=12) if full_panel else None,
            buzzer=BuzzerSettings(18),
            lamps=LampSettings(keep=14, hold=4, next=15),
        )
    if displays:
        config = replace(config, displays=_wired([DISPLAYS[name] for name in displays], config))
        check(config)
    return config


def _wired(displays: list[Display], config: Config) -> tuple[Display, ...]:
    """Put two on I2C if they can use it, and the rest on SPI. A panel keeps its settings."""
    wired: list[Display] = []
    panels = (display for display in config.displays if display.is_wled)
    for display in displays:
        on_spi = sum(other.on_spi for other in wired)
        on_i2c = sum(not (other.on_spi or other.is_wled) for other in wired)
        if display.is_wled:
            wired.append(replace(next(panels, display), size=display.size))
        elif not display.on_spi and on_i2c < 2:
            wired.append(replace(display, address=0x3C + on_i2c))
        else:
            wired.append(replace(display, bus="spi", chip_select=1 if on_spi else 0))
    return tuple(wired)


def with_page(config: Config, port: int | None, wanted: bool) -> Config:
    """Choose the page's port: the one asked for, or else the usual one, or else any free one."""
    web = config.web
    if port is None and not (wanted and web.enabled):
        return replace(config, web=replace(web, enabled=False))
    try:
        socket.create_server((LOOPBACK, web.port if port is None else port)).close()
    except OSError as error:
        if port is not None:
            reason = str(error.strerror).partition(" (")[0]
            raise Refused(f"cannot listen on port {port}: {reason}") from None
        port = 0
    return replace(config, web=replace(web, enabled=True, port=web.port if port is None else port))


async def pairing_link(box: SimulatedBox) -> str | None:
    """Return a link that pairs as it opens, since whoever runs the simulator is a player."""
    started = box.daemon.phones.started
    page = await asyncio.wrap_future(started) if started else None
    return page.link_for(page.invite(lasting=True)) if page else None
