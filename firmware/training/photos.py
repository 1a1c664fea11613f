"""A folder of labelled photographs, as scenes."""

import csv
from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np

from .backdrops import Point
from .paints import Floats
from .scenes import Scene

HELD_OUT = 5  # every fifth training photograph is kept back, for tuning


def photographs(folder: Path, held_out: bool = False) -> list[Scene]:
    """Load the photographs to train on, or else those held out, in the order of their names."""
    boxes = defaultdict(list)
    with (folder / "boxes.csv").open(newline="") as rows:
        for row in csv.DictReader(rows):
            boxes[row["file"]].append([float(row[k]) for k in ("cx", "cy", "w", "h", "face")])
    scenes = []
    for n, name in enumerate(sorted(boxes)):
        if (n % HELD_OUT == 0) != held_out:
            continue
        picture = cv2.imread(str(folder / name))
        height, width = picture.shape[:2]
        x, y, w, h, face = np.array(boxes[name], np.float32).T
        dice = np.stack([x * width, y * height, (w * width + h * height) / 2, face], 1)
        scenes.append(Scene(picture, dice, _blobs(picture, dice), in_colour=True))
    return scenes


def _blobs(picture: np.ndarray, dice: Floats) -> list[Point]:
    """The boldest things of a die's size that are not dice, such as the tray's press studs."""
    size = float(dice[:, 2].mean())
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY).astype(np.float32)
    fine, coarse = (cv2.GaussianBlur(grey, (0, 0), size * part) for part in (0.25, 0.5))
    bold, reach = abs(fine - coarse), int(3 * size)
    peaks = np.argwhere(bold == cv2.dilate(bold, np.ones((reach, reach), np.uint8))).tolist()
    peaks.sort(key=lambda peak: -bold[peak[0], peak[1]])
    return [(x, y) for y, x in peaks if np.hypot(*(dice[:, :2] - (x, y)).T).min() > size][:12]
