import json

import pytest

from pi_app.rules.sheet import SheetError, read_sheet
from pi_app.rules.state import state_of
from tests.conftest import GAMES

EXPECTED = json.loads((GAMES / "expected.json").read_text())
CHASE = "score North 990; add 60; hold"


def play(actions, rules="", players="North, East, South"):
    heading = [f"rule {rule}" for rule in rules.split("; ") if rule]
    sheet = "\n".join([*heading, f"players {players}", *actions.split("; ")])
    return read_sheet(sheet.encode()).game


def quarters(game):
    return [player.quarters for player in game.players]


@pytest.mark.parametrize("sheet", sorted(GAMES.glob("*.txt")), ids=lambda path: path.stem)
def test_each_sheet_gives_its_state(sheet):
    try:
        state = state_of(read_sheet(sheet.read_bytes()).game)
    except SheetError as error:
        state = {"error": {"line": error.line}}
    assert state == EXPECTED[sheet.name]


@pytest.mark.parametrize(
    ("actions", "reason"),
    [
        ("roll 1 2 3", "6 dice in hand, not 3"),
        ("roll 112346; roll 112346", "keep from the last roll first"),
        ("roll 112346; add 5", "keep from the last roll first"),
        ("add 70; roll 1; hold", "keep from the last roll first"),
        ("roll 112346; keep 5", "the roll was 1 1 2 3 4 6"),
        ("keep 1; keep 1; keep 1; roll 123", "no roll is left"),
        ("roll 223346; keep 1", "the turn is bust"),
        ("roll 223346; add 5", "the turn is bust"),
        ("add 70; roll 2; hold", "the turn is bust"),
        ("keep 111; keep 1115", "only 3 dice in hand"),
        ("keep 1 3", "the 3 does not score"),
        ("keep 2222", "the extra 2 does not score"),
        ("keep 7", "a die shows 1 to 6, not 7"),
        ("add 5; keep 1111111", "there are one to six dice, not 7"),
        ("add 0", "points must be 5 or more, not 0"),
        ("add 12", "points come in fives, and 12 does not"),
        ("add 1000000000", "points are over the limit of 999999995"),
        ("add 50; hold", "15 more to open"),
        ("score North 5; add 30; hold", "5 more to hold"),
        ("score North -5", "points must be 0 or more, not -5"),
        ("score North 1005", "only a hold can pass 1000"),
        ("score Nroth 5", "nobody is called Nroth; did you mean North?"),
        ("leave East; score East 5", "East has left"),
        ("join EAST", "this game already had a player called EAST"),
        ("leave East; leave South", "two players must stay"),
        ("add 5; join West", "North's turn has begun"),
        ("roll 223346; leave East", "North's turn has begun"),
        (f"{CHASE}; join West", "not in the final round"),
        (f"{CHASE}; leave East", "not in the final round"),
        (f"{CHASE}; next; next; next", "the game is over"),
        ("next; undo; undo", "nothing to undo"),
    ],
)
def test_a_refusal_says_why(actions, reason):
    with pytest.raises(SheetError) as refusal:
        play(actions)
    assert (refusal.value.line, refusal.value.reason) == (actions.count(";") + 2, reason)


def test_a_thirteenth_player_may_only_take_a_leavers_place():
    twelve = ",".join(f"P{seat}" for seat in range(1, 13))
    with pytest.raises(SheetError, match="all 12 seats are taken"):
        play("join Red", players=twelve)
    assert play("leave P2; join Red", players=twelve).pot == 13


@pytest.mark.parametrize(
    ("refund", "actions", "north"),
    [
        ("next_roll", "keep 123456; roll 223346", 1),
        ("next_roll", "keep 123456; next", -1),
        ("next_roll", "keep 123456; roll 122346; next", -1),
        ("next_roll", "keep 123456; add 5; next", 1),
        ("next_roll", "keep 123456; keep 112233; keep 123456; next", 1),
        ("turn", "keep 123456; keep 1; add 5; keep 123456; next", -1),
        ("turn", "keep 123456; keep 1; hold; next", 1),
    ],
)
def test_a_straights_quarters(refund, actions, north):
    assert quarters(play(actions, f"refund {refund}"))[0] == north


def test_stakes_follow_the_house_rules():
    assert quarters(play("keep 123456", "ante 0; straight_pays 3")) == [6, -3, -3]


def test_no_limit_on_rolls():
    assert play("keep 1; keep 1; keep 1; keep 1; keep 1", "rolls 0").turn.points == 50


def test_points_may_be_added_when_no_roll_is_left():
    assert play("keep 1; keep 1; keep 1; add 40; hold").players[0].score == 70


def test_hot_dice_must_roll_again_unless_the_turn_is_tallied():
    with pytest.raises(SheetError, match="must roll again"):
        play("keep 112233; score East 5; hold", "must_roll_again yes")
    for actions in ("keep 112233; keep 1; hold", "add 5; keep 112233; hold"):
        assert play(actions, "must_roll_again yes").players[0].open


def test_passing_the_leader_does_not_extend_the_final_round():
    game = play(f"{CHASE}; add 1100; hold; next")
    assert state_of(game)["winners"] == ["East"]


def test_a_correction_does_not_call_off_the_final_round():
    game = play(f"{CHASE}; score North 100; score East 500")
    assert (game.phase, game.needs) == ("final", 35)


def test_a_leaver_cannot_win():
    game = play("score South 1000; leave South; score North 990; add 35; hold; score North 5; next")
    assert state_of(game)["winners"] == ["North"]


@pytest.mark.parametrize(
    ("tie", "again", "winners", "paid"),
    [
        ("split", "", ["North", "East"], [1, 0, -1]),
        ("split", "score North 1050; ", ["East", "North"], [0, 1, -1]),
        ("first", "", ["North"], [2, -1, -1]),
    ],
)
def test_ties(tie, again, winners, paid):
    game = play(f"{CHASE}; add 1050; hold; {again}next", f"tie {tie}")
    assert (state_of(game)["winners"], quarters(game)) == (winners, paid)
