"""A card with none of Imager's settings: a failure, a power cut, the first game and an upgrade.

The guest has no network and no user, and a stand-in for the first-run wizard waits for ever. Each
check starts where the last ended.
"""

import pytest

from tests.system.box import GUEST_CONFIG, SETUP, guest, summary
from tests.system.machine import PATIENCE_S

BLINK_MS = "cat /sys/class/leds/ACT/delay_on"


@pytest.fixture(scope="module")
def box(tmp_path_factory):
    with guest(tmp_path_factory) as box:
        box.kernel_options = "systemd.wants=wizard.service"
        yield box


def test_a_failure_leaves_its_reason_on_the_drive(box):
    with box.card_in_laptop() as drive:
        (drive / "dicebox.toml").write_text(GUEST_CONFIG)
        box.dicebox_card("--players", "Red, Blue")
        (wheel,) = drive.glob("dicebox-setup/wheels/segno-*")
        wheel.write_bytes(wheel.read_bytes()[:1000])  # The card was pulled out too soon.
    box.switch_on()
    assert not box.wait_for_setup()
    assert (box.led(), box.run(BLINK_MS)) == ("timer", "1000")
    box.cut_power()
    with box.card_in_laptop() as drive:
        reason = (drive / "dicebox-error.txt").read_text()
        assert all(words in reason for words in ("not be installed", wheel.name, "are damaged"))
        box.dicebox_card()


def test_the_led_flickers_during_the_install_and_then_the_power_is_cut(box):
    box.switch_on()
    box.wait_for("ls -d /opt/dicebox/releases/*/lib/*/site-packages/*", PATIENCE_S)
    assert (box.led(), box.run(BLINK_MS)) == ("timer", "80")
    box.run("sync; test ! -e /opt/dicebox/current")  # Half a release is on the disk.
    box.cut_power()


def test_the_next_boot_installs_it_with_no_network_and_no_user(box):
    box.switch_on()
    assert box.wait_for_setup()
    assert (box.service("ActiveState"), box.led()) == ("active", "default-on")
    assert box.run("ls -d /opt/dicebox/releases/*") == box.release()
    assert box.run("ls /sys/class/net") == "lo"
    assert box.attempt("systemctl is-active multi-user.target")[1] == "inactive"
    assert box.run("hostname; getent hosts dicebox").split() == ["dicebox", "127.0.1.1", "dicebox"]
    box.run(f"test ! -e {SETUP}/request -a ! -e /boot/firmware/dicebox-error.txt")
    box.run("test ! -e /run/dicebox-needs-reboot")


def test_it_is_at_the_first_screen_and_plays(box):
    assert "Pair this phone" in box.screen()
    box.pair()
    assert "Red, Blue" in box.screen()
    box.press("keep")  # starts a game
    box.press("keep keep hold keep")
    assert summary(box.board()["state"]) == ([10, 0], "Blue", 5)


def test_the_same_command_upgrades_it_and_keeps_the_games_and_the_configuration(box):
    old = box.release()
    box.shut_down()
    with box.card_in_laptop() as drive:
        kept = (drive / "dicebox.toml").read_text() + "# The owner added this.\n"
        (drive / "dicebox.toml").write_text(kept)
        said = box.dicebox_card("--build", "matrix", "--players", "North, East")
        assert all(words in said for words in ("upgrades itself", "dicebox.toml is kept"))
    box.kernel_options += " cloud-init=disabled"  # Owners often switch it off after the first boot.
    box.switch_on()
    box.wait_until_ready()
    assert box.release() == old  # The game is up while the new version is built.
    assert box.wait_for_setup()
    assert box.run("ls -d /opt/dicebox/releases/*") == box.release() != old
    box.run(f"grep -q {box.release()}/ /proc/{box.service('MainPID')}/maps")
    assert box.run("cat /boot/firmware/dicebox.toml") == kept.strip()
    box.press("keep")
    assert summary(box.board()["state"]) == ([10, 0], "Blue", 10)
