"""The colour panel, read back from its pixels."""

import re
from itertools import pairwise
from pathlib import Path
from random import Random
from string import ascii_uppercase, digits

import numpy as np
import pytest
from msgspec.structs import replace
from PIL import Image, ImageChops

from pi_app.box.events import SaveFailed
from pi_app.config.settings import Config, Display
from pi_app.devices import wled
from pi_app.screens.colour.canvas import FAINT, GOLD, PLAYERS, Canvas
from pi_app.screens.colour.captions import PAGE_MS
from pi_app.screens.colour.fonts import SMALL, TALL
from pi_app.screens.colour.news import FRAME_MS
from pi_app.screens.colour.standings import CROWN, NEED, ROTATE_MS, UP
from pi_app.screens.paint import paint
from pi_app.sim.simulator import simulated
from pi_app.view.model import Style
from tests.box.test_guards import mash
from tests.screens import colour_gallery, gallery
from tests.screens.colour_gallery import SIZE
from tests.screens.scenes import FIVE, FIVE_CHASE, LONG_CHASE, RICH, TWELVE, ZILCH, scenes
from tests.screens.test_fit import ALL_TIE, HUGE
from tests.seat import FULL, Seat
from tests.sim.test_whole_games import in_box

ROOT = Path(__file__).parents[2]
NAMES = "North", "East", "South", "West", "Red"


@pytest.fixture(scope="module")
def seats():
    return scenes()


def picture(seat, later=0):
    view = replace(seat.view, notice=None, latest_notice=None)
    return np.array(paint(view, SIZE, seat.now + later).image)


def places(pixels, sprite):
    """Return each (x, y) at which the sprite stands alone, judging only what is lit."""
    wanted = np.pad(np.array(sprite) > 0, ((0, 0), (1, 1)))
    lit = np.pad(pixels.any(axis=2), ((0, 0), (1, 1)))
    windows = np.lib.stride_tricks.sliding_window_view(lit, wanted.shape)
    return [(x, y) for y, x in np.argwhere((windows == wanted).all(axis=(2, 3)))]


def row_of(pixels, name, score):
    """Return the rows of pixels in which the whole name is, with the score at the right edge."""
    for font in (SMALL, TALL):
        figure = font.text(score)
        for _, y in places(pixels, font.text(name)):
            ends = [x + figure.width for x, top in places(pixels, figure) if top == y]
            if ends:
                return range(y, y + font.height)
    return None


def rows(pixels, standings):
    return {
        s.name: row_of(pixels, s.name, str(s.score) if s.open or s.score else "--")
        for s in standings
    }


def marked(pixels, mark, found):
    tops = [y for _, y in places(pixels, mark)]
    return {name for name, row in found.items() if row and any(y in row for y in tops)}


def random_table(seed, names):
    random = Random(seed)
    scores = [f"score {n} {random.randrange(65, 1000, 5)}" for n in names if random.random() < 0.8]
    return "; ".join([f"players {', '.join(names)}", *scores, *["next"] * random.randrange(12)])


@pytest.mark.parametrize(
    "sheet",
    [FIVE, RICH, ZILCH, f"players {', '.join(NAMES)}"]
    + [random_table(seed, NAMES[: 2 + min(3, seed % 6)]) for seed in range(18)],
    ids=range(22),
)
def test_up_to_five_names_and_scores_are_all_in_the_pixels_and_colour_is_not_the_only_sign(sheet):
    seat = Seat(sheet)
    standings = seat.view.standings
    for later in (0, 7000):
        found = rows(pixels := picture(seat, later), standings)
        assert None not in found.values(), found
        assert all(a.stop < b.start for a, b in pairwise(found.values()))
        assert marked(pixels, UP, found) == {seat.view.up.name}
        assert marked(pixels, CROWN, found) == {s.name for s in standings if s.leads}


def test_a_wrong_score_or_name_is_not_found():
    pixels = picture(Seat(FIVE))
    assert row_of(pixels, "East", "535")
    assert not any(row_of(pixels, *row) for row in [("East", "390"), ("East", "536"), ("Eas", "8")])


def test_the_chase_still_shows_five_scores():
    seat = Seat(FIVE_CHASE)
    assert None not in rows(picture(seat), seat.view.standings).values()


