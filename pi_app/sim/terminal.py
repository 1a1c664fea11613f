"""The box in a terminal: its real pixels above, and its buttons on the keyboard."""

import asyncio
import os
import re
import shutil
import sys
import termios
import tty
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager, suppress
from random import Random

from pi_app.buttons.button import Button
from pi_app.sim.box import Box
from pi_app.sim.dice import Cup
from pi_app.sim.drawing import as_text, parts

_FRAME_S = 1 / 30
_TAP_MS, _REST_MS = 60, 35  # quick enough to keep up with typing
_KEY = re.compile(r"\x1b[\[O][0-9;]*.|.", re.DOTALL)

_TAPS = {"k": Button.KEEP, "h": Button.HOLD, "n": Button.NEXT, "u": Button.UNDO}
_TAPS |= {"\x7f": Button.UNDO, "\n": Button.KNOB, "a": Button.RALPH} | {
    face: Button(face) for face in "123456"
}
_CLICKS = {"C": 1, "B": 1, "D": -1, "A": -1}  # the ends of the arrow keys' sequences

_BIG_KEYS = (
    "tap         k KEEP        h HOLD         n NEXT",
    "long press  K add 25      H the menu     N undo",
)
_SMALL_KEYS = "small keys  1-6 dice      u UNDO         a Ralph   arrows, Enter: the knob"


class Terminal:
    def __init__(self, box: Box) -> None:
        self._box = box
        self._keys: asyncio.Queue[str] = asyncio.Queue()
        self._cup = Cup(Random())
        self._remark = "No dice to hand? Press r to roll some, or t to throw them in the tower."
        self._piece = 0
        self._shown: object = None

    def remark(self, text: str) -> None:
        self._remark = text

    async def show(self, demo: Coroutine[None, None, None] | None = None) -> None:
        """Until the demo ends; or with none, for as long as the box runs."""
        with _taken_over(), self._listening(hands_off=demo is not None):
            painter = asyncio.create_task(self._keep_painting(hands_off=demo is not None))
            try:
                await (demo or self._work_the_buttons())
            finally:
                painter.cancel()

    @contextmanager
    def _listening(self, hands_off: bool) -> Iterator[None]:
        loop = asyncio.get_running_loop()
        loop.add_reader(sys.stdin, self._read, hands_off)
        try:
            yield
        finally:
            loop.remove_reader(sys.stdin)

    def _read(self, hands_off: bool) -> None:
        try:
            typed = os.read(sys.stdin.fileno(), 1024).decode(errors="ignore")
        except OSError:  # the terminal has gone
            typed = ""
        for key in _KEY.findall(typed or "q"):
            if key == "\t":
                self._piece += 1
            elif key in "qQ\x04" and (hands_off or not typed):
                self._box.daemon.stop()
            elif not hands_off:
                self._keys.put_nowait(key)

    async def _work_the_buttons(self) -> None:
        box, timing = self._box, self._box.daemon.state.panel.timing
        long = {"K": timing.tap_ms, "H": timing.menu_ms, "N": timing.undo_ms}
        while (key := await self._keys.get()) not in "qQ\x04":
            table = box.daemon.state
            if key in long:
                length = timing.tap_ms if table.menu and key == "N" else long[key]
                await box.press(_TAPS[key.lower()], length + _TAP_MS, _REST_MS)
            elif _TAPS.get(key) in box.pins.buttons:
                await box.press(_TAPS[key], _TAP_MS, _REST_MS)
            elif key[0] == "\x1b" and key[-1] in _CLICKS and box.pins.knob:
                await box.turn(_CLICKS[key[-1]], rest=0)
            elif key in "tT" and box.tower and box.game:
                self.remark("The tower sent that. t throws on, or for the next player.")
                await box.throw(self._cup.tip(table))
            elif key in "rR":
                playing = box.game is not None and not box.game.over
                self.remark(
                    self._cup.roll(table.game, table.typed) if playing else "No game is on."
                )

    async def _keep_painting(self, hands_off: bool) -> None:
        while True:
            size = shutil.get_terminal_size()
            footer = self._footer(hands_off)
            now = size, footer, self._piece, [chip.bytes for chip in self._box.chips]
            if now != self._shown:
                self._shown = now
                lines = [*self._pictures(size.columns - 2, size.lines - len(footer) - 2), *footer]
                text = "\x1b[K\n".join(line[: size.columns] for line in lines[: size.lines])
                print(f"\x1b[H{text}\x1b[J", end="", flush=True)
            await asyncio.sleep(_FRAME_S)

    def _pictures(self, columns: int, lines: int) -> list[str]:
        pieces = [
            (chip.display.driver, piece)
            for chip in self._box.chips
            for piece in parts(as_text(chip.picture(), columns, lines), columns, lines)
        ]
        place = self._piece % len(pieces)
        driver, piece = pieces[place]
        more = f", {place + 1} of {len(pieces)}: Tab for the next" if len(pieces) > 1 else ""
        width = len(piece[0])
        title = f" dicebox on {driver}{more} "[:width]
        return [f"┌{title:─^{width}}┐", *(f"│{line}│" for line in piece), f"└{'─' * width}┘"]

    def _footer(self, hands_off: bool) -> list[str]:
        lamps = " ".join(button.label for button in self._box.pins.lit()) or "none"
        if hands_off:
            return [self._remark, "The demo is pressing the buttons. q quits."]
        page = self._box.link and f"Or play in a browser: {self._box.link}"
        small = [_SMALL_KEYS] if self._box.pins.knob else []
        ours = f"simulator   r roll dice   t by tower     q quit    lamps: {lamps}"
        return [self._remark, page, *_BIG_KEYS, *small, ours]


@contextmanager
def _taken_over() -> Iterator[None]:
    before = termios.tcgetattr(sys.stdin)
    tty.setcbreak(sys.stdin, termios.TCSANOW)
    ours = termios.tcgetattr(sys.stdin)
    ours[tty.CC][termios.VSUSP] = b"\0"  # Ctrl-Z would leave the shell on our screen
    termios.tcsetattr(sys.stdin, termios.TCSANOW, ours)
    print("\x1b[?1049h\x1b[?25l", end="")  # the other screen, with no cursor
    try:
        yield
    finally:
        with suppress(OSError, termios.error):  # a terminal that has gone needs no mending
            print("\x1b[?25h\x1b[?1049l", end="", flush=True)
            termios.tcsetattr(sys.stdin, termios.TCSAFLUSH, before)
