"""The Phones menu, which lets a phone change the game."""

from pi_app.box.events import Command
from pi_app.box.menus.widgets import ListPage, Option, close, confirm, enter
from pi_app.box.state import BoxState


def open_phones(box: BoxState) -> BoxState:
    options = (
        Option("Pair a phone", lambda box: box.cause(Command.INVITE), note="on the same Wi-Fi"),
        Option("Unpair all", _ask_to_unpair, note="they can still watch"),
    )
    return enter(box, ListPage("Phones", options))


def _ask_to_unpair(box: BoxState) -> BoxState:
    return enter(box, confirm("Unpair all?", "No", "Yes, unpair all", _unpair))


def _unpair(box: BoxState) -> BoxState:
    return close(box).cause(Command.UNPAIR).say("No phone is paired")
