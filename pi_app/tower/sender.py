"""The tower's end of the link: it numbers throws, and repeats each until the box has it."""

from collections import deque
from collections.abc import Iterable

from msgspec.structs import replace

from pi_app.tower.messages import Ack, Hello, Mark, Reason, Throw, ThrowId
from pi_app.tower.wire import Decoder, encode

HEARTBEAT_MS = 1000
RESEND_MS = 300
SILENCE_MS = 3500  # after which one end takes the other for gone
_MOST_WAITING = 16
_MOST_DICE = 12


class Sender:
    """Give it all that the port reads, and write what `poll` returns, ten times a second.

    Times are milliseconds on any monotonic clock. A throw that is made before the box has been
    heard is sent all the same, and the box reports it as missed instead of scoring it.
    """

    def __init__(self, boot: str) -> None:
        """`boot` is a few letters and digits that no earlier start has used: `token_hex(4)`."""
        self.seeing = True  # false while the camera gives no pictures, which the box then shows
        self._boot = boot
        self._decoder = Decoder()
        self._waiting: deque[tuple[Throw, int]] = deque(maxlen=_MOST_WAITING)
        self._latest = ThrowId(boot, 0)
        self._mark = self._thrown_mark = 0
        self._heard: int | None = None
        self._hello_due = self._send_due = 0
        self._misses = 0
        self._miss_reason: Reason | None = None

    @property
    def idle(self) -> bool:
        """The box has acknowledged every throw."""
        return not self._waiting

    def connected(self, now: int) -> bool:
        return self._heard is not None and now - self._heard < SILENCE_MS

    def recall(self, latest: ThrowId, mark: int) -> None:
        """Resume a simulated tower, which stops with the box but must seem to have stayed on."""
        self._boot, self._latest, self._thrown_mark = latest.boot, latest, mark

    def throw(
        self, faces: Iterable[int], sure: bool, now: int, reason: Reason | None = None
    ) -> None:
        self._thrown_mark = self._mark
        self._queue(ThrowId(self._boot, self._latest.count + 1), faces, sure, now, reason)

    def reread(
        self, faces: Iterable[int], sure: bool, now: int, reason: Reason | None = None
    ) -> None:
        """Send a new reading of the latest throw."""
        if not self._latest.count:
            self.throw(faces, sure, now, reason)
            return
        if self._waiting:
            self._waiting.pop()
        self._queue(
            replace(self._latest, reading=self._latest.reading + 1), faces, sure, now, reason
        )

    def miss(self, reason: Reason) -> None:
        """Say that no throw was counted, and why. Every later heartbeat repeats it."""
        self._misses, self._miss_reason, self._hello_due = self._misses + 1, reason, 0

    def receive(self, data: bytes, now: int) -> None:
        for message in self._decoder.feed(data):
            if isinstance(message, Mark):
                self._mark, self._heard = message.mark, now
            elif (
                self._waiting and isinstance(message, Ack) and message.id == self._waiting[0][0].id
            ):
                self._waiting.popleft()
                self._send_due = 0

    def poll(self, now: int) -> bytes:
        """Return the bytes that are due. Throws go one at a time, so that they keep their order."""
        data = b""
        if now >= self._hello_due:
            self._hello_due = now + HEARTBEAT_MS
            data += encode(Hello(self._boot, self.seeing, self._misses, self._miss_reason))
        if self._waiting and now >= self._send_due:
            self._send_due = now + RESEND_MS
            throw, landed = self._waiting[0]
            data += encode(replace(throw, age_s=(now - landed) // 1000))
        return data

    def _queue(
        self, name: ThrowId, faces: Iterable[int], sure: bool, now: int, reason: Reason | None
    ) -> None:
        if not self._waiting:
            self._send_due = 0
        self._latest = name
        throw = Throw(tuple(faces)[:_MOST_DICE], sure, name, self._thrown_mark, reason=reason)
        self._waiting.append((throw, now))
