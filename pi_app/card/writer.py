"""Decides what one card needs, and writes it in an order that is safe to interrupt."""

import hashlib
import shutil
from collections.abc import Callable
from pathlib import Path

from msgspec import Struct

from pi_app.card import bundle, drive
from pi_app.card.boot_pins import boot_pins
from pi_app.card.drive import CardError
from pi_app.config.file import ConfigError, load_config, with_players
from pi_app.config.settings import Config
from pi_app.system.files import sync
from pi_app.text import lines_of

TOWER_BUILD = "tower"
_EASIEST_BUILD = "hat"
_SPARE_BYTES = 10_000_000  # for FAT's rounding, and the files that the Pi writes
_LEAST_BYTES = 20_000_000  # No set of wheels is smaller.


class CardOptions(Struct, frozen=True):
    build: str | None = None
    players: tuple[str, ...] = ()
    camera: bool = False  # The box reads the dice itself, from a camera on its own Pi.
    country: str | None = None


def builds() -> list[str]:
    names = (file.stem for file in bundle.files_under(bundle.FILES / "hardware/builds", "*.toml"))
    return [*sorted(names, key=lambda name: name != _EASIEST_BUILD), TOWER_BUILD]


class CardWriter:
    """Building one checks the drive and the options. Only `write` changes the card."""

    def __init__(self, boot: Path, options: CardOptions) -> None:
        drive.check_drive(boot)
        self._boot, self._options, self._setup = boot, options, boot / "dicebox-setup"
        self.notes: list[str] = []  # for the builder
        block = drive.boot_block(boot)
        self.in_use = bool(block) and not (self._setup / "first-install").exists()
        was_tower = "dwc2" in block
        self.is_tower = options.build == TOWER_BUILD if options.build else was_tower
        if self.in_use and self.is_tower != was_tower:
            raise CardError(
                f"this card is in use as {'a tower' if was_tower else 'a box'}. To change that, "
                "write it again with Imager, which erases it"
            )
        if self.is_tower and (options.players or options.camera):
            raise CardError("a tower's own card takes neither --players nor --tower")
        # The laptop cannot see whether a box in use has a camera, so an upgrade carries OpenCV.
        self.needs_opencv = self.is_tower or options.camera or self.in_use
        self.host_name = None if self.in_use else self._choose_host_name()
        self._configuration = None if self.is_tower else self._choose_configuration()
        drive.check_space(boot, _LEAST_BYTES + _SPARE_BYTES, self._setup)

    def contents(self, wheels: list[Path]) -> dict[str, bytes]:
        """Return the files of the setup folder, having checked that they fit."""
        files = bundle.support_files() | {
            f"wheels/{each.name}": each.read_bytes() for each in wheels
        }
        sums = (f"{hashlib.sha256(data).hexdigest()}  {name}\n" for name, data in files.items())
        files["SHA256SUMS"] = "".join(sums).encode()
        drive.check_space(self._boot, sum(map(len, files.values())) + _SPARE_BYTES, self._setup)
        return files

    def write(self, contents: dict[str, bytes], progress: Callable[[int], None]) -> None:
        boot, setup = self._boot, self._setup
        if drive.has_booted(boot) and not setup.exists():
            drive.make_cloud_init_reread(boot)
        self._clear_setup()
        if not self.in_use:
            drive.write(setup / "first-install", f"{self.host_name or ''}\n")
        for name, data in contents.items():
            _copy(data, setup / name, progress)
        if self._options.country:
            drive.set_wifi_country(boot, self._options.country)
        if self.is_tower:
            drive.set_boot_block(boot, _text("firmware/systemd/config.txt"))
            request = "firmware/install.sh"
        else:
            if self._configuration is not None:
                self._write_configuration(self._configuration)
            drive.set_boot_block(boot, _text("systemd/config.txt") + self._boot_pins())
            request = "systemd/install.sh --tower" if self._options.camera else "systemd/install.sh"
        drive.write(boot / "vendor-data", _text("systemd/vendor-data"))
        (boot / "dicebox-error.txt").unlink(missing_ok=True)
        drive.write(setup / "request", f"{request}\n")

    def _clear_setup(self) -> None:
        self._setup.mkdir(exist_ok=True)
        (self._setup / "request").unlink(missing_ok=True)
        sync(self._setup)
        for folder in filter(Path.is_dir, list(self._setup.iterdir())):
            # macOS deletes ._x along with x, which Python before 3.13 takes for a failure.
            shutil.rmtree(folder, ignore_errors=True)
            if folder.exists():
                shutil.rmtree(folder)

    def _choose_host_name(self) -> str | None:
        """Imager offers the same name for every card, so a tower must not keep the box's."""
        name = drive.imagers_host_name(self._boot)
        if self.is_tower:
            return name if name and "tower" in name.lower() else f"{name or 'dicebox'}-tower"
        # A card that has booted may have been named by hand, unless its first install failed.
        pending = drive.read(self._setup / "first-install").strip()
        return name or ("dicebox" if pending or not drive.has_booted(self._boot) else None)

    def _choose_configuration(self) -> str | None:
        """Return the text for dicebox.toml, or None if the file is to be left as it is."""
        file, build, players = (
            self._boot / "dicebox.toml",
            self._options.build,
            self._options.players,
        )
        if file.exists() and not (build or players):
            return None
        if file.exists() and self.in_use:
            self.notes.append(
                f"{file} is kept, so --build and --players were not used. Edit that file, or "
                "delete it and run this again."
            )
            return None
        if file.exists() and not build:
            text = "\n".join(lines_of(file.read_bytes()))
        else:
            text = _text(f"hardware/builds/{build}.toml" if build else "systemd/dicebox.toml")
        return with_players(text, players) if players else text

    def _write_configuration(self, text: str) -> None:
        file = self._boot / "dicebox.toml"
        if file.exists() and drive.read(file) != text:
            self.notes.append(f"The card's earlier configuration is now {drive.back_up(file)}.")
        drive.write(file, text)

    def _boot_pins(self) -> str:
        try:
            return boot_pins(load_config(self._boot / "dicebox.toml"))
        except ConfigError as error:
            self.notes.append(f"The box will show a config error until this is corrected: {error}")
            return boot_pins(Config())


def _text(name: str) -> str:
    return bundle.support_file(name).decode()


def _copy(data: bytes, file: Path, progress: Callable[[int], None]) -> None:
    """Wait for each file to reach the card, so that the progress shown is true."""
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(data)
    sync(file)
    progress(len(data))
