"""The warning between games, late at night."""

from msgspec.structs import replace

from pi_app.box.events import Sound
from pi_app.box.menus import texts
from pi_app.box.state import BoxState

_GLORY_MS = 8000  # the winner's, first
_WARNING = "Dice are addictive. One more game has been shown to cause sunrise."


def note_the_hour(box: BoxState) -> BoxState:
    return replace(box, bedtime_at=box.now + _GLORY_MS) if box.game.over else box


def warn(box: BoxState) -> BoxState:
    box = replace(box, bedtime_at=None).sound(Sound.BUST)
    return texts.show(box, "SURGEON GENERAL", f"WARNING: {_WARNING}")
