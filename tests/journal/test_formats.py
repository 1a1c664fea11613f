"""What a release stored must open whole in every later one."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner

from pi_app.cli import main
from pi_app.journal.format import COPY_NAME, FILE_NAME, WAL_NAME
from pi_app.journal.writer import Writer

# Release 0.1 wrote these: a journal as a power cut left it, its backup, and what it printed.
RELEASED = Path(__file__).with_name("release-0.1")
PRINTED = json.loads((RELEASED / "printed.json").read_text(encoding="utf-8"))


def call(folder, *arguments):
    result = CliRunner().invoke(main, [*map(str, arguments), "--state-dir", str(folder)])
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.fixture
def released(tmp_path):
    (folder := tmp_path / "state").mkdir()
    for name in (FILE_NAME, WAL_NAME):
        shutil.copy(RELEASED / name, folder)
    return folder


def check_whole(folder):
    assert json.loads(call(folder, "history", "--json")) == PRINTED["history"]
    for game, sheet in PRINTED["sheets"].items():
        assert call(folder, "export", "--game", game) == sheet


def test_a_released_journal_is_read_whole_and_gets_a_copy_that_can_replace_it(released):
    check_whole(released)
    with Writer(released) as writer:
        assert writer.load()[1] is None
    assert sorted(file.name for file in released.iterdir()) == [FILE_NAME, COPY_NAME]
    check_whole(released)
    (released / FILE_NAME).unlink()
    assert "5 games came back" in call(released, "doctor", "--mend")
    check_whole(released)


def test_a_released_backup_is_restored_whole(tmp_path):
    assert "Restored 3 finished games" in call(tmp_path, "restore", RELEASED / "backup.zip")
    check_whole(tmp_path)
    assert (tmp_path / "restored-dicebox.toml").read_text() == "bedtime = 23\n"


def test_format_1_with_every_kind_of_row(tmp_path, dicebox):
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as connection:
        connection.executescript(Path(__file__).with_name("format-1.sql").read_text())
    with Writer(tmp_path) as writer:
        saved, damage = writer.load(thorough=True)
    assert (damage, saved.preferences.rules.target) == (None, 100)
    assert (saved.game.player.name, saved.game.turn.roll) == ("North", (1, 2, 3, 3, 5, 6))
    assert (saved.log.unsure, saved.log.seed is None) == (True, False)
    history = json.loads(dicebox("history", "--json", "--state-dir", tmp_path).stdout)
    assert history["quarters"] == {"North": 1, "East": -1}
    assert "score North 70" in dicebox("export", "--game", 1, "--state-dir", tmp_path).stdout
