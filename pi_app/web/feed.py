"""What watchers are sent, as server-sent events.

Each event is made once for everybody, and only its latest is kept, so a slow watcher skips some
and holds nobody up. With no watcher, nothing is done at all.
"""

import asyncio
import base64
import io
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import msgspec
from PIL import Image

from pi_app.gamelog.saved import SavedState
from pi_app.history.coin import Coin
from pi_app.journal.format import JournalError
from pi_app.link import Glance, Link
from pi_app.rules.game import Game
from pi_app.system.worker import Worker
from pi_app.web.archive import Archive
from pi_app.web.board import board_json, setup_json
from pi_app.web.story import Story
from pi_app.web.wire import Denied

MOST_WATCHERS = 64
HOLD_BACK_S = 0.04  # by then the press has reached the box's own display
PULSE_S = 5.0
_ASK_AGAIN_S = 5.0
_RECOUNT_S = 600.0  # a night ends by the clock alone


class Feed:
    def __init__(
        self, link: Link, coin: Coin, archive: Archive, loop: asyncio.AbstractEventLoop
    ) -> None:
        self._link, self._coin, self._archive, self._loop = link, coin, archive, loop
        self._ralph = Worker("page chances")
        self._watchers: set[asyncio.Event] = set()
        self._events: dict[str, bytes] = {}
        self._shown: Glance | None = None
        self._due = False
        self._jobs: dict[str, tuple[object, asyncio.Task[None]]] = {}
        self._chances: dict[Game, tuple[float, ...]] = {}

    def changed(self) -> None:
        """For any thread."""
        if self._watchers and not self._due:
            self._due = True
            with suppress(RuntimeError):  # the page has closed
                self._loop.call_soon_threadsafe(self._loop.call_later, HOLD_BACK_S, self._refresh)

    def close(self) -> None:
        self._ralph.close()

    @contextmanager
    def watching(self, hello: Callable[[], object]) -> Iterator[AsyncIterator[bytes]]:
        """`hello` makes the one event that is this watcher's own."""
        if len(self._watchers) >= MOST_WATCHERS:
            raise Denied(503, f"{MOST_WATCHERS} screens are watching already", retry_after=10)
        news = asyncio.Event()
        self._watchers.add(news)
        self._link.watched(True)
        try:
            self._refresh()
            yield self._stream(news, hello)
        finally:
            self._watchers.remove(news)
            if not self._watchers:
                self._rest()

    async def _stream(
        self, news: asyncio.Event, hello: Callable[[], object]
    ) -> AsyncIterator[bytes]:
        sent: dict[str, bytes] = {}
        while True:
            news.clear()
            events = {"hello": _event("hello", hello()), **self._events}
            if unsent := b"".join(e for name, e in events.items() if sent.get(name) != e):
                sent = events
                yield unsent
            try:
                async with asyncio.timeout(PULSE_S):
                    await news.wait()
            except TimeoutError:
                yield _event("pulse", None)

    def _rest(self) -> None:
        self._link.watched(False)
        for _, task in self._jobs.values():
            task.cancel()
        self._jobs, self._events, self._shown = {}, {}, None

    def _refresh(self) -> None:
        self._due = False
        if not self._watchers:
            return
        shown, glance = self._shown, self._link.glance
        self._shown = glance
        self._publish("board", board_json(glance, self._coin))
        if shown is None or shown.picture is not glance.picture:
            self._publish("picture", _picture(glance.picture))
        if shown is None or shown.saved.revision != glance.saved.revision:
            self._follow(glance.saved)

    def _follow(self, saved: SavedState) -> None:
        self._publish("setup", setup_json(saved))
        # What history reads changes only when a game ends or is reopened, or a name changes.
        finish = saved.revision if saved.game and saved.game.over else None
        game = saved.on_table and saved.on_table.showing
        self._keep_up("tonight", (game, finish, saved.names), lambda: self._count(saved.revision))
        if saved.game:
            story = Story.of(saved.log)
            self._publish("story", story.json)
            self._keep_up("chances", (game, story.moments), lambda: self._chart(story))

    def _keep_up(
        self, name: str, key: object, job: Callable[[], Coroutine[Any, Any, None]]
    ) -> None:
        """Starts the job again if what it depends on has changed."""
        if name in self._jobs:
            if self._jobs[name][0] == key:
                return
            self._jobs[name][1].cancel()
        self._jobs[name] = key, self._loop.create_task(job())

    async def _count(self, revision: int) -> None:
        while True:
            saved = False
            with suppress(JournalError):  # the box itself reports a journal in trouble
                saved = await self._archive.has(revision)
                self._publish("tonight", await self._archive.tonight())
            await asyncio.sleep(_RECOUNT_S if saved else _ASK_AGAIN_S)

    async def _chart(self, story: Story) -> None:
        """Ralph is asked only about the turns that he has not seen."""

        def publish() -> None:
            chances = [self._chances.get(game) for game in story.moments]
            rounded = [win and [round(chance, 3) for chance in win] for win in chances]
            self._publish("chances", {"game": story.json["game"], "chances": rounded})

        self._chances = {game: self._chances[game] for game in self._chances.keys() & story.moments}
        while unseen := [game for game in story.moments if game not in self._chances]:
            publish()
            if answer := await self._ralph.run(lambda: self._link.chances(unseen)):
                self._chances.update(zip(unseen, answer, strict=True))
            else:
                await asyncio.sleep(_ASK_AGAIN_S)
        publish()

    def _publish(self, name: str, value: object) -> None:
        self._events[name] = _event(name, value)
        for news in self._watchers:
            news.set()


def _event(name: str, value: object) -> bytes:
    return b"event: %s\ndata: %s\n\n" % (name.encode(), msgspec.json.encode(value))


def _picture(picture: Image.Image) -> dict[str, object]:
    png = io.BytesIO()
    picture.save(png, "PNG")
    width, height = picture.size
    return {"width": width, "height": height, "png": base64.b64encode(png.getvalue()).decode()}
