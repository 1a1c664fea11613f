"""The two neural nets, and how a picture is prepared for them.

The finder looks at a whole picture, and gives the middle and size of anything like a die. The
counter looks closely at one such candidate, and says which face is up. Training imports this
module too, so that it prepares its pictures in the same way.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from .errors import TowerError, memory_checked
from .reading import Spot

Picture = cv2.typing.MatLike  # BGR, 8 bits
Floats = NDArray[np.float32]

MODEL = Path(__file__).with_name("model")

FINDER_DIE = 24  # pixels across a die, as the finder likes it
CELL = 4  # pixels across each cell of the finder's output
CROP = 40  # pixels across the counter's close-up
CROP_DIE = 38  # and across a loose box round the die in it

NOTHING, FOREIGN = 0, 7  # the counter's answers besides 1 to 6; a foreign die has no pips

_FAINTEST = 0.15  # the lowest score that makes a candidate


class Net:
    """An ONNX model, run by OpenCV on a batch of levelled pictures."""

    def __init__(self, name: str, folder: Path | None = None) -> None:
        file = (folder or MODEL) / f"{name}.onnx"
        try:
            with memory_checked("the reader"):
                self._net = cv2.dnn.readNetFromONNX(np.fromfile(file, np.uint8))
        except (OSError, cv2.error) as error:
            raise TowerError(f"{file} is missing or damaged: install dicebox again") from error

    def __call__(self, pictures: list[Floats]) -> Floats:
        self._net.setInput(np.ascontiguousarray(np.stack(pictures).transpose(0, 3, 1, 2)))
        return np.array(self._net.forward(), np.float32)


def scaled(picture: Picture, zoom: float) -> Picture:
    height, width = (max(round(side * zoom), 1) for side in picture.shape[:2])
    how = cv2.INTER_AREA if zoom < 1 else cv2.INTER_LINEAR
    return cv2.resize(picture, (width, height), interpolation=how)


def levelled(picture: Picture) -> Floats:
    """Even out a picture's brightness and contrast, as the nets expect."""
    mean, deviation = cv2.meanStdDev(picture)
    evened = picture.astype(np.float32)
    evened -= float(np.sum(mean)) / 3
    evened /= float(np.sum(deviation)) / 3 + 12
    return evened


def crop_map(x: float, y: float, zoom: float, degrees: float, side: int) -> NDArray[np.float64]:
    """Return the affine map that puts x, y in the middle of a square, zoomed and turned."""
    move = np.asarray(cv2.getRotationMatrix2D((x, y), degrees, zoom), np.float64)
    move[:, 2] += ((side - 1) / 2 - x, (side - 1) / 2 - y)
    return move


@dataclass(frozen=True)
class Candidate(Spot):
    """A place where the finder sees something like a die."""

    score: float  # from 0 to 1


class Finder:
    def __init__(self, folder: Path | None = None) -> None:
        self._net = Net("finder", folder)

    def find(
        self, picture: Picture, die_px: float, faintest: float = _FAINTEST
    ) -> Iterator[Candidate]:
        """Yield the places where a die of about this size may lie, the likeliest first."""
        small = scaled(picture, FINDER_DIE / die_px)
        zoom_y, zoom_x = np.divide(small.shape[:2], picture.shape[:2])
        odds, across, down, log_size = self._net([levelled(small)])[0]
        heat = 1 / (1 + np.exp(-odds.clip(-30, 30)))
        for row, column in _peaks(heat, faintest):
            near = np.s_[max(row - 1, 0) : row + 2, max(column - 1, 0) : column + 2]
            size = np.exp(np.average(log_size[near], weights=heat[near] ** 2).clip(-1, 1))
            x = (column + across[row, column] + 0.5) * CELL / zoom_x - 0.5
            y = (row + down[row, column] + 0.5) * CELL / zoom_y - 0.5
            yield (Candidate(float(x), float(y), float(size * die_px), float(heat[row, column])))


def _peaks(heat: Floats, faintest: float) -> list[tuple[int, int]]:
    highest = cv2.dilate(heat, np.ones((3, 3), np.uint8))
    peaks = [(row, column) for row, column in np.argwhere((heat == highest) & (heat > faintest))]
    return sorted(peaks, key=lambda peak: -heat[peak])
