"""Writes docs/strategy.md from the solver: `python -m tests.odds.strategy`."""

from pathlib import Path

import numpy as np
from msgspec.structs import replace

from pi_app.odds.advise import SAFE, advise
from pi_app.odds.endings import endings
from pi_app.odds.explanation import percent
from pi_app.odds.final_round import Chaser, final_round
from pi_app.odds.hands import hand_graph
from pi_app.odds.one_turn import reach
from pi_app.odds.strategies import GreatestGain, in_reach
from pi_app.ralph.cache import SHIPPED, OddsCache
from pi_app.rules.game import Turn
from pi_app.rules.house import HouseRules
from tests.odds.reference import seated

PAGE = Path(__file__).parents[2] / "docs/strategy.md"
RULES = HouseRules()
TABLE = OddsCache(SHIPPED).find(RULES)
SCORES = {"Not open, 0-0": (0, 0), "Level": (400, 400), "Ahead": (600, 400), "Behind": (400, 600)}
FIRST_ROLLS = "123356", "134556", "113456", "112236", "114556", "222346", "122246", "144456"

TEXT = """\
# How Ralph plays

For the default rules. The solver wrote this page: `python -m tests.odds.strategy`.

## Hold or roll

With two players, hold once the turn has this many points. Level is 400-400, and ahead or behind
is 600-400. Hot dice are six in hand. Whether one roll is left or two makes no difference.

{holds}

## What to keep from the first roll

{keeps}

## A safe lead

The chance of winning, for a hold that ends the game with this lead over each of the chasers. With
a weak lead and no roll left, it can be better to pass with NEXT and try again.

{leads}

## The chase

The best chance of making so many points in one turn.

{chases}

## Who is winning

The chance of the player about to roll, with two players.

{wins}
"""


def table(heading, rows):
    lines = heading, ["---"] * len(heading), *rows
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def holds():
    columns, hands = [], hand_graph(RULES).hands[:0:-1]
    for scores in SCORES.values():
        game = seated(*scores)
        chances = endings(game, TABLE, in_reach(game))[:, game.up]
        planner = GreatestGain(game, chances - chances[0])
        columns.append([first_hold(game, planner, hand) for hand in hands])
    rows = {(hand.dice, *row): None for hand, *row in zip(hands, *columns, strict=True)}
    assert len(rows) == 6, "the rolls that are left now matter, and need a column"
    return table(("Dice in hand", *SCORES), rows)


def first_hold(game, planner, hand):
    turn = Turn(kept=(1,) * (6 - hand.dice), rolls=RULES.rolls - hand.rolls)
    turns = (replace(turn, points=points) for points in range(0, 600, RULES.step))
    held = (t.points for t in turns if planner.move(replace(game, turn=t)) == "hold")
    return next(held, "600 or more")


def keeps():
    def choice(roll, scores):
        advice = advise(seated(*scores, then=f"roll {roll}"), TABLE)
        return f"{' '.join(map(str, advice.keep))}, {advice.then}"

    rows = ((" ".join(roll), *(choice(roll, s) for s in SCORES.values())) for roll in FIRST_ROLLS)
    return table(("Roll", *SCORES), rows)


def leads():
    leads, target, rows = (35, 50, 75, 100, 150, 200, 250), RULES.target // RULES.step, []
    for chasers in 1, 2, 3, 5:
        survives = final_round(RULES, target, 1, (Chaser(target),) * chasers, 1e-5).shares[:, 0, 0]
        safe = np.argmax(survives >= SAFE) * RULES.step
        rows.append((chasers, *(percent(survives[lead // RULES.step]) for lead in leads), safe))
    return table(("Chasers", *leads, "90% safe"), rows)


def chases():
    needs = 35, 50, 65, 100, 150, 200, 300, 400
    return table(
        ("Needs", *needs), [("Chance", *(percent(reach(RULES, n // RULES.step)) for n in needs))]
    )


def wins():
    scores = 0, 200, 400, 600, 800, 1000
    rows = (
        (a, *(percent(TABLE[a // RULES.step, b // RULES.step]) for b in scores)) for a in scores
    )
    return table(("Score", *(f"against {score}" for score in scores)), rows)


def page():
    return TEXT.format(**{part.__name__: part() for part in (holds, keeps, leads, chases, wins)})


if __name__ == "__main__":
    PAGE.write_text(page())
