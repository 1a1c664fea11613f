"""Finds the best way to play one turn, given what each hold is worth.

It must not know why a hold is worth that: winning, catching up and the best mean score are all
the same problem here. Worth is a gain over ending with nothing, so a bust, a pass and a hold that
is not allowed all gain 0.
"""

from collections.abc import Iterator
from math import ceil, prod
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from pi_app.odds.hands import Floats, Hand, HandGraph, Ints, Outcomes
from pi_app.rules.scoring import DICE

_BATCH = 256  # So many turns are planned together, which still fits the processor's cache.
_TAG = 0xFF

_Rows = TypeVar("_Rows", Floats, NDArray[np.int64])


class TurnPlan:
    """Best play for many turns at once.

    `gains[steps, turn]` is the gain from holding that many steps more, and past the last row the
    gains stay level. The plan has their precision.
    """

    def __init__(self, graph: HandGraph, gains: Floats) -> None:
        self._graph, self._rows = graph, len(gains)
        reached = np.arange(self._rows + graph.best_keep + 1)
        self._gains = np.maximum(gains.take(reached, axis=0, mode="clip"), 0)
        self._settled = _settled(graph, self._gains, self._rows)
        self._options = {outcome: _options(graph, outcome) for outcome in graph.outcomes}
        self._chances = {outcome: outcome.chances.astype(gains.dtype) for outcome in graph.outcomes}
        # The allocator reuses one large array from plan to plan, but would give back two smaller.
        spare = ceil(max(map(len, self._chances.values())) * DICE / len(graph.hands))
        memory = np.empty((len(reached) + spare, len(graph.hands), gains.shape[1]), gains.dtype)
        self._values, self._scratch = memory[:-spare], memory[-spare:].ravel()
        self._values[:] = self._gains[:, None]
        for place, outcome, steps in self._backwards():
            rolling = self._rolling(outcome, steps)
            stopping = 0 if self._forced(outcome) else self._gains[steps]
            np.maximum(rolling, stopping, out=self._values[steps, place])

    def value(self, hand: Hand) -> Floats:
        """Return the gain under best play, by steps and turn, after a keep that left this hand."""
        return self._values[: self._rows, self._graph.hands.index(hand)]

    def rolling(self, hand: Hand, steps: int) -> Floats:
        """Return the gain from rolling this hand whether or not that is best."""
        outcome = self._graph.outcomes[self._graph.hands.index(hand) - 1]
        gain: Floats = self._rolling(outcome, slice(steps, steps + 1))[0]
        return gain

    def holds(self, hand: Hand, steps: int = 0) -> Floats:
        """Return the chance of each hold, by steps and turn. The rest ends with nothing."""
        arriving = np.zeros_like(self._values)
        arriving[steps, self._graph.hands.index(hand)] = 1
        for place, outcome, block in reversed(list(self._backwards())):
            here = arriving[block, place]
            rolls = self._forced(outcome) | (self._values[block, place] > self._gains[block])
            if (going := here * rolls).any():
                here -= going
                self._spread(outcome, block, going, arriving)
        held = arriving.sum(axis=1) * (self._gains > 0)
        held[self._rows - 1] = held[self._rows - 1 :].sum(axis=0)
        return np.asarray(held[: self._rows])

    def _backwards(self) -> Iterator[tuple[int, Outcomes, slice]]:
        """Yield blocks of the turn, each after all that it can lead to.

        A kept die scores at least a step, so six steps can be done at once if each hand's block
        is shifted by the dice that it has set aside. Blocks are shorter if some six dice
        together score less than that.
        """
        size = self._graph.least_lap
        for base in range(self._settled - size, -2 * DICE, -size):
            for place, outcome in enumerate(self._graph.outcomes, 1):
                start = base + DICE - outcome.hand.dice
                steps = slice(max(start, 0), min(start + size, self._settled))
                if steps.start < steps.stop:
                    yield place, outcome, steps

    def _forced(self, outcome: Outcomes) -> bool:
        return self._graph.must_roll_again and outcome.hand.dice == DICE

    def _rolling(self, outcome: Outcomes, steps: slice) -> Floats:
        rows = _compare_keeps(outcome, self._keeps(outcome, steps))
        gains: Floats = self._chances[outcome] @ rows.reshape(len(rows), -1)
        return gains.reshape(rows.shape[1:])

    def _keeps(self, outcome: Outcomes, steps: slice) -> Floats:
        """Return the rows of an `Outcomes`, with only those of the keeps filled in."""
        options = self._options[outcome][:, : steps.stop - steps.start]
        turns = self._gains.shape[1]
        ahead = self._values[steps.start :].reshape(-1, turns)
        shape = len(outcome.chances), options.shape[1], turns
        rows = self._scratch[: prod(shape)].reshape(shape)
        ahead.take(options, 0, rows[: len(options)], "clip")  # The other modes copy twice.
        return rows

    def _spread(self, outcome: Outcomes, steps: slice, going: Floats, arriving: Floats) -> None:
        """Move the chance of rolling on to wherever the best keep of each roll leads."""
        rows, options = self._keeps(outcome, steps), self._options[outcome][:, 0]
        # Gains are never negative, so their bits sort as they do. Each keep writes its number in
        # the last few, and so each maximum says which keep it came from.
        bits = rows.view(np.int64)
        bits[: len(options)] &= ~_TAG
        bits[: len(options)] |= np.arange(len(options))[:, None, None]
        real = np.flatnonzero(outcome.chances)
        chosen = _compare_keeps(outcome, bits)[real] & _TAG
        count, turns = going.shape
        sources = np.arange(count)[:, None] * arriving[0].size + np.arange(turns)
        places = (options * turns).take(chosen) + sources
        shares = outcome.chances[real, None, None] * going
        np.add.at(arriving[steps.start :].reshape(-1), places.ravel(), shares.ravel())


def batches(turns: int) -> Iterator[slice]:
    """Split turns into nearly equal parts, none too large to plan together."""
    parts = ceil(turns / _BATCH)
    return (slice(turns * part // parts, turns * (part + 1) // parts) for part in range(parts))


def _options(graph: HandGraph, outcome: Outcomes) -> Ints:
    """Return where each keep leads from each step of a block, with steps and hands in one index."""
    steps = outcome.scores[:, None] + np.arange(DICE)
    return steps * len(graph.hands) + outcome.leaves[:, None]


def _settled(graph: HandGraph, gains: Floats, rows: int) -> int:
    """Return the steps from which it is best to stop in every turn, whatever the hand.

    If one more roll and then a hold pays at no later step, then no longer run of rolls pays.
    """
    if graph.must_roll_again:
        return rows
    best_yet, scores = np.maximum.accumulate(gains), np.flatnonzero(graph.best_scores)
    chances = graph.best_scores.tolist()
    rolling = sum(chances[steps] * best_yet[steps : steps + rows] for steps in scores)
    return int(np.flatnonzero((rolling > gains[:rows]).any(axis=1)).max(initial=0)) + 1


def _compare_keeps(outcome: Outcomes, rows: _Rows) -> _Rows:
    for these, first, second in outcome.rounds:
        np.maximum(rows.take(first, 0), rows.take(second, 0), out=rows[these])
    return rows
