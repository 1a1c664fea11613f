from contextlib import closing

import pytest

from pi_app.config.settings import Config, WebSettings
from pi_app.web.page import Page
from tests.history.scribe import Scribe
from tests.web.stage import FakeLink, Phone

CONFIG = Config(web=WebSettings(port=0, hosts=("Dice.Example",)))


@pytest.fixture
def scribe(tmp_path):
    with Scribe(tmp_path / "state") as box:
        box.game("<b>=1+1, East")
        box.start("North, East")
        box.act("add 70; hold; keep 5; next")
        yield box


@pytest.fixture
def link(scribe):
    return FakeLink(scribe.saved)


@pytest.fixture
def open_page(link, scribe):
    return lambda folder=scribe.folder: closing(Page(link, CONFIG, folder, "127.0.0.1"))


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
