"""The qemu guest, as seen from the host."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

HERE = Path(__file__).parent
CHECKOUT = HERE.parents[1]
PATIENCE_S = 3600  # The slowest command is an install, under emulation on a busy host.
# With programs at fixed addresses, qemu need not translate them again for each process.
_FOR_SPEED = "norandmaps mitigations=off init_on_alloc=0 cryptomgr.notests lsm=capability quiet"


class Machine:
    """Has two disks, which outlive a power cut, a read-only /job, and no network card."""

    def __init__(self, image, folder):
        self._image, self._folder = image, folder
        self._qemu = None
        self.console = folder / "console.log"
        subprocess.run(["cp", "--sparse=always", image / "root.img", folder], check=True)
        shutil.copytree(HERE / "guest", folder / "job/guest")
        self.job, self.drive = folder / "job", folder / "bootfs"
        self.kernel_options = ""

    @contextmanager
    def card_in_laptop(self):
        """Yield the boot partition's files as a folder, and then put the card back."""
        card = self._folder / "boot.img"
        shutil.rmtree(self.drive, ignore_errors=True)
        self.drive.mkdir()
        if card.exists():
            subprocess.run(["mcopy", "-s", "-i", card, "::*", self.drive], check=True)
        yield self.drive
        card.unlink(missing_ok=True)
        subprocess.run(["mkfs.vfat", "-F", "32", "-C", card, str(512 * 1024)], check=True)
        subprocess.run(["mcopy", "-s", "-i", card, *self.drive.iterdir(), "::"], check=True)

    def dicebox_card(self, *options):
        """Run the command on the card that is in the laptop, with wheels for this guest."""
        offline = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(self._image / "wheels-x86_64")}
        command = [sys.executable, "-m", "pi_app", "card", self.drive, "--machine=x86_64"]
        return subprocess.check_output([*command, *options], env=os.environ | offline, text=True)

    def add_checkout(self):
        shutil.copytree(self._image / "wheels-x86_64", self.job / "wheels")
        _copy_checkout(self.job / "dicebox")

    def switch_on(self):
        ours, theirs = socket.socketpair()
        with ours, theirs:
            ours.settimeout(PATIENCE_S)
            self._agent = ours.makefile("rw")
            command = self._command(theirs.fileno())
            self._qemu = subprocess.Popen(command, cwd=self._folder, pass_fds=[theirs.fileno()])
        self._answer()

    def shut_down(self):
        self.send("systemctl poweroff")
        self.wait_until_off()

    def cut_power(self):
        """Whatever the guest's kernel has not written out is lost."""
        if self._qemu:
            self._qemu.kill()
            self._qemu.wait()
            self._agent.close()

    def wait_until_off(self):
        assert self._qemu.wait(timeout=900) == 0
        self._agent.close()

    def send(self, command):
        self._agent.write(json.dumps(command) + "\n")
        self._agent.flush()

    def attempt(self, command):
        self.send(command)
        status, output = self._answer()
        print(f"# {command}\n{output}", end="")  # pytest shows this when a check fails.
        with (self._folder / "commands.log").open("a") as log:
            print(f"# {time.strftime('%X')} {command}\n{output}", end="", file=log)
        return status, output.strip()

    def run(self, command):
        status, output = self.attempt(command)
        assert status == 0, output
        return output

    def wait_for(self, command, seconds=900):
        deadline = time.monotonic() + seconds
        while self.attempt(command)[0]:
            if time.monotonic() > deadline:
                self.attempt("journalctl --boot --lines 60")
                raise TimeoutError(command)
            time.sleep(4)

    def _answer(self):
        line = self._agent.readline()
        assert line, f"the guest has stopped; see {self.console}"
        return json.loads(line)

    def _command(self, agent):
        # A Pi's firmware passes all of cmdline.txt. The rest of it names a Pi's disk and console.
        words = (self.drive / "cmdline.txt").read_text().split()
        options = [word for word in words if word.startswith(("ds=", "cfg80211."))]
        options += ["root=/dev/vda rw console=ttyS0 panic=-1", _FOR_SPEED, self.kernel_options]
        return [
            *("qemu-system-x86_64", "-nodefaults", "-no-reboot", "-display", "none"),
            # As much memory as a Pi Zero 2 W. Current NumPy needs more than qemu's default CPU.
            *("-accel", "tcg", "-cpu", "Nehalem", "-m", "512"),
            # The guest's clock counts a nanosecond for each instruction, about a Zero 2 W's pace,
            # so a busy host trips none of the guest's timeouts.
            *("-icount", "shift=0"),
            *("-kernel", self._image / "vmlinuz", "-initrd", self._image / "initrd.img"),
            *("-append", " ".join(options)),
            *("-drive", "file=root.img,format=raw,if=virtio"),
            *("-drive", "file=boot.img,format=raw,if=virtio"),
            *("-virtfs", "local,path=job,mount_tag=job,security_model=none,readonly=on"),
            *("-chardev", "file,id=console,path=console.log,append=on"),
            *("-serial", "chardev:console", "-device", "virtio-rng", "-device", "virtio-serial"),
            *("-chardev", f"socket,id=agent,fd={agent}"),
            *("-device", "virtserialport,chardev=agent,name=agent"),
        ]


def _copy_checkout(to):
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=CHECKOUT, text=True).split("\0"):
        if (CHECKOUT / name).is_file():
            (to / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, to / name)
