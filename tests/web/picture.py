"""Takes docs/page.png: the demo's game in its final round, on a television and on a phone."""

import io
import subprocess
from pathlib import Path

from PIL import Image

from tests.bench.rig import scratch
from tests.conftest import DICEBOX
from tests.web.simulator import chromium, simulator

PICTURE = Path(__file__).parents[2] / "docs" / "page.png"
_GAP = 24


def dicebox(*arguments, sheet=""):
    command = [*DICEBOX, *arguments]
    return subprocess.run(command, input=sheet, text=True, capture_output=True, check=True).stdout


def in_the_chase(folder):
    """A finished game for the ledger, and then the same again but for its last hold."""
    dicebox("sim", "--demo", "--state-dir", folder)
    sheet = dicebox("export", "--state-dir", folder).splitlines()
    last_hold = max(number for number, line in enumerate(sheet) if line == "hold")
    dicebox("import", "--state-dir", folder, "-", sheet="\n".join(sheet[:last_hold]))


def shot(browser, address, size, scheme, ready):
    width, height = size
    context = browser.new_context(viewport={"width": width, "height": height}, color_scheme=scheme)
    page = context.new_page()
    page.goto(address)
    page.locator(ready).first.wait_for()
    page.wait_for_timeout(8000)  # Ralph draws his chart, and the pairing toast fades.
    return Image.open(io.BytesIO(page.screenshot()))


if __name__ == "__main__":
    with scratch() as folder, chromium() as browser:
        in_the_chase(folder)
        with simulator(folder) as box:
            television = shot(browser, box.url, (1280, 720), "dark", "#standings .score")
            phone = shot(browser, box.link, (360, 720), "light", "#pixels")
    both = Image.new("RGB", (television.width + _GAP + phone.width, phone.height), "gray")
    both.paste(television)
    both.paste(phone, (television.width + _GAP, 0))
    both.quantize(dither=Image.Dither.NONE).save(PICTURE, optimize=True)
