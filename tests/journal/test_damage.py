"""Real files, with real pages spoilt."""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

from pi_app.gamelog import commands
from pi_app.gamelog.entries import Named
from pi_app.gamelog.saved import SavedState
from pi_app.journal import recovery
from pi_app.journal.format import FILE_NAME, JournalError
from pi_app.journal.history import history_json, load_history
from pi_app.journal.pages import PAGE, Pages
from pi_app.journal.reader import load_log, load_saved, reading, select
from pi_app.journal.recovery import examine, open_saved
from pi_app.journal.writer import Batch, Writer
from pi_app.rules.actions import Add
from pi_app.rules.sheet import read_sheet

LOG = f"{FILE_NAME}-wal"
TURNS = "add 5\nhold\n" * 80
OPENING = "rule open 5\nrule hold 5\nplayers North, East\n"
FINISHED = f"{OPENING}{TURNS}add 1005\nhold\nnext\n"
IN_PLAY = f"{OPENING}add 70\nhold\njoin Red\n{TURNS}"


def rows_of(*sheets):
    saved, rows = SavedState(), []
    for sheet in sheets:
        saved, more = commands.copy_in(saved, read_sheet(sheet.encode()))
        rows += more
    return rows


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    """Two finished games and one in play, over a dozen pages or so."""
    folder = tmp_path_factory.mktemp("sound")
    with Writer(folder) as writer:
        writer.append([Batch.now(rows_of(FINISHED, FINISHED, IN_PLAY))])
    return folder


@pytest.fixture
def folder(sound, tmp_path):
    return Path(shutil.copytree(sound, tmp_path / "state"))


def files(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir() if file.is_file()}


def overwrite(file, offset, data=bytes(PAGE)):
    with file.open("r+b") as opened:
        opened.seek(offset)
        opened.write(data)


def change(folder, *statements):
    with closing(sqlite3.connect(folder / FILE_NAME, isolation_level=None)) as connection:
        return [connection.execute(statement).fetchall() for statement in statements][-1]


def lose(folder, condition):
    """Those rows go, and a spoilt header has the damage noticed."""
    change(folder, "PRAGMA secure_delete = ON", f"DELETE FROM entries WHERE {condition}", "VACUUM")
    overwrite(folder / FILE_NAME, 0, b"spoilt")


def reopen(folder):
    with Writer(folder) as writer:
        saved, news = open_saved(writer)
    assert examine(folder, thorough=True)[0].game == saved.game
    return saved, news


def press(writer, saved):
    saved, rows = commands.act(saved, Add(5)).commit()
    writer.append([Batch.now(rows)])
    return saved


def cut_off(folder, presses):
    """The files as a power cut leaves them, with the latest presses only in the log."""
    with Writer(folder) as writer:
        saved, _ = open_saved(writer)
        for _ in range(presses):
            saved = press(writer, saved)
        return Path(shutil.copytree(folder, folder.with_name("cut")))


def finished(folder):
    return sorted(game for night in load_history(folder).nights for game in night.games)


def actions(play):
    return list(play.record.actions)


def test_a_sound_journal_is_left_alone(folder):
    before = files(folder)
    assert reopen(folder)[1] is None
    assert files(folder) == before


