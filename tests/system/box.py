"""A dicebox in the guest, worked only through its pins, its page, its commands and systemd."""

import json
import os
from contextlib import contextmanager
from pathlib import Path

from tests.card import image
from tests.system.machine import HERE, Machine

SETUP = "/boot/firmware/dicebox-setup"
# The guest has no device tree, and its presses are slow.
GUEST_CONFIG = (HERE / "guest/dicebox.toml").read_text()
# Appended to pi_app/cli/run.py, for a version that reads format 99 and marks its journal so.
RAISE_THE_FORMAT = """
def _open(config, folder, parts, usual=_open):
    import sqlite3, pi_app.journal.format
    pi_app.journal.format.NEWEST_FORMAT = 99
    database = sqlite3.connect(folder / "journal.sqlite3")
    database.execute("PRAGMA user_version = 99")
    database.close()
    return usual(config, folder, parts)
"""
_MOST_MENU_ITEMS = 30


class GuestBox(Machine):
    def service(self, name, unit="dicebox"):
        return self.run(f"systemctl show --value --property {name} {unit}")

    def wait_until_ready(self):
        self.wait_for("systemctl is-active dicebox")

    def wait_for_setup(self):
        """Wait until dicebox-setup.service has ended, and say whether it succeeded."""
        self.wait_for("systemctl show dicebox-setup -p SubState | grep -v dead")
        self.run(f"while [ -e /proc/{self.service('MainPID', 'dicebox-setup')} ]; do sleep 3; done")
        self.wait_for("systemctl show dicebox-setup -p SubState | grep -E 'exited|failed'")
        self.run("journalctl --boot --unit dicebox-setup --output short-monotonic")
        return self.service("Result", "dicebox-setup") == "success"

    def press(self, buttons):
        self.run(f"/job/guest/press {buttons}")

    def board(self):
        self.wait_for("/job/guest/get /api/state > /dev/null")
        return json.loads(self.run("/job/guest/get /api/board"))

    def screen(self):
        return self.board()["screen"]

    def pair(self):
        """Let `get` see the menus. No display shows a code here, so its token is stored instead."""
        phones = "/var/lib/dicebox/phones"
        self.run(f"printf test | sha256sum | cut -c -64 > {phones}; chown dicebox: {phones}")
        self.run("systemctl restart dicebox")

    def open_settings(self):
        """Nothing may be counted. It is one command, since the menu soon closes by itself."""
        self.board()  # Settings offers Phones only once the page is up.
        self.press(f"hold:3 {'next ' * 6}keep")

    def choose(self, label, backwards=False):
        """Move through the open menu until this item is chosen."""
        for _ in range(_MOST_MENU_ITEMS):
            if f". {label}" in self.screen():
                return self.press("keep")
            self.press("next:3" if backwards else "next")
        raise AssertionError(f"the menu has no {label}")

    def release(self):
        return self.run("readlink /opt/dicebox/current")

    def led(self):
        return self.run(r"grep -oP '\[\K[^]]+' /sys/class/leds/ACT/trigger")


def summary(state):
    return [seat["score"] for seat in state["players"]], state["up"], state["turn"]["points"]


@contextmanager
def guest(tmp_path_factory, kind=GuestBox, files=image.PLAIN):
    """Yield a guest that is switched off, with a newly written card."""
    folder = tmp_path_factory.mktemp("guest")
    box = kind(Path(os.environ["GUEST_IMAGE"]), folder)
    try:
        with box.card_in_laptop() as drive:
            image.write_image(drive, files)
        yield box
    finally:
        box.cut_power()
        for disk in folder.glob("*.img"):
            disk.unlink()
