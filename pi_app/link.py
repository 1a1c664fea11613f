"""All that the web page may know of the daemon. The page has a thread of its own."""

from collections.abc import Sequence
from concurrent.futures import Future
from typing import Protocol

from msgspec import Struct
from PIL import Image

from pi_app.box.requests import Answer, Request
from pi_app.buttons.button import Button
from pi_app.gamelog.saved import SavedState
from pi_app.odds.advice import Advice
from pi_app.rules.game import Game
from pi_app.view.model import View


class Glance(Struct, frozen=True):
    """What is on show. It is immutable, and holds no pairing code, so anyone may see it."""

    saved: SavedState
    view: View
    picture: Image.Image  # the first display's pixels
    advice: Advice | None  # for `saved.game`, once Ralph has answered


class Link(Protocol):
    """Any thread may use any of these."""

    @property
    def glance(self) -> Glance: ...

    @property
    def buttons(self) -> tuple[Button, ...]:
        """Those that this box has."""

    def ask(self, request: Request, revision: int) -> Future[Answer]:
        """It is answered once its effect is in the glance."""

    def push(self, button: Button, down: bool) -> None:
        """As if by a finger on the box. Whoever pushes must release, even if the phone goes."""

    def turn(self, clicks: int) -> None: ...

    def watched(self, watched: bool) -> None:
        """Ralph works out the chances only while somebody is there to see them."""

    def chances(self, games: Sequence[Game]) -> list[tuple[float, ...]] | None:
        """Each seat's chance in each game, or None if Ralph fails. This one blocks."""
