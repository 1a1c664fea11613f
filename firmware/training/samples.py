"""Cuts training samples from a scene at random, and spoils them as a poor camera would."""

import cv2
import numpy as np
from dicebox_tower.nets import CELL, CROP, CROP_DIE, FINDER_DIE, NOTHING, crop_map, levelled

from .paints import Floats, Rng, grid
from .scenes import Scene

TILE = 96
_GRAIN = np.random.default_rng(0).standard_normal((256, 256, 3), np.float32)
_LUMA = np.array([[0.114, 0.587, 0.299]] * 3)


def tile(rng: Rng, scene: Scene) -> tuple[Floats, Floats]:
    """A piece of a scene, and for each cell its heat and the offset and log size of its die."""
    height, width = scene.picture.shape[:2]
    zoom = FINDER_DIE / scene.dice[:, 2].mean() * np.exp(rng.triangular(-0.5, 0, 0.6))
    x, y = scene.dice[rng.integers(len(scene.dice)), :2] + rng.normal(0, 18 / zoom, 2)
    if (kind := rng.random()) < 0.2:
        x, y = rng.random(2) * (width, height)
    elif kind < 0.45 and scene.decoys:
        x, y = rng.normal(scene.decoys[rng.integers(len(scene.decoys))], 18 / zoom)
    inset = min(0.4 * TILE / zoom, width / 2)
    x, y = np.clip(x, inset, width - inset), np.clip(y, inset, height - inset)
    move = _view(rng, x, y, zoom, TILE)
    cells = TILE // CELL
    truth = np.zeros((4, cells, cells), np.float32)
    across, down = grid(cells, cells)
    for die in scene.dice:
        cx, cy = ((move @ (die[0], die[1], 1) + 0.5) / CELL - 0.5).tolist()
        if min(cx, cy) > -2 and max(cx, cy) < cells + 1:
            size = float(die[2] * zoom)
            dx, dy = cx - across, cy - down
            heat = np.exp(np.maximum(-(dx * dx + dy * dy) / (2 * (0.17 * size / CELL) ** 2), -20))
            mine = np.stack([heat, dx, dy, np.full_like(dx, np.log(size / FINDER_DIE))])
            truth = np.where(heat > truth[0], mine, truth)
    # Drawn twice as large and shrunk, as the reader shrinks a photograph.
    large = _warped(rng, scene, move * 2 + [[0, 0, 0.5]], 2 * TILE)
    small = cv2.resize(large, (TILE, TILE), interpolation=cv2.INTER_AREA)
    evened = levelled(_spoilt(rng, small, 0.6, scene.in_colour))
    return evened * np.exp(rng.uniform(-0.5, 0.6)).item() + rng.normal(0, 0.5), truth


def close_up(rng: Rng, scene: Scene) -> tuple[Floats, int, Floats]:
    """A die, its face and its chart. A decoy, a gap between dice or bare table is NOTHING."""
    x, y, size, face = scene.dice[rng.integers(len(scene.dice))].tolist()
    kind = rng.random()
    if kind < 0.14 and scene.mistakes:
        mark = scene.mistakes[int(len(scene.mistakes) * rng.random() ** 2)]  # the worst most often
        (x, y), size, face = rng.normal((mark.x, mark.y), 0.04 * size), mark.size, NOTHING
    elif kind > 0.87 and (spot := _no_die(rng, scene, x, y, size)):
        (x, y), face = spot, NOTHING
    else:
        x, y = np.array([x, y]) + rng.normal(0, 0.05 * size, 2).clip(-0.13 * size, 0.13 * size)
    zoom = CROP_DIE / size * np.exp(rng.triangular(-0.32, 0, 0.2))
    move = _view(rng, x, y, zoom, CROP)
    picture = _spoilt(rng, _warped(rng, scene, move, CROP), 1, scene.in_colour)
    return levelled(picture), int(face), _charted(scene, move)


