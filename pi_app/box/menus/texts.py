"""A page that is only there to be read."""

from msgspec import Struct
from msgspec.structs import replace

from pi_app.box.events import Sound, Trouble
from pi_app.box.menus.navigation import enter, leave
from pi_app.box.state import BoxState
from pi_app.view.model import PageView, TextView


class Poster(Struct, frozen=True):
    shown: PageView

    def moved(self, steps: int) -> "Poster":
        return self

    def turned(self, clicks: int) -> "Poster":
        return self

    def choose(self, box: BoxState) -> BoxState:
        return leave(box)

    def back(self, box: BoxState) -> BoxState:
        return leave(box)

    def view(self) -> PageView:
        return self.shown


def show(box: BoxState, title: str, text: str) -> BoxState:
    poster = Poster(TextView(title, text, (("KEEP", "OK"),)))
    return enter(replace(box, touched=box.now, notice=None), poster)


def report(box: BoxState, trouble: Trouble) -> BoxState:
    """One with a warning stays in the menu, since nobody may be there to read it now."""
    if trouble.warning:
        box = replace(box, troubles=(*box.troubles, trouble))
    return reread(box, trouble).sound(Sound.REFUSED)


def reread(box: BoxState, trouble: Trouble) -> BoxState:
    return show(box, trouble.title, trouble.text)
