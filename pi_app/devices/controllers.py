"""What to send to each display controller.

luma sets the controller up and frames the bytes. Its `display` is not used, because it sends whole
frames and walks the pixels in Python; here only what changed is sent.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PIL import Image

from pi_app.config.settings import Display
from pi_app.devices.changes import Memory, changes, windows
from pi_app.devices.hardware import Port

_DISPLAY_OFF = 0xAE


class _Relay:
    """The port that luma is given. Until a real one is plugged in, it takes notes."""

    def __init__(self) -> None:
        self.port: Port | None = None
        self.notes: list[Callable[[], None]] = []

    def command(self, *command: int) -> None:
        if self.port:
            self.port.command(*command)
        elif command[0] == _DISPLAY_OFF:  # repeated on a lit panel, it would flicker
            self.notes.append(partial(self.command, *command[1:]))
        else:
            self.notes.append(partial(self.command, *command))

    def data(self, data: Sequence[int]) -> None:
        if self.port:
            self.port.data(list(data))
        else:
            self.notes.append(partial(self.data, data))

    def cleanup(self) -> None:
        """luma calls this at exit, by when the real port has been closed."""


class Controller:
    """luma holds every device that it ever builds, so one is built, once, with no bus behind it."""

    def __init__(self, display: Display, driver: Any, **options: object) -> None:
        self._relay, self._driver = _Relay(), driver
        self.width, self.height = display.pixels
        set_up_only = dict.fromkeys(("clear", "contrast", "show"), lambda *_: None)
        self.luma = type(driver.__name__, (driver,), set_up_only)(
            self._relay,
            width=self.width,
            height=self.height,
            rotate=display.rotation // 90,
            **options,
        )
        self.luma.persist = True

    def plug_in(self, port: Port) -> None:
        self._relay.port = port

    def set_up(self) -> None:
        for note in self._relay.notes:
            note()

    def light(self, contrast: int) -> None:
        self._driver.contrast(self.luma, contrast)
        self._driver.show(self.luma)

    def hide(self) -> None:
        self.luma.hide()

    def memory(self, image: Image.Image) -> Memory:
        """Eight rows to a page and a column to a byte, as most controllers hold them."""
        turned = self.luma.preprocess(image).transpose(Image.Transpose.ROTATE_270)
        columns, pages = turned.tobytes(), self.height // 8
        return [columns[pages - 1 - page :: pages] for page in range(pages)]

    def send(self, old: Memory | None, new: Memory) -> None:
        """With no old picture to trust, all of the new one goes."""
        raise NotImplementedError


class Ssd1306(Controller):
    def send(self, old: Memory | None, new: Memory) -> None:
        for top, bottom, start, end in windows(changes(old, new, bridge=8), slack=10):
            self.luma.command(0x21, start, end - 1, 0x22, top, bottom)
            self.luma.data(b"".join(page[start:end] for page in new[top : bottom + 1]))


class Sh1106(Controller):
    _FIRST_COLUMN = 2  # it has 132, and the glass shows the middle 128

    def send(self, old: Memory | None, new: Memory) -> None:
        for page, start, end in changes(old, new, bridge=5):
            high, low = divmod(start + self._FIRST_COLUMN, 16)
            self.luma.command(0xB0 | page, low, 0x10 | high)
            self.luma.data(new[page][start:end])


class Ssd1322(Controller):
    _FIRST_COLUMN = 28  # of 120, each four pixels wide
    # For each row of a page, a column's byte as that pixel's hexadecimal digit.
    _DIGITS = tuple(bytes(b"0f"[byte >> row & 1] for byte in range(256)) for row in range(8))

    def send(self, old: Memory | None, new: Memory) -> None:
        for page, start, end in changes(old, new, bridge=6):
            first, last = start // 4, (end - 1) // 4
            columns = new[page][4 * first : 4 * last + 4]
            self.luma.command(0x15, self._FIRST_COLUMN + first, self._FIRST_COLUMN + last)
            self.luma.command(0x75, 8 * page, 8 * page + 7)
            self.luma.command(0x5C)
            self.luma.data(bytes.fromhex(b"".join(map(columns.translate, self._DIGITS)).decode()))


class Max7219(Controller):
    def __init__(self, display: Display, driver: Any) -> None:
        super().__init__(display, driver, block_orientation=display.block_rotation)
        self._chain = chain_order(display)

    def memory(self, image: Image.Image) -> Memory:
        """For each of the eight digit registers, a byte for each block, the furthest first."""
        pages = super().memory(image)
        blocks = [(pages[y][8 * x : 8 * x + 8], flipped) for x, y, flipped in reversed(self._chain)]
        upright = [_upside_down(block) if flipped else block for block, flipped in blocks]
        return [bytes(block[digit] for block in upright) for digit in range(8)]

    def send(self, old: Memory | None, new: Memory) -> None:
        for digit, blocks in enumerate(new):
            if old is None or old[digit] != blocks:
                self.luma.data([byte for block in blocks for byte in (digit + 1, block)])


def controller_for(display: Display) -> Controller:
    """Each half of luma is imported only by a box that has that kind of display."""
    if display.kind.family == "max7219":
        from luma.led_matrix.device import max7219

        return Max7219(display, max7219)
    from luma.oled import device

    driver = getattr(device, display.driver)
    if display.driver == "ssd1322":
        return Ssd1322(display, driver, mode="1")
    return (Sh1106 if display.driver == "sh1106" else Ssd1306)(display, driver)


def chain_order(display: Display) -> list[tuple[int, int, bool]]:
    """Each block's column and row, and whether it is upside down, starting nearest the Pi."""
    across, down = (side // 8 for side in display.pixels)
    blocks = []
    for y in range(down):
        flipped = "serpentine" in display.chain and y % 2 == 1
        backwards = flipped != ("reversed" in display.chain)
        blocks += [(across - 1 - x if backwards else x, y, flipped) for x in range(across)]
    return blocks


def _upside_down(block: bytes) -> bytes:
    return int(f"{int.from_bytes(block):064b}"[::-1], 2).to_bytes(8)
