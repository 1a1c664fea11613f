"""Mending a journal of 1,000 games; and reading a sound one that is as large as start-up reads."""

import time

from pi_app.journal.format import FILE_NAME
from pi_app.journal.recovery import QUICK_TO_READ, open_saved
from pi_app.journal.writer import Writer
from tests.bench.presses import store_games
from tests.bench.rig import scratch


def report(title, folder):
    size, start = (folder / FILE_NAME).stat().st_size, time.process_time()
    with Writer(folder) as writer:
        open_saved(writer)
    print(f"{title}, {size / 1e6:.1f} MB: {time.process_time() - start:.2f} s of CPU")


if __name__ == "__main__":
    with scratch() as small, scratch() as large:
        store_games(small, 60)
        assert (small / FILE_NAME).stat().st_size <= QUICK_TO_READ
        report("opening 60 sound games", small)
        store_games(large, 1000)
        with (large / FILE_NAME).open("r+b") as file:
            file.write(b"spoilt")
        report("mending 1,000 games", large)
