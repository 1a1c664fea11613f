"""Counting the night's quarters reads the disk, so it is done off the loop."""

from collections.abc import Callable
from pathlib import Path
from threading import Thread

from pi_app.box.events import Input, Trouble
from pi_app.journal.format import JournalError
from pi_app.journal.saver import Saver


class Tonight:
    def __init__(self, state_dir: Path, saver: Saver, post: Callable[[Input], None]) -> None:
        self._state_dir, self._saver, self._post = state_dir, saver, post
        self._thread: Thread | None = None

    def count(self) -> None:
        if not (self._thread and self._thread.is_alive()):
            self._thread = Thread(target=self._work, name="tonight", daemon=True)
            self._thread.start()

    def wait_until_idle(self) -> None:
        if self._thread:
            self._thread.join()

    close = wait_until_idle

    def _work(self) -> None:
        from pi_app.journal.history import tonight  # not needed for the first frame

        self._saver.wait_until_idle()
        try:
            self._post(tonight(self._state_dir))
        except JournalError as error:
            self._post(Trouble("Tonight", str(error)))
