"""Finds and checks a Pi's boot partition, and edits the two files that the firmware reads."""

import os
import re
import shutil
import string
import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

from pi_app.system.files import write_atomically

# systemd/boot-config.sh marks its block of config.txt with the same two lines.
_BEGINS, _ENDS = "# dicebox begins: its installer rewrites these lines", "# dicebox ends"
_BLOCK = re.compile(f"^{_BEGINS}(?:(?!{_BEGINS}).)*?^{_ENDS}[^\n]*\n?", re.MULTILINE | re.DOTALL)
_MOUNTS = Path("/proc/mounts")
_FIRST_USABLE_IMAGE = "2025-11-24"  # The cloud-init of earlier ones does not read vendor-data.
_WRITE_AGAIN = "Write the current Raspberry Pi OS Lite (64-bit) to it with Imager 2"


class CardError(Exception):
    """The card cannot be prepared. The message names the cause and what to do."""


def find_drive() -> Path:
    found = [folder for folder in _mounted() if _is_boot_partition(folder)]
    if len(found) > 1:
        raise CardError(f"there are several cards; name one of {', '.join(map(str, found))}")
    if not found:
        raise CardError(
            "no Raspberry Pi card was found. Imager ejects the card when it finishes, so take it "
            "out and put it back. If a drive called bootfs is there, give its path"
        )
    return found[0]


def check_drive(drive: Path) -> None:
    if not os.access(drive, os.F_OK):
        raise CardError(f"there is no {drive}")
    if not _is_boot_partition(drive):
        raise CardError(
            f"{drive} is not a Raspberry Pi's boot partition. That is the drive called bootfs, "
            "which holds config.txt, cmdline.txt and start4.elf"
        )
    image = re.match(r"Raspberry Pi reference (\d{4}-\d\d-\d\d)", read(drive / "issue.txt"))
    if not image:
        raise CardError(f"{drive} does not hold Raspberry Pi OS. {_WRITE_AGAIN}")
    if any(drive.glob("kernel7*.img")) or not (drive / "kernel8.img").exists():
        raise CardError(f"{drive} holds the 32-bit Raspberry Pi OS. {_WRITE_AGAIN}")
    has_cloud_init = all((drive / name).exists() for name in ("user-data", "meta-data"))
    if image[1] < _FIRST_USABLE_IMAGE or not has_cloud_init:
        raise CardError(
            f"{drive} holds Bookworm, or a Trixie from before {_FIRST_USABLE_IMAGE}, which cannot "
            f"install by itself. {_WRITE_AGAIN}, or install over SSH as docs/install.md says"
        )
    if (theirs := read(drive / "vendor-data")).strip() and "dicebox-setup" not in theirs:
        raise CardError(f"{drive / 'vendor-data'} belongs to another program; move it away first")
    if not os.access(drive, os.W_OK):
        raise CardError(f"{drive} cannot be written. Check the lock switch on the card's adapter")


def check_space(drive: Path, needed: int, freed: Path) -> None:
    """Refuse unless `needed` bytes would fit once the folder `freed` is deleted."""
    free = shutil.disk_usage(drive).free + sum(file.stat().st_size for file in freed.rglob("*"))
    if free < needed:
        raise CardError(
            f"{drive} has room for {free // 10**6} MB, and dicebox needs {-(-needed // 10**6)} MB. "
            "Delete any files of your own from it"
        )


def read(file: Path) -> str:
    """Return a file's text, or nothing if it is missing. `write` gives back the same bytes."""
    try:
        return file.read_bytes().decode(errors="surrogateescape")
    except FileNotFoundError:
        return ""


def write(file: Path, text: str) -> None:
    if not file.exists() or read(file) != text:
        write_atomically(file, text.encode(errors="surrogateescape"))


def boot_block(drive: Path) -> str:
    """Return dicebox's block of config.txt, or nothing if there is none."""
    block = _BLOCK.search(read(drive / "config.txt"))
    return block[0] if block else ""


def set_boot_block(drive: Path, settings: str) -> None:
    """Make the installer's edit of config.txt now, so that the first boot needs no second one."""
    old, block = read(drive / "config.txt"), f"{_BEGINS}\n{settings}{_ENDS}\n"
    new, replaced = _BLOCK.subn(lambda _: block, old, count=1)
    if not replaced:
        new += block if old.endswith("\n") or not old else f"\n{block}"
    if new != old:
        back_up(drive / "config.txt")
        write(drive / "config.txt", new)


def back_up(file: Path) -> Path:
    """Copy a file to a name that no earlier copy has, and return that."""
    copies = (file.with_name(f"{file.name}.dicebox-{number}.bak") for number in count(1))
    write(copy := next(copy for copy in copies if not copy.exists()), read(file))
    return copy


def has_booted(drive: Path) -> bool:
    """A new image asks for its root partition to be grown, and its first boot removes that word."""
    return "resize" not in read(drive / "cmdline.txt").split()


def make_cloud_init_reread(drive: Path) -> None:
    """Have a card that has already booted notice a new vendor-data.

    Imager repeats the instance id on the kernel's command line, which lets cloud-init use its
    cache. The id stays in meta-data, so Imager's settings are not applied a second time.
    """
    file = drive / "cmdline.txt"
    write(file, re.sub(r"(ds=nocloud);i=[^\s;]*", r"\1", read(file)))


def wifi_country(drive: Path) -> str | None:
    setting = re.search(r"cfg80211\.ieee80211_regdom=(\w+)", read(drive / "cmdline.txt"))
    return setting[1] if setting else None


def set_wifi_country(drive: Path, country: str) -> None:
    """Name the country on the kernel's command line, as Imager and raspi-config do."""
    rest = re.sub(r"\s*cfg80211\.ieee80211_regdom=\S*", "", read(drive / "cmdline.txt")).strip()
    write(drive / "cmdline.txt", f"{rest} cfg80211.ieee80211_regdom={country}\n")


def imagers_host_name(drive: Path) -> str | None:
    setting = re.search(r"""^hostname: *["']?([\w-]+)""", read(drive / "user-data"), re.MULTILINE)
    return setting[1] if setting else None


def _is_boot_partition(folder: Path) -> bool:
    with suppress(OSError):  # A card reader with no card is a drive that cannot be read.
        return all(
            (folder / name).is_file() for name in ("config.txt", "cmdline.txt", "start4.elf")
        )
    return False


def _mounted() -> Iterator[Path]:
    if sys.platform == "win32":
        yield from (Path(f"{letter}:/") for letter in string.ascii_uppercase[2:])
    elif sys.platform == "darwin":
        yield from sorted(Path("/Volumes").iterdir())
    else:
        for mount in read(_MOUNTS).splitlines():
            _, place, kind, *_ = mount.split()
            # A Pi that is running this has its own card under /boot. WSL's drives are 9p.
            if kind in ("vfat", "9p", "drvfs") and not place.startswith("/boot"):
                yield Path(place.replace("\\040", " "))