def _charted(scene: Scene, move: np.ndarray) -> Floats:
    """The same view of the scene's chart, at half size. A photograph has none, and gets -1."""
    side = CROP // 2
    if scene.chart is None:
        return np.full((3, side, side), -1, np.float32)
    halved = np.column_stack([move[:, :2], (move @ (0.5, 0.5, 1) - 0.5) / 2])
    return cv2.warpAffine(scene.chart, halved, (side, side)).transpose(2, 0, 1) / np.float32(255)


def _no_die(rng: Rng, scene: Scene, x: float, y: float, size: float) -> tuple[float, float] | None:
    kind = rng.random()
    if kind < 0.45:
        spot = np.array([x, y]) + rng.normal(0, 0.4 * size, 2)
    elif kind < 0.8 and scene.decoys:
        spot = scene.decoys[rng.integers(len(scene.decoys))] + rng.normal(0, 2, 2)
    else:
        spot = rng.random(2) * scene.picture.shape[1::-1]
    clear = (np.hypot(*(scene.dice[:, :2] - spot).T) > 0.32 * scene.dice[:, 2]).all()
    return (spot[0], spot[1]) if clear else None


def _view(rng: Rng, x: float, y: float, zoom: float, side: int) -> np.ndarray:
    """Turned, perhaps mirrored, and a little stretched."""
    move = crop_map(float(x), float(y), float(zoom), rng.uniform(0, 360), side)
    stretch = np.exp(rng.normal(0, 0.06))
    scale = np.array([stretch * (1 if rng.random() < 0.5 else -1), 1 / stretch])
    move *= scale[:, None]
    move[:, 2] += (1 - scale) * (side - 1) / 2
    return move


def _warped(rng: Rng, scene: Scene, move: np.ndarray, side: int) -> np.ndarray:
    border = cv2.BORDER_REPLICATE if rng.random() < 0.7 else cv2.BORDER_CONSTANT
    return cv2.warpAffine(scene.picture, move, (side, side), borderMode=border)


def _spoilt(rng: Rng, picture: np.ndarray, harshness: float, in_colour: bool) -> np.ndarray:
    odds = rng.random(6)
    side = len(picture)
    mix = np.eye(3)[rng.permutation(3)] if odds[0] < 0.4 else np.eye(3)
    fade = 1 if odds[1] < (0.05 if in_colour else 0.25) else rng.uniform(-0.2, 0.4)
    mix = (fade * _LUMA + (1 - fade) * mix) * (1 if fade == 1 else rng.uniform(0.85, 1.15, (3, 1)))
    picture = cv2.transform(picture, mix)
    curve = (np.arange(256) / 255) ** np.exp(rng.normal(0, 0.3)) * rng.triangular(0.25, 1, 1.3)
    picture = cv2.LUT(picture, (curve.clip(0, 1) * 255).astype(np.uint8))
    if odds[2] < 0.08:
        picture = 255 - picture
    if odds[3] < 0.35:
        blur = rng.uniform(0.3, 1.3, 2) * harshness
        picture = cv2.GaussianBlur(picture, (7, 7), blur[0], sigmaY=blur[1])
    elif odds[3] > 0.85:
        picture = cv2.addWeighted(picture, 1.8, cv2.blur(picture, (3, 3)), -0.8, 0)
    if odds[4] < 0.5:
        top, left = rng.integers(256 - side, size=2)
        grain = _GRAIN[top : top + side, left : left + side]
        strength = rng.uniform(0, 0.16) * harshness * float(cv2.meanStdDev(picture)[1].mean() + 10)
        picture = cv2.addWeighted(picture, 1, grain, strength, 0, dtype=cv2.CV_8U)
    if odds[5] < 0.3 * harshness:
        quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(40, 98))]
        picture = cv2.imdecode(cv2.imencode(".jpg", picture, quality)[1], cv2.IMREAD_COLOR)
    return picture
