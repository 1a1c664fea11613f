"""`dicebox-tower calibrate`: finds the tray and the size of a die, and judges how the dice read."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import islice, product
from pathlib import Path
from statistics import median

import click
import cv2
import numpy as np

from pi_app.tower.messages import Reason

from . import calibration, photos
from .calibration import Rectangle
from .errors import TowerError
from .nets import Picture
from .reader import Reader
from .reading import WHY, Reading, in_words
from .sources import frames, is_camera
from .thumbnail import Mask, Thumbnail, blobs, discs, share, zoom_for
from .watcher import Watcher

_RIMS = (3, 6)  # changes of colour from one pixel to the next, in Lab, at which a floor may end
_MARGIN = 0.8  # dice; the top of one that leans on the wall shows beyond the floor
_LEAST_TRAY = 9  # dice; a smaller patch is part of a pattern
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
        raise TowerError(
            "no dice were seen to roll in and lie still, so nothing was saved. "
            "To see what the camera sees, try: dicebox-tower run --save-doubts FOLDER"
            if not stills
            else "no dice were seen. Check the light and the focus. Nothing was saved."
        )
    if len({sample.picture.shape for sample in samples}) > 1:
        raise TowerError("the photographs differ in size. Take them all with the tower's camera.")
    return samples


def _photographed(files: tuple[str, ...]) -> Iterator[Sample]:
    reader = Reader()
    return (_measured(reader, photos.load(Path(file))) for file in files)


def _measured(reader: Reader, picture: Picture) -> Sample:
    die_px = reader.measure(picture)
    return Sample(picture, reader.read(picture, die_px) if die_px else Reading())


def _watched(source: str) -> Iterator[Sample]:
    """Dice that lie there at the start are a sample too, if they read well."""
    with closing(frames(source)) as stream:
        reader, (at, first) = Reader(), next(stream)
        if (lying := _measured(reader, first)).reading.sure:
            yield lying
        watcher = Watcher(reader, first, at, None, _explain_miss)
        if is_camera(source):
            click.echo("Throw your dice, and check each reading against them. Ctrl-C gives up.")
        for at, picture in stream:
            if (report := watcher.see(picture, at)) and not report.reread:
                yield Sample(watcher.picture, watcher.reading)
        if any(not report.reread for report in watcher.finish()):
            yield Sample(watcher.picture, watcher.reading)


def _explain_miss(reason: Reason) -> None:
    click.echo(f"Not counted: {WHY[reason]}.")


def die_size(samples: list[Sample]) -> float:
    return median(die.size for sample in samples for die in sample.reading.dice)


def find_tray(samples: list[Sample]) -> Rectangle:
    """Return the box round the floor that the dice lie on, or failing that the whole picture.

    A floor may be plain, embossed or shaded like a bowl, so several amounts of smoothing are
    tried. The largest floor wins, since a box that is too small would cut dice off.
    """
    last, die = samples[-1], die_size(samples)
    height, width = last.picture.shape[:2]
    small, zoom = Thumbnail.of(last.picture), zoom_for(last.picture)
    holes = discs(small, last.reading.dice, zoom, 0.9)
    around = discs(small, last.reading.dice, zoom, 1.3) & ~holes
    dice, boxes = [d for sample in samples for d in sample.reading.dice], []
    for smoothing, rim in product((5, int(0.4 * die * zoom) | 1, int(die * zoom) | 1), _RIMS):
        outline = _floor_outline(cv2.medianBlur(small.pixels, smoothing), rim, around)
        if outline is None or cv2.contourArea(outline) < _LEAST_TRAY * (die * zoom) ** 2:
            continue
        x, y, across, down = np.divide(cv2.boundingRect(outline), zoom)
        box = np.add((x, y, x + across, y + down), _MARGIN * die * np.array((-1, -1, 1, 1)))
        if all(
            box[0] < d.x - die / 2 < box[2] - die and box[1] < d.y - die / 2 < box[3] - die
            for d in dice
        ):
            left, top, right, bottom = map(int, box.clip(0, (width, height) * 2))
            boxes.append((left, top, right, bottom))
    whole = 0, 0, width, height
    trays = (box for box in boxes if box != whole)
    return max(trays, key=lambda box: (box[2] - box[0]) * (box[3] - box[1]), default=whole)


def _floor_outline(pixels: Picture, rim: float, around: Mask) -> Picture | None:
    """Return the hull of the even patch that most of `around` is on, if it has a tray's shape."""
    lab = cv2.cvtColor(pixels, cv2.COLOR_BGR2Lab)
    slope = cv2.morphologyEx(lab, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)).max(axis=2) / 2
    floor = max(blobs(slope < rim, 20), key=lambda patch: share(patch, around), default=None)
    if floor is None or share(floor, around) < 0.3:
        return None
    contours = cv2.findContours(floor.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    hull = cv2.convexHull(contours[0])
    return hull if cv2.contourArea(contours[0]) > 0.7 * cv2.contourArea(hull) else None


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
