"""Frames in, throws out. It reads no clock: each frame comes with its time."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from .change import (
    Mask,
    difference,
    disturbed,
    grown,
    is_relit,
    overlaid,
    thumbnail,
    thumbnail_zoom,
)
from .floor import Floor
from .motion import MotionTracker
from .nets import Floats, Picture
from .reader import Reader
from .reading import Reading, Spot
from .tray import Report, Still, Tray

SETTLE = 0.35  # seconds without movement
PATIENCE = 2.5  # seconds, after which a hand that lies still is taken for part of the tray
_AGAIN = 0.6  # seconds between looks at an unsure throw
_LOOKS = 3
_MOVED = 0.11  # of a pixel's brightness
_DARK = 20  # of 255
_GUESS = 12  # dice across the picture, until some have been seen


@dataclass
class _Rest:
    """A time in which nothing moves."""

    since: float
    small: Floats
    due: float  # the next look
    looks: int = 0


class Watcher:
    """Whatever lies in the first picture was not thrown, so a restart repeats nothing."""

    def __init__(self, reader: Reader, first: Picture, at: float, die_px: float | None) -> None:
        self._reader, self._die_px = reader, die_px
        self._begin(first, at)

    def _begin(self, first: Picture, at: float) -> None:
        self.reading, self.picture = self._read(first), first  # the last that were read
        self._tray = Tray(self.reading.dice)
        small = thumbnail(first)
        self._floor = self._former = Floor.under(small, thumbnail_zoom(first), _spots(self.reading))
        self._motion = MotionTracker(self._floor, small, self._tray.resting)
        self._rest = _Rest(at, small, np.inf)
        self._began_dark = bool(small.mean() < _DARK)

    def see(self, picture: Picture, at: float) -> Report | None:
        small = thumbnail(picture)
        # Against the start of the rest, not the last frame, so that a slow hand is seen to move.
        moved = difference(small, self._rest.small) > _MOVED
        noise = max(0.04 * (self._die * self._floor.zoom) ** 2, 4)
        if np.count_nonzero(moved) > noise or is_relit(small, self._rest.small):
            self._rest = _Rest(at, small, at + SETTLE)
        if self._rest.due < np.inf and not self._rest.looks:
            self._motion.see(small, moved, self._die)
        return self._look(picture, small, at) if at >= self._rest.due else None

    @property
    def _die(self) -> float:
        return self._die_px or max(self.picture.shape) / _GUESS

    def _look(self, picture: Picture, small: Floats, at: float) -> Report | None:
        if self._began_dark and is_relit(small, self._floor.bare):
            self._begin(picture, at)  # the lamp has come on, and this is the first sight
            return None
        self._began_dark = False
        rest, reading = self._rest, self._read(picture)
        if not reading.dice and self._tray.resting and self._is_blinded(small):
            rest.due = np.inf  # the lamp is off or the lens covered, and the dice may be there yet
            return None
        hand = self._hand(small, reading)
        obscured = bool(hand.any())
        if obscured and at < rest.since + PATIENCE:
            self._motion.hand, rest.due = True, rest.since + PATIENCE
            return None
        hidden = grown(hand, self._die * self._floor.zoom)
        still = Still(
            at,
            reading,
            disturbed=partial(disturbed, picture, self.picture),
            rolled=self._motion.rolled,
            hidden=lambda spot: self._floor.share(hidden, spot) > 0.5,
            lifted=frozenset(self._motion.lifted),
            held=frozenset(self._motion.held),
            hand=self._motion.hand,
            obscured=obscured,
        )
        report = self._tray.settle(still)
        self._remember(picture, small, reading, hidden)
        rest.looks += 1
        again = self._tray.wants_another_look and rest.looks < _LOOKS and not obscured
        rest.due = at + _AGAIN if again else np.inf
        return report

    def _is_blinded(self, small: Floats) -> bool:
        unlike = small.mean() < _DARK or self._floor.covered(small).mean() > 0.2
        return bool(unlike) and is_relit(small, self._floor.bare)

    def _hand(self, small: Floats, reading: Reading) -> Mask:
        """Where there is a hand. One that was taken for the tray, and has now gone, is none."""
        hand = self._floor.still_hand(small, _spots(reading), self._die)
        if hand.any() and not self._former.still_hand(small, _spots(reading), self._die).any():
            self._floor = self._former
            return np.zeros_like(hand)
        return hand

    def _remember(self, picture: Picture, small: Floats, reading: Reading, hidden: Mask) -> None:
        if hidden.any():
            self._former = self._floor
            # What is under the hand is remembered as it was.
            picture = overlaid(picture, self.picture, hidden)
        self.reading, self.picture = reading, picture
        self._floor = self._floor.seen_again(small, _spots(reading))
        self._motion = MotionTracker(self._floor, small, self._tray.resting, hidden)

    def _read(self, picture: Picture) -> Reading:
        die_px = self._die_px or self._reader.measure(picture)
        reading = self._reader.read(picture, die_px) if die_px else Reading()
        if self._die_px is None and sum(die.sure for die in reading.dice) >= 3:
            self._die_px = die_px
        return reading


def _spots(reading: Reading) -> list[Spot]:
    return [*reading.dice, *reading.doubts]
