"""Letting a phone change the game."""

from pi_app.box.events import Command
from pi_app.box.menus.navigation import close, enter
from pi_app.box.menus.pages import Listing, Option, ask
from pi_app.box.menus.texts import Poster
from pi_app.box.state import BoxState
from pi_app.view.model import PairingCode


def open_phones(box: BoxState) -> BoxState:
    options = (
        Option("Pair a phone", lambda box: box.cause(Command.INVITE), note="on the same Wi-Fi"),
        Option("Unpair all", _ask_to_unpair, note="they can still watch"),
    )
    return enter(box, Listing("Phones", options))


def invite(box: BoxState, invitation: PairingCode) -> BoxState:
    return enter(box, Poster(invitation)) if box.menu else box


def _ask_to_unpair(box: BoxState) -> BoxState:
    return enter(box, ask("Unpair all?", "No", "Yes, unpair all", _unpair))


def _unpair(box: BoxState) -> BoxState:
    return close(box).cause(Command.UNPAIR).say("No phone is paired")
