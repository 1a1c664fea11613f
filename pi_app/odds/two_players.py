"""Solves the whole game for two players: the chance of winning at the start of every turn.

Scores only rise, so positions are solved from the highest sum of scores down. That leaves one
loop: a bust leads to the same scores with the other player up. Newton's method settles each
such pair in two or three rounds.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from pi_app.odds.hands import STEP, Floats, Ints, hand_graph
from pi_app.odds.one_turn import last_chance, minimum
from pi_app.odds.plan import HORIZON, TurnPlan, batches
from pi_app.rules.house import HouseRules

WinTable = NDArray[np.floating]  # It is indexed by the steps of the player up, then the other's.

VERSION = 1  # Raise this with any change, here or in the scoring, that alters a table.
LARGEST_TARGET = 2000  # The work grows with the square of the target.

_NUDGE = 1e-6
_CLOSE = 1e-5  # A correction this small leaves an error near its square.
_PATIENCE = 8  # After so many rounds Newton may be oscillating, so its steps are halved.


def side(rules: HouseRules) -> int:
    return rules.target // STEP + 1


def after_turn(rules: HouseRules, table: WinTable, totals: Ints, others: Ints) -> Floats:
    """Return the chance of a player who ends a turn on this total."""
    last = len(table) - 1
    goes_on = table[others, np.minimum(totals, last)]
    return 1 - np.where(totals > last, last_chance(rules, others, totals), goes_on)


class TwoPlayerSolver:
    def __init__(self, rules: HouseRules) -> None:
        self.rules = rules
        self.table: Floats = np.full((side(rules), side(rules)), 0.5)

    def work(self) -> Iterator[int]:
        """Fill the table, pausing often to yield how many more positions are done."""
        last = len(self.table) - 1
        for both in range(2 * last, -1, -1):
            mine = np.arange(max(both - last, 0), min(both, last) + 1)
            yield from self._settle(mine, both - mine)
            yield len(mine)

    def _settle(self, mine: Ints, theirs: Ints) -> Iterator[int]:
        """Solve positions of one sum. Reversed, they are the same with the other player up."""
        self.table[mine, theirs] = self._guess(mine, theirs)
        for attempt in range(25 * _PATIENCE):
            chances = self.table[mine, theirs]
            gain, banks = np.empty((2, len(mine)))
            for some in batches(len(mine)):
                gain[some], banks[some] = self._turn(mine[some], theirs[some])
                yield 0
            error = (1 - chances[::-1] - chances) + gain
            either_banks = np.maximum(banks + banks[::-1] - banks * banks[::-1], 1e-30)
            stride = (error - error[::-1] + banks * error[::-1]) / either_banks
            damping = 0.5 ** (attempt // _PATIENCE)
            self.table[mine, theirs] = np.clip(chances + damping * stride.clip(-0.5, 0.5), 0, 1)
            unsettled = np.maximum(abs(stride), abs(stride[::-1])) > _CLOSE
            mine, theirs = mine[unsettled], theirs[unsettled]
            if not len(mine):
                return
        raise ArithmeticError(f"no solution at {mine[0] * STEP} to {theirs[0] * STEP}")

    def _guess(self, mine: Ints, theirs: Ints) -> Floats:
        """Start from the solved position with a step more for both, which differs little."""
        last = len(self.table) - 1
        return self.table[np.minimum(mine + 1, last), np.minimum(theirs + 1, last)]

    def _turn(self, mine: Ints, theirs: Ints) -> tuple[Floats, Floats]:
        """Return the turn's gain over a bust, and its slope, which is the chance of a hold."""
        rules, graph = self.rules, hand_graph(self.rules)
        least = minimum(rules, mine)
        steps = np.arange(least.max() + HORIZON)[:, None]
        ends = after_turn(rules, self.table, mine + steps, theirs)
        gain, nudged = (
            TurnPlan(graph, (ends - bust) * (steps >= least)).value(graph.fresh)[0]
            for bust in (ends[0], ends[0] - _NUDGE)
        )
        return gain, (nudged - gain) / _NUDGE
