"""Works out from the pixels what happened to each die between the last still and one frame.

The reader has said where the dice are, and so how big a die is. With that known, this module goes
back through the history and asks of each place: when did the die come or go, and was a hand on it?

There is no model of the empty floor, which could go wrong. Whatever passed through a frame, a hand
or a rolling die, is what differs both from the still before it and from the frame being inspected.
This module decides nothing about throws. That is for `tray`.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import dropwhile, pairwise, takewhile
from math import inf
from statistics import median_low

import cv2
import numpy as np

from .history import Frame, History
from .nets import Finder, Picture
from .reading import Die, Reading, Spot, among
from .thumbnail import (
    Mask,
    Thumbnail,
    blobs,
    changed,
    closed,
    discs,
    foreground,
    gain,
    grown,
    opened,
    reaches_rim,
    relit,
    share,
)
from .tray import FULL_THROW, Arrival, Departure

# Radii round a die's middle, and areas, both counted in dice.
_CORE, _WHOLE, _TOUCHING, _NEAR = 0.4, 0.75, 0.95, 1.6
_CRUMB, _FINGER, _HAND = 0.2, 1.5, 4  # the least for a die, a hand at the edge, and any other hand
_JITTER, _UNMOVED = 0.1, 0.2
_ALIKE = 0.85  # the correlation between two pictures of one thing
_TURNED = 0.6  # and between two of one face, below which the die has been turned round
_RELIT = 4  # times brighter or darker, at which two pictures cannot be compared
_FILLED = 0.6  # of the picture; if so much is covered, the tray cannot be seen
_AT_START = 0.25  # seconds; a die that moves so soon after the first frame was never at rest
_TOO_QUICK = 0.35  # seconds; no hand can pick a die up and have thrown others so soon
_AWAY = 0.2  # seconds; a die that is only nudged or tipped over is at rest again sooner
_LONG_ROLL = 0.5  # seconds; a die that only topples or is bumped stops sooner
_SLACK = 2  # pixels by which two thumbnails may be out of line
_STALE_HAND = 2.0  # seconds without movement, after which a hand is taken for part of the tray

# The frames at a new die's place, oldest first: b is as before, h a hand, d the die, and x anything
# else. A die was set down if it came out from under the hand. The hand's own edge may be one x.
_SET_DOWN = re.compile(r"(^|b)(x?h[hd]*)+x?d+$")


@dataclass(frozen=True)
class _Passing:
    """What was passing through one frame."""

    hand: Mask
    loose: list[Mask]  # smaller things, such as rolling dice


class Inspection:
    """It is the `tray.Evidence` for the latest frame. Places are given as in the last still."""

    def __init__(
        self, history: History, reading: Reading, resting: list[Die], die_px: float, finder: Finder
    ) -> None:
        self.frame, self.at = history.latest, history.latest.at
        self._history, self._frames, self._still = history, [*history.frames], history.still
        self._backdrop, self._finder = history.backdrop, finder
        self._resting, self._die = resting, die_px * self.frame.zoom
        self._differences: dict[tuple[Frame, Frame], Mask] = {}
        self._passings: dict[Frame, _Passing] = {}
        self._left: dict[Die, bool] = {}
        self._rests: dict[Spot, float] = {}

        self._seen = self._discs([*reading.dice, *reading.doubts], _WHOLE)
        self._lay = self._discs(resting, _WHOLE)
        self._dice = self._seen | self._lay
        # The new dice may have rolled in close together, and that area is not a hand's.
        self._heap = 0.7 * sum(self._share(self.frame.changed, die) > 0.1 for die in reading.dice)
        self._detail = self._against_backdrop(self.frame)
        self._covered = foreground(self.frame.small, self._backdrop, self._detail)
        self.hand, cleared = self._find_hands(saw_dice=bool(reading.dice))
        self._was_hidden = history.hidden | cleared
        dice = [die for die in reading.dice if die.sure or not self._is_on_hand(die)]
        doubts = [spot for spot in reading.doubts if not self._is_on_hand(spot)]
        self._unread = self._find_unread([*dice, *doubts])
        self.reading = Reading(tuple(dice), (*doubts, *self._unread))

    # What is in the tray now.

    @cached_property
    def arrived(self) -> list[Spot]:
        stayed = [die for die in self._resting if not self.has_left(die)]
        spots = (*self.reading.dice, *self.reading.doubts)
        return [spot for spot in spots if not among(spot, stayed) and self.is_new(spot)]

    def is_new(self, spot: Spot) -> bool:
        """Whether this was not there in the still. A stud or a pattern in the floor was."""
        if spot in self._unread or among(
            spot, (die for die in self._resting if self.has_left(die))
        ):
            return True
        # A die that lands beside a small pattern changes part of it.
        larger = self._discs((d for d in self.reading.dice if d.size > 1.2 * spot.size), _WHOLE)
        return self._share(self.frame.changed & ~larger, spot, 0.5) > 0 and self._is_disturbed(spot)

    def has_left(self, die: Die) -> bool:
        if die not in self._left:
            self._left[die] = self._find_if_left(die)
        return self._left[die]

    def _find_if_left(self, die: Die) -> bool:
        if self._share(self.hand & ~self._seen, die, _TOUCHING) > 0.08 or self.hides(die):
            return False  # a die that is partly hidden may be misread
        others = (new for new in self.reading.dice if new.sure and new.face != die.face)
        if die.sure and among(die, others):
            return True
        twins = (new.distance(die) for new in self.reading.dice if new.face == die.face)
        apart = min(twins, default=inf)
        if _JITTER < apart < 1 and self._was_exchanged(die):
            return True
        if apart < _UNMOVED:
            return self._is_disturbed(die, _TURNED) or self._was_replaced(die)
        return self._is_disturbed(die)

    def may_be_hidden(self, die: Die) -> bool:
        """Whether more than dice changed around a die that is gone, as under an unnoticed hand."""
        besides = self.frame.changed & ~grown(self._dice, 0.25 * self._die)
        return bool((besides & self._discs([die], 2 * _NEAR)).any())

    def _was_exchanged(self, die: Die) -> bool:
        """Whether the die that lies nearly in this one's place came only after a time with none."""
        since = [*takewhile(lambda f: not self._is_there(die, f, self._still), self._frames[::-1])]
        return len(since) > 3 and not all(f.dice_near(die, 0.5, self._finder) for f in since[-4:])

    def rest(self, spot: Spot) -> float:
        """Return for how many seconds this has looked the same in the same place."""
        place = self._discs([spot], _CORE if isinstance(spot, Die) else _WHOLE)
        moved, face = self._history.moved_at[place].max(initial=0), self.frame.close_up(spot)
        for frame in self._frames[:-1]:
            # A dim or blank thing correlates badly even with itself, but is seen not to move.
            enough = _ALIKE if frame.at < moved else 0.5 if isinstance(spot, Die) else -1
            if frame.picture is None or (
                frame.at < moved and not self._is_there(spot, frame, self.frame)
            ):
                continue
            if _correlation(face[4:-4, 4:-4], frame.close_up(spot)) > enough:
                return self.at - frame.at
        return 0

    def hides(self, spot: Spot) -> bool:
        clear = among(spot, (die for die in self.reading.dice if die.sure))
        return not clear and self._share(self.hand, spot, _WHOLE) > 0.15

    def is_covered(self) -> bool:
        """Whether a hand touches a die that arrived, or lies where one was last seen."""
        if not self.hand.any() or sum(die.sure for die in self.reading.dice) >= FULL_THROW:
            return False
        hand = self.hand & ~self._discs(self.reading.dice, _WHOLE)
        if (hand & self._discs(self.arrived, _TOUCHING)).any():
            return True
        landed = min(map(self._came_to_rest, self.arrived), default=self.at)
        return any(
            share(hand, thing) > 0.5
            and thing.sum() > 2 * _CRUMB * self._die**2
            and not (grown(thing, 2) & self._passing(frame).hand).any()
            for frame in self._frames[:-1]
            if -_AWAY < frame.at - landed < _TOO_QUICK
            for thing in self._passing(frame).loose
        )

    def next_backdrop(self) -> Thumbnail:
        """Return this frame, but with what was there before in place of a hand that moves."""
        now = self.frame.small
        # Dice that came or went beside a false hand must not keep it alive.
        itself = opened(self.hand & ~grown(self._dice, 0.4 * self._die), 0.2 * self._die)
        if share(self._history.moved_at > self.at - _STALE_HAND, itself) < 0.1:
            return now
        hand = grown(self.hand, 2) & ~self._discs(self.reading.dice, _WHOLE)
        return Thumbnail(
            np.where(hand[..., None], relit(self._backdrop, now), now.pixels), now.inside
        )

    def _find_hands(self, saw_dice: bool) -> tuple[Mask, Mask]:
        """Return where a hand or the dark hides the tray now, and where one did in the still."""
        now, nowhere = self.frame.small, np.zeros_like(self._covered)
        brighter = gain(now, self._backdrop).max()
        if not 1 / _RELIT < brighter < _RELIT or self._covered.mean() > _FILLED:
            return (nowhere, ~nowhere) if saw_dice or brighter >= _RELIT else (~nowhere, nowhere)
        hand, cleared = nowhere, nowhere
        for blob in self._split(self._covered, self._detail)[0]:
            # The places that old dice have left may run together, and are not a hand.
            if opened(blob & ~self._dice, 0.25 * self._die).sum() < 0.7 * self._die**2:
                continue
            gained, lost = self._outline(blob)
            if lost > max(gained, 0.15):
                cleared = cleared | blob
            elif gained > 0.2:  # otherwise it has no outline, and is a change of light
                hand = hand | blob
        return hand, cleared

    def _outline(self, blob: Mask) -> tuple[float, float]:
        """Return the shares of a blob's outline that are an edge only now, and only in the still.

        A thing that differs between two pictures is in whichever of them shows its outline.
        """
        outline = grown(blob, 1) & grown(~blob, 3) & ~self._dice
        now, then = (t.edges.astype(np.int16) for t in (self.frame.small, self._backdrop))
        return share(now > 1.3 * then + 4, outline), share(then > 1.3 * now + 4, outline)

    def _is_on_hand(self, spot: Spot) -> bool:
        return self._share(self.hand, spot, _TOUCHING) > 0.8

    def _find_unread(self, seen: list[Spot]) -> list[Spot]:
        """Return the things of about a die's size that have come, and were not read."""
        now, zoom = self.frame.small, self.frame.zoom
        stray = opened(
            self._covered & ~(self.hand | self._was_hidden | self._dice), 0.2 * self._die
        )
        unread = []
        for blob in blobs(stray, _CRUMB * self._die**2):
            if reaches_rim(blob, now) and not self._heap:
                continue  # a fingertip, since no dice came with it
            before = relit(self._backdrop, now)[blob].mean(axis=0)
            darker = (now.pixels[blob].mean(axis=0) < 1.1 * before).all()
            is_shadow = darker and (blob & self._discs(seen, 1.2)).any()
            gained, lost = self._outline(blob)
            if gained > max(0.4, 2 * lost) and not is_shadow:
                y, x = np.mean(np.nonzero(blob), axis=1).tolist()
                unread.append(Spot(x / zoom, y / zoom, max(self._die, blob.sum() ** 0.5) / zoom))
        return unread

    def _is_disturbed(self, spot: Spot, alike: float = _ALIKE) -> bool:
        if not self._share(self.frame.changed, spot, 0.5):
            return False
        return _likeness(self.frame, self._still, spot) < alike

    # What happened since the still.

    def arrival(self, spot: Spot) -> Arrival:
        """Dice that stop with one that rolled, or after it, rolled too."""
        rolled = self._first_rolled
        if rolled is not None and self._came_to_rest(spot) > rolled - _TOO_QUICK:
            return Arrival.ROLLED
        return self._trace_back(spot)

    @cached_property
    def _first_rolled(self) -> float | None:
        spots = (spot for spot in self.arrived if self._trace_back(spot) is Arrival.ROLLED)
        return next(map(self._came_to_rest, spots), None)

    def _trace_back(self, spot: Spot) -> Arrival:
        was_hidden, states = self._share(self._was_hidden, spot) > 0.5, "d"
        # A hand changes much more of the picture than the dice do, so mostly there is no doubt.
        busiest = max(np.count_nonzero(frame.changed) for frame in self._frames)
        usual = 1.3 * np.count_nonzero(self.frame.changed) + 0.7 * self._die**2
        if busiest < usual and not (was_hidden or self.hand.any()):
            return Arrival.ROLLED
        for frame in reversed(self._frames[:-1]):
            if self._is_there(spot, frame, self.frame):
                states = "d" + states
            elif self._share(self._passing(frame).hand, spot, _TOUCHING) > 0.1:
                states = "h" + states
            elif not self._is_loose_at(frame, spot, _TOUCHING):
                states = "b" + states
                break
            elif states.startswith("x"):
                return Arrival.ROLLED
            else:
                states = "x" + states
        if was_hidden:
            return Arrival.UNCOVERED
        return Arrival.PLACED if _SET_DOWN.search(states) else Arrival.ROLLED

    def departure(self, die: Die) -> Departure:
        if among(die, self.reading.dice) and self._was_replaced(die):
            return Departure.LIFTED
        return self.departure_since(die, self._still)

    def departure_since(self, die: Die, seen: Frame) -> Departure:
        """Return how a die left the place where it lay in an earlier frame."""
        frames = [seen, *(frame for frame in self._frames if frame.at > seen.at)]
        # A die that has landed in its place may look just like it, so those frames are passed over.
        # So may one that rolls through it, but only for a single frame.
        there = [self._is_there(die, frame, seen) for frame in frames]
        earlier = dropwhile(there.__getitem__, reversed(range(1, len(frames))))
        last = next((n for n in earlier if there[n] and there[n - 1]), 0)
        # A change of light can disguise a die that has not moved, but the finder still sees it.
        while last + 2 < len(frames) and frames[last + 1].dice_near(die, _JITTER, self._finder):
            last += 1
        left, after = frames[last].at, frames[last + 1 :]
        if left - self._history.began < _AT_START:
            return Departure.LIFTED
        rests = [*map(self._came_to_rest, self.arrived)] or [inf]
        if not after or after[0].at >= max(rests) or self._share(self._was_hidden, die) > 0.5:
            return Departure.UNSEEN
        if median_low(rests) - left < _TOO_QUICK or self._is_struck(die, after[:2]):
            return Departure.TUMBLED if min(rests) - left > _LONG_ROLL else Departure.KNOCKED
        # If its place was in view for a while before any die stopped near it, it had really gone.
        nearest = min(self.arrived, key=die.distance, default=None)
        until = self._came_to_rest(nearest) - _AWAY if nearest else inf
        views = (self._passing(frame).hand for frame in reversed(after) if frame.at <= until)
        in_view = any(self._share(hand, die, _TOUCHING) < 0.1 for hand in views)
        return Departure.LIFTED if in_view else Departure.UNSEEN

    def _is_struck(self, die: Die, frames: list[Frame]) -> bool:
        """Whether something of a die's size was rolling by a die, with no hand near."""
        passing = self._passing(frames[0])
        if self._share(passing.hand, die, 2 * _NEAR) > 0:
            return False
        near = (
            self._discs([die], _NEAR) & ~grown(passing.hand, self._die) & ~(self._seen & self._lay)
        )
        small = (thing for thing in passing.loose if thing.sum() < 3 * self._die**2)
        if sum(np.count_nonzero(thing & near) for thing in small) <= 2 * _CRUMB * self._die**2:
            return False
        # A hand that is coloured like the table shows only in pieces, so the finder must agree.
        # It cannot see a fast die, which is why it is not asked when little else was passing.
        passed = sum(map(np.count_nonzero, (passing.hand, *passing.loose))) / self._die**2
        return passed < _FINGER or self._finds_loose_die(die, frames, self._resting)

    def was_seen_to_roll(self, die: Die) -> bool:
        landed = self._came_to_rest(die)
        frames = [frame for frame in self._frames if 0 < landed - frame.at < _TOO_QUICK]
        return self._finds_loose_die(die, frames, [*self._resting, *self.reading.dice])

    def _finds_loose_die(self, near: Spot, frames: list[Frame], lying: list[Die]) -> bool:
        found = (die for frame in frames for die in frame.dice_near(near, 2 * _NEAR, self._finder))
        return any(not among(die, lying) for die in found)

    def _came_to_rest(self, spot: Spot) -> float:
        """Return since when a new die has lain there. One blurred frame is forgiven."""
        if spot not in self._rests:
            since, lapses = self.at, 0
            for frame in reversed(self._frames):
                if self._is_there(spot, frame, self.frame):
                    since, lapses = frame.at, 0
                elif (lapses := lapses + 1) > 1:
                    break
            self._rests[spot] = since
        return self._rests[spot]

    def _is_loose_at(self, frame: Frame, spot: Spot, radius: float) -> bool:
        place = self._discs([spot], radius)
        return any((thing & place).any() for thing in self._passing(frame).loose)

    def _was_replaced(self, die: Die) -> bool:
        """Whether a die's place was seen bare, though one just like it lies there now."""
        place, still = self._discs([die], _CORE), self._still.small
        around = self._discs([die], 1.2) & ~self._dice

        def is_bare(frame: Frame) -> bool:
            if share(frame.changed, place) < 0.1 or not around.any():
                return False
            if frame.small.edges[place].mean() > 0.35 * still.edges[place].mean():
                return False
            floor = relit(still, frame.small)[around].mean(axis=0) + 8
            if abs((frame.small.pixels[place].mean(axis=0) + 8) / floor - 1).max() > 0.3:
                return False
            return not (self._passing(frame).loose or self._passing(frame).hand.any())

        return any(all(map(is_bare, pair)) for pair in pairwise(self._frames))

    def saw_hand(self, since: float = -inf) -> bool:
        frames = sorted((frame for frame in self._frames if frame.at > since), key=self._traffic)
        return bool(self.hand.any()) or any(
            self._passing(frame).hand.any() for frame in frames[-2:]
        )

    # Single frames.

    def _passing(self, frame: Frame) -> _Passing:
        if frame not in self._passings:
            came, went = self._against_backdrop(frame), self._difference(frame, self.frame)
            covered = foreground(frame.small, self._backdrop, came)
            if covered.any():
                covered &= foreground(frame.small, self.frame.small, went) | self.hand
            darkest = min(gain(frame.small, t).max() for t in (self._backdrop, self.frame.small))
            if darkest < 1 / _RELIT or covered.mean() > _FILLED:
                self._passings[frame] = _Passing(np.ones_like(covered), [])
            else:
                large, small = self._split(covered, came & (went | self.hand), self._heap)
                hand = np.logical_or.reduce([np.zeros_like(covered), *large])
                self._passings[frame] = _Passing(hand, small)
        return self._passings[frame]

    def _split(self, colour: Mask, detail: Mask, heap: float = 0) -> tuple[list[Mask], list[Mask]]:
        """Return the blobs that are large enough to be a hand, and the rest, not counting dice.

        Something of the floor's own colour shows only by its detail. Thin lines are left out,
        since they are the edges of shadows or of the tray.
        """
        covered = opened(colour | closed(detail, 0.3 * self._die), 0.2 * self._die)
        large, small = [], []
        for blob in blobs(covered, _CRUMB * self._die**2):
            area = np.count_nonzero(blob & ~self._seen) / self._die**2 - heap
            if share(detail, blob) < 0.05:
                continue  # a change of light
            if area > (_FINGER if reaches_rim(blob, self.frame.small) else _HAND):
                large.append(blob)
            elif np.count_nonzero(blob & ~(self._seen & self._lay)) > _CRUMB * self._die**2:
                small.append(blob)
        return large, small

    def _traffic(self, frame: Frame) -> int:
        """Return a quick measure of how much was passing through a frame."""
        return int(np.count_nonzero(frame.changed & self._difference(frame, self.frame)))

    def _is_there(self, spot: Spot, frame: Frame, seen: Frame) -> bool:
        """Whether what lay at a spot in the frame `seen` lies there in another frame too."""
        side, zoom = max(round(0.8 * spot.size * frame.zoom), 5), frame.zoom
        middle = spot.x * zoom, spot.y * zoom
        thing = cv2.getRectSubPix(seen.small.pixels, (side, side), middle)
        around = cv2.getRectSubPix(frame.small.pixels, (side + 2 * _SLACK,) * 2, middle)
        return frame is seen or _correlation(thing, around) > _ALIKE

    def is_missing(self, die: Die, seen: Frame) -> bool:
        """Whether a die of an earlier frame is gone, and not merely hidden or blurred."""
        there = among(die, self.arrived) or self._is_there(die, self.frame, seen)
        return not (there or self.hides(die))

    def _against_backdrop(self, frame: Frame) -> Mask:
        if self._backdrop is self._still.small:
            return frame.changed
        return changed(frame.small, self._backdrop)

    def _difference(self, frame: Frame, other: Frame) -> Mask:
        if other is self._still:
            return frame.changed
        if (frame, other) not in self._differences:
            self._differences[frame, other] = changed(frame.small, other.small)
        return self._differences[frame, other]

    def _share(self, mask: Mask, spot: Spot, radius: float = _CORE) -> float:
        return share(mask, self._discs([spot], radius))

    def _discs(self, spots: Iterable[Spot], radius: float) -> Mask:
        return discs(self.frame.small, spots, self.frame.zoom, radius)


def _likeness(frame: Frame, other: Frame, spot: Spot) -> float:
    """Correlate a spot in two frames. The light may differ, and the place by a sixth of a die."""
    return _correlation(frame.close_up(spot)[4:-4, 4:-4], other.close_up(spot))


def _correlation(face: Picture, around: Picture) -> float:
    if min(cv2.meanStdDev(patch)[1].max() for patch in (face, around)) < 0.5:
        return 0  # OpenCV says that a blank patch is like everything
    return float(cv2.matchTemplate(around, face, cv2.TM_CCOEFF_NORMED).max())
