"""Programs import the engine and the protocol, so every name that a release offered must stay."""

from importlib import import_module

import pytest

RELEASED = {
    "rules.actions": """
        Roll Roll.faces Keep Keep.faces Add Add.points Hold Next Score Score.name Score.points
        Join Join.name Leave Leave.name Undo Action
    """,
    "rules.columns": """
        columns
    """,
    "rules.game": """
        Phase Player Player.name Player.quarters Player.score Player.reached Player.left
        Player.open Turn Turn.points Turn.kept Turn.rolls Turn.roll Turn.begun Turn.tallied
        Turn.bust Turn.hot Turn.straights Turn.at_risk Turn.dice PastTurn PastTurn.number
        PastTurn.seat PastTurn.banked PastTurn.lost PastTurn.straights PastTurn.given_back Game
        Game.rules Game.players Game.pot Game.phase Game.up Game.turn Game.last Game.to_play
        Game.winners Game.moment Game.over Game.player Game.seated Game.ranking Game.leaders
        Game.rival Game.minimum Game.needs Game.rolls_left Game.straight_wins Game.seat_of
        Game.seats_after
    """,
    "rules.house": """
        Value ALLOWED HouseRules HouseRules.target HouseRules.open HouseRules.hold
        HouseRules.rolls HouseRules.ante HouseRules.straight_pays HouseRules.need_one_or_five
        HouseRules.four_and_pair HouseRules.must_roll_again HouseRules.refund HouseRules.tie
        HouseRules.changed HouseRules.differences spell allowed read_rule
    """,
    "rules.names": """
        LONGEST_NAME FEWEST_PLAYERS MOST_PLAYERS name_key checked_name checked_line_up
        read_line_up
    """,
    "rules.notation": """
        first_word read_action write_action before_name
    """,
    "rules.record": """
        Record Record.game Record.action Record.before Record.begin Record.then Record.backwards
        Record.opening Record.actions
    """,
    "rules.referee": """
        MOST_POINTS start apply why_not_roll why_not_hold is_lost
    """,
    "rules.refusal": """
        Refused count quoted nearest
    """,
    "rules.scoring": """
        Faces DICE STRAIGHT STRAIGHT_POINTS THREE_PAIRS_POINTS SINGLES triple_points is_straight
        worth keeps idle_faces throw spelt is_part
    """,
    "rules.sheet": """
        SheetError read_sheet write_sheet
    """,
    "rules.state": """
        State state_of
    """,
    "rules.text": """
        MOST_BYTES lines_of tidy whole_number yes_or_no
    """,
    "tower.messages": """
        ThrowId ThrowId.boot ThrowId.count ThrowId.reading ThrowId.same_throw ThrowId.follows
        Hello Hello.boot Hello.seeing Throw Throw.faces Throw.sure Throw.id Throw.mark Throw.age_s
        Mark Mark.mark Ack Ack.id Message
    """,
    "tower.sender": """
        HEARTBEAT_MS RESEND_MS SILENCE_MS Sender Sender.idle Sender.connected Sender.recall
        Sender.throw Sender.reread Sender.receive Sender.poll
    """,
    "tower.wire": """
        VERSION LONGEST_LINE encode Decoder Decoder.feed
    """,
}


@pytest.mark.parametrize("module", RELEASED)
def test_every_released_name_is_still_there(module):
    def exists(name):
        owner, _, member = name.partition(".")
        found = getattr(import_module(f"pi_app.{module}"), owner, None)
        return found is not None and (not member or hasattr(found, member))

    assert [name for name in RELEASED[module].split() if not exists(name)] == []
