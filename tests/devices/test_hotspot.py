"""The box's own Wi-Fi, from the menu down to systemctl, which is faked."""

import cv2
import numpy as np
import pytest

from pi_app.devices import hotspot
from pi_app.devices.hardware import HardwareError
from pi_app.sim.parts import SimulatedAccessPoint
from pi_app.view.model import PairingCode, TextView, TurnView
from tests.sim.test_whole_games import do, in_box


async def choose(box, *labels):
    for label in labels:
        page = box.daemon.view.main
        place = [row[0] for row in page.rows].index(label)
        await do(
            box, "; ".join(["tap next"] * ((place - page.cursor) % len(page.rows)) + ["tap keep"])
        )


async def open_phones(box):
    box.daemon.phones.set_watched(False)  # The menu offers Phones once the page is up.
    await do(box, "press hold 2000")
    await choose(box, "Settings", "Phones")


async def start(box):
    await open_phones(box)
    await choose(box, "Start own Wi-Fi", "Yes, start it")


def test_the_display_shows_how_to_join_and_watchers_of_the_page_cannot_see_it(tmp_path):
    async def play(box):
        await start(box)
        shown, watched = box.daemon.view.main, box.daemon.phones.snapshot
        assert (shown.address, shown.code, shown.wifi) == ("dicebox-demo", "notforreal", True)
        picture = np.pad(np.kron(box.chips[0].picture().convert("L"), np.ones((6, 6))), 30)
        scanned = cv2.QRCodeDetectorAruco().detectAndDecode(picture.astype(np.uint8))[0]
        assert scanned == "WIFI:T:WPA;S:dicebox-demo;P:notforreal;;"
        assert (type(watched.view.main), "notforreal" in repr(watched)) == (TextView, False)
        assert watched.picture.tobytes() != box.chips[0].picture().tobytes()

    in_box(tmp_path, play)


def test_the_pairing_code_comes_next_and_the_menu_can_show_it_again_or_stop_it(tmp_path):
    async def play(box):
        pairing = PairingCode("123456", "10.42.0.1:8080", ((True,),))
        box.daemon.phones.invite = lambda: box.daemon.post(pairing)
        await start(box)
        await do(box, "tap keep")
        assert box.daemon.view.main == pairing
        await do(box, "tap keep")
        await choose(box, "Join own Wi-Fi")
        assert box.daemon.view.main.wifi
        await do(box, "tap hold")
        await open_phones(box)
        await choose(box, "Stop own Wi-Fi")
        await open_phones(box)
        return [row[0] for row in box.daemon.view.main.rows]

    assert in_box(tmp_path, play) == ["Pair a phone", "Unpair all", "Start own Wi-Fi"]


def test_a_failure_is_shown_and_the_game_goes_on(tmp_path, monkeypatch):
    def switch(self, on):
        raise HardwareError("This Pi has no Wi-Fi.")

    async def play(box):
        await start(box)
        assert box.daemon.phones.snapshot.view.main.text == "This Pi has no Wi-Fi."
        await do(box, "tap keep")
        return box.daemon.view.main

    monkeypatch.setattr(SimulatedAccessPoint, "switch", switch)
    assert isinstance(in_box(tmp_path, play), TurnView)


def test_a_restarted_box_knows_that_it_is_on_and_shows_no_password_unasked(tmp_path, monkeypatch):
    async def play(box):
        assert isinstance(box.daemon.view.main, TurnView)
        await open_phones(box)
        return box.daemon.view.main.rows[-1][0]

    monkeypatch.setattr(SimulatedAccessPoint, "network", lambda _: ("dicebox-abcd", "abcdefhjkm"))
    assert in_box(tmp_path, play) == "Stop own Wi-Fi"


@pytest.mark.parametrize(
    ("status", "reason"), [(3, "no Wi-Fi"), (4, "NetworkManager"), (1, "journalctl")]
)
def test_the_units_exit_status_becomes_a_reason(tmp_path, monkeypatch, status, reason):
    (tmp_path / "systemctl").write_text(f'#!/bin/sh\n[ "$2" = show ] && echo {status}')
    (tmp_path / "systemctl").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(HardwareError, match=reason):
        hotspot.SystemdAccessPoint().switch(on=True)