def test_the_pages_hold_what_sql_gives_long_rows_and_the_log_included(folder):
    with Writer(folder) as writer:
        saved, _ = open_saved(writer)
        for length in (4000, 4100, 9000, 20_000):
            saved, rows = saved.write(Named(9, "é" * (length // 2))).commit()
            writer.append([Batch.now(rows)])
        cut = Path(shutil.copytree(folder, folder.with_name("cut")))
    for place in (folder, cut):
        with Pages(place / FILE_NAME) as pages:
            found = sorted(set(pages.rows()))
        with reading(place) as connection:
            assert found == list(select(connection, "ORDER BY revision"))


@pytest.mark.parametrize("page", [0, 1, 2, 3], ids=["header", "root", "by_game", "by_kind"])
def test_a_lost_page_that_held_no_rows_costs_nothing(folder, sound, page):
    folder = cut_off(folder, 3)
    overwrite(folder / FILE_NAME, page * PAGE)
    before = {name: data for name, data in files(folder).items() if "-shm" not in name}
    saved, news = reopen(folder)
    assert (saved.game.turn.points, finished(folder)) == (15, [1, 2])
    assert saved.game.players == load_saved(sound).game.players
    assert "kept in damaged-1; 3 games" in news
    aside = files(folder / "damaged-1")
    assert aside.pop(f"{FILE_NAME}-shm")
    assert aside == before


def test_each_damaged_journal_has_a_folder_of_its_own(folder):
    for number in (1, 2):
        (folder / FILE_NAME).write_bytes(b"rubbish %d" % number * 500)
        saved, news = reopen(folder)
        assert (saved.game, f"damaged-{number}" in news) == (None, True)
    assert (folder / "damaged-1" / FILE_NAME).read_bytes().startswith(b"rubbish 1")


def test_the_game_in_play_is_cut_at_its_gap_and_not_again_by_a_second_mending(folder, sound):
    whole = load_saved(sound)
    lose(folder, f"revision = {whole.revision - 21}")
    with Writer(folder) as writer:
        saved, _ = open_saved(writer)
        assert actions(saved.log) == actions(whole.log)[:-22]
        saved = press(writer, saved)
    overwrite(folder / FILE_NAME, 0)
    assert reopen(folder)[0].game == saved.game


def test_a_press_is_not_kept_in_part(folder):
    lose(folder, "kind = 'named' AND body LIKE '%Red%'")
    assert [player.name for player in reopen(folder)[0].game.players] == ["North", "East"]


@pytest.mark.parametrize("rows", ["revision = 60", "game = 1 AND revision < 60"])
def test_a_finished_game_keeps_its_result_and_later_games_are_whole(folder, sound, rows):
    lose(folder, rows)
    assert reopen(folder)[0].game == load_saved(sound).game
    assert history_json(folder) == history_json(sound)
    assert load_log(folder, 2).game.over


@pytest.mark.parametrize("kind", ["named", "on_table"])
def test_names_and_the_game_on_the_table_are_rebuilt(folder, sound, kind):
    change(folder, f"UPDATE entries SET body = '?' WHERE kind = '{kind}'")
    (saved, _), whole = reopen(folder), load_saved(sound)
    assert (saved.names, saved.game) == (whole.names, whole.game)


@pytest.mark.parametrize("spoilt", ["'?'", """replace(body, 'quarters":1', 'quarters":7')"""])
def test_a_lost_result_is_worked_out_again(folder, sound, spoilt):
    change(folder, f"UPDATE entries SET body = {spoilt} WHERE kind = 'finished' AND game = 1")
    reopen(folder)
    assert history_json(folder) == history_json(sound)


def test_a_game_whose_start_is_lost_gives_way_to_the_one_before(folder):
    lose(folder, "kind = 'started' AND game = 3")
    saved, _ = reopen(folder)
    assert (saved.log.id, saved.game.over) == (2, True)


def test_a_bad_page_in_the_log_does_not_silently_drop_the_turns_after_it(folder):
    folder = cut_off(folder, 8)
    overwrite(folder / LOG, 100, b"spoilt")
    assert load_saved(folder).game.turn.points == 0  # all that SQLite makes of it
    assert reopen(folder)[0].game.turn.points == 40


def test_a_last_write_that_was_torn_is_not_damage(folder):
    folder = cut_off(folder, 8)
    overwrite(folder / LOG, (folder / LOG).stat().st_size - 100, b"torn")
    saved, news = reopen(folder)
    assert (saved.game.turn.points, news) == (35, None)


def test_an_emptied_file_does_not_take_its_log_with_it(tmp_path):
    with Writer(tmp_path / "state") as writer:
        writer.append([Batch.now(rows_of(OPENING))])
        press(writer, load_saved(writer.folder))
        folder = Path(shutil.copytree(writer.folder, tmp_path / "cut"))
    (folder / FILE_NAME).write_bytes(b"")
    assert reopen(folder)[0].game.turn.points == 5


@pytest.mark.parametrize("seed", range(10))
def test_whatever_is_spoilt_the_box_starts_on_a_beginning_of_a_real_game(folder, sound, seed):
    random, file = Random(seed), folder / FILE_NAME
    size = file.stat().st_size
    for _ in range(random.randint(1, 3)):
        length = random.choice([16, 512, PAGE, 3 * PAGE])
        overwrite(file, random.randrange(100, size), random.randbytes(length))
    if seed % 5 == 0:
        os.truncate(file, random.randrange(size))
    saved, _ = reopen(folder)
    if saved.game:
        real = actions(load_log(sound, saved.log.id))
        assert actions(saved.log) == real[: len(actions(saved.log))]
    assert history_json(folder).startswith(b'{"games":[')


@pytest.mark.parametrize("left", [0, PAGE, 6 * PAGE])
def test_damage_that_is_met_in_mid_game_costs_the_game_nothing(folder, left):
    with Writer(folder) as writer:
        saved = press(writer, open_saved(writer)[0])
        writer.disconnect()  # or SQLite would answer from its cache
        os.truncate(folder / FILE_NAME, left)
        saved = press(writer, press(writer, saved))
    resumed, news = reopen(folder)
    assert (actions(resumed.log), resumed.names, news) == (actions(saved.log), saved.names, None)
    assert resumed.revision == saved.revision
    assert (folder / "damaged-1" / FILE_NAME).exists()


def test_damage_that_the_cache_hid_is_mended_before_the_game_leaves_memory(folder):
    with Writer(folder) as writer:
        saved = press(writer, open_saved(writer)[0])
        overwrite(
            folder / FILE_NAME, (folder / FILE_NAME).stat().st_size - 4 * PAGE, bytes(4 * PAGE)
        )
        saved = press(writer, saved)
        assert not (folder / "damaged-1").exists()
    resumed, news = reopen(folder)
    assert (actions(resumed.log), news) == (actions(saved.log), None)
    assert (folder / "damaged-1" / FILE_NAME).exists()


def test_in_mid_game_the_earlier_games_are_recovered_too(folder):
    with Writer(folder) as writer:
        saved, _ = open_saved(writer)
        overwrite(folder / FILE_NAME, PAGE)
        press(writer, saved)
    assert (finished(folder), load_saved(folder).game.turn.points) == ([1, 2], 5)


@pytest.mark.parametrize("moves", range(4))
def test_a_power_cut_while_the_files_change_places_loses_nothing(folder, monkeypatch, moves):
    folder, rename, left = cut_off(folder, 3), Path.rename, iter(range(moves))
    overwrite(folder / FILE_NAME, PAGE)

    def until_the_cut(path, target):
        if next(left, None) is None:
            raise KeyboardInterrupt
        rename(path, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "rename", until_the_cut)
        with pytest.raises(KeyboardInterrupt):
            reopen(folder)
    assert reopen(folder)[0].game.turn.points == 15
    assert sorted(path.name for path in folder.iterdir()) == ["damaged-1", FILE_NAME]
    assert len(files(folder / "damaged-1")) == 3


def test_a_long_journal_is_read_to_its_end_only_when_asked(folder, monkeypatch):
    monkeypatch.setattr(recovery, "QUICK_TO_READ", 0)
    change(folder, "UPDATE entries SET body = '?' WHERE revision = 60")
    with Writer(folder) as writer:
        assert open_saved(writer)[1] is None
        assert "damaged-1" in open_saved(writer, thorough=True)[1]


@pytest.mark.parametrize("size", [None, 2 * PAGE], ids=["whole", "cut short"])
def test_a_newer_journal_is_refused_untouched_even_if_it_looks_damaged(folder, size):
    change(folder, "UPDATE entries SET kind = 'novel'", "PRAGMA user_version = 2")
    if size:
        os.truncate(folder / FILE_NAME, size)
    before = files(folder)
    with pytest.raises(JournalError, match="from a newer dicebox"):
        reopen(folder)
    assert (files(folder), len(list(folder.iterdir()))) == (before, 1)
