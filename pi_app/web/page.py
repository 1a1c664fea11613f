"""The page as the daemon sees it. Any thread may call these."""

from pathlib import Path

import segno

from pi_app.config.settings import Config
from pi_app.link import Link
from pi_app.view.model import PairingCode
from pi_app.web.address import own_address
from pi_app.web.app import build_app
from pi_app.web.archive import Archive
from pi_app.web.feed import Feed
from pi_app.web.fingers import Fingers
from pi_app.web.pairing import Phones
from pi_app.web.server import Server

_LARGEST_QR = 3  # this version is 29 modules across, which is two pixels each on a 64-pixel display


class Page:
    def __init__(self, link: Link, config: Config, state_dir: Path, host: str) -> None:
        """Raises OSError if the port cannot be had."""
        self._host = host
        self._server = Server(host, config.web.port)
        self._phones = Phones(state_dir)
        self._archive = Archive(state_dir, config.coin)
        self._feed = Feed(link, config.coin, self._archive, self._server.loop)
        fingers = Fingers(link, config.timing)
        self._server.start(
            build_app(link, config, self._phones, self._feed, fingers, self._archive)
        )
        self._fingers = fingers

    @property
    def url(self) -> str:
        return f"http://{self._address()}/"

    def changed(self) -> None:
        self._feed.changed()

    def invite(self, lasting: bool = False) -> PairingCode:
        code, address = self._phones.invite(lasting), self._address()
        qr = segno.make_qr(_link(address, code))
        if int(qr.version) > _LARGEST_QR:  # a long host name: the digits must then be typed
            qr = segno.make_qr(f"http://{address}/".upper())
        return PairingCode(code, address, tuple(tuple(map(bool, row)) for row in qr.matrix))

    def link_for(self, invitation: PairingCode) -> str:
        return _link(invitation.address, invitation.code)

    def unpair_all(self) -> None:
        self._phones.forget_all()
        self._feed.changed()

    def close(self) -> None:
        self._server.stop()
        self._fingers.lift()
        self._feed.close()
        self._archive.close()

    def _address(self) -> str:
        """Looked up each time, since the network may come long after the box has started."""
        host = own_address() if self._host == "0.0.0.0" else self._host
        return host if self._server.port == 80 else f"{host}:{self._server.port}"


def _link(address: str, code: str) -> str:
    """A browser keeps what follows # to itself, so the code is in no log and no Referer."""
    return f"http://{address}/#{code}"
