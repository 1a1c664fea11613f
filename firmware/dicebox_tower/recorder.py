"""Saves a marked picture and a short clip of each doubtful throw, to send with a fault report."""

import logging
import os
import re
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import cv2

from . import photos
from .errors import TowerError
from .nets import Picture, scaled
from .reading import Reading

MOST_BYTES = 50_000_000  # in the folder; the oldest are deleted first
_SECONDS, _RATE, _SIDE = 6, 15, 640  # of a clip
_OURS = re.compile(r"doubt-(\d+)-[a-z]+\.(jpg|avi)")

log = logging.getLogger(__name__)


class Recorder:
    """Frames are kept as JPEGs to spare memory, and files are written on a thread of their own."""

    def __init__(self, folder: Path) -> None:
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise TowerError(f"cannot make the folder {folder}: {error.strerror}") from None
        if not os.access(folder, os.R_OK | os.W_OK):
            raise TowerError(f"cannot write in {folder}: use sudo, or give another folder")
        self._folder = folder
        self._frames: deque[tuple[float, Picture]] = deque()
        self._writer = ThreadPoolExecutor(1)
        self._jobs: list[Future[None]] = []

    def see(self, picture: Picture, at: float) -> None:
        if self._frames and 0 <= at - self._frames[-1][0] < 0.7 / _RATE:
            return
        small = scaled(picture, min(_SIDE / max(picture.shape), 1))
        self._frames.append((at, cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, 85])[1]))
        while at - self._frames[0][0] > _SECONDS:
            self._frames.popleft()

    def save(self, picture: Picture, reading: Reading, reason: str) -> None:
        self._jobs = [job for job in self._jobs if not job.done()]
        if len(self._jobs) > 8:
            log.warning("a doubtful throw was not saved, since %s is too slow", self._folder)
            return
        self._jobs.append(
            self._writer.submit(self._write, picture, reading, reason, [*self._frames])
        )

    def close(self) -> None:
        self._writer.shutdown()

    def _write(
        self, picture: Picture, reading: Reading, reason: str, frames: list[tuple[float, Picture]]
    ) -> None:
        """A full card is only warned of, since it must not stop the game."""
        try:
            number = max(self._saved(), default=0) + 1
            file = self._folder / f"doubt-{number:04}-{reason}.jpg"
            photos.save(photos.marked(picture, reading), file)
            _write_clip(frames, file.with_suffix(".avi"))
            self._make_room()
        except (OSError, TowerError) as error:
            log.warning("a doubtful throw was not saved: %s", error)

    def _saved(self) -> dict[int, list[Path]]:
        """Return this program's files by their number. No others are ever touched."""
        saved: dict[int, list[Path]] = {}
        for file in self._folder.iterdir():
            if name := _OURS.fullmatch(file.name):
                saved.setdefault(int(name[1]), []).append(file)
        return saved

    def _make_room(self) -> None:
        total = 0
        for _, files in sorted(self._saved().items(), reverse=True):
            total += sum(file.stat().st_size for file in files)
            if total > MOST_BYTES:
                for file in files:
                    file.unlink()


def _write_clip(frames: list[tuple[float, Picture]], file: Path) -> None:
    if len(frames) < 2:
        return
    pictures = (cv2.imdecode(packed, cv2.IMREAD_COLOR) for _, packed in frames)
    rate, clip = (len(frames) - 1) / (frames[-1][0] - frames[0][0]), cv2.VideoWriter()
    for picture in pictures:
        assert picture is not None
        if not clip.isOpened():
            size = picture.shape[1], picture.shape[0]
            if not clip.open(str(file.resolve()), cv2.VideoWriter.fourcc(*"MJPG"), rate, size):
                raise TowerError(f"cannot write {file}")
        clip.write(picture)
    clip.release()
