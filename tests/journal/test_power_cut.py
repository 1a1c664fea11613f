"""Killing a process loses nothing by itself, so these drop every write that was not synced."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from pi_app.journal.format import COPY_NAME, FILE_NAME, WAL_NAME
from pi_app.journal.queries import load_saved
from pi_app.journal.writer import Writer
from pi_app.rules.state import state_of

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or not shutil.which("cc"), reason="needs Linux and a C compiler"
)

WEAKENED = """
from pi_app.journal import writer
writer.PRAGMAS = tuple(pragma.replace("FULL", {level!r}) for pragma in writer.PRAGMAS)
"""
TURN = "tap 1 1 1 hold\n"


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    built = tmp_path_factory.mktemp("library") / "keep_synced.so"
    source = Path(__file__).with_name("keep_synced.c")
    subprocess.run(["cc", "-shared", "-fPIC", "-o", built, source], check=True)
    return built


def cut_power(library, folder, turns, then="", prelude=""):
    """The last state that was shown, and the game that the disk holds."""
    disk = folder / "disk"
    disk.mkdir()
    program = [sys.executable, "-c", prelude + "\nfrom pi_app.cli import main; main()"]
    with subprocess.Popen(
        [*program, "sim", "--script", "-", "--players", "A,B,C", "--state-dir", folder / "cache"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | {"LD_PRELOAD": str(library), "SYNCED_DIR": str(disk)},
    ) as box:
        print(TURN * turns + "state\n" + then, file=box.stdin, flush=True)
        shown = json.loads(box.stdout.readline())
        box.kill()
    return shown, load_saved(disk).game


@pytest.mark.parametrize("turns", [1, 7])
def test_the_box_comes_back_in_the_same_turn(library, tmp_path, turns):
    shown, game = cut_power(library, tmp_path, turns)
    assert sum(player["score"] for player in shown["players"]) == 100 * turns
    assert state_of(game) == shown


@pytest.mark.parametrize("turns", [2, 3, 4])
def test_a_cut_in_the_middle_of_play_keeps_whole_presses(library, tmp_path, turns):
    _, game = cut_power(library, tmp_path, turns, then=TURN * 15)
    assert game.last.number >= turns
    assert not game.turn.begun  # each HOLD logged a keep and a hold


@pytest.mark.parametrize("level", ["OFF", "NORMAL"])
def test_without_full_syncing_the_database_loses_turns(library, tmp_path, level):
    shown, game = cut_power(library, tmp_path, 7, prelude=WEAKENED.format(level=level))
    assert state_of(game) == shown  # The second copy has them.
    (tmp_path / "disk" / COPY_NAME).unlink()
    assert state_of(load_saved(tmp_path / "disk").game) != shown


@pytest.mark.parametrize("lost", [FILE_NAME, WAL_NAME, COPY_NAME])
def test_a_cut_and_the_loss_of_any_one_file_cost_no_turn(library, tmp_path, lost):
    shown, _ = cut_power(library, tmp_path, 5)
    (tmp_path / "disk" / lost).unlink()
    with Writer(tmp_path / "disk") as writer:
        assert state_of(writer.load()[0].game) == shown
