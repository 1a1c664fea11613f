"""How well and how fast the reader reads.

    python -m tests.bench.reader [FOLDER:DIE_PX ...]

Each folder holds photographs and a labels.csv of `file,faces`. With none, this measures only what
may be tuned on: drawn rigs, and the held-out part of $DICEBOX_PHOTOS/tray-train.
"""

import csv
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import cv2
import numpy as np
from dicebox_tower import photos
from dicebox_tower.nets import scaled
from dicebox_tower.reader import Reader

UNSEEN_SEED = 999  # training uses seed 1


def labelled(folder):
    with (folder / "labels.csv").open(newline="") as rows:
        labels = {row["file"]: row["faces"] for row in csv.DictReader(rows)}
    return [
        (folder / name, tuple(sorted(map(int, labels[name].split())))) for name in sorted(labels)
    ]


def faces_in(scene):
    return tuple(sorted(map(int, scene.dice[:, 3])))


def drawn(count):
    from firmware.training.scenes import scene

    rng = np.random.default_rng(UNSEEN_SEED)
    scenes = [scene(rng, most=6, foreign=0) for _ in range(count)]
    return [(s.picture, faces_in(s)) for s in scenes]


def score(reader, name, throws, die_px):
    right = sure = sure_but_wrong = 0
    for picture, faces in throws:
        picture = photos.load(picture) if isinstance(picture, Path) else picture
        reading = reader.read(picture, die_px)
        right += reading.faces == faces
        sure += reading.sure
        sure_but_wrong += reading.sure and reading.faces != faces
    total = len(throws)
    print(
        f"{name}, die {die_px:g} px: right {right}/{total} ({right / total:.1%}), "
        f"sure {sure} ({sure / total:.1%}), sure but wrong {sure_but_wrong}"
    )


def cost(file, die_px):
    """Runs in a process of its own, so that the memory is the reader's alone. Linux only."""
    reader, picture, times = Reader(), photos.load(Path(file)), []
    for _ in range(30):
        start = time.process_time()
        dice = reader.read(picture, die_px).dice
        times.append(1000 * (time.process_time() - start))
    peak = int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024
    print(
        f"640x480, {len(dice)} dice of {die_px:g} px, one core: median {median(times):.0f} ms, "
        f"slowest {max(times):.0f} ms, peak memory {peak:.0f} MB"
    )


def measure_cost():
    from tests.firmware.film import DIE_PX, Film

    frame = Film().lay(1, 2, 3, 4, 5, 6).wait().frames[0]
    for die_px in (28, 40, 58):
        tray = scaled(frame, die_px / DIE_PX)
        spare = (0, 480 - tray.shape[0], 0, 640 - tray.shape[1])
        with tempfile.TemporaryDirectory() as folder:
            file = f"{folder}/throw.png"
            cv2.imwrite(file, cv2.copyMakeBorder(tray, *spare, cv2.BORDER_REPLICATE))
            command = [sys.executable, "-m", __spec__.name, "--cost", file, str(die_px)]
            subprocess.run(command, check=True, env=os.environ | {"OPENBLAS_NUM_THREADS": "1"})


def main(arguments):
    cv2.setNumThreads(1)
    if arguments[:1] == ["--cost"]:
        return cost(arguments[1], float(arguments[2]))
    reader = Reader()
    for argument in arguments:
        folder, _, die_px = argument.rpartition(":")
        if not (die_px.isdecimal() and Path(folder, "labels.csv").is_file()):
            sys.exit(__doc__)
        score(reader, Path(folder).name, labelled(Path(folder)), float(die_px))
    if not arguments:
        from firmware.training.photos import HELD_OUT

        sets = {"drawn rigs": drawn(400)}
        if root := os.environ.get("DICEBOX_PHOTOS"):
            sets["tray-train, held out"] = labelled(Path(root, "tray-train"))[::HELD_OUT]
        for name, throws in sets.items():
            for die_px in (40, 28, 56):
                score(reader, name, throws, die_px)
    sys.stdout.flush()
    return measure_cost()


if __name__ == "__main__":
    main(sys.argv[1:])
