"""Messages as lines, and bytes as messages. Nothing that arrives can wedge the decoder."""

import re
from zlib import crc32

from pi_app.tower.messages import Ack, Hello, Mark, Message, Reason, Throw, ThrowId

VERSION = "DB1"
LONGEST_LINE = 120

_LINE_END = re.compile(rb"[\r\n]")
_SIGNED = re.compile(rb"(%s (?:(?!%s )[ -)+-~])+) \*([0-9a-f]{8})" % ((VERSION.encode(),) * 2))
_BARE = re.compile(rb"[\s,]*((?:[1-6][\s,-]*){1,6})(\??)\s*")
# A board that resets leaves stray bytes before its first line. They end in one that is not text,
# or are a single byte before six faces. A line that began properly was damaged, and is dropped.
_STRAY = re.compile(rb"(?![\s,]*[1-6]|DB1).*[^\t -~]|[^1-6\s,](?=(?:[1-6][\s,-]*){6})", re.DOTALL)
_REASONS = {reason.value: reason for reason in Reason}  # a later tower may know others
_FACES = re.compile("[1-6]{1,12}|-")


def encode(message: Message) -> bytes:
    body = " ".join((VERSION, *map(str, _words(message)))).encode()
    return b"%s *%08x\n" % (body, crc32(body))


class Decoder:
    """With `bare`, a line of nothing but faces is a throw too."""

    def __init__(self, bare: bool = False) -> None:
        self._bare = bare
        self._partial = b""

    def feed(self, data: bytes) -> list[Message]:
        *lines, partial = _LINE_END.split(self._partial + data)
        # The end of an over-long line may yet be a whole message, but must not pass for a bare one.
        self._partial = (
            partial if len(partial) <= 2 * LONGEST_LINE else b"~" + partial[-LONGEST_LINE:]
        )
        return [message for line in lines if (message := self._read(line))]

    def _read(self, line: bytes) -> Message | None:
        signed = _SIGNED.search(line[-LONGEST_LINE:])
        if signed and crc32(signed[1]) == int(signed[2], 16):
            try:
                return _message(signed[1].decode().split()[1:])
            except ValueError:
                return None
        return _bare_throw(line) if self._bare and len(line) <= LONGEST_LINE else None


def _bare_throw(line: bytes) -> Throw | None:
    start = stray.end() if (stray := _STRAY.match(line)) else 0
    if not (bare := _BARE.fullmatch(line, start)):
        return None
    lost_a_face = start > 0 and bare.start(1) > start  # the stray byte stands where a face would
    return Throw(tuple(map(int, re.findall(rb"\d", bare[1]))), sure=not (bare[2] or lost_a_face))


def _words(message: Message) -> tuple[object, ...]:
    match message:
        case Hello(boot, seeing, misses, reason):
            missed = (misses, reason or "-") if misses else ()
            return "HELLO", boot, "ready" if seeing else "blind", *missed
        case Mark(mark):
            return "BOX", mark
        case Ack(ThrowId(boot, count, reading)):
            return "ACK", boot, count, reading
        case Throw(faces, sure, ThrowId(boot, count, reading), mark, age_s, reason):
            dice, verdict = "".join(map(str, faces)) or "-", "sure" if sure else "unsure"
            why = (reason,) if reason else ()
            return "THROW", boot, count, reading, dice, verdict, mark, age_s, *why
    raise ValueError("a throw needs an id to be sent")


def _message(words: list[str]) -> Message | None:
    """Further words are ignored, so that a later tower may say more."""
    match words:
        case ["HELLO", boot, state, misses, why, *_] if misses.isdecimal():
            return Hello(boot, state == "ready", int(misses), _REASONS.get(why))
        case ["HELLO", boot, state, *_]:
            return Hello(boot, state == "ready")
        case ["BOX", mark, *_]:
            return Mark(int(mark))
        case ["ACK", boot, count, reading, *_]:
            return Ack(ThrowId(boot, int(count), int(reading)))
        case ["THROW", boot, count, reading, dice, sure, mark, age, *more] if _FACES.fullmatch(
            dice
        ):
            faces, throw = tuple(map(int, dice.strip("-"))), ThrowId(boot, int(count), int(reading))
            reason = _REASONS.get(more[0]) if more else None
            return Throw(faces, sure == "sure", throw, int(mark), int(age), reason)
    return None
