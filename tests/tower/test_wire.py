import re
from pathlib import Path
from random import Random
from zlib import crc32

import pytest

from pi_app.tower.messages import Ack, Hello, Mark, Reason, Throw, ThrowId
from pi_app.tower.sender import Sender
from pi_app.tower.wire import LONGEST_LINE, Decoder, encode

NAME = ThrowId("3fa9c1d2", 7)
MESSAGES = [Hello("3fa9c1d2"), Mark(41), Throw((1, 1, 2, 3, 4, 5), True, NAME, 41), Ack(NAME)]
MESSAGES += [
    Throw((4, 6), False, ThrowId("3fa9c1d2", 8), 41, reason=Reason.KNOCKED),
    Hello("3fa9c1d2", True, 1, Reason.PLACED),
]
STREAM = b"".join(map(encode, MESSAGES))


def test_the_manuals_example_is_what_is_sent():
    manual = (Path(__file__).parents[2] / "docs/link.md").read_text()
    assert re.findall(r"(?m)^(?:tower|box) +(DB1.*)", manual) == STREAM.decode().splitlines()


@pytest.mark.parametrize("size", [1, 7, len(STREAM)])
def test_lines_may_arrive_in_any_pieces(size):
    decoder = Decoder()
    pieces = (STREAM[at : at + size] for at in range(0, len(STREAM), size))
    assert [message for piece in pieces for message in decoder.feed(piece)] == MESSAGES


@pytest.mark.parametrize("bare", [False, True])
def test_no_single_wrong_byte_alters_a_throw(bare):
    line = encode(MESSAGES[2])
    for place in range(len(line) - 1):
        for byte in set(range(256)) - set(b"\r\n"):
            spoilt = line[:place] + bytes([byte]) + line[place + 1 :]
            assert Decoder(bare).feed(spoilt) in ([], [MESSAGES[2]])


def test_an_endless_line_takes_no_memory_and_the_next_message_is_heard():
    decoder, random = Decoder(bare=True), Random(1)
    for _ in range(200):
        assert decoder.feed(random.randbytes(4096).translate(None, b"\r\n")) == []
        assert len(decoder._partial) <= 2 * LONGEST_LINE
    assert decoder.feed(b"1 5\n" + STREAM) == MESSAGES


@pytest.mark.parametrize(
    ("line", "throws"),
    [
        (b"1 5 2 3 3 6\r\n", [Throw((1, 5, 2, 3, 3, 6))]),
        (b"1,5 ?\n", [Throw((1, 5), sure=False)]),
        (b"1 5 7\n", []),
        (b"1 2 3 4 5 6 1\n", []),
        (b"booting 1\n", []),
    ],
)
def test_a_bare_line_counts_only_where_it_is_allowed(line, throws):
    assert (Decoder(bare=True).feed(line), Decoder().feed(line)) == (throws, [])


@pytest.mark.parametrize("stray", [b"\0", b"\xff", b"\xf0\0", b"x", b"rl\x9c3|\x8c"])
def test_the_stray_bytes_of_a_reset_do_not_cost_the_first_bare_throw(stray):
    decoder = Decoder(bare=True)
    assert decoder.feed(stray) + decoder.feed(b"1 5 2 3 3 6\r\n") == [Throw((1, 5, 2, 3, 3, 6))]


@pytest.mark.parametrize(
    ("line", "throws"),
    [
        (b"\xff1 5\n", [Throw((1, 5))]),
        (b"\xff 5 2\n", [Throw((5, 2), sure=False)]),
        (b"1 5 \xff 3\n", []),
        (b"v1\n", []),
    ],
)
def test_a_damaged_bare_line_is_never_a_sure_throw(line, throws):
    assert Decoder(bare=True).feed(line) == throws


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (b"DB1 THROW a 7 0 46 unsure 0 0 smoke 3", Throw((4, 6), False, ThrowId("a", 7))),
        (b"DB1 HELLO a ready 2 smoke 3", Hello("a", True, 2)),
        (b"DB1 HELLO a ready and well", Hello("a")),
    ],
)
def test_words_that_only_a_later_tower_knows_are_ignored(body, message):
    assert Decoder().feed(b"%s *%08x\n" % (body, crc32(body))) == [message]


def test_a_miss_is_sent_at_once_and_in_every_later_heartbeat():
    sender = Sender("a")
    sender.poll(0)
    sender.miss(Reason.UNREAD)
    heard = Decoder().feed(sender.poll(10) + sender.poll(20) + sender.poll(1010))
    assert heard == [Hello("a", True, 1, Reason.UNREAD)] * 2
