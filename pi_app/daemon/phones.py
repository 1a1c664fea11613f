"""The daemon's side of the web page: it is the page's `Link`, and starts and stops it."""

import logging
import os
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from itertools import count
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING

from msgspec.structs import replace

from pi_app.box.events import Answered, AskRalph, Edge, Input, Requested, Served, Turned
from pi_app.box.requests import Answer, Request
from pi_app.box.state import BoxState
from pi_app.buttons.button import Button
from pi_app.config.settings import Config
from pi_app.link import Glance
from pi_app.ralph.adviser import Adviser
from pi_app.rules.game import Game
from pi_app.screens.paint import paint
from pi_app.screens.sprites import Sprite
from pi_app.view.model import PairingCode, TextView, View

if TYPE_CHECKING:
    from pi_app.web.page import Page

_PAIRING = TextView("Pair a phone", "The code is on the box itself.", (("KEEP", "OK"),))

log = logging.getLogger(__name__)


class Phones:
    glance: Glance

    def __init__(
        self, config: Config, ralph: Adviser[AskRalph], post: Callable[[Input], None]
    ) -> None:
        self.buttons = config.panel.buttons
        self.started: Future[Page | None] | None = None  # gives None if it could not be
        self._config, self._ralph, self._post = config, ralph, post
        self._page: Page | None = None
        self._starter: Thread | None = None
        self._tickets = count()
        self._asked: dict[int, Future[Answer]] = {}
        self._answered: list[Answered] = []

    def ask(self, request: Request, revision: int) -> Future[Answer]:
        ticket = next(self._tickets)
        answer = self._asked[ticket] = Future[Answer]()
        self._post(Requested(ticket, request, revision))
        return answer

    def push(self, button: Button, down: bool) -> None:
        self._post(Edge(button, down))

    def turn(self, clicks: int) -> None:
        self._post(Turned(clicks))

    def chances(self, games: Sequence[Game]) -> list[tuple[float, ...]] | None:
        return self._ralph.chances(games)

    def watched(self, watched: bool) -> None:
        self._post(Served(watched))

    # The rest is for the loop alone.

    def serve(self, state_dir: Path, host: str, after: Callable[[], None]) -> None:
        """The server takes seconds to import on a small Pi, so play begins without it."""
        self.started = Future()
        self.started.set_running_or_notify_cancel()  # so that nobody who waits can cancel it
        arguments = state_dir, host, after, self.started
        self._starter = Thread(target=self._start, args=arguments, name="page start", daemon=True)
        self._starter.start()

    def show(self, table: BoxState, view: View, picture: Sprite) -> None:
        if isinstance(view.main, PairingCode):  # anyone may watch, and only the table may pair
            view = replace(view, main=_PAIRING)
            picture = paint(view, picture.size, view.since).image
        self.glance = Glance(table.saved, view, picture, table.advice)
        while self._answered:
            answered = self._answered.pop(0)
            self._asked.pop(answered.ticket).set_result(answered.answer)
        if self._page:
            self._page.changed()

    def answer_when_shown(self, answered: Answered) -> None:
        self._answered.append(answered)

    def invite(self) -> None:
        if self._page:
            self._post(self._page.invite())

    def unpair_all(self) -> None:
        if self._page:
            self._page.unpair_all()

    def close(self) -> None:
        if self._starter:
            self._starter.join()
        if self._page:
            self._page.close()

    def _start(
        self, state_dir: Path, host: str, after: Callable[[], None], started: "Future[Page | None]"
    ) -> None:
        after()
        try:
            from pi_app.web.page import Page

            self._page = Page(self, self._config, state_dir, host)
            self.watched(False)
        except OSError as error:
            reason = os.strerror(error.errno) if error.errno else error
            log.warning("no web page on port %d: %s", self._config.web.port, reason)
        finally:
            started.set_result(self._page)
