"""What a paired phone's request does. Each is one press, and is refused as one."""

from pi_app.box import play
from pi_app.box.events import Answered, Requested
from pi_app.box.menus.corrections import amend
from pi_app.box.menus.widgets import close
from pi_app.box.requests import Amend, Answer, NextGame, Rename, Request
from pi_app.box.state import BoxState
from pi_app.buttons.button import Button
from pi_app.gamelog import commands
from pi_app.rules.actions import Hold, Next, Undo
from pi_app.rules.refusal import Refused


def take_request(box: BoxState, asked: Requested) -> BoxState:
    if asked.revision != box.saved.revision:
        return box.cause(Answered(asked.ticket, Answer(box.saved.revision, stale=True)))
    # An open page may list turns or seats that are about to change.
    ready = play.fresh_press(close(box).woken())
    try:
        box, refusal = play.commit(_grant(ready, asked.request)), None
    except Refused as refused:
        refusal = str(refused)
    return box.cause(Answered(asked.ticket, Answer(box.saved.revision, refusal)))


def _grant(box: BoxState, request: Request) -> BoxState:
    match request:
        case Undo():
            return play.undo(box.entering(box.entry.typing(())))
        case Amend():
            return _amend(box, request)
        case NextGame():
            return _plan(box, request)
        case Rename(player, name):
            return box.with_saved(commands.respell(box.saved, player, name))
        case Hold() | Next():
            return play.act(box, request).forgive(Button.NEXT)
        case _:
            return play.act(box, request)


def _amend(box: BoxState, request: Amend) -> BoxState:
    turn = next((turn for turn in box.saved.log.turns() if turn.number == request.turn), None)
    if turn is None:
        raise Refused(f"this game has no turn {request.turn}")
    if request.seat >= len(box.game.players):
        raise Refused(f"this game has no seat {request.seat}")
    if request.banked % 5:
        raise Refused(f"points come in fives, and {request.banked} does not")
    return amend(box, turn, request.seat, request.banked)


def _plan(box: BoxState, request: NextGame) -> BoxState:
    saved = box.saved
    plan = {"rules": request.rules, "players": request.players, "visiting_rules": None}
    box = box.with_saved(commands.prefer(saved, **plan))
    if request.now or saved.game is None or saved.log.untouched:
        return play.new_game(box, request.players)
    return box
