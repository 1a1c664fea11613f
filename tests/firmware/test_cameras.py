"""Only the lowest layer is faked: the rpicam-vid program, and OpenCV's capture."""

import os
from contextlib import closing
from unittest.mock import Mock

import cv2
import numpy as np
import pytest
from dicebox_tower import runner, sources
from dicebox_tower.errors import CameraError

ORANGE = np.full((sources.HEIGHT, sources.WIDTH, 3), (30, 120, 220), np.uint8)


@pytest.fixture(autouse=True)
def _no_warm_up(monkeypatch):
    monkeypatch.setattr(sources, "WARM_UP", 0)


@pytest.fixture
def rpicam(tmp_path, monkeypatch):
    """Sends two frames and a half, and then does as it is told."""

    def install(then, picture=ORANGE):
        luma, red, blue = cv2.split(cv2.cvtColor(picture, cv2.COLOR_BGR2YCrCb))  # full range
        planes = luma.tobytes() + blue[::2, ::2].tobytes() + red[::2, ::2].tobytes()
        (tmp_path / "frame").write_bytes(planes)
        program = tmp_path / "rpicam-vid"
        program.write_text(
            f'#!/bin/sh\ncd "{tmp_path}"\n'
            '[ "$1" = --list-cameras ] && echo Available cameras && exit\n'
            'echo "$@" > arguments; echo $$ > pid\n'
            f"cat frame; sleep 0.1; cat frame; head -c 999 frame\n{then}\n"
        )
        program.chmod(0o755)
        monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")

    return install


def test_a_pi_camera_is_found_and_its_colours_are_right(rpicam, tmp_path):
    rpicam("while sleep 0.05; do cat frame; done")
    with closing(sources.frames("auto")) as film:
        _, picture = next(film)
    assert cv2.absdiff(picture, ORANGE).max() <= 2
    assert "--codec yuv420 --mode 1640:1232" in (tmp_path / "arguments").read_text()


@pytest.mark.parametrize("level", [8, 240, 250])
def test_a_pi_camera_clips_neither_white_dice_nor_black_ones(rpicam, level):
    rpicam("while sleep 0.05; do cat frame; done", np.full_like(ORANGE, level))
    with closing(sources.frames("pi")) as film:
        assert np.unique(next(film)[1]).tolist() == [level]


def test_a_pi_camera_that_fails_is_quoted(rpicam):
    rpicam("echo 'ERROR: Device timeout detected' >&2")
    with pytest.raises(CameraError, match="stopped: ERROR: Device timeout detected"):
        list(sources.frames("pi"))


def test_a_pi_camera_that_hangs_is_ended_so_that_it_can_be_opened_again(
    rpicam, tmp_path, monkeypatch
):
    monkeypatch.setattr(sources, "STALL", 0.5)
    rpicam("exec sleep 30")
    with pytest.raises(CameraError, match="sent nothing"):
        list(sources.frames("pi"))
    with pytest.raises(ProcessLookupError):
        os.kill(int((tmp_path / "pid").read_text()), 0)


def test_a_usb_camera_is_read_until_it_is_pulled_out(monkeypatch):
    camera = Mock(**{"read.side_effect": [(True, ORANGE), (False, None)]})
    monkeypatch.setattr(cv2, "VideoCapture", lambda *_: camera)
    film = sources.frames(os.devnull)
    assert next(film)[1] is ORANGE
    with pytest.raises(CameraError, match="unplugged"):
        next(film)
    camera.release.assert_called_once()


def test_the_box_is_told_while_the_camera_is_away_and_when_it_is_back(reader, monkeypatch, caplog):
    def camera(works):
        if works:
            yield 0, ORANGE
            raise KeyboardInterrupt
        raise CameraError("no camera")

    tries = iter([camera(False), camera(False), camera(True)])
    monkeypatch.setattr(runner, "frames", lambda _: next(tries))
    monkeypatch.setattr(runner, "RETRY", 0)
    link = Mock()
    with pytest.raises(KeyboardInterrupt):
        runner.Runner(reader, None, 100, link, print).watch("0")
    assert [call.args[0] for call in link.set_seeing.call_args_list] == [False, False, True]
    assert caplog.text.count("no camera") == 1
