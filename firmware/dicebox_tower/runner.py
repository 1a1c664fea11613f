"""The main loop of `dicebox-tower run`. It feeds frames to the watcher, and passes reports on."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass

from pi_app.tower.messages import Reason

from .calibration import Calibration
from .connection import BoxConnection
from .errors import CameraError, TowerError
from .nets import Picture
from .reader import Reader
from .recorder import Recorder
from .sources import Frames, frames
from .tray import Report
from .watcher import Watcher

RETRY = 3  # seconds between tries at a camera that has failed
BOX_PATIENCE = 15  # seconds that a video waits for the box

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Runner:
    reader: Reader
    calibration: Calibration | None
    die_px: float | None
    box: BoxConnection | None
    show: Callable[[Report | Reason], None]  # a reason alone is for something that was not counted
    recorder: Recorder | None = None

    def watch(self, camera: str) -> None:
        """Watch a camera for ever. If it fails, tell the box and keep trying it."""
        complaint = None
        while True:
            try:
                for report in self._reports(frames(camera)):
                    self._tell(report)
                    complaint = None
            except CameraError as error:
                if self.box is None:
                    raise
                self.box.set_seeing(False)
                if error.message != complaint:
                    log.warning("%s. Trying again every %d s.", error.message, RETRY)
                complaint = error.message
                time.sleep(RETRY)

    def play(self, video: str, fast: bool) -> None:
        """Watch a video to its end, at its own pace unless `fast`."""
        stream = frames(video)
        if self.box:
            stream = _once_heard(stream, self.box)
        for report in self._reports(stream if fast else _paced(stream)):
            self._tell(report)
            if fast:
                self._deliver()
        self._deliver()

    def _tell(self, report: Report | Reason) -> None:
        if self.box:
            self.box.send(report)
        self.show(report)

    def _deliver(self) -> None:
        if self.box and not self.box.wait_until_delivered(BOX_PATIENCE):
            raise TowerError(f"the box has not acknowledged a throw in {BOX_PATIENCE} s")

    def _reports(self, stream: Frames) -> Iterator[Report | Reason]:
        with closing(stream):
            at, first = next(stream)
            tray, die_px = self._fitted(first)
            news: list[Report | Reason] = []
            watcher = Watcher(self.reader, first[tray], at, self.die_px or die_px, news.append)
            self._set_seeing(True)
            for at, picture in stream:
                if self.recorder:
                    self.recorder.see(picture[tray], at)
                news += filter(None, [watcher.see(picture[tray], at)])
                self._set_seeing(not watcher.dark)
                yield from self._recorded(news, watcher)
            news += watcher.finish()
            yield from self._recorded(news, watcher)

    def _recorded(self, news: list[Report | Reason], watcher: Watcher) -> Iterator[Report | Reason]:
        """Empty the list, and save what was seen of each item that is in doubt."""
        while news:
            item = news.pop(0)
            reason = item.reason if isinstance(item, Report) else item
            if reason and self.recorder:
                self.recorder.save(watcher.picture, watcher.reading, reason)
            yield item

    def _set_seeing(self, seeing: bool) -> None:
        if self.box:
            self.box.set_seeing(seeing)

    def _fitted(self, picture: Picture) -> tuple[tuple[slice, slice], float | None]:
        """Return the part of the picture to watch, and the size of a die if it is known."""
        whole = (slice(None), slice(None)), None
        if self.calibration is None:
            return whole
        if picture.shape[1::-1] != self.calibration.picture:
            log.warning("the calibration is for pictures of another size, and is not used")
            return whole
        left, top, right, bottom = self.calibration.tray
        return (slice(top, bottom), slice(left, right)), self.calibration.die_px


def _once_heard(stream: Frames, box: BoxConnection) -> Frames:
    """Hold the video back until the box answers, since an earlier throw would be stale."""
    with closing(stream):
        yield next(stream)
        if not box.wait_for_box(BOX_PATIENCE):
            log.warning("no box has answered in %d s", BOX_PATIENCE)
        yield from stream


def _paced(stream: Frames) -> Frames:
    with closing(stream):
        start = None
        for at, picture in stream:
            if at:  # the first frame may be followed by a wait for the box
                start = start or time.monotonic() - at
                time.sleep(max(start + at - time.monotonic(), 0))
            yield at, picture
