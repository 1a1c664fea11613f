"""One drawn die: its plastic, its paint and the light on it."""

from dataclasses import dataclass

import cv2
import numpy as np
from dicebox_tower.nets import FOREIGN

from .cube import CUTS, FACE, SPRITE, Cube
from .faces import Pips, symbol
from .paints import Floats, Rng, blend, clashing, colour, contrasting, flat, grid, noise

_SHAPE = (SPRITE, SPRITE)


@dataclass(frozen=True)
class DiceStyle:
    """What the dice of one set have in common."""

    cut: int
    pips: Pips
    body: Floats
    swirl: Floats | None  # the second colour of marbled or speckled plastic
    grain: float
    ink: Floats
    ace_ink: Floats
    clear: float
    gloss: float
    dimple: float

    @classmethod
    def random(cls, rng: Rng, in_colour: bool = False) -> "DiceStyle":
        white = rng.random() < 0.2
        body = rng.uniform(0.75, 1) - rng.random(3, np.float32) * 0.06 if white else colour(rng)
        swirl = (body + colour(rng)) / 2 * rng.uniform(0.6, 1.2)
        marbled = not white and rng.random() < 0.4
        ink = contrasting(rng, body, swirl) if marbled else contrasting(rng, body)
        if in_colour and not white and rng.random() < 0.7:
            body = body * rng.uniform(0.6, 1)
            ink, swirl = clashing(rng, body), body * rng.uniform(0.2, 1.3)
        if white and rng.random() < 0.8:
            ink = np.full(3, rng.uniform(0, 0.2), np.float32)
        return cls(
            cut=int(rng.integers(len(CUTS))),
            pips=Pips.random(rng),
            body=body,
            swirl=swirl if marbled else None,
            grain=float(rng.choice([2, 6, 10, 13, 16, 24])),
            ink=ink,
            ace_ink=contrasting(rng, body) if rng.random() < 0.25 else ink,
            clear=rng.uniform(0.1, 0.45) if not white and rng.random() < 0.25 else 0,
            gloss=rng.uniform(0, 1.1),
            dimple=rng.uniform(0, 2.5),
        )


@dataclass(frozen=True)
class Lamp:
    towards: Floats
    ambient: float

    @classmethod
    def random(cls, rng: Rng) -> "Lamp":
        towards = np.array([*rng.normal(0, 0.45, 2), 1], np.float32)
        return cls(towards / np.linalg.norm(towards), rng.uniform(0.2, 0.85))


def sprite(rng: Rng, style: DiceStyle, cube: Cube, lamp: Lamp, face: int) -> tuple[Floats, Floats]:
    """A die showing `face`, as BGR and alpha; and its chart: top pips, top face, die and alpha."""
    pips = cv2.remap(_strip(rng, style, face), cube.strip_x, cube.strip_y, cv2.INTER_LINEAR)
    ink = style.ace_ink if face in (1, 4) else style.ink
    paint = blend(_plastic(rng, style, cube, face), ink, pips)
    normal = _dimpled(cube, pips, style.dimple)
    lit = lamp.ambient + (1.05 - lamp.ambient) * (normal @ lamp.towards).clip(0)
    lit *= 1 - rng.uniform(0, 0.25) * (1 - cube.height)
    shine = _shine(rng, normal, lamp) * style.gloss
    if rng.random() < 0.14:
        shine += _halo(rng, pips) * (cube.height > 0.9)
    picture = blend(paint * lit[..., None], np.float32(1), shine.clip(0, 0.92))
    alpha = cube.cover * (1 - style.clear * 0.6 * (1 - pips))
    top = (cube.strip_x < FACE).astype(np.float32)
    chart = [pips * top * (face != FOREIGN), top, np.ones_like(top), cube.cover]
    return cv2.merge([*cv2.split(picture), alpha]), cv2.merge(chart)


def _strip(rng: Rng, style: DiceStyle, face: int) -> Floats:
    if face == FOREIGN:
        return np.hstack([symbol(rng) for _ in range(3)])
    pairs = rng.permutation([n for n in (1, 2, 3) if n not in (face, 7 - face)])
    sides = [int(n if rng.random() < 0.5 else 7 - n) for n in pairs]
    return np.hstack([style.pips.draw(rng, n) for n in (face, *sides)])


def _plastic(rng: Rng, style: DiceStyle, cube: Cube, face: int) -> Floats:
    plastic = flat(_SHAPE, style.body)
    if style.swirl is not None:
        veins = noise(rng, _SHAPE, style.grain, rng.uniform(1, 3)) + 0.3 * noise(rng, _SHAPE, 3)
        plastic = blend(plastic, style.swirl, (0.5 + veins * rng.uniform(0.3, 1)).clip(0, 1))
    if style.clear and face != FOREIGN:  # the pips underneath show through
        dx, dy = rng.uniform(-5, 5, 2).tolist()
        under = style.pips.draw(rng, 7 - face)
        ghost = cv2.remap(under, cube.strip_x + dx, cube.strip_y + dy, cv2.INTER_LINEAR)
        plastic = blend(plastic, style.ink, cv2.blur(ghost, (3, 3)) * style.clear * 0.7)
    return plastic


def _dimpled(cube: Cube, pips: Floats, depth: float) -> Floats:
    hollow = cv2.GaussianBlur(pips, (7, 7), 1.4)
    dx, dy = (cv2.Sobel(hollow, -1, *d, scale=depth / 4) * pips for d in ((1, 0), (0, 1)))
    x, y, z = cv2.split(cube.normal)
    x, y = x + dx, y + dy
    length = np.sqrt(x * x + y * y + z * z) + 1e-6
    return cv2.merge([x / length, y / length, z / length])


def _halo(rng: Rng, pips: Floats) -> Floats:
    """Plastic sinks as it sets, and the slope round the pips catches the lamp."""
    sunk = cv2.GaussianBlur(pips, (0, 0), rng.uniform(2, 5))
    contour = 1 - abs(sunk / (sunk.max() + 1e-6) - rng.uniform(0.2, 0.6)) / rng.uniform(0.08, 0.2)
    patchy = (rng.uniform(0, 0.7) + 0.4 * noise(rng, _SHAPE, rng.uniform(5, 14))).clip(0, 1)
    return contour.clip(0) * patchy * (1 - pips)


def _shine(rng: Rng, normal: Floats, lamp: Lamp) -> Floats:
    """Glints on edges and in pips, and now and then the lamp itself mirrored in the top."""
    shine = np.zeros(_SHAPE, np.float32)
    for _ in range(rng.integers(1, 4)):
        half = lamp.towards + np.array([*rng.normal(0, 0.4, 2), 0.3], np.float32)
        facing = normal @ (half / np.linalg.norm(half))
        glint = np.exp(np.maximum((facing - 1) * rng.uniform(25, 150), -20))
        shine += glint * (1 - 0.7 * glint[SPRITE // 2 - 9 : SPRITE // 2 + 9 : 3, SPRITE // 2].max())
    if rng.random() < 0.25:
        x, y = grid(*_SHAPE)
        cx, cy = rng.normal(SPRITE / 2, 9, 2).tolist()
        off = np.abs(np.hypot(x - cx, y - cy) - rng.uniform(4, 18)) / rng.uniform(1, 5)
        shine += (1 - off).clip(0) * (0.5 + 0.5 * noise(rng, _SHAPE, rng.uniform(3, 12))).clip(0, 1)
    return shine