@pytest.mark.parametrize(
    ("sheet", "needs"),
    [
        ("rule game farkle; {}; add 500; hold; add 1000; hold; next; next; add 10500; hold", 10050),
        ("rule game farkle; {}; add 5000; hold; next; next; next; add 10500; hold", 5550),
        ("{}; add 670; hold; next; next; next; add 1020; hold", 355),
    ],
)
def test_a_chasers_name_and_need_both_show_however_large_the_figures(sheet, needs):
    seat = Seat(sheet.format(f"players {', '.join(NAMES)}"))
    shown = [picture(seat, later) for later in (0, PAGE_MS)]
    assert seat.view.main.needs == needs
    assert places(shown[1], NEED)
    assert places(shown[1], SMALL.text(str(needs)))
    assert any(places(shown[0], SMALL.text(name)) for name in ("North", "Nort"))
    assert all(places(pixels, SMALL.text(str(seat.view.up.score))) for pixels in shown)


def test_a_penalty_does_not_hide_who_is_not_open():
    view = Seat(FIVE).view

    def lit(is_open):
        last = replace(view.standings[-1], score=-500, open=is_open)
        shown = replace(view, standings=(*view.standings[:-1], last))
        return np.array(paint(shown, SIZE, view.since).image).any(axis=2)

    assert (lit(True) != lit(False)).any()


@pytest.mark.parametrize("max_ma", [250, 1000])
def test_a_dimmed_panel_keeps_its_tracks_and_twelve_distinct_colours(max_ma):
    colours = [*PLAYERS, GOLD, FAINT, (0, 0, 0)]
    image = Image.new("RGB", SIZE)
    image.putdata(colours)
    lit = wled.levels(Display("wled", max_ma=max_ma), image, contrast=1)
    assert len({lit[3 * place : 3 * place + 3] for place in range(len(colours))}) == len(colours)
    assert max(lit) < 20


def says(seat, *texts, later=0):
    pixels = np.array(paint(seat.view, SIZE, seat.now + later).image)
    return all(places(pixels, SMALL.text(text)) for text in texts)


def test_a_refusal_names_the_buttons_when_the_table_has_no_row_for_them():
    seat = Seat(FIVE).tap("hold")
    assert says(seat, "KEEP: +65", "HOLD: bank", "NEXT: bust")


def test_a_question_shows_all_its_answers_at_once_and_each_on_its_line():
    assert says(Seat().tap("keep next"), "KEEP: more", "HOLD: bank", "NEXT: bust")
    seat = Seat("players North, East; add 165").tap("hold").wait(2600)
    assert any(says(seat, "HOLD: yes", "NEXT: no", later=later) for later in (0, PAGE_MS))


def test_whoever_pauses_in_spelling_is_told_the_buttons_and_the_way_back():
    seat = Seat().menu("Add player", "Someone new")
    assert says(seat, "Name")
    assert says(seat, "KEEP", "HOLD", "NEXT", later=PAGE_MS)
    assert says(seat, "long", "NEXT:", "back", later=2 * PAGE_MS)


def test_a_setting_shows_its_new_value_at_once():
    assert says(Seat().with_ralph().menu("Ralph's hints"), "on")


def test_of_twelve_the_leader_and_whoever_is_up_stay_and_everyone_has_a_turn():
    seat, seen = Seat(TWELVE), set()
    for page in range(4):
        found = rows(picture(seat, page * ROTATE_MS), seat.view.standings)
        shown = {name for name, row in found.items() if row}
        assert (len(shown), {"Plum", "Red"} <= shown) == (5, True)
        seen |= shown
    assert seen == set(seat.scores)


def test_a_bar_grows_with_the_score():
    def own_pixels(score):
        return (picture(Seat(f"{FIVE}; score Red {score}")) == PLAYERS[4]).all(axis=2).sum()

    assert own_pixels(100) < own_pixels(300) < own_pixels(500)


@pytest.mark.parametrize("font", [SMALL, TALL])
@pytest.mark.parametrize("letters", [digits, ascii_uppercase])
def test_no_two_digits_or_capitals_look_alike(font, letters):
    drawn = {(sprite.size, sprite.tobytes()) for sprite in map(font.text, letters)}
    assert len(drawn) == len(letters)


def test_the_palette_is_the_pages():
    style = (ROOT / "pi_app/web/static/page.css").read_text()
    page = re.findall(r"--seat-\d+: #(\w{6})", style)
    assert [bytes(colour).hex() for colour in PLAYERS] in (page[:12], page[12:])


def test_a_player_who_changes_seat_has_the_colour_that_the_page_is_told(tmp_path):
    async def play(box):
        snapshot = box.daemon.phones.snapshot
        pixels = np.array(snapshot.picture)
        for player, name in snapshot.saved.people_in(snapshot.saved.log):
            ((x, y),) = places(pixels, TALL.text(name)) or places(pixels, SMALL.text(name))
            assert tuple(pixels[y + 1, x]) == PLAYERS[snapshot.colours.of(player)]
        return snapshot.view.colours

    config = simulated(Config(), displays=["wled"])
    assert in_box(tmp_path, play, config, ("North", "East")) == (0, 1)
    assert in_box(tmp_path, play, config, ("Red", "East", "North")) == (2, 1, 0)


