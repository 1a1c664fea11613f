"""A WLED controller gets the box's picture over a real pseudo-terminal and a real UDP socket."""

import os
import pty
from contextlib import closing
from random import Random
from types import SimpleNamespace

import pytest
from msgspec.structs import replace
from PIL import Image

from pi_app.box.panel import Timing
from pi_app.config.file import read_config
from pi_app.config.settings import Config, Display, TowerSettings
from pi_app.devices import wled, wled_ports
from pi_app.devices.displays import DisplayUpdate, device_for
from pi_app.devices.wled_ports import SerialPort, WledPorts
from pi_app.doctor.panel import panels
from pi_app.screens.paint import paint
from pi_app.sim.simulator import simulated
from pi_app.text import Refused
from tests.devices.wled_receiver import TIMEOUT_S, OnLoopback, OnUsb, Wled
from tests.sim.test_whole_games import do, in_box

PANEL = Display("wled")
ADAFRUIT, ARDUINO = 0x239A, 0x2341


@pytest.fixture(params=["usb", "ddp"])
def controller(request, tmp_path):
    made = OnUsb(Wled(), tmp_path / "port") if request.param == "usb" else OnLoopback(Wled())
    with made:
        yield made


@pytest.fixture
def on_usb(tmp_path):
    with OnUsb(Wled(), tmp_path / "port") as made:
        yield made


@pytest.fixture
def hurried(monkeypatch):
    monkeypatch.setattr(wled, "KEEP_ALIVE_S", 0.01)
    monkeypatch.setattr(wled_ports, "ANSWER_S", 0.01)
    monkeypatch.setattr(wled_ports, "ASK_EVERY_S", 0.01)


def box_with(**setting):
    return simulated(Config(displays=(replace(PANEL, **setting),)))


def lit(picture):
    return [any(pixel) for pixel in zip(*[iter(picture.tobytes())] * 3, strict=True)]


def is_the_picture_of(box):
    wanted = lit(paint(box.daemon.view, (64, 32), box.clock.now()).image)
    assert any(wanted)
    return lambda picture: lit(picture) == wanted


def noise(seed, size=(64, 32)):
    return Image.frombytes("RGB", size, Random(seed).randbytes(3 * size[0] * size[1]))


def test_the_game_goes_on_through_an_unplugging_and_the_picture_returns_unasked(
    tmp_path, controller, hurried, caplog
):
    async def play(box):
        await do(box, "tap 1")
        controller.wled.wait_for(is_the_picture_of(box))
        controller.unplug()
        await do(box, "tap 1 1 hold; wait 4000")
        assert box.game.players[0].score == 100
        controller.plug_in()
        controller.wled.wait_for(is_the_picture_of(box), frames=10)
        assert controller.wled.frames[-1] == box.chips[0].memory  # what `shot` shows

    in_box(tmp_path, play, box_with(**controller.setting))
    assert [record.message.split()[-1] for record in caplog.records] == ["it", "back"]
    assert controller.wled.obeyed == []


def test_a_dark_box_keeps_sending_black_so_that_no_effect_shows(tmp_path, controller, hurried):
    async def play(box):
        await do(box, "tap 1; wait 11000")
        controller.wled.wait_for(lambda picture: not picture.getbbox(), frames=3)

    in_box(
        tmp_path, play, replace(box_with(**controller.setting), timing=Timing(dim_s=10, blank_s=10))
    )


def test_two_frames_in_a_row_may_be_lost():
    assert 3 * wled.KEEP_ALIVE_S < TIMEOUT_S


@pytest.mark.parametrize("size", PANEL.kind.sizes)
def test_both_protocols_carry_every_level_to_its_place(size):
    usb = replace(PANEL, size=size)
    levels = noise(1, usb.pixels).tobytes()
    by_usb, by_ddp = Wled(usb.pixels), Wled(usb.pixels)
    by_usb.serial(b"".join(wled.packets(usb, levels)))
    for packet in wled.packets(replace(usb, host="127.0.0.1"), levels):
        by_ddp.ddp(packet)
    assert by_usb.frames == by_ddp.frames == [levels]


def test_an_upside_down_panel_gets_its_last_pixel_first():
    image = Image.new("RGB", (64, 32))
    image.putpixel((63, 31), (255, 0, 0))
    levels = wled.levels(replace(PANEL, rotation=180), image, 255)
    assert [place for place, level in enumerate(levels) if level] == [0]


def test_a_controller_that_restarts_in_mid_frame_obeys_no_pixel():
    bright, receiver = replace(PANEL, max_ma=20_000), Wled()
    (frame,) = wled.packets(bright, wled.levels(bright, noise(2), 255))
    assert receiver.serial(frame[9:] + frame) == b""
    assert (receiver.obeyed, receiver.frames) == ([], [frame[6:]])
    receiver.serial(noise(2).tobytes())
    assert receiver.obeyed  # as raw pixels would have been


def test_a_frame_that_an_earlier_run_cut_short_does_not_swallow_the_first(on_usb):
    display = replace(PANEL, **on_usb.setting)
    on_usb.wled.serial(wled.packets(display, bytes(6144))[0][:100])
    with closing(device_for(display, WledPorts(TowerSettings(), [display]).open)) as device:
        device.show(DisplayUpdate(noise(3), 255))
        wanted = wled.levels(display, noise(3), 255)
        on_usb.wled.wait_for(lambda picture: picture.tobytes() == wanted, frames=0)


