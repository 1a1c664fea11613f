import pytest

from pi_app.box.events import Answered, Requested
from pi_app.box.requests import Amend, NextGame, Rename
from pi_app.rules.actions import Add, Hold, Undo
from pi_app.rules.house import HouseRules
from tests.seat import FULL, Seat

PLAYED = "players North, East; add 70; hold; next"


def ask(seat, request, behind=0):
    seat.send(Requested(7, request, seat.state.saved.revision - behind))
    return [effect.answer for effect in seat.effects if isinstance(effect, Answered)][-1]


def test_a_request_is_one_press():
    seat = Seat(panel=FULL).tap("1 1 1 hold")
    assert ask(seat, Add(70)).revision == seat.state.saved.revision
    assert (ask(seat, Hold()).refusal, seat.scores["East"]) == (None, 70)
    assert seat.tap("next").game.player.name == "South"  # the habit guard holds for a phone too
    for _ in range(3):
        ask(seat, Undo())
    assert seat.logged == []


def test_a_phone_that_saw_an_older_state_changes_nothing():
    seat = Seat(PLAYED)
    assert (ask(seat, Add(5), behind=1).stale, seat.game.turn.points) == (True, 0)


@pytest.mark.parametrize(
    ("request_", "reason"),
    [
        (Hold(), "35 more to hold"),
        (Amend(9, 0, 5), "this game has no turn 9"),
        (Amend(1, 2, 5), "this game has no seat 2"),
        (Amend(1, 0, 7), "points come in fives, and 7 does not"),
        (Rename(9, "Red"), "there is no player 9"),
        (Rename(1, "east"), "somebody else is called east"),
    ],
)
def test_a_refused_request_leaves_the_box_as_it_was(request_, reason):
    seat = Seat(PLAYED, FULL).tap("5").menu()
    saved, menu = seat.state.saved, seat.state.menu
    assert ask(seat, request_).refusal == reason
    assert (seat.state.saved, seat.state.menu, seat.state.entry.typed) == (saved, menu, (5,))


def test_a_turn_can_be_given_to_another_player():
    seat = Seat(PLAYED)
    ask(seat, Amend(1, 1, 80))
    assert seat.scores == {"North": 0, "East": 80}


def test_the_next_game_waits_for_this_one_unless_it_is_wanted_now():
    seat, rules = Seat(PLAYED), HouseRules(target=500)
    ask(seat, NextGame(("Red", "Blue"), rules))
    assert (list(seat.scores), seat.state.saved.preferences.players) == (
        ["North", "East"],
        ("Red", "Blue"),
    )
    ask(seat, NextGame(("Red", "Blue"), rules, now=True))
    assert (list(seat.scores), seat.game.rules) == (["Red", "Blue"], rules)


def test_a_new_spelling_reaches_the_game_and_the_next_one():
    seat = Seat(PLAYED)
    ask(seat, NextGame(("East", "North"), HouseRules()))
    ask(seat, Rename(1, "Nord"))
    assert (seat.scores["Nord"], seat.state.saved.preferences.players) == (70, ("East", "Nord"))


def test_undo_drops_a_waiting_throw_as_on_the_panel():
    seat = Seat().throw("111234").throw("155234")
    ask(seat, Undo())
    assert (seat.logged, seat.state.entry.waiting) == (["roll 1 1 1 2 3 4"], None)
