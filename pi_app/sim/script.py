"""The panel script: lines that drive the box from outside."""

import asyncio
import json
import re
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from threading import Semaphore, Thread
from typing import BinaryIO

from pi_app.buttons.button import Button
from pi_app.rules.refusal import Refused, nearest, quoted
from pi_app.rules.scoring import Faces
from pi_app.rules.state import state_of
from pi_app.rules.text import lines_of, whole_number
from pi_app.sim.box import Box

_LONGEST_LINE = 65_536
_LONGEST_MS = 24 * 3600 * 1000
_MOST_CLICKS = 1000
_FORMS = {
    "tap": "tap BUTTON...",
    "press": "press BUTTON MS",
    "down": "down BUTTON",
    "up": "up BUTTON",
    "wait": "wait MS",
    "turn": "turn CLICKS",
    "throw": "throw FACE... [?]",
    "reread": "reread FACE... [?]",
    "state": "state",
    "shot": "shot FILE.png",
    "bus": "bus",
}


class ScriptError(Exception):
    pass


async def run_script(box: Box, file: BinaryIO, name: str, say: Callable[[str], None]) -> None:
    number = 1
    try:
        async for line in _lines(file):
            await obey(box, line, say)
            number += 1
    except Refused as refusal:
        raise ScriptError(f"{name}: line {number}: {refusal}") from None


async def obey(box: Box, line: str, say: Callable[[str], None]) -> None:
    line = re.sub(r"(^|\s)#.*", "", line).strip()
    match line.lower().split():
        case ["tap", *names] if names:
            for button in [_button(name) for name in names]:
                await box.press(button)
        case ["press", name, ms]:
            await box.press(_button(name), _number(ms, 0, _LONGEST_MS))
        case ["down" | "up" as edge, name]:
            box.set(_button(name), down=edge == "down")
        case ["wait", ms]:
            await box.clock.sleep(_number(ms, 0, _LONGEST_MS))
        case ["turn", clicks]:
            await box.turn(_number(clicks, -_MOST_CLICKS, _MOST_CLICKS))
        case ["throw" | "reread" as word, *faces] if faces:
            await box.throw(*_reading("".join(faces)), again=word == "reread")
        case [_, *_]:
            _report(box, line, say)
    box.drain()


def _report(box: Box, line: str, say: Callable[[str], None]) -> None:
    word, *rest = line.split(maxsplit=1)
    match word.lower(), rest:
        case "state", []:
            unsaved = {"saved": False} if box.daemon.state.saving.failing else {}
            say(json.dumps(state_of(box.game) | unsaved))
        case "bus", []:
            say(json.dumps({"bytes": box.chips[0].bytes}))
        case "shot", [path]:
            try:
                box.chips[0].picture().save(path, "PNG")
            except OSError as error:
                raise Refused(f"cannot save {path}: {error.strerror}") from None
        case word, _ if word in _FORMS:
            raise Refused(f"expected '{_FORMS[word]}', not {quoted(line)}")
        case _:
            hint = nearest(word, _FORMS)
            raise Refused(f"{quoted(word)} is not one of {', '.join(_FORMS)}{hint}")


def _button(name: str) -> Button:
    try:
        return Button(name)
    except ValueError:
        hint = nearest(name, Button)
        raise Refused(f"{quoted(name)} is not one of {', '.join(Button)}{hint}") from None


def _reading(text: str) -> tuple[Faces, bool]:
    """More than six is allowed, since a tower may see too many."""
    digits = re.sub("[,-]", "", text.removesuffix("?"))
    if not re.fullmatch("[1-6]{0,12}", digits):
        raise Refused(f"expected up to 12 faces from 1 to 6, not {quoted(text)}")
    return tuple(map(int, digits)), not text.endswith("?")


def _number(text: str, least: int, most: int) -> int:
    number = whole_number(text)
    if number is None or not least <= number <= most:
        raise Refused(f"expected a whole number from {least} to {most}, not {quoted(text)}")
    return number


async def _lines(file: BinaryIO) -> AsyncIterator[str]:
    """Lines as they arrive. A thread does the waiting, so that a signal can still stop the box."""
    loop, wanted = asyncio.get_running_loop(), Semaphore(0)
    arrived: asyncio.Queue[bytes] = asyncio.Queue()

    def read() -> None:
        with suppress(RuntimeError, ValueError):  # the box stopped, and closed its loop or file
            while wanted.acquire():
                data = file.readline(_LONGEST_LINE)
                if data.startswith((b"\xff\xfe", b"\xfe\xff")):  # UTF-16 has to be decoded whole
                    data += file.read()
                loop.call_soon_threadsafe(arrived.put_nowait, data)
                if not data:
                    return

    Thread(target=read, name="script", daemon=True).start()
    while True:
        wanted.release()
        if not (data := await arrived.get()):
            return
        lines = lines_of(data)
        if len(data) >= _LONGEST_LINE and len(lines) == 1:
            raise Refused(f"the line is over the limit of {_LONGEST_LINE} bytes")
        for line in lines[:-1] if len(lines) > 1 and not lines[-1] else lines:
            yield line
