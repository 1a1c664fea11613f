"""`dicebox-tower calibrate`: finds the tray and the size of a die, and judges how the dice read."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from statistics import median

import click
import cv2
import numpy as np

from . import calibration, photos
from .calibration import Rectangle
from .change import discs, thumbnail, thumbnail_zoom
from .errors import TowerError
from .nets import Picture
from .reader import Reader
from .reading import Reading, in_words
from .sources import frames, is_camera
from .watcher import Watcher

_RIM = 3.0  # the change of colour from one pixel to the next, in Lab, at which the floor ends
_MARGIN = 0.8  # dice; the top of one that leans on the wall shows beyond the floor
_LEAST_TRAY = 25  # dice; a smaller patch is part of a pattern
_SMALL_DIE = 28  # pixels
_DARK, _BURNT = 70, 0.5  # the brightest channel of a die; the share of it that is pure white


@dataclass(frozen=True)
class Sample:
    picture: Picture
    reading: Reading


def calibrate(sources: tuple[str, ...], throws: int, marked: Path | None, file: Path) -> None:
    calibration.check_writable(file)
    if {path.resolve() for path in (file, marked) if path} & {Path(s).resolve() for s in sources}:
        raise TowerError("that would overwrite what is to be read")
    samples = _collect(sources, throws)
    tray, die_px = find_tray(samples), round(die_size(samples), 1)
    height, width = samples[-1].picture.shape[:2]
    if die_px > min(tray[2] - tray[0], tray[3] - tray[1]):
        raise TowerError("one die fills the picture. Raise the camera.")
    camera = sources[0] if is_camera(sources[0]) else "auto"
    calibration.save(calibration.Calibration((width, height), tray, die_px, camera), file)
    if tray == (0, 0, width, height):
        click.echo("The tray fills the picture, or has no clear rim: all of it will be watched.")
    else:
        click.echo("The tray is from {},{} to {},{}.".format(*tray))
    click.echo(f"A die is {die_px:.0f} px across. Saved in {file}")
    sure = sum(sample.reading.sure for sample in samples)
    verdict = "read well" if reads_well(samples) else "do not read well"
    click.echo(f"Your dice {verdict}: {sure} of {len(samples)} throws were sure.")
    for line in advice(samples):
        click.echo(line)
    if marked:
        photos.save(photos.marked(samples[-1].picture, samples[-1].reading, tray), marked)


def _collect(sources: tuple[str, ...], throws: int) -> list[Sample]:
    stills = len(sources) > 1 or sources[0].lower().endswith(photos.SUFFIXES)
    samples = []
    for sample in _photographed(sources) if stills else islice(_watched(sources[0]), throws):
        samples.append(sample)
        click.echo(f"Throw {len(samples)}: {in_words(sample.reading.faces, sample.reading.sure)}")
    if not any(sample.reading.dice for sample in samples):
        raise TowerError("no dice were seen. Check the light and the focus. Nothing was saved.")
    if len({sample.picture.shape for sample in samples}) > 1:
        raise TowerError("the photographs differ in size. Take them all with the tower's camera.")
    return samples


def _photographed(files: tuple[str, ...]) -> Iterator[Sample]:
    reader = Reader()
    for file in files:
        picture = photos.load(Path(file))
        die_px = reader.measure(picture)
        yield Sample(picture, reader.read(picture, die_px) if die_px else Reading())


def _watched(source: str) -> Iterator[Sample]:
    with closing(frames(source)) as film:
        at, first = next(film)
        watcher = Watcher(Reader(), first, at, None)
        if watcher.reading.dice:
            yield Sample(watcher.picture, watcher.reading)
        if is_camera(source):
            click.echo("Throw your dice, and check each reading against them. Ctrl-C gives up.")
        for at, picture in film:
            if (report := watcher.see(picture, at)) and not report.reread:
                yield Sample(watcher.picture, watcher.reading)


def die_size(samples: list[Sample]) -> float:
    return median(die.size for sample in samples for die in sample.reading.dice)


def find_tray(samples: list[Sample]) -> Rectangle:
    """The even floor that the dice lie on, out to its rim; failing that, the whole picture."""
    last, die = samples[-1], die_size(samples)
    height, width = last.picture.shape[:2]
    zoom, dice = thumbnail_zoom(last.picture), [d for s in samples for d in s.reading.dice]
    small = thumbnail(last.picture).astype(np.uint8)
    holes = discs(small.shape, [*last.reading.dice], zoom, 0.9)
    lab = cv2.cvtColor(cv2.medianBlur(small, 5), cv2.COLOR_BGR2Lab)
    slope = cv2.morphologyEx(lab, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)).max(axis=2) / 2
    _, patches = cv2.connectedComponents((slope < _RIM).astype(np.uint8), connectivity=4)
    around = patches[discs(small.shape, [*last.reading.dice], zoom, 1.3) & ~holes]
    floor = patches == np.bincount(around[around > 0], minlength=2).argmax()
    rows, columns = np.nonzero(floor & (patches > 0))
    if len(rows) < _LEAST_TRAY * (die * zoom) ** 2:
        return 0, 0, width, height
    margin = _MARGIN * die
    left, right = columns.min() / zoom - margin, (columns.max() + 1) / zoom + margin
    top, bottom = rows.min() / zoom - margin, (rows.max() + 1) / zoom + margin
    if not all(
        left < d.x - die / 2 < right - die and top < d.y - die / 2 < bottom - die for d in dice
    ):
        return 0, 0, width, height
    return int(max(left, 0)), int(max(top, 0)), int(min(right, width)), int(min(bottom, height))


def reads_well(samples: list[Sample]) -> bool:
    return sum(sample.reading.sure for sample in samples) >= 0.8 * len(samples)


def advice(samples: list[Sample]) -> Iterator[str]:
    """Say what a player can do to have the dice read better."""
    faces = [
        cv2.getRectSubPix(sample.picture, (round(die.size / 2),) * 2, (die.x, die.y))
        for sample in samples
        for die in sample.reading.dice
    ]
    if die_size(samples) < _SMALL_DIE:
        yield f"The dice look small. Lower the camera until they are {_SMALL_DIE} px or more."
    if median(float(np.percentile(face, 98)) for face in faces) < _DARK:
        yield "The dice are dark. Put more light on the tray."
    if reads_well(samples):
        return
    if median(float((face >= 254).mean()) for face in faces) > _BURNT:
        yield "The dice are burnt out. Dim the lamps, or use a paler floor."
    if any(sample.reading.doubts for sample in samples):
        yield "Something was not a plain die. Clear the tray, and leave out dice with symbols."
    yield "Check the focus, and light from the side. Plain dice with bold pips read best."
