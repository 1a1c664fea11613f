"""The units, the gadget and the installer, as far as they can be checked without a Pi."""

import shutil
import subprocess
from pathlib import Path

import pytest

FIRMWARE = Path(__file__).parents[2] / "firmware"


def run(*command):
    return subprocess.run(list(map(str, command)), capture_output=True, text=True)


def test_the_gadget_has_the_name_that_the_box_looks_for(tmp_path):
    (tmp_path / "class/udc/3f980000.usb").mkdir(parents=True)
    for _ in range(2):  # a second start changes nothing
        assert run(FIRMWARE / "systemd/gadget.sh", tmp_path).returncode == 0
    gadget = tmp_path / "kernel/config/usb_gadget/dicebox"
    assert (gadget / "strings/0x409/product").read_text() == "dicebox tower\n"
    assert (gadget / "configs/c.1/acm.tower").resolve() == gadget / "functions/acm.tower"
    assert (gadget / "UDC").read_text() == "3f980000.usb\n"
    assert (gadget / "configs/c.1/strings/0x409/configuration").read_text().strip()


def test_the_gadget_waits_for_a_controller_that_comes_late(tmp_path, monkeypatch):
    (tmp_path / "sleep").write_text(f"#!/bin/sh\nmkdir -p {tmp_path}/class/udc/late.usb")
    (tmp_path / "sleep").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    assert run(FIRMWARE / "systemd/gadget.sh", tmp_path).returncode == 0
    assert (tmp_path / "kernel/config/usb_gadget/dicebox/UDC").read_text() == "late.usb\n"


def test_the_gadget_says_when_the_usb_port_cannot_be_one(tmp_path):
    done = run(FIRMWARE / "systemd/gadget.sh", tmp_path, 0)
    assert done.returncode == 1
    assert "dtoverlay=dwc2" in done.stderr


def test_a_dry_run_of_the_installer_names_each_step():
    done = run(FIRMWARE / "install.sh", "--dry-run")
    assert done.returncode == 0, done.stderr
    for step in (f"{FIRMWARE.parent}[tower]", "own-pi.conf", "dtoverlay=dwc2,dr_mode=peripheral"):
        assert step in done.stdout


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="systemd is not installed")
@pytest.mark.parametrize("own_pi", [False, True])
def test_systemd_accepts_the_units(tmp_path, own_pi):
    files = {unit.name: unit for unit in FIRMWARE.glob("systemd/*.service")}
    if own_pi:
        files["dicebox-tower.service.d/own-pi.conf"] = FIRMWARE / "systemd/own-pi.conf"
    for name, file in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(
            file.read_text().replace("ExecStart=/", "ExecStart=/bin/true /")
        )
    done = run("systemd-analyze", "verify", "--recursive-errors=no", *tmp_path.glob("*.service"))
    assert (done.returncode, done.stderr) == (0, "")
