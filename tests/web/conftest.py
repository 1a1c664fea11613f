from contextlib import closing

import pytest

from pi_app.config.settings import Config, WebSettings
from pi_app.web.service import WebService
from tests.history.scribe import Scribe
from tests.web.browser import Screens, Table
from tests.web.fakes import FakeDaemon, Phone
from tests.web.simulator import chromium, simulator

CONFIG = Config(web=WebSettings(port=0, hosts=("Dice.Example",)))


@pytest.fixture
def scribe(tmp_path):
    with Scribe(tmp_path / "state") as box:
        box.game("<b>=1+1, East")
        box.start("North, East")
        box.act("add 70; hold; keep 5; next")
        yield box


@pytest.fixture
def daemon(scribe):
    return FakeDaemon(scribe.saved)


@pytest.fixture
def open_page(daemon, scribe):
    return lambda folder=scribe.folder: closing(WebService(daemon, CONFIG, folder, "127.0.0.1"))


@pytest.fixture
def page(open_page):
    with open_page() as opened:
        yield opened


@pytest.fixture
def stranger(page):
    return Phone(page.url)


@pytest.fixture
def phone(page):
    paired = Phone(page.url)
    assert paired.pair(page.invite().code).status == 200
    return paired


@pytest.fixture(scope="module")  # Playwright's event loop must be gone before asyncio's tests run.
def browser():
    with chromium() as launched:
        yield Screens(launched)


@pytest.fixture
def screen(browser):
    with browser.lending() as lender:
        yield lender


@pytest.fixture(scope="module")
def running_box(tmp_path_factory):
    with simulator(tmp_path_factory.mktemp("state")) as box:
        yield box


@pytest.fixture
def table(running_box, screen):
    seated = Table(running_box, screen)
    seated.api.change("actions", action="undo")  # So the last test's turn has not "just ended".
    seated.start()
    return seated
