"""The Phones menu, which lets a phone change the game, and switches the box's own Wi-Fi."""

from msgspec.structs import replace

from pi_app.box.events import Command, HotspotSwitched, Sound
from pi_app.box.menus.widgets import (
    ListPage,
    Option,
    StaticPage,
    close,
    confirm,
    enter,
    leave,
    show,
)
from pi_app.box.state import BoxState
from pi_app.view.model import TextView

_STARTING = StaticPage(
    TextView("Own Wi-Fi", "Starting. It takes a few seconds.", (("HOLD", "back"),))
)


class _WifiPage(StaticPage, frozen=True):
    """How to join the box's network. Pairing is the next step, so KEEP goes on to its code."""

    def choose(self, box: BoxState) -> BoxState:
        return open_phones(leave(box)).cause(Command.INVITE)


def open_phones(box: BoxState) -> BoxState:
    pairing = (
        Option("Pair a phone", lambda box: box.cause(Command.INVITE), note="on the same Wi-Fi"),
        Option("Unpair all", _ask_to_unpair, note="they can still watch"),
    )
    if box.hotspot:
        code = _WifiPage(box.hotspot)
        join = Option("Join own Wi-Fi", lambda box: enter(leave(box), code), note="its password")
        stop = Option("Stop own Wi-Fi", _stop_hotspot, note="back to the home one")
        return enter(box, ListPage("Phones", (join, *pairing, stop)))
    start = Option("Start own Wi-Fi", _ask_to_start_hotspot, note="for away from home")
    return enter(box, ListPage("Phones", (*pairing, start)))


def take_hotspot(box: BoxState, event: HotspotSwitched) -> BoxState:
    """Show the password only to somebody who is still waiting for it."""
    waiting = _STARTING in box.menu[-1:]
    box = replace(leave(box) if waiting else box, hotspot=event.code)
    if event.failure:
        return show(box, "Own Wi-Fi", event.failure).sound(Sound.REFUSED)
    return enter(box.woken(), _WifiPage(event.code)) if waiting and event.code else box


def _ask_to_start_hotspot(box: BoxState) -> BoxState:
    note = "it leaves the home one"
    return enter(box, confirm("Start own Wi-Fi?", "No", "Yes, start it", _start_hotspot, note))


def _start_hotspot(box: BoxState) -> BoxState:
    return enter(close(box), _STARTING).cause(Command.START_HOTSPOT)


def _stop_hotspot(box: BoxState) -> BoxState:
    return close(box).cause(Command.STOP_HOTSPOT).say("Own Wi-Fi is off")


def _ask_to_unpair(box: BoxState) -> BoxState:
    return enter(box, confirm("Unpair all?", "No", "Yes, unpair all", _unpair))


def _unpair(box: BoxState) -> BoxState:
    return close(box).cause(Command.UNPAIR).say("No phone is paired")
