"""The journal's thread: presses never wait for the disk, and nothing is dropped."""

import logging
from collections.abc import Callable
from threading import Condition, Thread
from typing import Self

from pi_app.box.events import Saved, SaveFailed
from pi_app.gamelog.entries import Row
from pi_app.journal.format import JournalError
from pi_app.journal.writer import Batch, Writer
from pi_app.rules.refusal import count

RETRY_S = 2.0

log = logging.getLogger(__name__)


class Unsaved(JournalError):
    """The disk never came back."""


class Saver:
    def __init__(self, writer: Writer, report: Callable[[Saved | SaveFailed], None]) -> None:
        self._writer, self._report = writer, report
        self._changed = Condition()
        self._waiting: list[Batch] = []
        self._tried = 0  # how many of those waiting have had their try, and failed
        self._stopping = False
        self._thread = Thread(target=self._work, name="journal", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        """Has one last try."""
        with self._changed:
            self._stopping = True
            self._changed.notify_all()
        self._thread.join()
        if self._waiting:
            lost = count(len(self._waiting), "press", "presses")
            unsaved = Unsaved(f"{lost} could not be saved in {self._writer.folder}")
            if failure is None:
                raise unsaved
            log.warning("%s", unsaved)  # raising would hide why the box is stopping

    def save(self, rows: tuple[Row, ...]) -> None:
        with self._changed:
            self._waiting.append(Batch.now(rows))
            self._changed.notify_all()

    def wait_until_idle(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: len(self._waiting) == self._tried)

    def _work(self) -> None:
        stopping = False
        while not stopping:
            with self._changed:
                self._changed.wait_for(self._has_news, RETRY_S if self._waiting else None)
                batches, stopping = list(self._waiting), self._stopping
            saved = not batches or self._try(batches)
            with self._changed:
                self._tried = 0 if saved else len(batches)
                del self._waiting[: len(batches) if saved else 0]
                self._changed.notify_all()

    def _has_news(self) -> bool:
        return self._stopping or len(self._waiting) > self._tried

    def _try(self, batches: list[Batch]) -> bool:
        """Logs a fault once, and not for every retry, to spare the card."""
        try:
            self._writer.append(batches)
        except Exception as error:  # if this thread died, nothing would say "not saved"
            if not self._tried:
                message = "%s; playing on, and saving when it is possible"
                log.warning(message, error, exc_info=not isinstance(error, JournalError))
            self._report(SaveFailed())
            return False
        if self._tried:
            log.warning("saving again; nothing was lost")
        self._report(Saved(batches[-1].rows[-1].revision))
        return True
