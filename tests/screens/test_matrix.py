import pytest

from pi_app.screens.frame_time import FrameTime
from pi_app.screens.matrix.game_slides import standings_slides
from pi_app.screens.matrix.slides import slide_show, words
from pi_app.screens.paint import paint
from tests.screens.scenes import CHASE, FOUR, THREE, TWELVE, WON
from tests.seat import FULL, Seat

SIZES = [(32, 8), (32, 16), (64, 16), (128, 32), (128, 64), (256, 64)]


def film(seat, size, ms):
    """The frames that the display asks for, with the table left alone."""
    now, frames = seat.now, []
    while now is not None and now < seat.now + ms:
        picture = paint(seat.view, size, now)
        frames.append(picture.image)
        now = picture.changes_at
    return frames


def looks(frames):
    return {frame.tobytes() for frame in frames}


def test_every_score_takes_its_turn_between_turns():
    seat = Seat(TWELVE)
    scores = [slide.draw(0, FrameTime(0)) for slide in standings_slides(seat.view, (32, 8))]
    assert len(looks(scores)) == 12
    assert looks(scores) <= looks(film(seat, (32, 8), 25_000))


@pytest.mark.parametrize("sheet", [FOUR, CHASE])
def test_in_a_turn_the_number_holds_still_while_the_words_pass(sheet):
    frames = film(Seat(sheet, FULL).tap("1 1 5 keep"), (32, 8), 20_000)
    assert len(looks(frame.crop((18, 0, 32, 8)) for frame in frames)) == 1
    assert len(looks(frames)) > 20


def test_short_text_never_scrolls_and_asks_for_no_redraw():
    time = FrameTime(5000)
    slide_show((), [words("bust", (32, 8))], 0, time)
    assert time.changes_at is None


def test_a_long_refusal_is_scrolled_to_its_end():
    seat = Seat(FOUR, FULL).tap("keep")
    last_words = words(seat.notice, (32, 8)).draw(0, FrameTime(10**6))
    assert last_words.tobytes() in looks(film(seat.wait(2600), (32, 8), 5000))


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize(
    ("sheet", "buttons"),
    [
        (FOUR, "1 2 3 4 5 6 keep"),
        (FOUR, "2 2 3 3 4 4 keep"),
        (FOUR, "next"),
        (THREE, "6 6 6 hold"),
        (WON, "hold"),
    ],
    ids=["straight", "hot dice", "bust", "chase", "win"],
)
def test_the_big_moments_move_and_never_swallow_a_press(size, sheet, buttons):
    seat = Seat(sheet, FULL).tap(buttons)
    assert len(looks(film(seat, size, 700))) > 1
    before = seat.state.saved.revision
    assert seat.press("keep", 700).state.saved.revision > before
