"""Changes to the saved that every way of playing shares, each with its answer to the table."""

from collections.abc import Sequence

from msgspec.structs import replace

from pi_app.box.events import Save, Sound
from pi_app.box.news import SOUNDS, news_of
from pi_app.box.ralph.seat import check_not_his_turn, is_his
from pi_app.box.state import BoxState, Move, Tower
from pi_app.buttons.button import Button
from pi_app.gamelog import commands
from pi_app.gamelog.entries import Thrown, TookBack
from pi_app.gamelog.log import Press
from pi_app.gamelog.saved import SavedState
from pi_app.rules.actions import Action, Add, Hold, Keep, Next, Roll, Score, Undo
from pi_app.rules.notation import write_action
from pi_app.rules.refusal import Refused
from pi_app.rules.scoring import spelt
from pi_app.tower.messages import Throw
from pi_app.view.model import Line, News, Notice

SAVE_PATIENCE_MS = 1000


def perform(box: BoxState, move: Move) -> BoxState:
    """One whole press: all that it logs is saved together, or it is refused and logs nothing."""
    ready = replace(box, notice=None, forgiven={})
    try:
        return commit(move(ready))
    except Refused as refusal:
        return ready.refuse(str(refusal))


def commit(box: BoxState) -> BoxState:
    if not box.saved.draft:
        return box
    saved, rows = box.saved.commit()
    return replace(box, saved=saved).cause(Save(rows))


def log(box: BoxState, *actions: Action | Undo) -> BoxState:
    """For people's entries. One that ends the turn hands a waiting throw on."""
    check_not_his_turn(box.game, actions)
    waiting = box.waiting if _end_turn(actions) else None
    box = with_news(box, *actions)
    return _hand_on(box, waiting) if waiting else box


def with_news(box: BoxState, *actions: Action | Undo) -> BoxState:
    before, box = box.game, write(box, *actions)
    kept = next((action.faces for action in actions if isinstance(action, Keep)), ())
    if news := news_of(before, box.game, kept):
        return box.announce(news).sound(SOUNDS[news.news])
    return box.sound(Sound.ACCEPTED)


def write(box: BoxState, *actions: Action | Undo) -> BoxState:
    saved = commands.log(box.saved, *actions)
    if all(isinstance(action, Score) for action in actions):
        return replace(box, saved=saved)
    box = replace(box, saved=saved, marked=(), waiting=None)
    return _await_save(box) if _end_turn(actions) else box


def undo(box: BoxState) -> BoxState:
    """Ralph would only do the same again, so his presses go with the one before them."""
    saved = box.saved
    while is_his(saved.log.press):
        saved = saved.write(TookBack(saved.log.id))
    play = saved.log
    box = replace(box, saved=commands.undo(saved), marked=(), waiting=None, bedtime_at=None)
    what = Line("back to the last game") if play.untouched else _in_words(play.press)
    return box.announce(Notice(News.NOTE, "UNDONE", (what,))).sound(Sound.ACCEPTED)


def new_game(box: BoxState, names: Sequence[str]) -> BoxState:
    return begin(box, commands.new_game(box.saved, names))


def begin(box: BoxState, saved: SavedState) -> BoxState:
    """A tower that has gone is not missed in the next game."""
    tower = box.tower if box.now < box.tower.silent_at else Tower(latest=box.tower.latest)
    box = replace(box, saved=saved, typed=(), marked=(), waiting=None, menu=())
    return replace(box, tower=tower, bedtime_at=None).sound(Sound.ACCEPTED)


def _end_turn(actions: Sequence[Action | Undo]) -> bool:
    return any(isinstance(action, Hold | Next) for action in actions)


def _hand_on(box: BoxState, throw: Throw) -> BoxState:
    saved = commands.log(box.saved, Roll(throw.faces))
    saved = saved.write(Thrown(saved.log.id, throw.id, throw.sure, actions=1, mark=saved.mark))
    return replace(box, saved=saved).forgive(Button.HOLD, Button.KNOB)


def _await_save(box: BoxState) -> BoxState:
    saving = replace(box.saving, turn_end=box.saved.revision)
    if box.saving.turn_end is None:
        saving = replace(saving, patience_ends=box.now + SAVE_PATIENCE_MS)
    return replace(box, saving=saving)


def _in_words(press: Press) -> Line:
    game = press.record.game
    match press.actions:
        case [*_, Hold() | Next()] | [*_, Hold() | Next(), Roll()] if game.last:
            outcome = f"+{game.last.banked}" if game.last.banked else "bust"
            return Line(f"{{}} {outcome}", game.players[game.last.seat].name)
        case [Undo()] | [Undo(), Add()]:
            return Line("-5")
        case [Add(points)]:
            return Line(f"+{points}")
        case [*_, Roll(faces)]:
            return Line(f"throw {spelt(faces)}")
        case [Score(), *_]:
            return Line("the correction")
    return Line(write_action(press.actions[-1]))
