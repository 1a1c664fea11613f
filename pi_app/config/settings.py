"""Every setting, with its limits. The defaults are the smallest build: three buttons, one OLED."""

from typing import TYPE_CHECKING, Annotated, Literal
from urllib.parse import urlsplit

from msgspec import Meta, Struct

from pi_app.box.panel import Panel, Timing
from pi_app.config.drivers import DRIVERS, Driver
from pi_app.gamelog.ledger import Coin
from pi_app.rules.house import HouseRules
from pi_app.view.button import Button

Pin = Annotated[int, Meta(ge=2, le=27, description="a GPIO number from 2 to 27")]
_I2cBus = Annotated[
    int, Meta(ge=0, le=30, description="an I2C bus from 0 to 30 (WLED's port goes in host)")
]
Bedtime = Annotated[int, Meta(ge=0, le=23, description="an hour from 0 to 23")]
_USUAL_RESET = 25
_DDP_PORT = 4048

if TYPE_CHECKING:
    DriverName = str
else:
    DriverName = Literal[tuple(DRIVERS)]


class ButtonSettings(Struct, frozen=True):
    keep: Pin = 17
    hold: Pin = 27
    next: Pin = 22
    undo: Pin | None = None
    ralph: Pin | None = None
    faces: tuple[Pin, ...] = ()
    up: Pin | None = None
    down: Pin | None = None
    push: Pin | None = None  # a stick's, which does what a knob's does


class KnobSettings(Struct, frozen=True):
    a: Pin
    b: Pin
    push: Pin | None = None
    clicks_per_cycle: Literal[1, 2] = 1


class BuzzerSettings(Struct, frozen=True):
    pin: Pin


class LampSettings(Struct, frozen=True):
    keep: Pin | None = None
    hold: Pin | None = None
    next: Pin | None = None


class Display(Struct, frozen=True):
    driver: DriverName = "ssd1306"
    size: str | None = None
    bus: Literal["i2c", "spi"] | None = None
    port: _I2cBus = 1
    address: Annotated[int, Meta(ge=0x3C, le=0x3D, description="0x3C or 0x3D")] = 0x3C
    chip_select: Literal[0, 1] = 0
    dc: Pin = 24
    reset: Pin | None = None
    spi_khz: Literal[500, 1000, 2000, 4000, 8000, 16000] | None = None
    rotation: Literal[0, 90, 180, 270] = 0
    brightness: Annotated[int, Meta(ge=1, le=100)] = 100
    role: Literal["board", "standings"] = "board"
    block_rotation: Literal[0, 90, -90, 180] = 0
    chain: Literal["rows", "reversed", "serpentine", "reversed_serpentine"] = "rows"
    device: str | None = None
    host: str | None = None
    baud: Literal[115200, 230400, 460800, 500000, 576000, 921600, 1000000, 1500000] = 115200
    max_ma: Annotated[int, Meta(ge=250, le=20_000)] = 1000

    @property
    def kind(self) -> Driver:
        return DRIVERS[self.driver]

    @property
    def is_wled(self) -> bool:
        return self.kind.family == "wled"

    @property
    def on_spi(self) -> bool:
        return self.bus == "spi" if self.bus else not (self.kind.has_i2c or self.is_wled)

    @property
    def udp_address(self) -> tuple[str, int]:
        """Return the name and port in `host`, or raise ValueError."""
        url = urlsplit(f"//{self.host}")
        name, extras = url.hostname or "", url.netloc != self.host or "@" in url.netloc
        if not name.encode("idna") or extras or url.port == 0 or len(url.netloc.split()) != 1:
            raise ValueError(self.host)
        return name, url.port or _DDP_PORT

    @property
    def dc_pin(self) -> int | None:
        return self.dc if self.on_spi and self.kind.has_control_pins else None

    @property
    def reset_pin(self) -> int | None:
        kind = self.kind
        usual = _USUAL_RESET if self.on_spi or kind.resets_on_i2c else None
        return (self.reset or usual) if kind.has_control_pins else None

    @property
    def pixels(self) -> tuple[int, int]:
        """Return the controller's width and height, whichever way up it is mounted."""
        width, height = (self.size or self.kind.sizes[0]).split("x")
        return int(width), int(height)

    @property
    def bus_name(self) -> str:
        if self.is_wled:
            return self.place
        return "SPI0" if self.on_spi else f"I2C{self.port}"

    @property
    def place(self) -> str:
        if self.is_wled:
            return self.device or self.host or "USB"
        if self.on_spi:
            return f"SPI0 chip select {self.chip_select}"
        return f"I2C{self.port} address 0x{self.address:02X}"


class TowerSettings(Struct, frozen=True):
    port: str | None = None
    baud: Literal[9600, 19200, 38400, 57600, 115200] = 115200
    bare: bool = False
    enabled: bool = True


class WebSettings(Struct, frozen=True):
    enabled: bool = True
    port: Annotated[int, Meta(ge=0, le=65535)] = 8080
    hosts: tuple[str, ...] = ()  # further names by which the page may be reached


class Config(Struct, frozen=True):
    players: tuple[str, ...] = ()
    state_dir: str | None = None
    gpio_chip: Annotated[int, Meta(ge=0, le=255)] | None = None
    first_tap_jumps: bool = True
    bedtime: Bedtime | None = None
    coin: Coin = Coin()
    rules: HouseRules = HouseRules()
    timing: Timing = Timing()
    buttons: ButtonSettings = ButtonSettings()
    knob: KnobSettings | None = None
    buzzer: BuzzerSettings | None = None
    lamps: LampSettings = LampSettings()
    displays: tuple[Display, ...] = (Display(),)
    tower: TowerSettings = TowerSettings()
    web: WebSettings = WebSettings()
    named_rules: tuple[str, ...] = ()  # not a setting: the rules that the file names

    @property
    def panel(self) -> Panel:
        return Panel(
            self.timing,
            face_keys=bool(self.buttons.faces),
            buzzer=self.buzzer is not None,
            first_tap_jumps=self.first_tap_jumps,
            buttons=tuple(self.button_pins),
            knob=self.knob is not None,
            coin=self.coin,
        )

    @property
    def button_pins(self) -> dict[Button, int]:
        buttons = self.buttons
        pins = {
            Button.KEEP: buttons.keep,
            Button.HOLD: buttons.hold,
            Button.NEXT: buttons.next,
            Button.UNDO: buttons.undo,
            Button.RALPH: buttons.ralph,
            Button.KNOB: buttons.push or (self.knob.push if self.knob else None),
            Button.UP: buttons.up,
            Button.DOWN: buttons.down,
            **{Button(str(face)): pin for face, pin in enumerate(buttons.faces, 1)},
        }
        return {button: pin for button, pin in pins.items() if pin is not None}

    @property
    def lamp_pins(self) -> dict[Button, int]:
        lamps = self.lamps
        pins = {Button.KEEP: lamps.keep, Button.HOLD: lamps.hold, Button.NEXT: lamps.next}
        return {button: pin for button, pin in pins.items() if pin is not None}
