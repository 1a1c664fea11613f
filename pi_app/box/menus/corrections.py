"""The mistake that is noticed late. Later turns stand, because only totals are touched."""

from collections import Counter
from functools import partial
from itertools import islice

from msgspec.structs import replace

from pi_app.box import play
from pi_app.box.menus.players import who
from pi_app.box.menus.widgets import ListPage, Option, PointsPage, close, enter, given
from pi_app.box.state import BoxState
from pi_app.gamelog.entries import Amended
from pi_app.rules.actions import Score
from pi_app.rules.game import PastTurn
from pi_app.rules.referee import MOST_POINTS
from pi_app.rules.refusal import Refused, count
from pi_app.view.model import Line, News, Notice

_TURNS_LISTED = 24  # two rounds of a full box
_POINTS = range(0, MOST_POINTS + 1, 5)


def last_turns(box: BoxState) -> BoxState:
    options = tuple(
        Option(
            box.game.players[turn.seat].name,
            given(_fix_turn, turn),
            f"+{turn.banked}" if turn.banked else "bust",
            f"{count(ago, 'turn')} ago",
        )
        for ago, turn in enumerate(islice(box.saved.log.turns(), _TURNS_LISTED), 1)
    )
    if not options:
        raise Refused("No turn has ended yet")
    return enter(box, ListPage("Last turns", options, verb="fix"))


def set_score(box: BoxState) -> BoxState:
    return enter(box, who(box, "Whose score?", _dial_score))


def _fix_turn(box: BoxState, turn: PastTurn) -> BoxState:
    _check_not_over(box)
    name = box.game.players[turn.seat].name
    points = PointsPage(
        f"{name} banked", min(turn.banked, MOST_POINTS), _POINTS, partial(_revalue, turn)
    )
    options = (
        Option("Change points", partial(enter, page=points), str(turn.banked)),
        Option("Wrong player", partial(enter, page=who(box, "Give it to", partial(_give, turn)))),
    )
    return enter(box, ListPage(name, options))


def _revalue(turn: PastTurn, box: BoxState, points: int) -> BoxState:
    return amend(box, turn, turn.seat, points)


def _give(turn: PastTurn, box: BoxState, seat: int) -> BoxState:
    return amend(box, turn, seat, turn.banked)


def amend(box: BoxState, turn: PastTurn, seat: int, points: int) -> BoxState:
    _check_not_over(box)
    players = box.game.players
    changes = Counter({seat: points})
    if seat == turn.seat or not players[turn.seat].left:
        changes[turn.seat] -= turn.banked
    if players[turn.seat].score + changes[turn.seat] < 0:
        raise Refused(f"{players[turn.seat].name} has only {players[turn.seat].score} now")
    box = _correct(box, {s: players[s].score + change for s, change in changes.items()})
    amended = Amended(box.saved.log.id, turn.number, seat, points)
    return replace(box, saved=box.saved.write(amended)) if box.saved.draft else box


def _check_not_over(box: BoxState) -> None:
    if box.game.over:
        raise Refused("The game is over: undo its last turn first")


def _dial_score(box: BoxState, seat: int) -> BoxState:
    player = box.game.players[seat]
    score = min(player.score, MOST_POINTS)
    return enter(box, PointsPage(f"{player.name} has", score, _POINTS, partial(_set, seat)))


def _set(seat: int, box: BoxState, score: int) -> BoxState:
    return _correct(box, {seat: score})


def _correct(box: BoxState, scores: dict[int, int]) -> BoxState:
    players = box.game.players
    actions = [
        Score(players[seat].name, score)
        for seat, score in scores.items()
        if score != players[seat].score
    ]
    if not actions:
        return close(box).say("Nothing changed")
    lines = tuple(Line(f"{{}} {action.points}", action.name) for action in actions)
    return play.act(close(box), *actions).announce(Notice(News.NOTE, "FIXED", lines))
