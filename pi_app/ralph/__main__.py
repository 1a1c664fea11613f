"""Ralph's process. Its standard input is a socket to the daemon, and it ends when that closes."""

import logging
import os
import sys
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

NICENESS = 15


def main() -> None:
    with suppress(OSError):
        os.nice(NICENESS)
    logging.basicConfig(format="dicebox: %(message)s")

    # Even loading NumPy is work that should give way to the game.
    from pi_app.ralph.cache import OddsCache
    from pi_app.ralph.server import AdviceServer

    with suppress(EOFError, ConnectionError):
        AdviceServer(OddsCache(Path(sys.argv[1]))).serve(Connection(sys.stdin.fileno()))


if __name__ == "__main__":
    main()
