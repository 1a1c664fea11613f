"""The HAT build, from its pins to its display."""

import pytest

from hardware.pages import HARDWARE
from pi_app.config.file import load_config
from pi_app.config.settings import Config
from pi_app.devices.mock_pins import MockPins
from pi_app.devices.pi import Buses
from pi_app.sim.simulator import simulated
from tests.seat import Seat
from tests.sim.test_whole_games import do, in_box

HAT = load_config(HARDWARE / "builds/hat.toml")


def test_the_pins_are_the_boards():
    keys, stick = {"keep": 21, "hold": 20, "next": 16}, {"up": 6, "down": 19, "knob": 13}
    assert HAT.button_pins == keys | stick | {"undo": 5, "ralph": 26}
    (display,) = HAT.displays
    assert (display.place, display.dc_pin, display.reset_pin) == ("SPI0 chip select 0", 24, 25)


def test_the_stick_counts_a_turn_banks_it_and_takes_it_back(tmp_path):
    async def play(box):
        banked = await do(box, f"tap {'up ' * 15} down knob")
        return banked.players[0].score, (await do(box, "tap undo")).players[0].score

    assert in_box(tmp_path, play, simulated(HAT)) == (70, 0)


def test_the_terminal_shows_it_the_right_way_up(tmp_path):
    async def play(box):
        await do(box, "tap up")
        return box.chips[0].upright().tobytes() == box.daemon.phones.snapshot.picture.tobytes()

    assert in_box(tmp_path, play, simulated(HAT))


def test_up_goes_up_a_list_and_raises_a_number():
    seat = Seat().menu().tap("down down up")
    assert seat.view.main.cursor == 1
    assert Seat().menu("Set a score", "East").tap("up up down").view.main.value == "5"
    assert Seat().press("up", 700).game.turn.points == 25


@pytest.mark.parametrize(("config", "driven"), [(Config(), set()), (HAT, {24, 25})])
def test_no_pin_is_driven_that_the_configuration_does_not_name(tmp_path, config, driven):
    async def play(box):
        _held = Buses(box.pins.factory, config)
        await do(box, "tap keep hold next")
        return {pin for pin in range(2, 28) if box.pins.factory.pin(pin).function == "output"}

    assert in_box(tmp_path, play, config) == driven


def test_the_sh1106_is_clocked_within_its_data_sheet(monkeypatch):
    opened = {}
    monkeypatch.setattr("luma.core.interface.serial.spi", lambda **how: opened.update(how))
    Buses(MockPins(HAT).factory, HAT).open_port(HAT.displays[0])
    assert opened["bus_speed_hz"] == 2_000_000


def test_the_box_speaks_of_the_stick_and_not_of_buttons_that_it_lacks():
    seat, asked = Seat(panel=HAT.panel), []
    assert seat.view.main.tips[0].wordings[-1] == "stick left goes back"
    seat.menu("Self-test")
    for button in HAT.panel.buttons:
        asked.append(seat.view.main.prompt.removeprefix("press "))
        seat.tap(button)
    ways = "left", "right", "in", "up", "down"
    assert asked == ["KEEP", "HOLD", "NEXT", *(f"stick {way}" for way in ways)]
    assert seat.view.main.text == "Every button works."
    assert Seat(panel=HAT.panel).down("undo").wait(11_000).view.warnings == ("stick left stuck",)
