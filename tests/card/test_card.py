"""`dicebox card` on a folder that stands in for the drive. Nothing is fetched."""

import os
import shutil
import subprocess
import sys
from errno import EIO
from pathlib import Path
from types import SimpleNamespace

import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from pi_app.card import bundle, drive, writer
from pi_app.card.bundle import support_files
from pi_app.cli import card, main
from pi_app.config.file import load_config
from pi_app.config.settings import Config
from tests.card.image import CONFIG, CUSTOMISED, IMAGERS_FILES, PLAIN, write_image

ROOT = Path(__file__).parents[2]


@pytest.fixture
def boot(tmp_path, monkeypatch):
    def gather_wheels(scratch, machine, camera):
        names = ["dicebox", *["opencv"] * camera]
        for name in names:
            (scratch / f"{name}-1-{machine}.whl").write_text(name)
        return sorted(scratch.glob("*.whl"))

    monkeypatch.setattr(card, "gather_wheels", gather_wheels)
    monkeypatch.setattr(os, "fsync", lambda handle: None)
    monkeypatch.setattr(bundle, "support_files", lambda: {"systemd/setup.sh": b"exit"})
    return write_image(tmp_path / "boot fs")


def call(*arguments):
    return CliRunner().invoke(main, ["card", *map(str, arguments)], catch_exceptions=False)


def prepare(boot, *options):
    result = call(boot, *options)
    assert result.exit_code == 0, result.output
    return result.output


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def setup_file(boot, name):
    return (boot / "dicebox-setup" / name).read_text().strip()


def wheels(boot):
    return sorted(file.name for file in boot.glob("dicebox-setup/wheels/*"))


def boot_once(boot):
    """Leave the drive as a Pi does after a first install."""
    drive.write(boot / "cmdline.txt", drive.read(boot / "cmdline.txt").replace(" resize", ""))
    for name in ("request", "first-install"):
        (boot / "dicebox-setup" / name).unlink(missing_ok=True)


def test_a_plain_card_gets_the_smallest_build_and_files_that_match_their_sums(boot, monkeypatch):
    monkeypatch.setattr(bundle, "support_files", support_files)
    assert "dicebox.local" in prepare(boot)
    assert load_config(boot / "dicebox.toml") == Config()
    assert setup_file(boot, "request") == "systemd/install.sh"
    assert (setup_file(boot, "first-install"), wheels(boot)) == (
        "dicebox",
        ["dicebox-1-aarch64.whl"],
    )
    assert "gpio=" not in (boot / "config.txt").read_text()
    assert (boot / "vendor-data").read_text().startswith("#cloud-boothook\n")
    subprocess.run(["sha256sum", "-c", "SHA256SUMS"], cwd=boot / "dicebox-setup", check=True)


def test_imagers_settings_are_kept_to_the_byte(boot):
    write_image(boot, CUSTOMISED)
    said = prepare(boot, "--build", "reference", "--tower")
    for name in (*IMAGERS_FILES, "cmdline.txt"):
        assert (boot / name).read_text() == CUSTOMISED[name]
    assert ("kitchen.local" in said, "country" in said) == (True, False)
    assert setup_file(boot, "request") == "systemd/install.sh --tower"
    assert "opencv-1-aarch64.whl" in wheels(boot)


@pytest.mark.parametrize("build", [*writer.builds()[:-1], "Reference", None])
def test_each_build_takes_names_as_they_are_typed(boot, build):
    prepare(
        boot, *(["--build", build] if build else []), "--players", ' Łucja,"Red" \\1 , O\'Blue,'
    )
    config = load_config(boot / "dicebox.toml")
    assert config.players == ("Łucja", '"Red" \\1', "O'Blue")
    built = load_config(ROOT / f"hardware/builds/{(build or 'smallest').lower()}.toml")
    assert (config.displays, config.buttons) == (built.displays, built.buttons)
    driven = [line for line in drive.boot_block(boot).split() if line.startswith("gpio=")]
    assert driven == (["gpio=4=op,dh"] if build in ("reference", "Reference") else [])


