"""Reads the dice in one still picture, and says how sure it is of each."""

from collections.abc import Sequence
from math import sqrt
from statistics import median

import cv2
import numpy as np

from .errors import TowerError
from .nets import (
    CROP,
    CROP_DIE,
    FOREIGN,
    NOTHING,
    Candidate,
    Finder,
    Floats,
    Net,
    Picture,
    crop_map,
    levelled,
    scaled,
)
from .reading import Die, Reading, Spot

SMALLEST_DIE = 12  # pixels; any smaller, and a pip is less than two
MOST_DICE_ACROSS = 50  # a view of more than 50 by 50 dice would need more memory than a Zero has

# The counter sees each candidate at several turns and zooms, and its answers are averaged. One
# that is plainly no die after the first views is spared the rest.
_FIRST_VIEWS = ((0, 1.0), (135, 1.0))
_FURTHER_VIEWS = ((70, 0.9), (205, 1.1), (290, 0.9), (340, 1.1), (250, 1.0), (100, 1.0))
_PLAINLY_NOTHING = 0.98
_MOST_EXAMINED = 30  # candidates that get the further views
_SHARPENING = 1.3  # an average of views is right more often than the one view of training
_PRIOR = np.log([2, 1, 1, 1, 1, 1, 1, 2], dtype=np.float32)  # towards NOTHING and FOREIGN
_SAME_DIE = 0.5  # two dice cannot lie closer than this


class Reader:
    def __init__(self) -> None:
        self._finder = Finder()
        self._counter = Net("counter")

    def read(self, picture: Picture, die_px: float) -> Reading:
        """Read the dice. `die_px` is how wide one looks, and may be out by about half."""
        check_scale(picture, die_px)
        found = self._finder.find(picture, die_px)
        seen = _usual_size(found) or die_px
        if not 0.84 < seen / die_px < 1.2 and seen >= smallest_die(picture):
            found = self._finder.find(picture, seen)
        odds = self._odds(picture, found, _usual_size(found) or die_px)
        return _judged(found, odds, picture)

    def measure(self, picture: Picture) -> float | None:
        """Find how wide the dice look by trying every scale. Return None if there are none."""
        best, evidence = None, 0.0
        die_px = min(picture.shape[:2]) / 1.5
        while die_px >= max(smallest_die(picture), 1.5 * SMALLEST_DIE):
            sure = [die for die in self.read(picture, die_px).dice if die.sure]
            # At the wrong scale a pip or a stud can pass for a 1, but hardly for anything else.
            weight = sum(die.confidence * (0.4 if die.face == 1 else 1) for die in sure)
            if weight > evidence:
                best, evidence = median(die.size for die in sure), weight
            die_px /= 1.6
        return best and max(best, smallest_die(picture))

    def _odds(self, picture: Picture, found: list[Candidate], die_px: float) -> Floats:
        if not found:
            return np.empty((0, FOREIGN + 1), np.float32)
        shrink = min(1.1 * CROP_DIE / die_px, 1)
        small = scaled(picture, shrink)
        scores = np.array(
            [self._count(small, shrink, candidate, _FIRST_VIEWS) for candidate in found]
        )
        for n in np.flatnonzero(_chances(scores)[:, NOTHING] < _PLAINLY_NOTHING)[:_MOST_EXAMINED]:
            scores[n] = 0.25 * scores[n] + 0.75 * self._count(
                small, shrink, found[n], _FURTHER_VIEWS
            )
        return _chances(_SHARPENING * scores + _PRIOR)

    def _count(
        self,
        small: Picture,
        shrink: float,
        candidate: Candidate,
        views: Sequence[tuple[int, float]],
    ) -> Floats:
        x, y = (candidate.x + 0.5) * shrink - 0.5, (candidate.y + 0.5) * shrink - 0.5
        fit = CROP_DIE / (candidate.size * shrink)
        close_ups = [
            cv2.warpAffine(small, move, (CROP, CROP), borderMode=cv2.BORDER_REPLICATE)
            for move in (crop_map(x, y, fit * zoom, turn, CROP) for turn, zoom in views)
        ]
        scores = np.concatenate([self._counter([levelled(c)]) for c in close_ups])
        mean: Floats = scores.mean(axis=0)
        return mean


def _chances(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True), np.float32)


def check_scale(picture: Picture, die_px: float) -> None:
    height, width = picture.shape[:2]
    least, most = smallest_die(picture), min(height, width)
    if not least <= die_px <= most:
        raise TowerError(
            f"a die of {die_px:g} px cannot be read in a picture of {width}x{height}: "
            f"it must be from {np.ceil(least):.0f} px across to the picture's shorter side"
        )


def smallest_die(picture: Picture) -> float:
    return max(SMALLEST_DIE, sqrt(picture.shape[0] * picture.shape[1]) / MOST_DICE_ACROSS)


def _usual_size(found: list[Candidate]) -> float | None:
    sizes = [candidate.size for candidate in found if candidate.score > 0.7 * found[0].score]
    return median(sizes) if sizes else None


def _presence(candidate: Candidate, odds: Floats) -> float:
    """Combine both nets' answers into the chance that there is a die at all."""
    counted = float(np.clip(1 - odds[NOTHING], 1e-3, 1 - 1e-3))
    return 1 / (1 + (1 - counted) / counted * float(np.exp(12 * (0.55 - candidate.score))))


def _judged(found: list[Candidate], odds: Floats, picture: Picture) -> Reading:
    height, width = picture.shape[:2]
    dice: list[Die] = []
    doubts: list[Spot] = []
    for candidate, chances in sorted(zip(found, odds, strict=True), key=lambda m: -_presence(*m)):
        presence = _presence(candidate, chances)
        if presence < 0.1 or any(
            candidate.distance(other) < _SAME_DIE for other in (*dice, *doubts)
        ):
            continue
        face = 1 + int(chances[1:].argmax())
        if presence < 0.5 or face == FOREIGN:
            doubts.append(Spot(candidate.x, candidate.y, candidate.size))
            continue
        confidence = presence * float(chances[face] / chances[1:].sum())
        if (
            min(candidate.x, candidate.y, width - candidate.x, height - candidate.y)
            < 0.28 * candidate.size
        ):
            confidence = min(confidence, 0.5)  # some of its pips may be out of the picture
        dice.append(Die(candidate.x, candidate.y, candidate.size, face, confidence))
    return Reading(tuple(dice), tuple(doubts))
