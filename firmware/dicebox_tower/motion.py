"""What is seen while things move, from one still picture to the next."""

import numpy as np

from .change import Mask, grown, is_relit
from .floor import Floor
from .nets import Floats
from .reading import Die, Spot

_HAND = 6  # dice; six in a heap cover less
_CRUMBS = 0.25  # dice
_NEAR = 0.6  # dice from where one lay; bare to here, it has not merely been nudged
_GLIMPSE = 2  # frames in which dice must be missing, to have left the tray


class MotionTracker:
    def __init__(
        self, floor: Floor, small: Floats, resting: list[Die], hidden: Mask | None = None
    ) -> None:
        """`small` is the still picture, and `hidden` what a hand covered in it."""
        self.hand = False  # one came in, and what it did has not been seen
        self.lifted: set[Die] = set()  # seen to be out of the tray
        self.held: set[Die] = set()  # seen to be out of it, or else under a hand
        self._floor, self._calm = floor, 0
        self._rolling = self._last_hand = np.zeros(small.shape[:2], np.bool_)
        self._hidden = self._rolling if hidden is None else hidden
        # A white die on a white floor covers little, and must not be thought gone for that.
        covered = floor.covered(small)
        self._bare = {die: min(0.05, 0.3 * floor.share(covered, die, _NEAR)) for die in resting}

    def see(self, small: Floats, moved: Mask, die_px: float) -> None:
        floor, die = self._floor, die_px * self._floor.zoom
        present = [spot for spot in self._bare if spot not in self.lifted]
        cover = floor.cover(small, [*present], die_px)
        hand = grown(cover.reaching, 0.7 * die) if cover.reaching.any() else cover.reaching
        self._rolling = self._rolling | (moved & ~(hand | self._last_hand | self._hidden))
        self._last_hand = hand
        relit = is_relit(small, floor.bare)
        self.hand = self.hand or relit or cover.largest > _HAND
        # With nothing loose in the tray, a bare place means a die taken up.
        tidy = not relit and cover.loose < _CRUMBS
        self._calm = self._calm + 1 if tidy and cover.largest < _CRUMBS else 0
        if tidy:
            missing = {d for d in present if floor.share(cover.anything, d, _NEAR) < self._bare[d]}
            self.held |= missing
            if missing and self._calm >= _GLIMPSE:
                self.lifted |= missing
                self.hand = False

    def rolled(self, spot: Spot) -> bool:
        """Whether something moved there by itself, and not in a hand."""
        return self._floor.share(self._rolling, spot) > 0.2
