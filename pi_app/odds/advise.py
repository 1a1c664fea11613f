"""Works out Ralph's advice for a game at any moment."""

import numpy as np
from msgspec.structs import replace

from pi_app.odds.advice import Advice, Strength
from pi_app.odds.endings import are_exact, endings, measured_within
from pi_app.odds.hands import Floats
from pi_app.odds.one_turn import distances
from pi_app.odds.strategies import GreatestGain, HoldAtOnce, can_hold, can_roll, in_reach, steady
from pi_app.odds.two_players import WinTable
from pi_app.rules import referee
from pi_app.rules.actions import Keep
from pi_app.rules.game import Game, Phase

SAFE = 0.9

# With no more than this to gain, the differences are rounding, so Ralph plays for points instead.
_DECIDED = 1e-6


def advise(game: Game, table: WinTable | None = None, strength: Strength = Strength.BEST) -> Advice:
    """Advise the player up. `table` is the two-player solution of these rules, if there is one."""
    if game.over:
        shares = ((seat in game.winners) / len(game.winners) for seat in range(len(game.players)))
        return Advice(tuple(shares), exact=True)
    nothing, *holds = ends = endings(game, table, np.insert(in_reach(game), 0, 0))
    if_next = float(nothing[game.up])
    base = Advice(_tidy(nothing), are_exact(game, table), if_next=if_next)
    base = replace(base, measured_within=measured_within(game, table))
    if game.turn.bust:
        return replace(base, then="next")
    gains = ends[1:, game.up] - if_next
    best = GreatestGain(game, gains)
    strategy = _strategy(game, strength, best if gains.max() > _DECIDED else None)
    keep = strategy.keep(game) if game.turn.roll else None
    kept = referee.apply(game, Keep(keep)) if keep else game
    held = float(holds[(kept.turn.points - game.turn.points) // game.rules.step][game.up])
    win = _tidy(_chances(game, best, ends))
    advice = replace(base, win=win, keep=keep, if_hold=held if can_hold(kept) else None)
    if can_hold(kept) and _would_be_chased(kept):
        advice = replace(advice, lead_survives=held, safe_score=_safe_score(kept, table))
    if kept.turn.tallied:
        roll_from = best.roll_from(kept)
        dice_matter = roll_from is not None or keep is not None
        return replace(advice, exact=advice.exact and not dice_matter, roll_from=roll_from)
    if_roll = min(if_next + best.rolling(kept), 1.0) if can_roll(kept) else None
    return replace(advice, then=strategy.move(kept), if_roll=if_roll)


def _strategy(
    game: Game, strength: Strength, best: GreatestGain | None
) -> HoldAtOnce | GreatestGain:
    if strength is Strength.EASY:
        return HoldAtOnce()
    return best if best and strength is Strength.BEST else steady(game)


def _chances(game: Game, best: GreatestGain, ends: Floats) -> Floats:
    keep = best.keep(game) if game.turn.roll else ()
    chances: Floats = ends[0].copy()
    if len(game.seated) > 2:
        return np.asarray(chances + best.holds(game, keep) @ (ends[1:] - chances))
    # One player's gain is the other's loss, which spares following the turn to its ends.
    gain = best.value(game, keep)
    chances[[game.up, *game.seats_after(game.up)]] += gain, -gain
    return chances


def _tidy(chances: Floats) -> tuple[float, ...]:
    """Remove the rounding errors that could show as a chance below 0 or above 1."""
    chances = chances.clip(0)
    return tuple((chances / chances.sum()).tolist())


def _would_be_chased(game: Game) -> bool:
    total = game.player.score + game.turn.points
    return total > _to_pass(game) and (game.phase is Phase.PLAYING or len(game.to_play) > 1)


def _to_pass(game: Game) -> int:
    rules = game.rules
    return rules.ending_score - rules.step if game.phase is Phase.PLAYING else game.rival.score


def _safe_score(game: Game, table: WinTable | None) -> int:
    """Return the least total that can be held and is safe. A far lead always is."""
    step = game.rules.step
    score = game.player.score // step
    least = max(_to_pass(game) // step - score + 1, game.minimum // step)
    banked = least + np.arange(distances(game.rules).far)
    safe = endings(game, table, banked)[:, game.up] >= SAFE
    safe[-1] = True
    return (score + int(banked[safe.argmax()])) * step
