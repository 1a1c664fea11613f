"""Tables and trays, and the things on them that are not dice."""

import cv2
import numpy as np

from .paints import Floats, Rng, blend, colour, flat, grid, noise

Point = tuple[float, float]


def surface(rng: Rng, shape: tuple[int, int]) -> Floats:
    """Card, felt, wood, stone, cloth or a pattern."""
    base = colour(rng)
    other = colour(rng) if rng.random() < 0.3 else base * rng.uniform(0.3, 0.9)
    x, y = grid(*shape)
    pitch = rng.uniform(0.08, 1.5)
    match rng.integers(9):
        case 0 | 1:
            mix = 0.1 * noise(rng, shape, 50)
        case 2:
            mix = rng.uniform(0.05, 0.35) * noise(rng, shape, rng.uniform(1, 3))
        case 3:
            mix = 0.25 * noise(rng, shape, rng.uniform(1.5, 8), 15) + 0.2 * noise(rng, shape, 20, 6)
        case 4:
            mix = sum(noise(rng, shape, g) * rng.uniform(0, 0.3) for g in (2, 5, 12, 30))
        case 5:
            mix = np.sin(x * pitch) * np.sin(y * pitch) * rng.uniform(0.1, 3)
        case 6:
            mix = (np.cos(x * pitch / 2) + np.cos(y * pitch / 2) - rng.uniform(0.5, 1.6)) * 4
        case 7:
            mix = np.sin(x * pitch + noise(rng, shape, 40) * rng.uniform(0, 3)) * rng.random()
        case _:
            mix = noise(rng, shape, rng.uniform(3, 25)) * rng.uniform(0.3, 3) - rng.uniform(0, 2)
    return blend(flat(shape, base), other, (mix + 0.4).clip(0, 1))


def backdrop(rng: Rng, side: int, edge: float) -> tuple[Floats, list[Point]]:
    """A place to throw dice of this edge, and where its decoys are."""
    picture = surface(rng, (side, side))
    if rng.random() < 0.45:
        picture = _walled(rng, picture)
    canvas = cv2.convertScaleAbs(picture, alpha=255)
    count = rng.choice([0, 1, 3, 6, 30], p=[0.25, 0.25, 0.3, 0.15, 0.05])
    spots = [(rng.uniform(0, side), rng.uniform(0, side)) for _ in range(count)]
    for spot in spots:
        _DECOYS[rng.integers(len(_DECOYS))](rng, canvas, np.array(spot), edge)
    return canvas.astype(np.float32) / 255, spots


def _walled(rng: Rng, floor: Floats) -> Floats:
    """The rim of a tray or a cup, and what lies beyond it."""
    side = len(floor)
    x, y = grid(side, side)
    cx, cy = rng.uniform(0.2 * side, 0.8 * side, 2).tolist()
    round_ = rng.random() < 0.5
    reach = np.hypot(x - cx, y - cy) if round_ else np.maximum(abs(x - cx), abs(y - cy))
    beyond = reach - rng.uniform(0.35, 0.7) * side
    floor = blend(floor, surface(rng, (side, side)), beyond.clip(0, 1))
    rim = ((rng.uniform(1, 12) - abs(beyond)) / rng.uniform(1, 6)).clip(0, 1)
    return blend(floor, colour(rng), rim)


def _ink(rng: Rng) -> list[float]:
    return (colour(rng) * 255).tolist()


def _whole(point: np.ndarray) -> list[int]:
    return point.astype(int).tolist()


def _stud(rng: Rng, canvas: np.ndarray, at: np.ndarray, edge: float) -> None:
    """A stud, a screw, a coin or a counter."""
    radius = edge * rng.uniform(0.1, 0.8)
    for _ in range(rng.integers(1, 4)):
        cv2.circle(canvas, _whole(at), int(radius), _ink(rng), -1, cv2.LINE_AA)
        radius *= rng.uniform(0.55, 0.95)


def _specks(rng: Rng, canvas: np.ndarray, at: np.ndarray, edge: float) -> None:
    """Crumbs, holes or glints: pips with no die."""
    ink, radius = _ink(rng), int(edge * rng.uniform(0.03, 0.13))
    for spot in at + rng.normal(0, edge * 0.5, (rng.integers(1, 8), 2)):
        cv2.circle(canvas, _whole(spot), radius, ink, -1, cv2.LINE_AA)


def _block(rng: Rng, canvas: np.ndarray, at: np.ndarray, edge: float) -> None:
    box = (at.tolist(), (edge * rng.uniform(0.3, 3, 2)).tolist(), rng.uniform(0, 90))
    cv2.fillPoly(canvas, [cv2.boxPoints(box).astype(np.int32)], _ink(rng), cv2.LINE_AA)


def _writing(rng: Rng, canvas: np.ndarray, at: np.ndarray, edge: float) -> None:
    text = "".join(chr(c) for c in rng.integers(35, 123, rng.integers(1, 9)))
    scale, weight = edge * rng.uniform(0.01, 0.045), int(rng.integers(1, 3))
    origin = _whole(at - (edge, -edge / 4))
    cv2.putText(canvas, text, origin, int(rng.integers(5)), scale, _ink(rng), weight, cv2.LINE_AA)


def _cord(rng: Rng, canvas: np.ndarray, at: np.ndarray, edge: float) -> None:
    path = at + np.cumsum(rng.normal(0, edge, (4, 2)), 0)
    width = int(rng.integers(1, 8))
    cv2.polylines(canvas, [path.astype(np.int32)], False, _ink(rng), width, cv2.LINE_AA)


def _fingers(rng: Rng, canvas: np.ndarray, at: np.ndarray, edge: float) -> None:
    skin = np.array([130, 160, 215]) * rng.uniform(0.35, 1.15)
    along = rng.normal(0, 1, 2)
    along *= edge / np.linalg.norm(along)
    for finger in range(rng.integers(1, 5)):
        tip = at + finger * along[::-1] * (1, -1) + along * rng.uniform(-0.5, 0.5)
        for shade, width in ((0.7, 1), (0.9, 0.8), (1, 0.5)):
            ends = _whole(tip), _whole(tip + 6 * along)
            cv2.line(canvas, *ends, (skin * shade).tolist(), int(edge * width), cv2.LINE_AA)
        cv2.circle(canvas, _whole(tip), int(edge * 0.28), (skin * 1.2).tolist(), -1, cv2.LINE_AA)


_DECOYS = (_stud, _stud, _stud, _specks, _specks, _block, _block, _writing, _cord, _fingers)
