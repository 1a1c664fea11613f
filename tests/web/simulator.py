"""`dicebox sim --headless` in a process of its own, and a browser to look at it."""

import re
import shutil
import subprocess
from contextlib import contextmanager
from types import SimpleNamespace

from tests.conftest import DICEBOX

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
# The address bar's pop-up is a page of its own, which costs seconds of CPU in every new window.
_FLAGS = ["--disable-gpu", "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup"]


@contextmanager
def simulator(folder, *options, port=0):
    command = [*DICEBOX, "sim", "--headless", "--port", port, "--state-dir", folder, *options]
    with subprocess.Popen(
        list(map(str, command)), stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            links = (re.search(r"(http://[\d.]+:(\d+)/)#(\d+)", line) for line in process.stderr)
            link = next(filter(None, links))
            yield SimpleNamespace(
                link=link[0], url=link[1], port=int(link[2]), code=link[3], pid=process.pid
            )
        finally:
            process.terminate()
            complaints = process.communicate(timeout=30)[1]
    assert "Traceback" not in complaints, complaints


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=_FLAGS)
