"""The small file that keeps what `calibrate` found: the tray, and the size of a die."""

import os
from pathlib import Path

import msgspec

from pi_app.system.files import write_atomically

from .errors import TowerError

# The card's first partition, which an overlay on the root file system leaves writable.
BOOT = Path("/boot/firmware")
_LONGEST = 4096  # bytes

Rectangle = tuple[int, int, int, int]  # left, top, right, bottom


class Calibration(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    picture: tuple[int, int]  # width, height
    tray: Rectangle
    die_px: float
    camera: str = "auto"

    def __post_init__(self) -> None:
        (width, height), (left, top, right, bottom) = self.picture, self.tray
        if not (0 <= left < right <= width and 0 <= top < bottom <= height):
            raise ValueError("the tray is not inside the picture")
        if not 0 < self.die_px <= min(right - left, bottom - top):
            raise ValueError("a die does not fit in the tray")


def usual_file() -> Path:
    if (BOOT / "config.txt").exists():
        return BOOT / "dicebox-tower.json"
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "dicebox-tower.json")


def load(file: Path) -> Calibration:
    try:
        with file.open("rb") as stored:
            text = stored.read(_LONGEST).removeprefix(b"\xef\xbb\xbf")
        return msgspec.json.decode(text, type=Calibration)
    except OSError as error:
        raise TowerError(f"cannot read {file}: {error.strerror}") from None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise TowerError(f"{file} is not a calibration: {error}") from None


def check_writable(file: Path) -> None:
    """Fail early if the file cannot be written, so that nobody throws dice for nothing."""
    folder = next(parent for parent in file.absolute().parents if parent.exists())
    if file.is_dir() or not folder.is_dir() or not os.access(folder, os.W_OK):
        raise TowerError(f"cannot write {file}: use sudo, or give another with --calibration")


def save(calibration: Calibration, file: Path) -> None:
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        text = msgspec.json.format(msgspec.json.encode(calibration), indent=0)
        write_atomically(file, text + b"\n")
    except OSError as error:
        raise TowerError(f"cannot write {file}: {error.strerror}") from None
