"""A slow, plain solver that shares no code with the real one: it asks the referee everything."""

from collections import Counter
from functools import cache
from itertools import combinations, product

from msgspec.structs import replace

from pi_app.rules import referee
from pi_app.rules.actions import Hold, Keep, Next, Roll
from pi_app.rules.game import Turn
from pi_app.rules.refusal import Refused
from pi_app.rules.sheet import read_sheet


def position(sheet):
    return read_sheet(sheet.replace("; ", "\n").encode()).game


def seated(*scores, rules="", then=""):
    """Players A, B, C and so on with these scores, and A up."""
    names = "ABCDEFGHIJKL"[: len(scores)]
    heading = [f"rule {rule}" for rule in rules.split(", ") if rule]
    carried = [f"score {name} {score}" for name, score in zip(names, scores, strict=True)]
    return position("; ".join((*heading, f"players {', '.join(names)}", *carried, then)))


@cache
def choices(rules, dice, rolls):
    """The chance of each set of turns, counted from no points, that the next roll can leave."""
    game = replace(referee.start("AB", rules), turn=Turn(kept=(1,) * (6 - dice), rolls=rolls))
    offers = Counter()
    for roll, ways in _rolls(dice).items():
        rolled, turns = referee.apply(game, Roll(roll)), set()
        for keep in {part for size in range(dice) for part in combinations(roll, size + 1)}:
            try:
                turn = referee.apply(rolled, Keep(keep)).turn
            except Refused:
                continue
            turns.add((turn.points, turn.dice, turn.rolls, turn.hot))
        offers[frozenset(turns)] += ways / 6**dice
    return offers


@cache
def _rolls(dice):
    return Counter(tuple(sorted(roll)) for roll in product(range(1, 7), repeat=dice))


def best_turn(game, worth_of, most=700):
    """Everyone's chance when the player up plays on, given them for a game after the turn.

    It rolls no further once `most` points more are at stake.
    """
    start, up = game.turn, game.up
    lost = worth_of(referee.apply(game, Next()))

    @cache
    def held(points):
        return worth_of(referee.apply(replace(game, turn=Turn(points)), Hold()))

    @cache
    def value(points, dice, rolls, hot):
        now = replace(game, turn=Turn(points, (1,) * (6 - dice), rolls, hot=hot))
        moves = [] if referee.why_not_hold(now) else [held(points)]
        if not referee.why_not_roll(now) and points < start.points + most:
            rolling = [0] * len(lost)
            for turns, chance in choices(game.rules, dice, rolls).items():
                kept = (value(points + more, *rest) for more, *rest in turns)
                best = max(kept, key=lambda chances: chances[up], default=lost)
                rolling = [so_far + chance * new for so_far, new in zip(rolling, best, strict=True)]
            moves.append(rolling)
        return max((*moves, lost), key=lambda chances: chances[up])

    return value(start.points, start.dice, start.rolls, start.hot)


def shares(game):
    return [(seat in game.winners) / len(game.winners) for seat in range(len(game.players))]
