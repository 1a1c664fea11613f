"""Checks of a panel whose controller runs WLED, on USB or on the network."""

import os
from collections.abc import Iterator
from contextlib import closing

from pi_app.config.settings import Config, Display
from pi_app.devices.wled_ports import SerialPort, UdpPort, WledPorts
from pi_app.doctor import host, wiring
from pi_app.doctor.finding import Finding, fault, ok, unknown

_PART = "panel"
_PLUG_IN = "plug it in with a lead that carries data"
_SET_UP = "install WLED, and match its baud rate; see hardware/panel/README.md"


def panels(config: Config, running: host.RunningDaemon | None) -> Iterator[Finding]:
    ports = WledPorts(config.tower, config.displays)
    for display in config.displays:
        if display.host:
            yield _on_the_network(display)
        elif display.is_wled:
            yield from _on_usb(display, ports, in_use=running is not None)


def _on_usb(display: Display, ports: WledPorts, in_use: bool) -> Iterator[Finding]:
    device = display.device
    if device and ports.is_the_towers(device):
        yield fault(_PART, f"{device} is the tower", "correct device, or delete that line")
    elif device and not os.access(device, os.F_OK):
        yield fault(_PART, f"there is no {device}", f"{_PLUG_IN}, or correct device")
    elif not (paths := [device] if device else ports.candidates()):
        yield fault(_PART, "no controller is on USB", _PLUG_IN)
    elif in_use:
        yield ok(_PART, f"{', '.join(paths)} is plugged in, and is left to the running box")
    else:
        yield from (wiring.permissions(path, "dialout") for path in paths if host.exists(path))
        answers = [_asked(path, display) for path in paths]
        yield next((answer for answer in answers if not answer.fix), answers[0])


def _asked(path: str, display: Display) -> Finding:
    try:
        with closing(SerialPort(path, display)) as port:
            version = port.version()
    except OSError as error:
        fix = "check that it is the controller's port, and that no other program has it open"
        return fault(_PART, f"cannot use {path}: {error}", fix)
    if version is None:
        return fault(_PART, f"{path} does not answer as WLED at {display.baud} baud", _SET_UP)
    return ok(_PART, f"{version} answers on {path}")


def _on_the_network(display: Display) -> Finding:
    """WLED never answers DDP, so only a refusal is news."""
    try:
        with closing(UdpPort(display)) as port:
            port.probe()
    except OSError as error:
        fix = "switch it on, join it to the box's network, or correct host"
        return fault(_PART, f"cannot reach {display.host}: {error.strerror}", fix)
    return unknown(_PART, f"{display.host} does not refuse frames; the self-test shows the rest")
