"""What each button does during play."""

from msgspec.structs import replace

from pi_app.box import moves
from pi_app.box.events import Sound
from pi_app.box.keeping import best_of_each_size, chosen_faces, keeping
from pi_app.box.menus import bedtime
from pi_app.box.ralph.seat import check_not_his_turn
from pi_app.box.state import BoxState
from pi_app.buttons.button import Button
from pi_app.gamelog import commands
from pi_app.rules.actions import Action, Add, Hold, Next, Undo
from pi_app.rules.refusal import Refused
from pi_app.rules.scoring import DICE

SMALL_STEP, BIG_STEP = 5, 25


def tap_keep(box: BoxState) -> BoxState:
    if box.game.over:
        return rematch(box) if box.bedtime_at is None else bedtime.warn(box)
    check_playable(box)
    if box.typed:
        return _keep_then(box)
    if chosen_faces(box):
        return _mark_next_keep(box)
    turn = box.game.turn
    if box.panel.face_keys and not turn.tallied and not turn.bust:
        raise Refused("Press the dice you kept, then KEEP")
    jumps = box.panel.first_tap_jumps and not turn.begun
    return moves.log(box, Add(box.game.minimum if jumps else SMALL_STEP))


def rematch(box: BoxState) -> BoxState:
    box = moves.begin(box, commands.rematch(box.saved))
    return replace(box, keep_from=box.now + box.panel.timing.rematch_ms)


def long_keep(box: BoxState) -> BoxState:
    return moves.log(box, Add(BIG_STEP))


def tap_hold(box: BoxState) -> BoxState:
    check_playable(box)
    return _keep_then(box, Hold()).forgive(Button.NEXT)


def tap_next(box: BoxState) -> BoxState:
    check_playable(box)
    return moves.log(replace(box, typed=()), Next())


def type_face(box: BoxState, face: int) -> BoxState:
    check_playable(box)
    if box.game.turn.bust and not box.saved.log.unsure:
        raise Refused("Bust: press NEXT, or undo")
    if len(box.typed) == DICE:
        raise Refused("That is six dice: KEEP them first")
    return replace(box, typed=(*box.typed, face)).sound(Sound.ACCEPTED)


def undo(box: BoxState) -> BoxState:
    if box.typed:
        return replace(box, typed=box.typed[:-1]).sound(Sound.ACCEPTED)
    thrown = box.saved.log.press.thrown
    if box.waiting and not (thrown and thrown.typed and thrown.id == box.waiting.id):
        dropped = replace(box, waiting=None).sound(Sound.ACCEPTED)
        return dropped.say("the waiting throw", title="UNDONE")
    return moves.undo(box)


def click_up(box: BoxState) -> BoxState:
    _check_countable(box)
    return moves.log(box, Add(SMALL_STEP))


def click_down(box: BoxState) -> BoxState:
    """No action subtracts, so the latest `add` is replaced with a smaller one."""
    _check_countable(box)
    latest = box.saved.log.record.action
    if not (box.game.turn.tallied and isinstance(latest, Add)):
        raise Refused("No added points to take off")
    rest = latest.points - SMALL_STEP
    return moves.log(box, Undo(), Add(rest)) if rest else moves.log(box, Undo())


def _keep_then(box: BoxState, *then: Action) -> BoxState:
    return moves.log(replace(box, typed=()), *keeping(box), *then)


def _mark_next_keep(box: BoxState) -> BoxState:
    choices = best_of_each_size(box.game)
    if len(choices) == 1:
        return box.say("That is the only keep").sound(Sound.ACCEPTED)
    sizes = [len(keep) for keep in choices]
    following = choices[(sizes.index(len(chosen_faces(box))) + 1) % len(choices)]
    return replace(box, marked=following).sound(Sound.ACCEPTED)


def _check_countable(box: BoxState) -> None:
    check_playable(box)
    if box.typed or (box.game.turn.begun and not box.game.turn.tallied):
        raise Refused("This turn goes by the dice")


def check_playable(box: BoxState) -> None:
    if box.game.over:
        raise Refused("Game over. KEEP plays again")
    check_not_his_turn(box.game)