def test_the_boxs_own_wifi_tells_guests_to_stay_connected(seats):
    a_while = range(0, 20_000, 3000)
    told = {
        name: any(places(picture(seats[name], at), SMALL.text("connected")) for at in a_while)
        for name in ("pairing", "the box's Wi-Fi")
    }
    assert told == {"pairing": False, "the box's Wi-Fi": True}


def frames(seat, ms):
    start = seat.view.notice.since
    return [paint(seat.view, SIZE, start + at).image for at in range(0, ms, FRAME_MS)]


@pytest.mark.parametrize("news", [Style.STRAIGHT, Style.CHASE, Style.WIN])
def test_a_moment_moves_and_no_led_lights_more_than_three_times_a_second(seats, news):
    seat = next(s for s in seats.values() if s.view.notice and s.view.notice.style is news)
    lit = np.array([np.array(frame).any(axis=2) for frame in frames(seat, 5000)])
    lightings = lit[1:] & ~lit[:-1]
    each_second = np.lib.stride_tricks.sliding_window_view(lightings, 1000 // FRAME_MS, axis=0)
    assert lightings.any(axis=(1, 2)).sum() > 10
    assert each_second.sum(axis=-1).max() <= 3


def test_a_press_ends_a_moment_at_once():
    seat = Seat("players North, East; add 1005").tap("hold").wait(500)
    assert seat.view.notice.style is Style.CHASE
    seat.tap("keep")
    assert places(np.array(paint(seat.view, SIZE, seat.now).image), TALL.text("East"))


@pytest.fixture
def faults(monkeypatch):
    found, put = [], Canvas.put

    def watch(canvas, sprite, x, y, colour):
        if ink := sprite.width and sprite.height and sprite.getbbox():
            left, top, right, bottom = (edge + (x, y)[n % 2] for n, edge in enumerate(ink))
            if min(left, top) < 0 or right > canvas.image.width or bottom > canvas.image.height:
                found.append(("cut", sprite.size, x, y))
            under = canvas.image.crop((x, y, x + sprite.width, y + sprite.height))
            if (np.array(under).any(axis=2) & (np.array(sprite) > 0)).any():
                found.append(("covers", sprite.size, x, y))
        put(canvas, sprite, x, y, colour)

    monkeypatch.setattr(Canvas, "put", watch)
    return found


def check(seat, faults, times=(0,)):
    for later in times:
        image = paint(seat.view, SIZE, seat.now + later).image
        assert (bool(image.getbbox()), faults) == (True, []), (seat.view.main, seat.view.notice)


def test_nothing_is_cut_off_or_covered_on_any_screen(faults):
    for seat in scenes().values():
        check(seat, faults, times=(0, 4100))
        check(seat.send(SaveFailed()), faults)


@pytest.mark.parametrize("sheet", [None, LONG_CHASE, HUGE, ALL_TIE, ZILCH], ids=range(5))
def test_nor_whatever_is_pressed(sheet, faults):
    for seat in mash(Seat(sheet, FULL), Random(5), 100):
        check(seat, faults)


def test_the_watch_sees_both_faults(faults):
    canvas = Canvas()
    canvas.put(CROWN, 0, 0, (1, 1, 1))
    canvas.put(CROWN, -1, 0, (1, 1, 1))
    assert [kind for kind, *_ in faults] == ["cut", "covers"]


@pytest.mark.parametrize("size", [(32, 8), (32, 16), (64, 16)])
def test_a_small_panel_has_the_matrixs_screens_in_colour(size, seats):
    seat = seats["five, by points"]
    plain, coloured = (paint(seat.view, size, seat.now, in_colour=c).image for c in (False, True))
    assert (np.array(coloured).any(axis=2) == (np.array(plain) > 0)).all()
    assert PLAYERS[3] in {colour for _, colour in coloured.getcolors()}


def test_the_brightest_screen_draws_what_the_power_page_says(seats):
    display = Display("wled")
    images = (paint(seat.view, SIZE, seat.now).image for seat in seats.values())
    most = max(wled.milliamps(display, wled.levels(display, image, 255)) for image in images)
    stated = re.search(r"brightest screen[^.]*?(\d+) mA", (ROOT / "hardware/power.md").read_text())
    assert 0.9 * int(stated[1]) < most <= int(stated[1]) <= display.max_ma


def test_screens_match_the_committed_picture(seats):
    with Image.open(gallery.FOLDER / "64x32.png") as committed:
        difference = ImageChops.difference(colour_gallery.page(seats), committed).getbbox()
    assert difference is None, "if the change is meant, run `make pictures` and look at it"
