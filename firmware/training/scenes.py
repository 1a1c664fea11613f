"""Whole drawn throws, each on a rig of its own."""

from dataclasses import dataclass

import cv2
import numpy as np
from dicebox_tower.nets import FOREIGN, Candidate, scaled

from .backdrops import Point, backdrop
from .cube import EDGE, SPRITE, cube
from .dice import DiceStyle, Lamp, sprite
from .paints import Floats, Rng, blend, noise


@dataclass(frozen=True)
class Scene:
    picture: np.ndarray
    dice: Floats  # a row for each: x, y, size, face
    decoys: list[Point]
    in_colour: bool  # some pips may not show in grey
    chart: np.ndarray | None = None  # at half size: top pips, top faces and whole dice
    mistakes: tuple[Candidate, ...] = ()  # where the finder sees a die that is not there


@dataclass(frozen=True)
class _Place:
    x: float
    y: float
    yaw: int
    edge: float

    def overlaps(self, other: "_Place") -> bool:
        if np.hypot(self.x - other.x, self.y - other.y) > 0.71 * (self.edge + other.edge):
            return False
        squares = [((p.x, p.y), (p.edge * 0.97, p.edge * 0.97), p.yaw) for p in (self, other)]
        return bool(cv2.rotatedRectangleIntersection(*squares)[0])


def scene(rng: Rng, side: int = 224, most: int = 11, foreign: float = 0.06) -> Scene:
    edge = rng.uniform(27, 38)
    picture, decoys = backdrop(rng, side, edge)
    tilt = 4 * int(rng.triangular(0, 1, 11))
    in_colour, mixed = rng.random() < 0.2, rng.random() < 0.5
    lamp, style = Lamp.random(rng), DiceStyle.random(rng, in_colour)
    places = _scatter(rng, side, edge, int(rng.integers(1, most + 1)), mixed)
    squash = float(np.cos(np.radians(tilt)))
    dice, sprites = [], []
    for place in sorted(places, key=lambda p: p.y):  # the farthest first
        style = DiceStyle.random(rng, in_colour) if mixed else style
        face = FOREIGN if rng.random() < foreign else int(rng.integers(1, 7))
        shape = cube(style.cut, tilt, place.yaw)
        y = side / 2 + (place.y - side / 2) * squash
        sprites.append((*sprite(rng, style, shape, lamp, face), place.x, y, place.edge))
        dice.append((place.x, y, shape.size * place.edge, face))
    picture *= _shadows(rng, side, places, lamp, tilt)[..., None]
    chart = np.zeros_like(picture)
    for look, parts, *where in sprites:
        lay(picture, look, *where)
        lay(chart, parts, *where)
    chart = cv2.convertScaleAbs(scaled(chart, 0.5), alpha=255)
    return Scene(_exposed(rng, picture), np.array(dice, np.float32), decoys, in_colour, chart)


def lay(picture: Floats, die: Floats, x: float, y: float, edge: float) -> None:
    """Put a sprite down with its middle at x, y."""
    scale = edge / EDGE
    half = SPRITE * scale / 2
    left, top = max(int(x - half), 0), max(int(y - half), 0)
    patch = picture[top : max(int(y + half) + 1, 0), left : max(int(x + half) + 1, 0)]
    if patch.size:
        middle = (SPRITE - 1) * scale / 2
        move = np.array([[scale, 0, x - left - middle], [0, scale, y - top - middle]])
        laid = cv2.warpAffine(die, move, patch.shape[1::-1])
        patch[:] = blend(patch, laid[..., :3], laid[..., 3])


def _scatter(rng: Rng, side: int, edge: float, count: int, mixed: bool) -> list[_Place]:
    """Some dice lie apart, some against a corner of another, and some flush in rows."""
    crowding = rng.choice([0.1, 0.6, 0.95])
    places: list[_Place] = []
    for _ in range(count * 12):
        size = edge * (rng.uniform(0.8, 1.15) if mixed else 1)
        yaw = 5 * int(rng.integers(18))
        x, y = rng.uniform(0, side, 2)
        if places and rng.random() < crowding:
            near = places[rng.integers(len(places))]
            angle, gap, slide = rng.uniform(0, 2 * np.pi), rng.uniform(1, 1.3), 0.0
            if rng.random() < 0.2:
                yaw, gap, slide = near.yaw, rng.uniform(1, 1.06), rng.normal(0, 0.25) * edge
                angle = np.radians(yaw + 90 * rng.integers(4))
            gap *= (size + near.edge) / 2
            x = near.x + gap * np.cos(angle) - slide * np.sin(angle)
            y = near.y + gap * np.sin(angle) + slide * np.cos(angle)
        place = _Place(float(x), float(y), yaw, size)
        inside = min(x, y, side - x, side - y) > 0.5 * edge
        if inside and not any(place.overlaps(other) for other in places):
            places.append(place)
        if len(places) == count:
            break
    return places


def _shadows(rng: Rng, side: int, places: list[_Place], lamp: Lamp, tilt: int) -> Floats:
    mask = np.zeros((side, side), np.uint8)
    cast = -lamp.towards[:2] / lamp.towards[2]
    for p in places:
        foot = cv2.boxPoints(((p.x, p.y), (p.edge * 0.95, p.edge * 0.95), p.yaw))
        outline = np.vstack([foot, foot + cast * p.edge])
        outline[:, 1] = side / 2 + (outline[:, 1] - side / 2) * np.cos(np.radians(tilt))
        outline[:, 1] += p.edge / 2 * np.sin(np.radians(tilt))
        cv2.fillConvexPoly(mask, cv2.convexHull(outline.astype(np.int32)), 255)
    soft = cv2.GaussianBlur(mask, (0, 0), rng.uniform(0.8, 6)).astype(np.float32)
    return 1 - soft * (rng.uniform(0.1, 0.75) / 255)


def _exposed(rng: Rng, picture: Floats) -> np.ndarray:
    """Uneven light, the shadow of someone leaning over, and burnt-out whites."""
    light = 1 + noise(rng, picture.shape, 130) * rng.uniform(0, 0.2)
    if rng.random() < 0.2:
        shade = (noise(rng, picture.shape, 90) * rng.uniform(2, 20)).clip(0, 1)
        light *= 1 - shade * rng.uniform(0.2, 0.55)
    if rng.random() < 0.15:
        glow = cv2.blur((picture - 0.5).clip(0), (7, 7))
        picture = picture + glow * rng.uniform(0.2, 0.8)
    return cv2.convertScaleAbs(picture * light[..., None], alpha=255 * rng.uniform(0.7, 1.25))
