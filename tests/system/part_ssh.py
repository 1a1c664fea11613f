"""A box that is installed from a checkout, as over SSH. Each check starts where the last ended."""

import json
import shlex

import pytest

from tests.card import image
from tests.system.box import RAISE_THE_FORMAT, GuestBox, guest, summary
from tests.system.machine import PATIENCE_S

INSTALL = "sudo /home/north/dicebox/systemd/install.sh"
CONFIG, BOOT_CONFIG = "/boot/firmware/dicebox.toml", "/boot/firmware/config.txt"
RUN_COMMAND = "/home/north/dicebox/pi_app/cli/run.py"
STOCK_BOOT_CONFIG = image.CONFIG.strip()
EVERY_FILE = (
    "find /boot/firmware /etc /opt /usr/local /var/lib -path /var/lib/systemd -prune "
    "-o -printf '%p %M %u %s %T@\\n' | sort | sha256sum"
)
CLAIMED = "grep -w lg /sys/kernel/debug/gpio | cut -c -9"
FILL_THE_DISK = "fallocate -l 4G /filler || cat /dev/zero >> /filler || sync"
# As the kernel does when a card fails.
MAKE_IT_READ_ONLY = "sync; echo u > /proc/sysrq-trigger; while touch /etc; do sleep 1; done"


class SshBox(GuestBox):
    def as_owner(self, command):
        """Run a command as North, who has sudo and installs it."""
        return self.attempt(f"cd /; runuser --user north -- bash -ec {shlex.quote(command)}")

    def install(self, options=""):
        status, output = self.as_owner(f"umask 077; {INSTALL} {options}")
        assert status == 0, output
        return output

    def begin_trial(self, raises_format):
        """Start an upgrade, and return once the new version runs."""
        old = self.release()
        if raises_format:
            self.run(f"echo {shlex.quote(RAISE_THE_FORMAT)} >> {RUN_COMMAND}")
        # The installer's `sleep` lasts until the test has played.
        self.run("mkdir -p /run/slow; rm -f /run/played /run/trial.log")
        self.run("echo 'until [ -e /run/played ]; do /bin/sleep 1; done' > /run/slow/sleep")
        self.run("chmod +x /run/slow/sleep")
        command = f"{INSTALL.removeprefix('sudo ')} &> /run/trial.log"
        self.run(f"systemd-run --collect --unit trial -E PATH=/run/slow:$PATH bash -c '{command}'")
        self.wait_for("grep -e Watching -e install.sh: /run/trial.log", PATIENCE_S)
        self.run(f"cp /job/dicebox/pi_app/cli/run.py {RUN_COMMAND}")
        assert self.release() != old

    def fail_trial(self):
        self.run("systemctl kill --signal KILL dicebox; sleep 1; touch /run/played")
        self.wait_for("! systemctl is-active trial")
        output = self.run("cat /run/trial.log")
        assert output.endswith("The upgrade failed, and the old version is still in place.")
        return output

    def restart(self):
        self.run("systemctl restart dicebox")

    def finish_booting(self):
        self.run("touch /run/give-up-on-the-network; systemctl start multi-user.target")

    def game(self):
        return summary(self.board()["state"])

    def saved_game(self):
        status, output = self.as_owner("dicebox export | dicebox replay --json -")
        assert status == 0, output
        return summary(json.loads(output))

    def in_the_sandbox(self, python):
        """Return what this prints when run inside the service's device policy, as its user."""
        group = "/sys/fs/cgroup/system.slice/dicebox.service/cgroup.procs"
        user = "--reuid dicebox --regid dicebox --groups gpio,i2c,spi,dialout"
        return self.attempt(f"echo $$ > {group}; exec setpriv {user} python3 -c '{python}'")[1]


