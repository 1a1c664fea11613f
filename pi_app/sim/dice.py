"""Dice for somebody who has none to hand."""

from random import Random

from pi_app.box.keeping import preview
from pi_app.box.state import BoxState
from pi_app.rules.game import Game
from pi_app.rules.referee import why_not_roll
from pi_app.rules.scoring import DICE, Faces, keeps, spelt, throw, worth


class Cup:
    """In a tallied turn the box does not count dice, so the best keep is taken as made."""

    def __init__(self, random: Random) -> None:
        self._random = random
        self._turn: object = None
        self._left = DICE

    def tip(self, table: BoxState) -> Faces:
        """Into the tower: what the marked keep leaves, or all six if this turn cannot use it."""
        game = preview(table)[0]
        return throw(self._random, DICE if why_not_roll(game) else game.turn.dice or DICE)

    def roll(self, game: Game, typed: Faces) -> str:
        if typed:
            return "KEEP the dice that you pressed, and then roll."
        if game.rolls_left == 0:
            return "No roll is left: HOLD, or NEXT."
        left = self._left if self._turn is game.last else DICE
        faces = throw(self._random, game.turn.dice or left)
        best = next(iter(keeps(faces, game.rules)), ())
        self._turn, self._left = game.last, len(faces) - len(best) or DICE
        shown = f"{game.player.name} rolls {' '.join(f'[{face}]' for face in faces)}"
        if not best:
            return f"{shown}  Bust: NEXT."
        return f"{shown}  Best: {spelt(best)} for {worth(best, game.rules)}."
