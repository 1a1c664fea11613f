"""How Ralph chooses keeps and moves: for the greatest gain, or as a beginner would."""

import numpy as np

from pi_app.odds.advice import Decision
from pi_app.odds.hands import SPENT, Floats, Hand, HandGraph, Ints, hand_graph, hand_of
from pi_app.odds.one_turn import bust_costs, distances
from pi_app.odds.plan import TurnPlan
from pi_app.rules import referee
from pi_app.rules.actions import Keep
from pi_app.rules.game import Game
from pi_app.rules.scoring import DICE, Faces, keeps

_TALLIED_DICE = 3  # A tallied turn is assumed to have this many left if nothing more is known.


class HoldAtOnce:
    """Keeps the most points, and holds as soon as a hold is allowed and of some use."""

    def keep(self, game: Game) -> Faces:
        return keeps(game.turn.roll, game.rules)[0]

    def move(self, game: Game) -> Decision:
        if can_roll(game) and not (can_hold(game) and game.turn.points >= (game.needs or 0)):
            return "roll"
        return "hold" if can_hold(game) else "next"


class GreatestGain:
    """Plays the rest of a turn for the greatest gain, given one for each of `in_reach`."""

    def __init__(self, game: Game, gains: Floats) -> None:
        self._from, self._graph = game.turn.points, hand_graph(game.rules)
        self._gains = gains * (in_reach(game) * game.rules.step >= game.minimum)
        self._plan = TurnPlan(self._graph, self._gains[:, None])

    def keep(self, game: Game) -> Faces:
        return max(keeps(game.turn.roll, game.rules), key=lambda keep: self.value(game, keep))

    def move(self, game: Game) -> Decision:
        holding = self._gains[self._steps(game)]
        if can_roll(game) and not (can_hold(game) and 0 < holding >= self.rolling(game)):
            return "roll"
        return "hold" if can_hold(game) and holding >= 0 else "next"

    def value(self, game: Game, keep: Faces = ()) -> float:
        hand, steps = self._place(game, keep)
        return float(self._plan.value(hand)[steps, 0])

    def holds(self, game: Game, keep: Faces = ()) -> Floats:
        return self._plan.holds(*self._place(game, keep))[:, 0]

    def rolling(self, game: Game) -> float:
        return float(self._plan.rolling(*self._place(game))[0])

    def roll_from(self, game: Game) -> int | None:
        """Return the fewest dice with which rolling beats stopping, however few rolls are left."""
        steps, fewest = self._steps(game), None
        for dice in range(DICE, 0, -1):
            if (hand := _fewest_rolls(self._graph, dice)) == SPENT:
                continue
            if self._plan.rolling(hand, steps)[0] <= max(self._gains[steps], 0):
                break
            fewest = dice
        return fewest

    def _steps(self, game: Game) -> int:
        return (game.turn.points - self._from) // game.rules.step

    def _place(self, game: Game, keep: Faces = ()) -> tuple[Hand, int]:
        """Return where the turn stands in the plan, after this keep from its roll."""
        after = referee.apply(game, Keep(keep)) if keep else game
        if after.turn.dice is not None:
            return hand_of(after.turn.dice, after.rolls_left), self._steps(after)
        dice = (len(game.turn.roll) - len(keep) or DICE) if keep else _TALLIED_DICE
        return _fewest_rolls(self._graph, dice), self._steps(after)


def steady(game: Game) -> GreatestGain:
    """Play for the best mean turn, or in the final round for the best chance to lead."""
    banked = in_reach(game)
    if game.needs is None:
        return GreatestGain(game, banked + bust_costs(game.rules).stakes[game.player.busts])
    return GreatestGain(
        game, (banked >= min(game.needs // game.rules.step, banked[-1])).astype(float)
    )


def in_reach(game: Game) -> Ints:
    """Return the steps that this turn might bank, from those that it has."""
    step, ahead = game.rules.step, distances(game.rules)
    has = game.turn.points // step
    short = min(max((game.needs or game.minimum) // step - has, 0), ahead.far)
    return has + np.arange(short + hand_graph(game.rules).best_keep + ahead.horizon)


def can_roll(game: Game) -> bool:
    return referee.why_not_roll(game) is None


def can_hold(game: Game) -> bool:
    return referee.why_not_hold(game) is None


def _fewest_rolls(graph: HandGraph, count: int) -> Hand:
    return min((hand for hand in graph.hands if hand.dice == count), default=SPENT)