@pytest.fixture(scope="module")
def box(tmp_path_factory):
    with guest(tmp_path_factory, SshBox) as box:
        box.add_checkout()
        box.kernel_options = "cloud-init=disabled systemd.mask=NetworkManager.service"
        box.switch_on()
        box.run("systemctl start multi-user.target; systemctl enable slow-network.service")
        box.run("dpkg --remove python3-lgpio python3-spidev")  # The installer must fetch them.
        box.run(r"printf '[global]\nno-index = true\nfind-links = /job/wheels\n' > /etc/pip.conf")
        box.run("useradd -m north; echo 'north ALL=(ALL) NOPASSWD: ALL' > /etc/sudoers.d/north")
        box.run("cp -r /job/dicebox /home/north/; chown -R north: /home/north")
        assert box.attempt("command -v cc gcc")[1] == ""
        assert box.run("ls /sys/class/net") == "lo"
        yield box


def test_without_sudo_it_says_so(box):
    status, output = box.as_owner(INSTALL.removeprefix("sudo "))
    assert (status, output) == (1, "install.sh: this needs root. Run it again with sudo.")


def test_a_dry_run_changes_nothing(box):
    box.as_owner("sudo true")  # sudo's own first-time files
    before = box.run(EVERY_FILE)
    plan = box.install("--dry-run")
    assert "python3-lgpio" in plan
    assert "> dtparam=i2c_arm_baudrate=400000" in plan
    box.install("--dry-run --uninstall")
    assert box.run(EVERY_FILE) == before


def test_one_command_installs_it(box):
    box.run(f"cp /job/guest/dicebox.toml {CONFIG}")
    assert "sudo reboot" in box.install()
    assert box.service("ActiveState") == "active"
    assert box.run(f"ps -o user= {box.service('MainPID')}") == "dicebox"
    assert box.run(f"cat {BOOT_CONFIG}.dicebox-1.bak") == STOCK_BOOT_CONFIG
    added = box.run(f"cat {BOOT_CONFIG}").removeprefix(STOCK_BOOT_CONFIG).split()
    assert {"[all]", "dtparam=i2c_arm=on", "dtparam=spi=on", "gpio=4=op,dh"} < set(added)
    box.run("systemd-analyze security --threshold=30 dicebox | tail -1; exit ${PIPESTATUS[0]}")


def test_it_is_ready_while_the_boot_still_waits_for_a_network(box):
    box.send("systemctl reboot")
    box.wait_until_off()
    box.switch_on()
    box.wait_until_ready()
    assert box.attempt("systemctl is-active sysinit.target")[1] == "inactive"
    assert box.service("NRestarts") == "0"
    assert box.led() == "default-on"
    box.finish_booting()


def test_presses_on_kernel_lines_reach_the_game_through_lgpio(box):
    box.run(f"grep -q _lgpio /proc/{box.service('MainPID')}/maps")
    box.press("keep")  # starts a game
    box.press("keep keep hold keep")
    assert box.saved_game() == ([10, 0], "East", 5)


def test_a_frozen_daemon_is_restarted_in_the_same_turn(box):
    assert box.service("NRestarts") == "0"
    box.run(f"kill -STOP {box.service('MainPID')}")
    box.wait_for("systemctl show --property NRestarts dicebox | grep =1")
    box.wait_until_ready()
    box.run("journalctl --boot --unit dicebox | grep 'Watchdog timeout'")
    box.press("keep")
    assert box.game() == ([10, 0], "East", 10)


def test_a_power_cut_loses_no_banked_turn(box):
    box.press("keep hold")
    box.cut_power()
    box.switch_on()
    box.wait_until_ready()
    box.finish_booting()
    box.press("keep")
    assert box.game() == ([10, 15], "North", 5)


def test_playing_logs_nothing(box):
    lines = "journalctl --sync; journalctl --unit dicebox | wc -l"
    before = box.run(lines)
    box.press("keep hold")
    assert box.game() == ([20, 15], "East", 0)
    assert box.run(lines) == before


def test_the_page_and_the_adviser_run_under_the_hardening(box):
    assert box.board()["state"]["up"] == "East"
    watch = "import sys, urllib.request as web; sum(1 for _ in web.urlopen(sys.argv[1]))"
    box.run(f"systemd-run --unit phone python3 -c '{watch}' http://127.0.0.1:8080/api/events")
    box.wait_for("ps -o ni= --user dicebox | grep '[1-9]'")
    box.run("systemctl stop phone")


