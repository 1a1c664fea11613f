"""The daemon on a real file system that fills up or is read-only: a tmpfs that only it can see."""

import io
import json
import os
import shlex
import shutil
import subprocess
import zipfile
from contextlib import contextmanager
from pathlib import Path

import pytest
from click.testing import CliRunner

from pi_app.cli import main
from pi_app.journal.format import COPY_NAME, FILE_NAME
from pi_app.journal.queries import load_saved
from pi_app.rules.state import state_of
from tests.conftest import DICEBOX

TURN = "tap 1 1 1 hold"
FILL, EMPTY = "cat /dev/zero > filler; true", "rm filler"
READ_ONLY, WRITABLE = "mount -o remount,ro .", "mount -o remount,rw ."


class Disk:
    def __init__(self, folder, holder):
        self._enter = ["nsenter", "-t", str(holder), "--user", "--mount", "--preserve-credentials"]
        self._folder = folder
        self.state = Path(f"/proc/{holder}/root{folder}/state")

    def do(self, command):
        shell = ["sh", "-c", f'cd "$0" && {command}', self._folder]
        return subprocess.run([*self._enter, *shell], check=True, capture_output=True).stdout

    @contextmanager
    def box(self, *options):
        """Gives a function that presses buttons, and returns the state on show."""
        sim = [*DICEBOX, "sim", "--script", "-", "--state-dir", self._folder / "state", *options]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        with subprocess.Popen([*self._enter, *sim], text=True, **pipes) as box:

            def play(line=""):
                print(f"{line}\nstate", file=box.stdin, flush=True)
                return json.loads(box.stdout.readline() or box.stderr.read())

            yield play
            self.log = box.communicate()[1]
        assert box.returncode == 0, self.log

    def saved(self, copy):
        return state_of(load_saved(Path(shutil.copytree(self.state, copy))).game)


@pytest.fixture
def disk(tmp_path):
    if not (shutil.which("unshare") and shutil.which("nsenter")):
        pytest.skip("needs util-linux")
    (folder := tmp_path / "disk").mkdir()
    mount = ["sh", "-c", 'mount -t tmpfs -o size=1m disk "$0" && echo mounted && cat', folder]
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    with subprocess.Popen(["unshare", "-rm", *mount], **pipes) as holder:
        if not holder.stdout.readline():
            pytest.skip("needs user namespaces")
        yield Disk(folder, holder.pid)


def scores(state):
    return [player["score"] for player in state["players"]], state.get("saved", True)


def test_on_a_disk_that_fills_and_then_turns_read_only_the_game_goes_on(disk, tmp_path):
    with disk.box("--players", "North,East") as play:
        assert scores(play(TURN)) == ([100, 0], True)
        disk.do(FILL)
        assert scores(play(TURN)) == ([100, 100], False)
        disk.do(f"{EMPTY}; {READ_ONLY}")
        assert scores(play(TURN)) == ([200, 100], False)
        disk.do(WRITABLE)
        shown = play(TURN)
        assert scores(shown) == ([200, 200], True)
        assert disk.saved(tmp_path / "copy") == shown
    assert len(disk.log.splitlines()) == 2  # the fault, and its end


@pytest.mark.parametrize(("fault", "cure"), [(FILL, EMPTY), (READ_ONLY, WRITABLE)])
def test_it_starts_on_such_a_disk_after_a_power_cut_and_catches_up(disk, tmp_path, fault, cure):
    with disk.box("--players", "North,East") as play:
        play(TURN)
        disk.do("mkdir cut; cp state/*3 state/*-wal cut")
    disk.do(f"rm -r state; mv cut state; {fault}")
    with disk.box() as play:
        assert scores(play(TURN)) == ([100, 100], False)
        disk.do(cure)
        shown = play(TURN)
    assert scores(shown) == ([200, 100], True)
    assert disk.saved(tmp_path / "copy") == shown


@pytest.mark.parametrize("fault", [FILL, READ_ONLY])
def test_a_backup_needs_no_space_on_such_a_disk_or_any_other(disk, tmp_path, fault):
    with disk.box("--players", "North,East") as play:
        shown = play(TURN)
        disk.do("mkdir cut; cp state/*3 state/*-wal cut")
    disk.do(fault)
    # With a file size limit of nothing, no temporary file can be written anywhere.
    zipped = disk.do(f"ulimit -f 0; {shlex.join(DICEBOX)} backup - --state-dir cut")
    zipfile.ZipFile(io.BytesIO(zipped)).extractall(tmp_path / "out")
    assert state_of(load_saved(tmp_path / "out").game) == shown
    assert (disk.state.parent / "cut" / f"{FILE_NAME}-wal").stat().st_size


def test_a_first_start_on_a_read_only_disk_makes_its_folder_when_it_can(disk, tmp_path):
    disk.do(READ_ONLY)
    with disk.box("--players", "North,East") as play:
        assert scores(play(TURN)) == ([100, 0], False)
        disk.do(WRITABLE)  # and stopping has one last try
    assert scores(disk.saved(tmp_path / "copy")) == ([100, 0], True)


def test_a_damaged_journal_on_a_full_disk_stays_put_until_there_is_room(disk, tmp_path):
    arguments = ["import", "-", "--state-dir", str(tmp_path / "made")]
    CliRunner().invoke(main, arguments, input="players North, East\nadd 70\nhold")
    copy = (tmp_path / "made" / COPY_NAME).read_bytes()
    damaged = b"spoilt" + (tmp_path / "made" / FILE_NAME).read_bytes()[6:]
    disk.state.mkdir()
    (disk.state / FILE_NAME).write_bytes(damaged)
    (disk.state / COPY_NAME).write_bytes(copy)
    disk.do(FILL)
    with disk.box() as play:
        assert scores(play(f"tap keep\n{TURN}")) == ([70, 100], False)
        assert sorted(file.name for file in disk.state.glob("[!.]*")) == [FILE_NAME, COPY_NAME]
        disk.do(EMPTY)
    assert (disk.state / "damaged-1" / FILE_NAME).read_bytes() == damaged
    assert scores(disk.saved(tmp_path / "copy")) == ([70, 100], True)


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_what_root_makes_in_the_services_folder_is_the_services(tmp_path):
    folder, backup, outside = tmp_path / "state", tmp_path / "backup.zip", tmp_path / "roots"
    folder.mkdir()
    os.chown(folder, 1234, 5678)
    outside.touch()
    (folder / "soft").symlink_to(outside)
    (folder / "hard").hardlink_to(outside)
    for command in (["import", "-"], ["backup", str(backup)], ["restore", str(backup)]):
        arguments = [*command, "--state-dir", str(folder)]
        assert CliRunner().invoke(main, arguments, input="players A, B").exit_code == 0
        made = [path for path in folder.rglob("*") if path.name not in ("soft", "hard")]
        assert {(path.stat().st_uid, path.stat().st_gid) for path in made} == {(1234, 5678)}
    assert (len(made), outside.stat().st_uid) == (5, 0)
