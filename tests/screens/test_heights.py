"""Measures the type from the pixels: change one fact, and see how tall the change is."""

import sys
from itertools import groupby

import pytest
from msgspec.structs import replace
from PIL import ImageChops, ImageOps

from pi_app.screens import lettering
from pi_app.screens.paint import paint
from pi_app.view.model import ResultView, TurnView
from tests.screens.scenes import EIGHT, FIVE, FIVE_CHASE, RICH, WON, practised, scenes
from tests.seat import FULL, Seat

OLED = 128, 64


def picture(view, size=OLED):
    return paint(view, size, view.since).image


def changed_rows(view, other, size=OLED):
    box = ImageChops.logical_xor(picture(view, size), picture(other, size)).getbbox()
    assert box, "that is not on show"
    return box[1], box[3]


def height(view, other, size=OLED):
    top, bottom = changed_rows(view, other, size)
    return bottom - top


def with_player(view, who, **changes):
    standings = tuple(replace(s, **changes) if s.name == who else s for s in view.standings)
    return replace(view, standings=standings)


def score_height(view, name, size=OLED):
    (score,) = (s.score for s in view.standings if s.name == name)
    return height(*(with_player(view, name, score=score // 10 * 10 + n) for n in (1, 2)), size)


def name_height(view, name, size=OLED):
    """Only the capital changes, so the names that are measured have no tails to move."""
    other = "X" + name[1:]
    seats = tuple(other if seat == name else seat for seat in view.seats)
    return height(view, replace(with_player(view, name, name=other), seats=seats), size)


def with_turn(view, **changes):
    return replace(view, main=replace(view.main, **changes))


def points_height(view, size=OLED):
    """The goal is met, so that no bar moves with the points."""
    tens = view.main.points // 10 * 10
    return height(*(with_turn(view, points=tens + n, goal=1) for n in (1, 2)), size)


@pytest.mark.parametrize("seat", [practised, Seat], ids=["later", "under the legend"])
def test_between_turns_five_players_fill_the_screen_with_the_leader_on_top(seat):
    view = seat(FIVE).view
    assert score_height(view, "East") >= 18
    assert name_height(view, "East") >= 13
    assert changed_rows(view, with_player(view, "East", score=536))[0] <= 1
    for name in "North", "South", "Red":
        assert min(score_height(view, name), name_height(view, name)) >= 9
    assert name_height(view, "West") >= 9
    assert height(view, with_player(view, "West", up=False)) >= 11
    assert height(view, with_player(view, "West", open=True)) >= 9


def test_eight_players_are_all_on_show():
    view = Seat(EIGHT).view
    assert score_height(view, "Red") >= 18
    assert name_height(view, "Red") >= 13
    for name in "Blue", "Green", "Pink", "Grey", "Plum", "Teal":
        assert score_height(view, name) >= 7


def test_five_digits_and_a_negative_total_are_shown_whole():
    view = with_player(practised(RICH).view, "Red", score=-1500)
    assert score_height(view, "East") >= 18
    assert height(*(with_player(view, "Red", score=-n) for n in (1501, 1502))) >= 9
    assert picture(view) != picture(with_player(view, "Red", score=1500))


@pytest.mark.parametrize("points", [5, 50, 105, 995])
@pytest.mark.parametrize("buttons", ["", "1 1 5"], ids=["by points", "by dice"])
def test_in_a_turn_the_points_are_large_and_the_leader_is_there(points, buttons):
    seat = Seat(FIVE, FULL).tap(buttons) if buttons else Seat(f"{FIVE}; add 5")
    view = with_turn(seat.view, points=points)
    assert points_height(view) >= 24
    assert min(score_height(view, "East"), name_height(view, "East")) >= 9


@pytest.mark.parametrize("needs", [35, 140, 1025])
@pytest.mark.parametrize("turn", ["", "; add 10", "; keep 1 5"])
def test_in_the_chase_the_need_is_large(needs, turn):
    view = with_turn(Seat(FIVE_CHASE + turn).view, needs=needs)
    assert height(view, with_turn(view, needs=needs + 1)) >= 24
    assert score_height(view, "East") >= 9
    assert height(view, with_player(view, "North", chase=None)) >= 7


def test_between_the_chasers_turns_every_score_is_on_show():
    view = Seat(FIVE_CHASE).view
    assert all(score_height(view, name) >= 7 for name in ("North", "East", "South", "Red"))


@pytest.mark.parametrize(
    ("sheet", "buttons", "name"),
    [
        (f"{FIVE}; add 70", "hold", "West"),
        (f"{FIVE}; add 600", "hold", "West"),
        (f"{FIVE}; add 1100", "hold", "West"),
        (FIVE, "next", "West"),
        (FIVE, "1 2 3 4 5 6 keep", "West"),
        (FIVE, "2 2 3 3 4 4 keep", "West"),
        (FIVE, "1 1 1 5 5 5 keep", "West"),
        (f"{FIVE_CHASE}; add 1200", "hold", "West"),
        (WON, "hold", "South"),
        (f"{WON}; hold", "keep", "East"),
    ],
)
def test_news_names_its_player_in_large_type(sheet, buttons, name):
    view = Seat(sheet, FULL).tap(buttons).view
    notice = view.notice
    assert notice.name == notice.lines[0].name == name
    renamed = replace(notice.lines[0], name="X" + name[1:]), *notice.lines[1:]
    assert height(view, replace(view, notice=replace(notice, lines=renamed))) >= 13
    assert height(view, replace(view, notice=replace(notice, title=notice.title[1:]))) >= 13
    assert picture(view) == picture(with_player(view, "North", score=1))


@pytest.mark.parametrize(
    ("size", "leader", "points"),
    [((128, 32), 18, 18), ((256, 64), 24, 24), ((64, 128), 24, 24), ((64, 16), 6, 13)],
)
def test_the_other_displays_make_the_same_things_large(size, leader, points):
    assert score_height(practised(FIVE).view, "East", size) >= leader
    assert points_height(practised(f"{FIVE}; add 50").view, size) >= points


def forget_sprites():
    modules = [m for name, m in sys.modules.items() if name.startswith("pi_app.screens.oled")]
    for function in (value for module in modules for value in vars(module).values()):
        getattr(function, "cache_clear", lambda: None)()


def lines_in(ink):
    """Count the runs of inked rows as tall as a word, in the upright slice that has most."""
    slices = (ink.crop((x, 0, x + 40, ink.height)) for x in range(0, ink.width - 39, 22))
    return max(sum(sum(run) >= 5 for _, run in groupby(part.getprojection()[1])) for part in slices)


def test_no_screen_of_play_has_small_print_or_more_than_four_lines(monkeypatch):
    """Mirroring every text changes exactly the pixels that belong to words."""
    views = {name: seat.view for name, seat in scenes().items()}
    views = {n: v for n, v in views.items() if isinstance(v.main, TurnView | ResultView)}
    plain, fonts, text = {n: picture(v) for n, v in views.items()}, set(), lettering._text
    monkeypatch.setattr(
        lettering, "_text", lambda f, t: fonts.add(f) or ImageOps.mirror(text(f, t))
    )
    forget_sprites()
    try:
        ink = {n: ImageChops.logical_xor(plain[n], picture(view)) for n, view in views.items()}
    finally:
        forget_sprites()
    lines = {n: lines_in(ink[n]) for n, view in views.items() if view.notice or view.entering}
    assert max(lines.values()) == 4, [name for name in lines if lines[name] > 4]
    boxes = [text(font, letter).getbbox() for font in fonts for letter in "E8"]
    assert min(bottom - top for _, top, _, bottom in boxes) >= 7
