"""Real pseudo-terminals, through pyserial."""

import os
import tty
from contextlib import closing
from queue import SimpleQueue
from select import select

import pytest

from pi_app.config.settings import TowerSettings
from pi_app.devices import tower_port
from pi_app.devices.tower_port import TowerPort, candidates
from pi_app.system.clock import MonotonicClock
from pi_app.tower.messages import Hello, Mark, Throw
from pi_app.tower.wire import encode
from tests.web.fakes import eventually


@pytest.fixture
def by_id(tmp_path, monkeypatch):
    monkeypatch.setattr(tower_port, "BY_ID", tmp_path)
    monkeypatch.setattr(tower_port, "ON_THIS_PI", tmp_path / "port")
    monkeypatch.setattr(tower_port, "RETRY_S", 0.05)
    return tmp_path


class Plug:
    def __init__(self, link):
        self.link, (self.far, self._near) = link, os.openpty()
        tty.setraw(self._near)
        link.symlink_to(os.ttyname(self._near))

    def close(self):
        self.link.unlink()
        os.close(self.far)
        os.close(self._near)

    def say_until_heard(self, data, heard):
        def tried():
            os.write(self.far, data)
            return not heard.empty()

        assert eventually(tried)
        return heard.get()


def listening(tower=TowerSettings(), now=MonotonicClock().now):  # noqa: B008
    heard = SimpleQueue()
    return TowerPort(tower, None, heard.put, now), heard


def test_a_tower_is_found_whenever_it_is_plugged_in_and_other_ports_are_left_alone(by_id):
    port, heard = listening()
    with closing(port), closing(Plug(by_id / "usb-Printer")):
        for boot in ("first", "second"):
            with closing(Plug(by_id / "usb-Linux_dicebox_tower-if00")) as tower:
                assert candidates(TowerSettings()) == [str(tower.link)]
                while tower.say_until_heard(encode(Hello(boot)), heard) != Hello(boot):
                    pass
                port.tell(Mark(3))
                assert select([tower.far], [], [], 10)[0]
                assert os.read(tower.far, 100) == encode(Mark(3))


def test_a_named_port_may_take_bare_lines(by_id):
    with closing(Plug(by_id / "arduino")) as arduino:
        port, heard = listening(TowerSettings(str(arduino.link), 9600, bare=True))
        with closing(port):
            assert arduino.say_until_heard(b"1 5 2\r\n", heard) == Throw((1, 5, 2))


def test_a_port_that_cannot_be_opened_is_reported_once(by_id, caplog):
    port, _ = listening(TowerSettings(str(by_id / "gone")))
    with closing(port):
        assert eventually(lambda: caplog.messages)
        port._open()
    assert caplog.messages == [
        f"cannot open the tower's port {by_id}/gone: No such file or directory; still looking"
    ]


def test_most_of_a_flood_is_dropped_and_the_tower_is_heard_after_it(by_id):
    with closing(Plug(by_id / "port")) as tower:
        port, heard = listening()
        with closing(port):
            tower.say_until_heard(encode(Hello("a")), heard)
            for _ in range(10):
                os.write(tower.far, encode(Hello("flood")) * 100)
            before = []
            while (message := tower.say_until_heard(encode(Hello("b")), heard)) != Hello("b"):
                before.append(message)
    assert 0 < before.count(Hello("flood")) < 300


def test_a_tower_that_never_reads_cannot_block_the_box(by_id):
    with closing(Plug(by_id / "port")) as tower:
        port, heard = listening()
        with closing(port):
            tower.say_until_heard(encode(Hello("a")), heard)
            for mark in range(10_000):
                port.tell(Mark(mark))
            assert os.read(tower.far, 8) == b"DB1 BOX "
