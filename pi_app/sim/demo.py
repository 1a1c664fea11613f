"""A seeded game that plays itself through the buttons."""

from collections.abc import Callable
from random import Random

from pi_app.box.playing import BIG_STEP, SMALL_STEP
from pi_app.buttons.button import Button
from pi_app.rules.actions import Keep
from pi_app.rules.game import Game, Phase
from pi_app.rules.referee import apply, why_not_hold
from pi_app.rules.scoring import DICE, Faces, is_straight, keeps, spelt, throw, worth
from pi_app.sim.box import Box

PLAYERS = ("North", "East", "South")
SEED = 2632  # a short game with a straight, hot dice and a win in the chase

_LOOK_MS = 900
_MOST_TURNS = 400


async def play_demo(box: Box, say: Callable[[str], None]) -> None:
    random = Random(SEED)
    await box.clock.sleep(2 * _LOOK_MS)
    while not (before := box.daemon.state.game).over:
        if before.last and before.last.number >= _MOST_TURNS:
            say(f"Nobody has won in {_MOST_TURNS} turns under these house rules.")
            return
        story = await _turn(box, random)
        game = box.daemon.state.game
        say(f"{before.player.name}: {', '.join(story)}")
        if game.phase is Phase.FINAL and before.phase is Phase.PLAYING:
            say(f"Final round: {before.player.name} has passed {game.rules.target}.")
        # Past the guard that takes a quick NEXT after HOLD for a habit.
        await box.clock.sleep(box.daemon.state.panel.timing.habit_ms + 1)
    say(f"Won by {' and '.join(before.players[seat].name for seat in before.winners)}.")
    await box.clock.sleep(3 * _LOOK_MS)


async def _turn(box: Box, random: Random) -> list[str]:
    """The players count the dice themselves, which a box with three buttons does not."""
    game, story = box.daemon.state.game, []
    while game.rolls_left != 0:
        roll = throw(random, game.turn.dice or DICE)
        best = next(iter(keeps(roll, game.rules)), ())
        story.append(f"[{spelt(roll)}] " + (f"+{worth(best, game.rules)}" if best else "bust"))
        if not best:
            break
        game = apply(game, Keep(best))
        await _log(box, best)
        if _content(game):
            await box.press(Button.HOLD)
            return [*story, f"holds {game.turn.points} for {game.player.score + game.turn.points}"]
    else:
        story.append("out of rolls")
    await box.press(Button.NEXT)
    return story


def _content(game: Game) -> bool:
    if why_not_hold(game):
        return False
    if game.rolls_left == 0:
        return True
    return game.turn.points >= game.needs if game.needs else not game.turn.hot


async def _log(box: Box, faces: Faces) -> None:
    table = box.daemon.state
    timing, total = table.panel.timing, table.game.turn.points + worth(faces, table.game.rules)
    if table.panel.face_keys:
        for key in (*map(str, faces), "keep"):
            await box.press(Button(key))
    elif is_straight(faces):
        await box.press(Button.HOLD, timing.menu_ms)
        await box.press(Button.KEEP)
    while (short := total - box.daemon.state.game.turn.points) >= SMALL_STEP:
        await (
            box.press(Button.KEEP, timing.tap_ms) if short >= BIG_STEP else box.press(Button.KEEP)
        )
    await box.clock.sleep(2 * _LOOK_MS if box.daemon.view.notice else _LOOK_MS)
