"""What a release stored must open whole in every later one."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

from pi_app.journal.format import FILE_NAME
from pi_app.journal.recovery import open_saved
from pi_app.journal.writer import Writer


def test_format_1_with_every_kind_of_row(tmp_path, dicebox):
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as connection:
        connection.executescript(Path(__file__).with_name("format-1.sql").read_text())
    with Writer(tmp_path) as writer:
        saved, damage = open_saved(writer, thorough=True)
    assert (damage, saved.preferences.rules.target) == (None, 100)
    assert (saved.game.player.name, saved.game.turn.roll) == ("North", (1, 2, 3, 3, 5, 6))
    assert (saved.log.unsure, saved.log.seed is None) == (True, False)
    history = json.loads(dicebox("history", "--json", "--state-dir", tmp_path).stdout)
    assert history["quarters"] == {"North": 1, "East": -1}
    assert "score North 70" in dicebox("export", "--game", 1, "--state-dir", tmp_path).stdout
