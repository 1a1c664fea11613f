"""Ralph's own turns, a press at a time."""

from itertools import takewhile
from random import Random

from msgspec.structs import replace

from pi_app.box import moves
from pi_app.box.ralph import seat
from pi_app.box.rolls import announce_roll
from pi_app.box.state import BoxState
from pi_app.buttons.button import Button
from pi_app.gamelog import commands
from pi_app.gamelog.entries import Seeded
from pi_app.gamelog.log import GameLog
from pi_app.odds.advice import Advice, Move
from pi_app.rules.actions import Hold, Keep, Next, Roll
from pi_app.rules.game import Game
from pi_app.rules.referee import apply, why_not_hold, why_not_roll
from pi_app.rules.scoring import DICE, Faces, keeps, throw

_PATIENCE_MS = 10_000  # after which he plays without his sums


def due(box: BoxState) -> int | None:
    counsel = box.counsel
    if counsel is None or box.menu or not seat.is_up(counsel.question.game):
        return None
    ready = counsel.answered or not box.game.turn.begun
    pause = box.panel.timing.ralph_ms if ready else _PATIENCE_MS
    return max(max(counsel.since, box.touched) + pause, box.notice_until if box.notice else 0)


def play(box: BoxState) -> BoxState:
    game, advice = box.game, box.advice
    box = replace(box, touched=box.now, notice=None)
    faces = advice.keep if advice else next(iter(keeps(game.turn.roll, game.rules)), None)
    keep = [Keep(faces)] if faces else []
    kept = apply(game, keep[0]) if keep else game
    match _move(kept, advice):
        case "roll":
            box = _seeded(box)
            roll = Roll(_dice(box.saved.log, kept.turn.dice or DICE))
            return moves.commit(announce_roll(moves.write(box, *keep, roll)))
        case move:
            box = moves.with_news(box, *keep, Hold() if move == "hold" else Next())
            return moves.commit(box).forgive(Button.NEXT)


def _move(game: Game, advice: Advice | None) -> Move:
    if not game.turn.begun:
        return "roll"
    if advice and advice.then:
        return advice.then
    can_hold = why_not_hold(game) is None
    if why_not_roll(game) or game.turn.tallied:
        return "hold" if can_hold else "next"
    return "hold" if can_hold and game.turn.points >= (game.needs or 0) else "roll"


def _seeded(box: BoxState) -> BoxState:
    """It goes by the game before, so a rematch that is undone and made again throws the same."""
    saved = box.saved
    if saved.log.seed is not None:
        return box
    saved = commands.prefer(
        saved, replace(saved.preferences, luck=saved.preferences.luck or box.luck)
    )
    before = saved.on_table and saved.on_table.behind
    seed = Random(f"{saved.preferences.luck} {before or -saved.log.id}").getrandbits(48)
    return replace(box, saved=saved.write(Seeded(saved.log.id, seed)))


def _dice(play: GameLog, dice: int) -> Faces:
    """Fixed by which of his turns and rolls it is, whatever anybody else does or undoes."""
    game = play.game
    records = list(play.record.backwards())
    turns = {r.game.last.number for r in records if r.game.last and r.game.last.seat == game.up}
    this_turn = takewhile(lambda record: record.game.last is game.last, records)
    rolls = sum(isinstance(record.action, Roll) for record in this_turn)
    return throw(Random(f"{play.seed} {len(turns)} {rolls}"), dice)