@pytest.mark.parametrize("text", [CONFIG, CONFIG.replace("\n", "\r\n"), "# caf\xe9", ""])
def test_config_txt_is_as_the_installer_would_leave_it_so_no_reboot_is_needed(boot, text):
    (file := boot / "config.txt").write_bytes(text.encode("latin-1"))
    script = 'source systemd/boot-config.sh; with_block "$0" "$(boot_settings "$1")"'
    pins = "dtparam=i2c_arm=on\ndtparam=spi=on"
    installers = subprocess.check_output(["bash", "-c", script, file, pins], cwd=ROOT)
    for _ in range(2):
        prepare(boot)
        assert file.read_bytes() == installers
    assert [copy.read_bytes() for copy in boot.glob("*.bak")] == [text.encode("latin-1")]


def test_the_boot_lamp_moves_off_a_pin_that_now_has_a_switch(boot):
    prepare(boot, "--build", "reference")
    assert "gpio=4=op,dh" in drive.boot_block(boot)
    boot_once(boot)
    (boot / "dicebox.toml").write_text("[buttons]\nundo = 4")
    prepare(boot)
    assert "gpio=" not in (boot / "config.txt").read_text()


def test_a_card_in_use_is_upgraded_and_keeps_its_configuration_whatever_is_asked(boot):
    prepare(boot, "--build", "matrix")
    boot_once(boot)
    (boot / "dicebox.toml").write_bytes(kept := "bedtime = 22\r\n".encode("utf-16"))
    (boot / "dicebox-setup/wheels/old-0.whl").touch()
    (boot / "dicebox-error.txt").touch()
    said = prepare(boot, "--build", "matrix", "--players", "Red, Blue")
    assert ("upgrades itself" in said, "is kept" in said) == (True, True)
    assert (boot / "dicebox.toml").read_bytes() == kept
    assert wheels(boot) == ["dicebox-1-aarch64.whl", "opencv-1-aarch64.whl"]
    assert not (boot / "dicebox-setup/first-install").exists()
    assert not (boot / "dicebox-error.txt").exists()


def test_before_the_first_install_a_slip_can_be_corrected_and_nothing_is_lost(boot):
    prepare(boot, "--build", "matrix", "--players", "Red, Blue")
    first = (boot / "dicebox.toml").read_bytes()
    prepare(boot, "--players", "North, East")
    config = load_config(boot / "dicebox.toml")
    assert (config.players, config.displays[0].driver) == (("North", "East"), "max7219")
    second = (boot / "dicebox.toml").read_bytes()
    prepare(boot, "--build", "hat")
    copies = sorted(boot.glob("dicebox.toml.*.bak"))
    assert [copy.read_bytes() for copy in copies] == [first, second]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("players", ["", 'Players = [\r\n  "Red",\r\n  "Blue",\r\n]\r\n'])
def test_names_go_into_a_configuration_however_it_was_saved(boot, encoding, players):
    (boot / "dicebox.toml").write_bytes(f"# café\r\n{players}bedtime = 22\r\n".encode(encoding))
    prepare(boot, "--players", "Zoë, East")
    config = load_config(boot / "dicebox.toml")
    assert (config.players, config.bedtime) == (("Zoë", "East"), 22)


@pytest.mark.parametrize(
    "text",
    [
        '[rules]\n# players = ["Red"]\nopen = 50',
        'bedtime = 22\n  [rules]\n#players = ["Red"]\nopen = 50',
        '"players" = [\n  "Red]",  # first\n  "Blue",\n]\n# kept\n[rules]\nopen = 50',
        "\tplayers: Red, Blue\n# kept\n[rules]\nopen = 50",
        '# players = ["Red"]\n# kept\nrules.open = 50',
    ],
)
def test_names_go_above_every_section_and_change_nothing_else(boot, text):
    (file := boot / "dicebox.toml").write_text(text)
    before = load_config(file)
    prepare(boot, "--players", "North, East")
    assert load_config(file) == replace(before, players=("North", "East"))
    assert file.read_text().count("# kept") == text.count("# kept")