def test_the_doctor_takes_no_pins_and_needs_no_sudo(box):
    daemon = box.service("MainPID")
    before = box.run(CLAIMED)
    assert len(before.splitlines()) == 4  # three buttons and a lamp
    status, report = box.as_owner("dicebox doctor")
    assert status == 0
    assert all(words in report for words in ("Zero 2 W", "0x3C answers", "nothing else holds"))
    assert not any(word in report.lower() for word in ("traceback", "denied", "busy"))
    assert "players North, East" in box.as_owner("dicebox export")[1]
    assert (box.run(CLAIMED), box.service("MainPID")) == (before, daemon)
    box.press("keep")
    assert box.game() == ([20, 15], "East", 5)


def test_the_service_may_open_the_buses_and_a_tower_that_comes_later(box):
    box.run("modprobe dummy_hcd; modprobe g_serial iProduct='dicebox tower' iSerialNumber=1")
    box.wait_for("ls /dev/serial/by-id/*dicebox*")
    assert "ID_MM_DEVICE_IGNORE=1" in box.run("udevadm info /dev/ttyACM0")
    box.run("mknod -m 666 /dev/spidev0.0 c 153 0")
    errors = {
        "/dev/ttyACM0": "",
        box.run("ls /dev/i2c-* | tail -1"): "",
        "/dev/spidev0.0": "No such device or address",  # past the policy, but there is no SPI here
        "/dev/ttyS0": "Operation not permitted",
    }
    for device, error in errors.items():
        said = box.in_the_sandbox(f'import os; os.open("{device}", os.O_RDWR | os.O_NONBLOCK)')
        assert error in said if error else not said, device
    box.run("rm /dev/spidev0.0")


def test_the_whole_hardening_lets_it_reach_a_wled_controller(box):
    """A reload command runs in the same sandbox as the daemon."""
    box.run("mknod -m 660 /dev/ttyUSB0 c 188 0; chgrp dialout /dev/ttyUSB0")
    box.run("install -D /job/guest/reach-wled.conf -t /run/systemd/system/dicebox.service.d -m 644")
    box.run("systemctl daemon-reload; systemctl reload dicebox")
    box.run("rm -r /dev/ttyUSB0 /run/systemd/system/dicebox.service.d; systemctl daemon-reload")


def test_a_part_that_does_not_answer_is_reported_on_the_boot_drive_once(box):
    report, check = "/boot/firmware/dicebox-doctor.txt", "systemctl start dicebox-report"
    box.wait_for("systemctl show --property SubState dicebox-report.timer | grep elapsed")
    box.run(f"cp {CONFIG} /run/good.toml; printf '[[displays]]\\naddress = 0x3D' >> {CONFIG}")
    findings = box.run(f"{check}; cat {report}")
    assert ("0x3D does not answer" in findings, "North" in findings) == (True, False)
    assert box.run(f"touch -d 2020-06-01 {report}; {check}; date -r {report} +%Y") == "2020"
    box.run(f"cp /run/good.toml {CONFIG}; {check}; test ! -e {report}")


def test_a_broken_configuration_keeps_the_game_going(box):
    box.run(f"cp {CONFIG} /run/good.toml; echo 'tap ms = = ' >> {CONFIG}")
    box.restart()  # gpio_chip can come only from the last good file
    box.press("keep keep")  # the first dismisses the mistake
    assert box.game() == ([20, 15], "East", 10)


def test_so_does_one_that_wants_a_pin_which_another_program_has(box):
    claim = "import lgpio, time; lgpio.gpio_claim_input(lgpio.gpiochip_open(0), 5); time.sleep(900)"
    box.run(f"systemd-run --unit rival --working-directory /tmp python3 -c '{claim}'")
    box.wait_for(f"test $({CLAIMED} | wc -l) = 5")
    box.run(f"sed 's/^hold = 4/&\\nnext = 5/' /run/good.toml > {CONFIG}")
    box.restart()
    box.run("journalctl --unit dicebox | grep 'cannot use GPIO5.*the last good settings'")
    box.press("keep keep")
    assert box.game() == ([20, 15], "East", 15)
    box.run("systemctl stop dicebox")
    assert "GPIO5, for lamps.next, is held by another program" in box.as_owner("dicebox doctor")[1]
    box.run(f"systemctl stop rival; cp /run/good.toml {CONFIG}")


