import asyncio
import gc
import logging
import subprocess
from contextlib import ExitStack
from pathlib import Path

import click

from pi_app.box.events import Trouble
from pi_app.cli.options import (
    box_config,
    box_state,
    config_option,
    config_path,
    reporting,
    state_dir_option,
)
from pi_app.config.file import choices, keep_as_good
from pi_app.config.settings import Config
from pi_app.daemon import Daemon, Ending, stopping_on_signals
from pi_app.devices.hardware import HardwareError
from pi_app.devices.pi import NOT_A_PI, board_model, open_pi
from pi_app.journal.folder import BadFolder
from pi_app.journal.saver import Unsaved
from pi_app.system.clock import MonotonicClock
from pi_app.system.notify import Notifier

log = logging.getLogger(__name__)


@click.command("run")
@config_option
@state_dir_option
def command(config_file: Path | None, state_dir: Path | None) -> None:
    """Run the box on a Raspberry Pi's real pins and displays."""
    with reporting(HardwareError):
        if board_model() is None:
            box_config(config_file)  # a file's mistakes can be found on any machine
            raise HardwareError(NOT_A_PI)
        asyncio.run(_serve(config_path(config_file), state_dir))


async def _serve(file: Path | None, state_dir: Path | None) -> None:
    notifier, ending = Notifier(), Ending.STOPPED
    try:
        # A signal is handled only when the loop turns, by when there is a daemon to stop.
        with stopping_on_signals(lambda: daemon.stop()), ExitStack() as parts:
            daemon = _start(file, state_dir, parts)
            with notifier.running():
                ending = await daemon.ended
    except Unsaved as unsaved:
        if ending is not Ending.SHUT_DOWN:
            raise
        log.warning("%s", unsaved)  # The power is about to be cut in any case.
    if ending is Ending.SHUT_DOWN:
        _power_off()


def _start(file: Path | None, state_dir: Path | None, parts: ExitStack) -> Daemon:
    """Start the daemon on the first settings that work, and wait for its first frame."""
    home = box_state(state_dir, Config())  # A broken file would hide its own state_dir.
    options, mistake = choices(file, home)
    faults = []
    for choice in options:
        try:
            daemon = _open(choice.config, box_state(state_dir, choice.config), parts)
        except (HardwareError, BadFolder) as error:
            faults.append(str(error))
            parts.close()
        else:
            if reason := mistake or next(iter(faults), None):
                stop = "" if reason.endswith((".", "?")) else "."
                text = f"{reason}{stop} Using {choice.name}."
                log.warning("%s: %s", file or "configuration", text)
                daemon.post(Trouble("Config error", text, "config error"))
            daemon.wait_for_frame()
            if choice.data is not None:
                keep_as_good(choice.data, home)
            return daemon
        gc.collect()  # gpiozero reserves a pin for as long as its half-built device exists.
    raise HardwareError(faults[0])


def _open(config: Config, folder: Path, parts: ExitStack) -> Daemon:
    hardware = parts.enter_context(open_pi(config))
    return parts.enter_context(Daemon(config, folder, hardware, MonotonicClock(), host="0.0.0.0"))


def _power_off() -> None:
    """Ask logind to shut down, since sudo does not work in a hardened service."""
    try:
        subprocess.run(["systemctl", "--no-ask-password", "poweroff"], check=True, timeout=30)
    except (OSError, subprocess.SubprocessError) as error:
        raise HardwareError(f"the Pi would not shut down: {error}") from None