def test_a_second_run_copes_with_macos_deleting_its_own_files(boot, monkeypatch):
    def unlink(path, *, dir_fd=None, real=os.unlink):
        for name in (path, Path(path).with_name(f"._{Path(path).name}")):
            if name is path or os.access(name, os.F_OK, dir_fd=dir_fd):
                real(name, dir_fd=dir_fd)

    prepare(boot)
    for name in (f"{start}{number}.whl" for number in range(20) for start in ("", "._")):
        (boot / "dicebox-setup/wheels" / name).touch()
    monkeypatch.setattr(os, "unlink", unlink)
    prepare(boot)
    assert wheels(boot) == ["dicebox-1-aarch64.whl"]


def test_the_hat_is_the_first_build_and_hidden_files_are_none(tmp_path, monkeypatch):
    write_image(tmp_path / "hardware/builds", dict.fromkeys(("a.toml", "._a.toml", "hat.toml"), ""))
    monkeypatch.setattr(bundle, "FILES", tmp_path)
    assert writer.builds() == ["hat", "a", "tower"]
    assert list(support_files()) == ["hardware/builds/a.toml", "hardware/builds/hat.toml"]


def test_a_mistake_in_the_configuration_is_reported_and_lights_no_pin(boot):
    (boot / "dicebox.toml").write_text("[buttons]\nkeap = 4")
    assert "did you mean keep" in prepare(boot)
    assert "gpio=" not in (boot / "config.txt").read_text()


@pytest.mark.parametrize(
    ("user_data", "name"),
    [("", "dicebox-tower"), ("hostname: kitchen", "kitchen-tower"), ('hostname: "tower"', "tower")],
)
def test_a_towers_own_card_has_another_name_and_stays_a_tower(boot, user_data, name):
    (boot / "user-data").write_text(f"#cloud-config\n{user_data}\n")
    prepare(boot, "--build", "tower")
    assert setup_file(boot, "first-install") == name
    assert "dtoverlay=dwc2,dr_mode=peripheral" in drive.boot_block(boot)
    boot_once(boot)
    prepare(boot)
    assert setup_file(boot, "request") == "firmware/install.sh"
    assert not (boot / "dicebox.toml").exists()
    assert "in use as a tower" in call(boot, "--build", "smallest").output


def test_a_card_that_booted_without_dicebox_has_cloud_init_read_it_again(boot):
    boot_once(write_image(boot, CUSTOMISED))
    prepare(boot)
    assert (boot / "cmdline.txt").read_text().endswith("regdom=GB ds=nocloud\n")


@pytest.mark.parametrize(("failed_once", "name"), [(True, "dicebox"), (False, "")])
def test_a_card_that_has_booted_is_renamed_only_after_a_failed_install(boot, failed_once, name):
    if failed_once:
        prepare(boot)
    (boot / "cmdline.txt").write_text("console=tty1")
    prepare(boot)
    assert setup_file(boot, "first-install") == name


def test_the_wifi_country_is_set_once(boot):
    assert "No Wi-Fi country" in prepare(boot)
    for country in ("de", "uk"):
        assert "No Wi-Fi country" not in prepare(boot, "--country", country)
    expected = f"{PLAIN['cmdline.txt'].strip()} cfg80211.ieee80211_regdom=GB\n"
    assert (boot / "cmdline.txt").read_text() == expected


@pytest.mark.parametrize(
    ("changes", "options", "reason"),
    [
        ({"start4.elf": None}, [], "not a Raspberry Pi's boot partition"),
        ({"config.txt": None}, [], "not a Raspberry Pi's boot partition"),
        ({"issue.txt": None}, [], "does not hold Raspberry Pi OS"),
        ({"kernel7.img": ""}, [], "32-bit"),
        ({"user-data": None}, [], "Bookworm"),
        ({"issue.txt": "Raspberry Pi reference 2025-10-01"}, [], "from before 2025-11-24"),
        ({"vendor-data": "#cloud-config"}, [], "belongs to another program"),
        ({}, ["--players", "Red, red"], "Red"),
        ({}, ["--country", "England"], "two letters"),
        ({}, ["--build", "tower", "--players", "Red, Blue"], "neither --players nor --tower"),
    ],
)
def test_a_refusal_names_the_cause_and_changes_nothing(boot, changes, options, reason):
    for name, text in changes.items():
        (boot / name).unlink() if text is None else (boot / name).write_text(text)
    before, result = files(boot), call(boot, *options)
    assert (result.exit_code, files(boot)) == (1, before)
    assert reason.lower() in result.output.lower()


