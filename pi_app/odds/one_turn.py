"""Solves one turn with no rivals to consider: reaching a number, or scoring the most."""

from functools import lru_cache

import numpy as np
from msgspec import Struct

from pi_app.odds.hands import STEP, Floats, Ints, hand_graph
from pi_app.odds.plan import HORIZON, TurnPlan
from pi_app.rules.house import HouseRules

FAR = 400  # No rules give a turn one chance in a billion of scoring this many steps.


class TurnStatistics(Struct, frozen=True):
    """The results of a turn that is played for the best mean score, in steps."""

    mean: float
    variance: float
    banks: float  # This is the chance that it ends in a hold.


def minimum(rules: HouseRules, scores: Ints | int) -> Ints:
    return np.where(np.greater(scores, 0), rules.hold // STEP, rules.open // STEP)


def reach(rules: HouseRules, steps: Ints | int) -> Floats:
    """Return the best chance that a turn has of ending with at least so many steps."""
    return np.asarray(_reaches(rules)[0].take(steps, mode="clip"))


def last_chance(rules: HouseRules, scores: Ints, top: Ints) -> Floats:
    """Return the share of the win that a last chaser can expect against one leader."""
    gap, least = top - scores, minimum(rules, scores)
    level = _reaches(rules)[1].take(gap, mode="clip")
    return np.where(gap < least, reach(rules, least), level)


def mean_holds(rules: HouseRules, least: int) -> Floats:
    """Return the chance of each hold when playing for the best mean score."""
    graph, steps = hand_graph(rules), np.arange(FAR, dtype=float)
    return TurnPlan(graph, (steps * (steps >= least))[:, None]).holds(graph.fresh)[:, 0]


@lru_cache(maxsize=8)
def turn_statistics(rules: HouseRules, least: int) -> TurnStatistics:
    holds, steps = mean_holds(rules, least), np.arange(FAR)
    mean = float(holds @ steps)
    return TurnStatistics(mean, float(holds @ steps**2) - mean**2, float(holds.sum()))


@lru_cache(maxsize=4)
def _reaches(rules: HouseRules) -> tuple[Floats, Floats]:
    """Return, by distance, the chance of getting there, and the share if just there is a tie.

    One plan serves every distance, as a turn that starts further along has less far to go.
    """
    graph = hand_graph(rules)
    gains = np.zeros((FAR + HORIZON, 2))
    gains[FAR:] = 1
    gains[FAR, 1] = 0.5 if rules.tie == "split" else 0
    chances = TurnPlan(graph, gains).value(graph.fresh)[FAR::-1].copy()
    chances[-1] = 0
    return chances[:, 0], chances[:, 1]
