"""Turns pictures into what a controller that runs WLED takes: Adalight on serial, DDP on UDP."""

import struct
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from PIL import Image

from pi_app.config.settings import Config, Display
from pi_app.devices.hardware import PortOpener

if TYPE_CHECKING:
    from pi_app.devices.wled_ports import WledPorts

# WLED returns to its own effects after 2.5 s without a frame, so two in a row may be lost.
KEEP_ALIVE_S = 0.75

GAMMA = 2.2  # WLED leaves it to the sender
# For one white pixel. A HUB75 panel lights two of its 32 rows at a time; a WS2812 is always lit.
_HUB75_MA, _WS2812_MA = 7000 / 2048, 60
# A screen lit up to this share of white stays within the limit, so brightness holds steady in play.
_USUAL_LOAD = 0.2
_DIMMEST = 16  # Fewer levels than this lose the faint greys, and make players' colours alike.

# Between frames WLED obeys single bytes, and one that restarts in mid-frame is between frames. So
# no pixel has these values: a frame's start, Improv, JSON, queries, and changes of baud rate.
_COMMANDS = frozenset(b"A\xc9I{vlLoO") | frozenset(range(0xB0, 0xB8))

_DDP_BYTES = 1440
_DDP_VERSION_1, _DDP_PUSH, _DDP_RGB, _DDP_DISPLAY = 0x40, 0x01, 0x0B, 1
_DDP_UNNUMBERED = 0


def wled_opener(config: Config) -> PortOpener:
    @cache
    def ports() -> "WledPorts":
        from pi_app.devices.wled_ports import WledPorts  # Other boxes start without pyserial.

        return WledPorts(config.tower, config.displays)

    return lambda display: ports().open(display)


def levels(display: Display, image: Image.Image, contrast: int | None) -> bytes:
    """Return each LED's red, green and blue, row by row, dimmed to draw at most `max_ma`."""
    rgb = image.convert("RGB").rotate(display.rotation).tobytes()
    if contrast is None:
        return bytes(len(rgb))
    brightest = 255 * min(1, display.max_ma / (_USUAL_LOAD * white_ma(display)))
    dimmest = min(_DIMMEST, brightest / 4)
    peak = round(dimmest + (brightest - dimmest) * contrast / 255)
    while (ma := milliamps(display, lit := rgb.translate(_curve(peak)))) > display.max_ma:
        peak = max(1, int(peak * display.max_ma / ma))
    return lit


def white_ma(display: Display) -> float:
    width, height = display.pixels
    return width * height * (_HUB75_MA if height == 32 else _WS2812_MA)


def milliamps(display: Display, lit: bytes) -> float:
    return white_ma(display) * sum(lit) / (255 * len(lit))


def packets(display: Display, lit: bytes) -> list[bytes]:
    """Frames are always whole, since nothing says that a packet was lost or WLED restarted."""
    if not display.host:
        high, low = divmod(len(lit) // 3 - 1, 256)
        return [b"Ada" + bytes((high, low, high ^ low ^ 0x55)) + lit]
    return [_ddp(lit, start) for start in range(0, len(lit), _DDP_BYTES)]


def _ddp(lit: bytes, start: int) -> bytes:
    part = lit[start : start + _DDP_BYTES]
    flags = _DDP_VERSION_1 | _DDP_PUSH * (start + len(part) == len(lit))
    fields = flags, _DDP_UNNUMBERED, _DDP_RGB, _DDP_DISPLAY, start, len(part)
    return struct.pack(">4BIH", *fields) + part


@lru_cache(maxsize=32)
def _curve(peak: int) -> bytes:
    """However dim the panel, a bright colour keeps some light."""
    curve = (max(round(peak * (value / 255) ** GAMMA), int(value >= 160)) for value in range(256))
    return bytes(map(_harmless, curve))


def _harmless(level: int) -> int:
    while level in _COMMANDS:
        level -= 1
    return level
