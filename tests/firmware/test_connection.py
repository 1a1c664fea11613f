import os
import select
from contextlib import closing

import serial
from dicebox_tower.connection import BoxConnection, Pty, SerialPort
from dicebox_tower.tray import Report

from pi_app.tower.messages import Ack, Throw
from pi_app.tower.wire import Decoder, encode


def test_a_throw_is_repeated_until_the_box_acknowledges_it(tmp_path):
    path, decoder, heard = tmp_path / "port", Decoder(), []
    with closing(BoxConnection(Pty(path))) as link, serial.Serial(str(path), timeout=20) as box:
        link.send(Report((1, 5), sure=False))
        while len(heard) < 2:
            line = box.readline()
            assert line
            heard += [message for message in decoder.feed(line) if isinstance(message, Throw)]
        assert [(throw.faces, throw.sure) for throw in heard] == [((1, 5), False)] * 2
        assert not link.wait_until_delivered(0)
        box.write(encode(Ack(heard[0].id)))
        assert link.wait_until_delivered(20)
    assert not path.is_symlink()


def test_a_link_left_by_a_power_cut_is_replaced(tmp_path):
    (tmp_path / "port").symlink_to(tmp_path / "gone")
    with closing(Pty(tmp_path / "port")):
        assert (tmp_path / "port").is_char_device()


def test_a_box_that_is_not_listening_never_blocks_the_tower(tmp_path):
    with closing(Pty(tmp_path / "port")) as port:
        for _ in range(500):
            port.write(b"x" * 1000)
        with serial.Serial(str(tmp_path / "port"), timeout=20) as box:
            port.write(b"hello\n")
            assert box.readline().endswith(b"hello\n")


def test_a_serial_port_that_hangs_up_is_opened_again(tmp_path):
    def plug():
        box, gadget = os.openpty()
        (tmp_path / "gadget").unlink(missing_ok=True)
        (tmp_path / "gadget").symlink_to(os.ttyname(gadget))
        return box, gadget

    first = plug()
    with closing(SerialPort(tmp_path / "gadget")) as port:
        box, gadget = plug()
        for end in first:
            os.close(end)
        port.write(b"lost")
        assert port.read() == port.read() == b""
        port.write(b"again")
        assert select.select([box], [], [], 20)[0]
        assert os.read(box, 99) == b"again"
    os.close(box)
    os.close(gadget)
