"""What a throw means for the game."""

from msgspec.structs import replace

from pi_app.box import moves
from pi_app.box.events import Sound
from pi_app.box.keeping import best_of_each_size, keeping
from pi_app.box.news import news_of
from pi_app.box.playing import check_playable
from pi_app.box.ralph.seat import is_ralph
from pi_app.box.rolls import announce_roll
from pi_app.box.state import BoxState
from pi_app.buttons.button import Button
from pi_app.gamelog.entries import Thrown, TookBack
from pi_app.rules.actions import Action, Keep, Next, Roll
from pi_app.rules.game import Game
from pi_app.rules.referee import apply, is_lost, why_not_roll
from pi_app.rules.refusal import Refused, count
from pi_app.rules.scoring import DICE, Faces
from pi_app.tower.messages import Throw, ThrowId


def take_throw(box: BoxState, throw: Throw) -> BoxState:
    return _noted(box, box, throw)


def take_reread(box: BoxState, throw: Throw, name: ThrowId) -> BoxState:
    """The press is made again with the new reading, so undo cannot find the old one."""
    press, before = box.saved.log.press, replace(box, typed=(), waiting=None)
    if press.thrown and name.same_throw(press.thrown.id):
        saved = box.saved.write(TookBack(box.saved.log.id))
        by_hand = press.actions[: len(press.actions) - press.thrown.actions]
        before = moves.write(replace(before, saved=saved, typed=press.thrown.typed), *by_hand)
    elif not (box.waiting and name.same_throw(box.waiting.id)):
        return take_throw(box, throw)  # the old reading was refused, and changed nothing
    after = _noted(box, before, throw)
    overrulable = not after.game.turn.bust or after.saved.log.unsure
    return replace(after, typed=box.typed or after.typed) if overrulable else after


def passes_by_throw(game: Game) -> bool:
    """Somebody will throw after this turn."""
    following = game.players[game.seats_after(game.up)[0]]
    return len(game.to_play) != 1 and not is_ralph(following.name)


def _noted(first: BoxState, before: BoxState, throw: Throw) -> BoxState:
    before = replace(before, notice=None)
    try:
        after = _land(before, throw)
    except Refused as refusal:
        after = before.refuse(str(refusal))
    saved = after.saved
    if saved.draft:
        actions = len(saved.draft) - len(before.saved.draft)
        thrown = Thrown(saved.log.id, throw.id, throw.sure, actions, first.saved.mark, before.typed)
        saved = saved.write(thrown)
    return moves.commit(replace(after, saved=saved))


def _land(box: BoxState, throw: Throw) -> BoxState:
    if box.saved.game is None:
        raise Refused("First say how many play")
    check_playable(box)
    if not 1 <= len(throw.faces) <= DICE:
        raise Refused(f"The tower saw {_dice(len(throw.faces))}. Throw again")
    throw = replace(throw, faces=tuple(sorted(throw.faces)))
    box = replace(box, menu=())  # it would hide the dice, and take the HOLD that follows
    if box.typed:
        box = moves.write(replace(box, typed=()), *keeping(box))
    if actions := _fit(box.game, throw.faces):
        return announce_roll(moves.write(box, *actions), throw.sure)
    if len(throw.faces) < DICE:
        raise Refused(f"{_dice(len(throw.faces))} thrown\n{_expected(box.game)}")
    return _for_next_player(box, throw)


def _fit(game: Game, faces: Faces) -> list[Action]:
    """How many were thrown tells how many were kept."""
    keep = _throwable(game).get(len(faces))
    return [] if keep is None else [*([Keep(keep)] if keep else []), Roll(faces)]


def _throwable(game: Game) -> dict[int | None, Faces]:
    """Each number of dice that this turn could use, and the keep that would leave it."""
    if game.turn.tallied:
        return {}
    if not game.turn.roll:
        return {} if why_not_roll(game) else {game.turn.dice: ()}
    kept = {keep: apply(game, Keep(keep)) for keep in best_of_each_size(game)}
    return {after.turn.dice: keep for keep, after in kept.items() if not why_not_roll(after)}


def _expected(game: Game) -> str:
    numbers = [str(number) for number in sorted(filter(None, _throwable(game)))]
    if numbers:
        return f"expected {' or '.join(numbers)}"
    if game.turn.tallied:
        return "but this turn goes by points"
    return "after a bust: expected 6" if game.turn.bust else "but no roll is left"


def _for_next_player(box: BoxState, throw: Throw) -> BoxState:
    game = box.game
    keep = [Keep(faces) for faces in best_of_each_size(game)[:1]]
    lost = is_lost(apply(game, keep[0]) if keep else game)
    lost = lost and not (game.turn.bust and box.saved.log.unsure)
    if not passes_by_throw(game):
        return box.refuse(f"Press {'NEXT' if lost else 'HOLD or NEXT'} to end this turn")
    if not lost:
        box = box.say("This throw waits, and not the last") if box.waiting else box
        return replace(box, waiting=throw).sound(Sound.ACCEPTED if throw.sure else Sound.UNSURE)
    passed = moves.write(box, *keep, Next())
    box = announce_roll(moves.write(passed, Roll(throw.faces)), throw.sure).forgive(Button.NEXT)
    # The bust was announced when it fell, and the new dice matter more, unless coins must move.
    last, news = passed.game.last, news_of(game, passed.game, ())
    return box.announce(news) if news and last and last.given_back else box


def _dice(number: int) -> str:
    return count(number, "die", "dice")
