"""uvicorn on a thread of its own, with limits on what a connection may hold.

uvicorn has no settings for these limits, so two of its internal classes are extended here, and
pyproject.toml caps its version. Run tests/web before raising that cap.
"""

import asyncio
import logging
import socket
from contextlib import suppress
from threading import Thread
from typing import Any

import uvicorn
from starlette.types import ASGIApp
from uvicorn.protocols.http.h11_impl import H11Protocol

MOST_CONNECTIONS = 192
MOST_FROM_ONE_ADDRESS = 96
TIMEOUT_S = 15.0  # A request must arrive whole, and an answer be read, within this time.

_SEND_BUFFER = 64 * 1024  # It is small so that a slow watcher skips events, and queues none.
_BUSY = b"HTTP/1.1 503 Service Unavailable\r\nConnection: close\r\nContent-Length: 0\r\n\r\n"


class HttpServer:
    def __init__(self, host: str, port: int) -> None:
        self._socket = _listen(host, port)
        self.port: int = self._socket.getsockname()[1]
        self.loop = asyncio.new_event_loop()
        self._stop = asyncio.Event()

    def start(self, app: ASGIApp) -> None:
        config = uvicorn.Config(
            app,
            http=_Connection,
            ws="none",
            lifespan="off",
            interface="asgi3",
            proxy_headers=False,  # Otherwise each guess at a code could claim a new address.
            log_config=None,
            log_level=logging.ERROR,  # Logging every bad request would wear out the SD card.
            access_log=False,
            backlog=MOST_CONNECTIONS,
        )
        config.load()
        server = _Uvicorn(config, self._stop)
        self._thread = Thread(target=self._serve, args=[server], name="page", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        with suppress(RuntimeError):  # The loop has stopped already.
            self.loop.call_soon_threadsafe(self._stop.set)
        self._thread.join(timeout=2)

    def _serve(self, server: uvicorn.Server) -> None:
        with self._socket, asyncio.Runner(loop_factory=lambda: self.loop) as runner:
            runner.run(server.serve([self._socket]))


class _Uvicorn(uvicorn.Server):
    """The stock server wakes ten times a second, and waits for every watcher before it stops."""

    def __init__(self, config: uvicorn.Config, stop: asyncio.Event) -> None:
        super().__init__(config)
        self._stop = stop

    async def main_loop(self) -> None:
        await self._stop.wait()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        for server in self.servers:
            server.close()
        for connection in list(self.server_state.connections):
            connection.transport.abort()
        if tasks := self.server_state.tasks:
            await asyncio.wait(tasks, timeout=0.2)
        for task in tasks:
            task.cancel()


class _Connection(H11Protocol):
    """The stock protocol accepts any number of connections, and keeps a silent one for ever."""

    _deadline: asyncio.TimerHandle | None = None
    _stalled = False

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self._restart_deadline()
        address = self.client and self.client[0]
        clients = (other.client for other in self.connections if isinstance(other, _Connection))
        theirs = sum((client and client[0]) == address for client in clients)
        if len(self.connections) > MOST_CONNECTIONS or theirs > MOST_FROM_ONE_ADDRESS:
            self.connections.discard(self)
            transport.write(_BUSY)
            transport.close()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        if self._deadline:
            self._deadline.cancel()

    def on_response_complete(self) -> None:
        self._restart_deadline()
        super().on_response_complete()

    def pause_writing(self) -> None:
        super().pause_writing()
        self._stalled = True
        self._restart_deadline()

    def resume_writing(self) -> None:
        super().resume_writing()
        self._stalled = False

    def _restart_deadline(self) -> None:
        if self._deadline:
            self._deadline.cancel()
        self._deadline = self.loop.call_later(TIMEOUT_S, self._on_deadline)

    def _on_deadline(self) -> None:
        cycle = self.cycle
        answering = cycle is not None and not (cycle.more_body or cycle.response_complete)
        if self._stalled or not answering:
            self.transport.abort()


def _listen(host: str, port: int) -> socket.socket:
    """Open the listening socket, whose options the accepted sockets inherit."""
    listener = socket.create_server((host, port))
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SEND_BUFFER)
    if hasattr(socket, "TCP_USER_TIMEOUT"):  # A phone that goes out of range sends no FIN.
        with suppress(OSError):
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, 30_000)
    return listener
