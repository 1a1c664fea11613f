"""The page on a television from 2020, which has Chromium 68.

The first test reads the files for what that browser lacks. The second runs the page in a real one,
if DICEBOX_CHROMIUM_68 gives the path of its headless build. Playwright cannot drive one so old.
"""

import json
import os
import re
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from pi_app import web
from tests.web.browser import TWELVE
from tests.web.fakes import eventually
from tests.web.simulator import simulator

OLD_CHROMIUM = os.environ.get("DICEBOX_CHROMIUM_68")

TOO_NEW = {
    ".js": (
        r"\?\.[\w(\[]|\?\?|\|\|=|&&=|\.(at|flat|flatMap|findLast|matchAll|replaceAll|toSorted)\("
        r"|fromEntries|replaceChildren|toggleAttribute|AbortSignal\.|globalThis|submitter"
    ),
    ".css": (
        r":(is|has|where)\(|:not\([^)]*[, ]|\b(min|max|clamp)\(|\d[ds]vh|anywhere"
        r"|\s(inset|aspect-ratio|translate|rotate|scale|(padding|margin)-(inline|block)):"
        r"|display: (inline-)?flex;[^}]*gap:"
    ),
}


@pytest.mark.parametrize("suffix", TOO_NEW)
def test_the_files_use_nothing_that_is_known_to_be_too_new(suffix):
    files = list(Path(web.__file__).with_name("static").glob(f"*{suffix}"))
    found = {file.name: re.search(TOO_NEW[suffix], file.read_text()) for file in files}
    assert files
    assert {name: match[0] for name, match in found.items() if match} == {}


class OldPage:
    """One tab, driven through the DevTools protocol on the browser's descriptors 3 and 4."""

    def __init__(self, process):
        self._process, self._calls, self.errors = process, 0, []
        target = self._browser("Target.createTarget", url="about:blank")["targetId"]
        self._session = self._browser("Target.attachToTarget", targetId=target)["sessionId"]
        self.call("Runtime.enable")

    def call(self, method, **params):
        self._calls += 1
        ours, message = self._calls, {"id": self._calls, "method": method, "params": params}
        self._send(
            "Target.sendMessageToTarget", sessionId=self._session, message=json.dumps(message)
        )
        while True:
            inner = json.loads(self._receive().get("params", {}).get("message", "{}"))
            if inner.get("method") == "Runtime.exceptionThrown":
                self.errors.append(inner["params"])
            if inner.get("id") == ours:
                return inner["result"]

    def evaluate(self, script):
        answer = self.call("Runtime.evaluate", expression=script, returnByValue=True)
        return answer["result"].get("value")

    def shows(self, selector, text):
        script = f"document.querySelector({selector!r}).textContent"
        return eventually(lambda: text in (self.evaluate(script) or ""))

    def _browser(self, method, **params):
        self._send(method, **params)
        return next(got for got in iter(self._receive, None) if "id" in got)["result"]

    def _send(self, method, **params):
        message = json.dumps({"id": 1, "method": method, "params": params})
        self._process.stdin.write(message.encode() + b"\n")
        self._process.stdin.flush()

    def _receive(self):
        return json.loads(self._process.stdout.readline())


@contextmanager
def old_page(width, height):
    flags = "--no-sandbox --disable-gpu --single-process --no-zygote --remote-debugging-pipe"
    script = f'exec "$0" {flags} --window-size={width},{height} 3<&0 4>&1 >/dev/null 2>&1'
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(["sh", "-c", script, OLD_CHROMIUM], **pipes) as process:
        try:
            yield OldPage(process)
        finally:
            process.kill()


@pytest.mark.skipif(not OLD_CHROMIUM, reason="DICEBOX_CHROMIUM_68 is not set")
def test_twelve_play_in_a_real_chromium_68(tmp_path):
    with simulator(tmp_path, "--players", TWELVE) as box, old_page(960, 540) as page:
        assert "Chrome/68." in page.evaluate("navigator.userAgent")
        page.call("Page.navigate", url=box.link)
        assert page.shows("#connection", "Paired")
        page.evaluate("""
            location.hash = "#board";
            const points = document.querySelector("#pad-points");
            points.value = 1010;
            points.dispatchEvent(new Event("input"));
            document.querySelector("#pad-hold").click();
        """)
        assert page.shows("#turn", "East needs 1015 to beat North.")
        assert page.shows("#scores", "North")
        assert page.evaluate("document.documentElement.scrollHeight <= innerHeight")
        for tab, text in (
            ("turns", "+1010"),
            ("setup", "Single rules"),
            ("history", "No game has"),
        ):
            page.evaluate(f"location.hash = '#{tab}'")
            assert page.shows(f"#{tab}", text)
        assert page.errors == []