def test_the_self_test_hears_the_real_pins(box):
    test = "runuser --user north -- dicebox doctor --self-test"
    box.run(f"cd /; {test} &> /run/self-test &")
    box.run("until grep -qe KEEP -e Error /run/self-test; do sleep 0.5; done")
    box.press("keep hold next")
    box.wait_for("grep 'Every button works' /run/self-test && ! pgrep --uid north")
    box.restart()
    status, output = box.as_owner("dicebox doctor --self-test")
    assert (status, "the box is running" in output) == (1, True)


def test_jumps_of_the_clock_change_nothing(box):
    daemon, now = box.service("MainPID"), box.run("date +%s")
    for date in ("2036-01-01", "2001-01-01", f"@{now}"):
        box.run(f"date --set {date}")
        box.press("keep")
    assert (box.game(), box.service("MainPID")) == (([20, 15], "East", 30), daemon)


@pytest.mark.parametrize(
    ("fault", "cure", "points"),
    [(FILL_THE_DISK, "rm /filler", 35), (MAKE_IT_READ_ONLY, "mount -o remount,rw /", 40)],
    ids=["full", "read-only"],
)
def test_it_starts_on_a_disk_that_takes_nothing_and_catches_up(box, fault, cure, points):
    box.run(f"systemctl stop dicebox; {fault}")
    box.restart()
    box.press("keep")
    assert box.saved_game() == ([20, 15], "East", points - 5)
    box.run(f"{cure}; sleep 6")
    assert box.saved_game() == ([20, 15], "East", points)
    box.run("mount -o remount,rw /boot/firmware")


def test_a_damaged_journal_is_set_aside_and_the_game_goes_on(box):
    box.run("systemctl stop dicebox; printf spoilt 1<> /var/lib/dicebox/journal.sqlite3")
    box.restart()
    box.press("keep keep")
    assert box.saved_game() == ([20, 15], "East", 45)
    assert box.run("head -c 6 /var/lib/dicebox/damaged-1/journal.sqlite3") == "spoilt"


def test_an_upgrade_keeps_the_configuration_and_the_games(box):
    boot_files = "sha256sum /boot/firmware/* | grep -v dicebox-doctor"
    old, kept = box.release(), (box.run(boot_files), box.game())
    box.run(f"echo '# a newer version' >> {RUN_COMMAND}")
    assert "reboot" not in box.install()
    assert (box.run(boot_files), box.game()) == kept
    assert box.run("ls -d /opt/dicebox/releases/*") == box.release() != old
    box.run(f"grep -q {box.release()}/ /proc/{box.service('MainPID')}/maps")
    box.run("grep 'a newer version' /opt/dicebox/current/lib/*/site-packages/pi_app/cli/run.py")


def test_an_upgrade_that_cannot_be_built_never_stops_the_game(box):
    before = box.release(), box.service("MainPID")
    status, output = box.as_owner(INSTALL.replace("sudo", "sudo PIP_FIND_LINKS=/nowhere"))
    assert status == 1
    assert output.endswith("The upgrade failed, and the old version is still in place.")
    assert (box.run("ls -d /opt/dicebox/releases/*"), box.service("MainPID")) == before


def test_an_upgrade_that_does_not_start_is_taken_back(box):
    before = box.release(), box.game(), box.run("systemctl cat dicebox")
    box.run(f"cp {RUN_COMMAND} /run/run.py")
    box.run(f"echo 'command.callback = lambda **_: 1 / 0' >> {RUN_COMMAND}")
    box.run("echo '# a newer unit' >> /home/north/dicebox/systemd/dicebox.service")
    status, output = box.as_owner(INSTALL)
    box.run(f"cp /run/run.py {RUN_COMMAND}")
    assert status == 1
    assert "ZeroDivisionError" in output
    assert output.endswith("The upgrade failed, and the old version is still in place.")
    assert box.service("ActiveState") == "active"
    releases = box.run("ls -d /opt/dicebox/releases/*")
    assert (releases, box.game(), box.run("systemctl cat dicebox")) == before


