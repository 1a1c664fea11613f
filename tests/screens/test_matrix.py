import pytest

from pi_app.screens.frame_time import FrameTime
from pi_app.screens.lettering import MATRIX, TINY
from pi_app.screens.matrix.game_slides import score_line
from pi_app.screens.matrix.slides import slide_show, words
from pi_app.screens.paint import paint
from pi_app.screens.short_names import Names
from tests.screens.scenes import CHASE, CLOSE, EIGHT, FIVE, FOUR, THREE, TWELVE, WON, practised
from tests.seat import FULL, Seat

SIZES = [(32, 8), (32, 16), (64, 16), (128, 32), (128, 64), (256, 64), (64, 128)]


def timed_film(view, size, ms, start=None):
    """Yield each frame that the display asks for while nobody presses, and how long it stays."""
    now = start = view.since if start is None else start
    while now < start + ms:
        picture = paint(view, size, now)
        until = min(picture.changes_at or start + ms, start + ms)
        yield picture.image, until - now
        now = until


def film(view, size, ms, start=None):
    return [frame for frame, _ in timed_film(view, size, ms, start)]


def looks(frames):
    return {frame.tobytes() for frame in frames}


def line_of(player, view):
    return score_line(player, Names(view.seats, capitals=True, mark=""), 32)


def test_every_score_takes_its_turn_between_turns():
    view = practised(TWELVE).view
    scores = looks(line_of(player, view) for player in view.standings)
    assert len(scores) == 12
    assert scores <= looks(film(view, (32, 8), 45_000))


@pytest.mark.parametrize("seat", [Seat, practised])
@pytest.mark.parametrize("sheet", [CLOSE, FIVE, EIGHT, TWELVE, CHASE, f"{WON}; hold"])
def test_the_leaders_score_is_on_show_for_two_fifths_of_idle_time(seat, sheet):
    view = seat(sheet).view
    leader, frames = line_of(view.leader, view), timed_film(view, (32, 8), 60_000)
    assert sum(ms for frame, ms in frames if frame == leader) >= 0.4 * 60_000


@pytest.mark.parametrize("size", [(32, 8), (32, 16), (64, 16)])
@pytest.mark.parametrize("turn", ["", "; add 5"])
def test_help_never_comes_to_rest_on_a_lone_bust(size, turn):
    def ink(image):
        return image.crop(image.getbbox()).tobytes()

    busts = {ink(font.text(word)) for font in (TINY, MATRIX) for word in ("BUST", "BUSTS")}
    view = Seat(FIVE + turn).view
    assert ("NEXT", "bust") in view.main.legend
    for frame in film(view, size, 60_000):
        assert ink(frame.crop((0, size[1] - 8, *size))) not in busts
    news = Seat(FIVE).tap("next").view
    assert busts & {ink(f.crop((0, 0, 32, 7))) for f in film(news, (32, 8), 2000)}


@pytest.mark.parametrize("sheet", [FOUR, CHASE])
def test_in_a_turn_the_number_holds_still_while_the_words_pass(sheet):
    frames = film(Seat(sheet, FULL).tap("1 1 5 keep").view, (32, 8), 20_000)
    assert len(looks(frame.crop((18, 0, 32, 8)) for frame in frames)) == 1
    assert len(looks(frames)) > 20


def test_an_urgent_prompt_takes_the_whole_line_in_turn_with_the_number():
    view = Seat(f"{THREE}; add 100").view
    opening = words("HOLD: final round", (32, 8)).draw(0, FrameTime(0))
    frames = film(view, (32, 8), 2000)
    assert frames[0] != frames[1] == opening


def test_a_scrolling_text_never_rests_on_part_of_a_number():
    def opening(text):
        return words(text, (32, 8)).draw(0, FrameTime(0))

    assert opening("East has 1005") == opening("East has 2755")
    assert opening("Red: 123456 waits") == opening("Red: 654321 waits")


def test_a_question_is_asked_before_its_first_answer():
    view = Seat(None).view
    assert film(view, (32, 8), 1)[0] == words(view.main.title, (32, 8)).draw(0, FrameTime(0))


def test_short_text_never_scrolls_and_asks_for_no_redraw():
    time = FrameTime(5000)
    slide_show((), [words("bust", (32, 8))], 0, time)
    assert time.changes_at is None


def test_a_long_refusal_is_scrolled_to_its_end():
    seat = Seat(FOUR, FULL).tap("keep")
    last_words = words(seat.notice, (32, 8)).draw(0, FrameTime(10**6))
    assert last_words.tobytes() in looks(film(seat.wait(2600).view, (32, 8), 5000, seat.now))


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize(
    ("sheet", "buttons"),
    [
        (FOUR, "1 2 3 4 5 6 keep"),
        (FOUR, "2 2 3 3 4 4 keep"),
        (FOUR, "1 1 1 5 5 5 keep"),
        (FOUR, "next"),
        (THREE, "6 6 6 hold"),
        (WON, "hold"),
    ],
    ids=["straight", "three pairs", "hot dice", "bust", "chase", "win"],
)
def test_the_big_moments_move_and_never_swallow_a_press(size, sheet, buttons):
    seat = Seat(sheet, FULL).tap(buttons)
    assert len(looks(film(seat.view, size, 700, seat.now))) > 1
    before = seat.state.saved.revision
    assert seat.press("keep", 700).state.saved.revision > before
