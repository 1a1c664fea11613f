"""The CPU time and memory of the journal's rare jobs, each in a process of its own."""

import os
import subprocess

from pi_app.journal.format import COPY_NAME, FILE_NAME
from tests.bench.presses import store_games
from tests.bench.rig import scratch
from tests.conftest import DICEBOX


def report(title, *arguments):
    with subprocess.Popen([*DICEBOX, *arguments], stdout=subprocess.DEVNULL) as process:
        _, status, used = os.wait4(process.pid, 0)
    assert status == 0
    print(f"{title}: {used.ru_utime + used.ru_stime:.1f} s of CPU, {used.ru_maxrss // 1024} MB")


if __name__ == "__main__":
    with scratch() as folder, scratch() as other:
        where = "--state-dir", folder
        if not os.fork():  # A child's peak memory starts from its parent's.
            store_games(folder, 1000)
            os._exit(0)
        os.wait()
        sizes = [
            f"{(folder / name).stat().st_size / 1e6:.0f} MB" for name in (FILE_NAME, COPY_NAME)
        ]
        print("1,000 games: the database is {}, and its copy {}".format(*sizes))
        report("checking both", "doctor", "--mend", *where)
        report("a backup", "backup", "-", *where)
        (folder / COPY_NAME).unlink()
        report("making the copy", "doctor", "--mend", *where)
        with (folder / FILE_NAME).open("r+b") as file:
            file.write(b"spoilt")
        report("making the database", "doctor", "--mend", *where)
        (sheet := other / "sheet.txt").write_text("players North, East\n" + "next\n" * 209_000)
        report("replaying a 1 MB sheet", "replay", sheet)
        report("importing it", "import", sheet, "--state-dir", other)
