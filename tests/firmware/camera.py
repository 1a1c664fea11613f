"""Spoils a film as a real camera and a real room would."""

from dataclasses import dataclass

import cv2
import numpy as np

from tests.firmware.film import RATE


@dataclass(frozen=True)
class Camera:
    noise: float = 0  # levels of 255, new in every frame
    hunting: float = 0  # the share by which the exposure swings; it also starts far out
    shake: float = 0  # pixels, each way
    jolt: float = 0  # pixels; once, at any moment, and the camera stays where it is knocked
    drift: float = 0  # pixels that it wanders in the hand, turning a little as it goes
    shadow: float = 0  # the share of the light that someone moving about cuts off
    quality: int = 0  # of JPEG compression

    @classmethod
    def rough(cls, rng):
        """Every fault at once, each up to its worst."""
        return cls(
            noise=rng.uniform(1, 6),
            hunting=rng.uniform(0.03, 0.2),
            shake=rng.uniform(0.3, 2),
            jolt=rng.uniform(4, 14),
            shadow=rng.uniform(0.15, 0.45),
        )

    def film(self, frames, seed=0):
        rng = np.random.default_rng([seed, 2])
        height, width = frames[0].shape[:2]
        grain = np.int16(rng.normal(0, self.noise, (height + 40, width + 40, 3)).round())
        lights = zip(self._exposures(rng), self._shadows(rng, width, height), strict=False)
        poses = self._poses(rng, len(frames), (width / 2, height / 2))
        for frame, (exposure, shadow), smear in zip(frames, lights, poses, strict=False):
            lit = cv2.transform(cv2.multiply(frame, shadow, scale=1 / 255), np.diag(exposure))
            views = [
                cv2.warpAffine(lit, pose, (width, height), borderMode=cv2.BORDER_REPLICATE)
                for pose in smear
            ]
            seen = views[0] if len(views) == 1 else np.mean(views, axis=0)
            top, left = rng.integers(40, size=2)
            picture = cv2.add(seen, grain[top : top + height, left : left + width], dtype=cv2.CV_8U)
            if self.quality:
                packed = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, self.quality])[1]
                picture = cv2.imdecode(packed, cv2.IMREAD_COLOR)
            yield picture

    def _exposures(self, rng):
        period, start = rng.uniform(0.8, 3), rng.uniform(-3, 2)
        for t in _times():
            swing = np.sin(2 * np.pi * t / period) + start * np.exp(-3 * t) + rng.normal(0, 0.1)
            yield np.exp(self.hunting * (swing + 0.2 * np.sin(t + np.array([0, 2, 4]))))

    def _shadows(self, rng, width, height):
        """An oval, with an edge from fairly hard to very soft, sways in and out of the picture."""
        y, x = np.mgrid[: height // 4, : width // 4].astype(np.float32) * 4 / width
        speed, phase, softness = (
            rng.uniform(0.5, 2, 2),
            rng.uniform(0, 6, 2),
            rng.uniform(0.03, 0.2),
        )
        for t in _times():
            cx, cy = (0.5 + 0.7 * np.sin(speed * t + phase)).tolist()
            inside = ((0.3 - np.hypot(x - cx, 0.6 * (y - cy))) / softness + 0.5).clip(0, 1)
            light = cv2.resize(np.uint8(255 * (1 - self.shadow * inside)), (width, height))
            yield cv2.merge([light] * 3)

    def _poses(self, rng, count, middle):
        """Each frame has one pose, but for the frame that the jolt smears over several."""
        jolted, heading = rng.integers(count), rng.uniform(0, 2 * np.pi)
        jolt = self.jolt * np.array([np.cos(heading), np.sin(heading), rng.uniform(-0.1, 0.1)])
        speeds, phases = rng.uniform(0.4, 3, (2, 3)), rng.uniform(0, 6, (2, 3))
        for n in range(count):
            place = self.drift * np.sin(speeds * n / RATE + phases).mean(axis=0) * (1, 1, 0.12)
            place[:2] += rng.uniform(-self.shake, self.shake, 2)
            parts = (0.2, 0.5, 0.8, 1.1) if n == jolted else (float(n > jolted),)
            yield [_pose(middle, *(place + part * jolt)) for part in parts]


def _pose(middle, across, down, degrees):
    return cv2.getRotationMatrix2D(middle, degrees, 1) + np.array([[0, 0, across], [0, 0, down]])


def _times():
    return (n / RATE for n in range(10**9))