def test_turns_played_on_a_version_that_fails_its_trial_are_kept(box):
    before, (scores, up, points) = box.release(), box.game()
    box.begin_trial(raises_format=False)
    box.press("keep")
    output = box.fail_trial()
    assert "cannot read" not in output
    assert (box.release(), box.game()) == (before, (scores, up, points + 5))
    assert box.run("ls /var/lib/dicebox | grep -c upgrade || true") == "0"


def test_a_failed_version_that_raised_the_format_gives_the_journal_back(box):
    """In a state folder of the owner's choice, whose name has a space."""
    folder = "/var/lib/dicebox/our games"
    box.run(f"systemctl stop dicebox; install -d -o dicebox -g dicebox '{folder}'")
    box.run(f"cp -p /var/lib/dicebox/journal.sqlite3* '{folder}'")
    box.run(f"sed -i '1i state_dir = \"{folder}\"' {CONFIG}; systemctl start dicebox")
    box.press("keep")
    before = box.release(), box.game()
    box.begin_trial(raises_format=True)
    box.press("keep")
    assert f"{folder}/failed-upgrade-1" in box.fail_trial()
    assert (box.release(), box.game()) == before
    assert "from a newer" in box.attempt(f"dicebox export --state-dir '{folder}'/failed-*-1")[1]
    assert box.run("find /var/lib/dicebox ! -user dicebox -o -name before-upgrade") == ""
    box.press("keep")
    assert box.saved_game() == box.game() != before[1]
    box.run(f"sed -i 1d {CONFIG}")
    box.restart()


def test_a_power_cut_in_a_trial_leaves_the_way_back_open(box):
    before = box.release(), box.game()
    box.begin_trial(raises_format=True)
    box.run("echo 1 / 0 >> /opt/dicebox/current/lib/*/site-packages/pi_app/cli/run.py; sync")
    box.cut_power()
    box.switch_on()
    box.run("touch /run/give-up-on-the-network; systemctl start sysinit.target")
    output = box.as_owner(INSTALL.replace("sudo", "sudo PIP_FIND_LINKS=/nowhere"))[1]
    assert "/var/lib/dicebox/failed-upgrade-1" in output
    assert (box.run("ls -d /opt/dicebox/releases/*"), box.game()) == before


def test_an_import_with_sudo_leaves_a_journal_that_the_service_can_write(box):
    box.run("systemctl stop dicebox")
    assert box.led() == "heartbeat"
    sheet = r"rule open 5\nplayers Red, Blue\nadd 70\nhold\n"
    assert box.as_owner(f"printf '{sheet}' | sudo dicebox import -")[0] == 0
    assert box.run("find /var/lib/dicebox ! -user dicebox") == ""
    box.run("systemctl start dicebox")
    box.press("keep")
    assert box.game() == ([70, 0], "Blue", 5)


def test_the_menu_powers_it_off_while_somebody_is_logged_in(box):
    box.run("systemd-run --uid north --property PAMName=login sleep infinity")
    box.wait_for("loginctl list-sessions | grep north")
    box.press("hold")
    box.pair()
    box.open_settings()
    box.choose("Shut down", backwards=True)
    box.press("next")
    box.send("/job/guest/press keep")
    box.wait_until_off()
    assert "reboot: Power down" in box.console.read_text(errors="replace")
    box.switch_on()
    box.wait_until_ready()
    box.finish_booting()
    assert box.game() == ([70, 5], "Red", 0)


def test_uninstalling_leaves_only_the_configuration_and_the_games(box):
    box.install("--uninstall")
    assert box.attempt("pgrep dicebox || id dicebox")[0] != 0
    assert box.run("find /etc /opt /usr/local -name '*dicebox*' ! -name dicebox.service.d") == ""
    assert box.run(f"cat {BOOT_CONFIG}") == STOCK_BOOT_CONFIG
    box.run(f"cmp {CONFIG} /job/guest/dicebox.toml")
    box.install("--uninstall")


def test_installing_again_with_the_tower_resumes_the_game(box):
    assert "daemon-reload" not in box.install("--tower")
    box.run("dicebox-tower --help")
    box.press("keep")
    assert box.game() == ([70, 5], "Red", 35)  # The imported game has the usual least hold.
