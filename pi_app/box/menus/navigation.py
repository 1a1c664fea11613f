"""Getting about in the stack of open pages."""

from msgspec.structs import replace

from pi_app.box.events import Sound
from pi_app.box.state import BoxState, Page
from pi_app.rules.refusal import Refused
from pi_app.view.model import EntryView


def enter(box: BoxState, page: Page) -> BoxState:
    return replace(box, menu=(*box.menu, page))


def swap(box: BoxState, page: Page) -> BoxState:
    return replace(box, menu=(*box.menu[:-1], page))


def leave(box: BoxState) -> BoxState:
    return replace(box, menu=box.menu[:-1])


def close(box: BoxState) -> BoxState:
    """Back to the game; or with none, to the question that starts one."""
    return replace(box, menu=() if box.saved.game else box.menu[:1])


def choose(box: BoxState) -> BoxState:
    return box.menu[-1].choose(box.sound(Sound.ACCEPTED))


def back(box: BoxState) -> BoxState:
    return box.menu[-1].back(box.sound(Sound.ACCEPTED))


def forwards(box: BoxState) -> BoxState:
    return swap(box, box.menu[-1].moved(1)).sound(Sound.ACCEPTED)


def backwards(box: BoxState) -> BoxState:
    return swap(box, box.menu[-1].moved(-1)).sound(Sound.ACCEPTED)


def turn(box: BoxState, clicks: int) -> BoxState:
    return swap(box, box.menu[-1].turned(clicks))


def type_digit(box: BoxState, face: int) -> BoxState:
    """Asked how many are playing, people press the key with that number on it."""
    page = box.menu[-1]
    shown = page.view()
    if isinstance(shown, EntryView) and not shown.choices:
        dialled = page.turned(face - int(shown.value))
        if isinstance(now := dialled.view(), EntryView) and now.value == str(face):
            return swap(box, dialled).sound(Sound.ACCEPTED)
    raise Refused("NEXT moves, KEEP chooses")