@pytest.mark.parametrize(("free", "fetched"), [(5_000_000, False), (35_000_000, True)])
def test_the_space_is_checked_before_anything_is_written(boot, monkeypatch, free, fetched):
    (big := boot.with_name("big.whl")).write_bytes(bytes(26_000_000))
    monkeypatch.setattr(card, "gather_wheels", lambda *_, camera: [big])
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=free))
    before, result = files(boot), call(boot)
    assert (result.exit_code, files(boot), "Fetching" in result.output) == (1, before, fetched)
    assert f"has room for {free // 10**6} MB" in result.output


def test_a_copy_that_is_cut_short_leaves_no_request_and_can_be_run_again(boot, monkeypatch):
    def fail(path):
        if path.suffix == ".whl":
            raise OSError(EIO, "Input/output error", str(path))

    prepare(boot)
    with monkeypatch.context() as patch:
        patch.setattr(writer, "sync", fail)
        assert "Input/output error" in call(boot).output
    assert not (boot / "dicebox-setup/request").exists()
    assert "LED flickers" in prepare(boot)


def test_the_drive_is_found_among_the_mounts_unless_there_are_none_or_two(boot, monkeypatch):
    def mount(*folders):
        lines = (f"/dev/sdb1 {str(f).replace(' ', chr(92) + '040')} vfat rw 0 0\n" for f in folders)
        (boot.parent / "mounts").write_text("".join(lines))

    monkeypatch.setattr(drive, "_MOUNTS", boot.parent / "mounts")
    monkeypatch.setattr(sys, "platform", "linux")
    mount(boot.parent)
    assert "take it out and put it back" in call().output
    mount(boot, write_image(boot.with_name("other")))
    assert "several cards" in call().output
    mount(boot.parent, boot)
    assert (call().exit_code, (boot / "vendor-data").exists()) == (0, True)


def test_a_checkout_with_windows_line_ends_gives_scripts_that_run(boot, monkeypatch):
    monkeypatch.setattr(bundle, "support_files", support_files)
    copy = boot.with_name("checkout")
    for name, data in (original := bundle.support_files()).items():
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        (copy / name).write_bytes(data.replace(b"\n", b"\r\n"))
    monkeypatch.setattr(bundle, "FILES", copy)
    prepare(boot)
    assert (boot / "dicebox-setup/systemd/setup.sh").read_bytes() == original["systemd/setup.sh"]
    assert b"\r" not in (boot / "vendor-data").read_bytes() + (boot / "config.txt").read_bytes()


AS_ON_WINDOWS = """
import os, sys
import click, subprocess, shutil, tempfile, asyncio  # before the modules that they import go
for name in ("fcntl", "termios", "tty", "pty", "pwd", "grp", "resource"):
    sys.modules[name] = None
for name in ("fork", "geteuid", "getuid", "statvfs", "chown", "O_DIRECTORY", "O_NONBLOCK"):
    delattr(os, name)
from pi_app.cli import main
for arguments in sys.argv[1:]:
    try:
        main(arguments.split())
    except SystemExit:
        print("=====")
"""


def test_it_starts_without_the_modules_that_windows_lacks():
    expected = {
        "card E:": "there is no E:",
        "--help": "Make a Raspberry Pi OS card",
        "sim --demo": "run it under WSL",
    }
    command = [sys.executable, "-uc", AS_ON_WINDOWS, *expected]
    output = subprocess.check_output(command, stderr=subprocess.STDOUT, text=True)
    for words, said in zip(expected.values(), output.split("=====")[:-1], strict=True):
        assert words in said
    assert "Traceback" not in output
