"""The daemon's way to ask Ralph for advice without waiting for it."""

import logging
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from threading import Lock
from typing import Generic, TypeVar

from pi_app.odds.advice import Advice, Strength
from pi_app.ralph.process import AdviceProcess, AdviceRequest
from pi_app.rules.game import Game
from pi_app.system.worker import Worker

Ticket = TypeVar("Ticket")

log = logging.getLogger(__name__)


class Adviser(Generic[Ticket]):
    """Passes requests from any thread to Ralph's process, which starts with the first of them.

    `report` is called on the worker's thread with the caller's ticket and the advice, or with None
    for the advice if Ralph failed.
    """

    def __init__(self, state_dir: Path, report: Callable[[Ticket, Advice | None], None]) -> None:
        self._process, self._report = AdviceProcess(state_dir), report
        self._worker = Worker("ralph")
        self._lock = Lock()  # No job may be submitted once the worker has been closed.
        self._newest: AdviceRequest | None = None
        self._closed = False

    def ask(self, ticket: Ticket, game: Game, strength: Strength = Strength.BEST) -> None:
        """Ask for advice, in place of any earlier request that Ralph has not yet begun."""
        self._newest = request = AdviceRequest(game, strength)
        self._worker.submit(partial(self._answer, ticket, request))

    def advice(self, game: Game) -> Advice | None:
        """Wait for advice on a position, without replacing any other request."""
        return self._wait_for(partial(self._process.answer, AdviceRequest(game)))

    def chances(self, games: Sequence[Game]) -> list[tuple[float, ...]] | None:
        """Wait for each game's chances by seat, one game at a time so that `ask` can go between."""
        chances = []
        for game in games:
            request = AdviceRequest(game, in_play=False)
            if (advice := self._wait_for(partial(self._process.answer, request))) is None:
                return None
            chances.append(advice.win)
        return chances

    def wait_until_idle(self) -> None:
        """Wait until the newest request has been reported. A solve may still be running."""
        self._wait_for(lambda: None)

    def close(self) -> None:
        self._process.close()
        self._wait_for(self._process.stop)
        with self._lock:
            self._closed = True
            self._worker.close()

    def _wait_for(self, job: Callable[[], Advice | None]) -> Advice | None:
        with self._lock:
            future = None if self._closed else self._worker.submit(job)
        return future.result() if future else None

    def _answer(self, ticket: Ticket, request: AdviceRequest) -> None:
        if request is not self._newest:
            return
        advice = self._process.answer(request)
        try:
            if not self._process.closed:
                self._report(ticket, advice)
        except Exception:  # Nobody reads this job's result, so the error would go unseen.
            log.exception("Ralph's answer could not be reported")
