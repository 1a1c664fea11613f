"""Estimates the chances before the final round, where no table gives them.

Each player's deficit is measured against the luck that is left in the game, which is known for
any house rules from the mean and variance of a turn. Arrays have the players on their first axis,
in the order of play.
"""

from typing import NamedTuple

import numpy as np

from pi_app.odds.hands import STEP, Floats, Ints
from pi_app.odds.one_turn import last_chance, turn_statistics
from pi_app.rules.house import HouseRules


class Coefficients(NamedTuple):
    """These were fitted to Ralph's games against himself: `python -m tests.bench.odds fit`."""

    ending: float = 2.56  # The final round holds as much luck as this many turns.
    slope: float = 1.03  # Chances fall this fast with the deficit.
    crowd: float = 0.27  # They fall faster with more players in contention.
    curve: float = 0.04  # They also fall faster for those who are far behind.
    order: float = 1.08  # Playing a whole round earlier is worth this many turns.


FITTED = Coefficients()


def at_start(rules: HouseRules, scores: Ints, fit: Coefficients = FITTED) -> Floats:
    """Return everyone's chance when the first of them is about to roll."""
    turn = turn_statistics(rules, rules.hold // STEP)
    opening = turn_statistics(rules, rules.open // STEP)
    handicap = (turn.mean - opening.mean) / opening.banks  # This is lost in waiting to open.
    waits = np.arange(len(scores)).reshape(-1, *[1] * (scores.ndim - 1)) / len(scores)
    standing = np.where(scores > 0, scores, -handicap) - fit.order * turn.mean * waits
    lead = standing.max(axis=0)
    spread = turn.variance / turn.mean  # Each step that is scored brings this much variance.
    to_go = np.maximum(rules.target // STEP - lead, 0) + fit.ending * spread
    behind = (lead - standing) / np.sqrt(spread * to_go)
    contenders = np.exp(-behind).sum(axis=0)
    slope = fit.slope + fit.crowd * np.log(contenders)
    weights: Floats = np.exp(-behind * (slope + fit.curve * behind))
    return np.asarray(weights / weights.sum(axis=0))


def after_turn(rules: HouseRules, scores: Ints, totals: Ints) -> Floats:
    """Return everyone's chance once the first of them has ended a turn on each of these totals."""
    order = np.stack(np.broadcast_arrays(*scores[1:], totals))
    chances = np.roll(at_start(rules, order), 1, axis=0)
    crosses = totals > rules.target // STEP
    chances[:, crosses] = _chased(rules, order[:-1, crosses], totals[crosses])
    return chances


def _chased(rules: HouseRules, chasers: Ints, top: Ints) -> Floats:
    """Estimate the final round as if each chaser had only the leader to beat."""
    catches = last_chance(rules, chasers, top)
    survives = np.prod(1 - catches, axis=0, keepdims=True)
    odds = catches / (1 - catches) + 1e-300
    return np.concatenate((survives, (1 - survives) * odds / odds.sum(axis=0)))