def test_a_native_usb_port_gets_no_burst_that_its_queue_would_drop(tmp_path, monkeypatch):
    events = []
    monkeypatch.setattr("serial.Serial.write", lambda _, data: events.append(len(data)))
    monkeypatch.setattr(wled_ports.time, "sleep", lambda _: events.append(None))
    with OnUsb(Wled(), tmp_path / "ttyACM0") as native:
        SerialPort(str(native.path), PANEL).close()
    assert (sum(events[::2]), max(events[::2]), set(events[1::2])) == (6144, 128, {None})


def test_a_controller_that_stops_reading_is_given_up(monkeypatch, caplog):
    monkeypatch.setattr(wled_ports, "STALL_S", 0.01)
    ours, theirs = pty.openpty()
    display = replace(PANEL, device=os.ttyname(theirs))
    with closing(device_for(display, WledPorts(TowerSettings(), [display]).open)) as device:
        update = DisplayUpdate(noise(4), 255)
        for _ in range(50):
            device.show(update)
    os.close(ours), os.close(theirs)
    assert "does not answer" in caplog.text


@pytest.mark.parametrize("max_ma", [250, 1000, 4000])
@pytest.mark.parametrize(("size", "white_ma"), [("64x32", 7000), ("32x8", 15360), ("64x16", 61440)])
def test_even_a_white_panel_draws_no_more_than_its_limit(size, white_ma, max_ma):
    display = replace(PANEL, size=size, max_ma=max_ma)
    levels = wled.levels(display, Image.new("RGB", display.pixels, "white"), 255)
    assert 0.9 * max_ma < white_ma * sum(levels) / (255 * len(levels)) <= max_ma


def plug(monkeypatch, *ports):
    found = [SimpleNamespace(device=str(at), vid=vid, product=name) for at, vid, name in ports]
    monkeypatch.setattr(wled_ports, "comports", lambda: found)


def test_the_controller_is_found_on_usb_and_nothing_else_is_written_to(tmp_path, monkeypatch):
    names = "a-tower", "b-named-tower", "c-arduino", "d-panel"
    tower, named, arduino, panel = ports = [OnUsb(Wled(), tmp_path / name) for name in names]
    plug(
        monkeypatch,
        (tower.path, ADAFRUIT, "dicebox tower"),
        (named.path, ADAFRUIT, "Feather"),
        (arduino.path, ARDUINO, None),
        (panel.path, ADAFRUIT, "MatrixPortal"),
    )
    with tower, named, arduino, panel:
        WledPorts(TowerSettings(port=str(named.path)), [PANEL]).open(PANEL).close()
    assert [port.wled.received > 0 for port in ports] == [False, False, False, True]


def test_a_board_that_is_not_wled_gets_no_picture(on_usb, monkeypatch, hurried):
    on_usb.wled.serial = lambda _: b"hello\n"
    plug(monkeypatch, (on_usb.path, ADAFRUIT, None))
    with pytest.raises(OSError, match="no controller on USB says that it is WLED"):
        WledPorts(TowerSettings(), [PANEL]).open(PANEL)


def findings(config):
    return [f"{each.verdict}: {each.text}" for each in panels(config, running=None)]


def test_the_doctor_finds_a_controller_and_misses_it(controller):
    config = Config(displays=(replace(PANEL, **controller.setting),))
    there = findings(config)[-1]
    controller.unplug()
    (gone,) = findings(config)
    assert "WLED 2606300 answers" in there or "does not refuse" in there
    assert gone.startswith(("FAULT: there is no", "FAULT: cannot reach"))
    assert controller.wled.frames == []


def test_the_doctor_says_what_else_is_wrong(on_usb, monkeypatch, hurried):
    named = Config(displays=(replace(PANEL, **on_usb.setting),))
    on_usb.wled.serial = lambda _: b""
    assert findings(named)[-1].endswith("does not answer as WLED at 115200 baud")
    assert findings(replace(named, tower=TowerSettings(port=str(on_usb.path))))[0].endswith("tower")
    plug(monkeypatch)
    assert findings(Config(displays=(PANEL,))) == ["FAULT: no controller is on USB"]


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        ('size = "128x64"', "size must be"),
        ('device = "/dev/ttyACM0"\nhost = "wled.local"', "give one"),
        ('bus = "spi"', "bus is not for wled"),
        ("max_ma = 10", "max_ma"),
        ('host = "wled.local"\nport = 4048', "port goes in host"),
        ('[[displays]]\ndriver = "wled"', "its own device or host"),
        ('[[displays]]\nhost = "wled.local"', 'needs driver = "wled"'),
        ('device = "/dev/ttyACM0"\n[tower]\nport = "/dev/ttyACM0"', "are both"),
        *(
            (f'host = "{host}"', "a name or address with an optional :port")
            for host in ("http://wled.local", "a:0", "a:70000", "a:b", "a b", "a..b", ":1")
        ),
    ],
)
def test_a_wrong_setting_is_refused_with_its_reason(lines, reason):
    with pytest.raises(Refused, match=reason):
        read_config(f'[[displays]]\ndriver = "wled"\n{lines}'.encode())


@pytest.mark.parametrize(
    ("host", "address"),
    [
        ("wled.local", ("wled.local", 4048)),
        ("10.0.0.2:99", ("10.0.0.2", 99)),
        ("[::1]", ("::1", 4048)),
    ],
)
def test_a_host_may_have_a_port(host, address):
    assert replace(PANEL, host=host).udp_address == address
