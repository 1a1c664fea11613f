"""The warning that is shown between games, late at night."""

import time

from pi_app.box.events import Reminder
from pi_app.gamelog.saved import SavedState
from pi_app.system import clock

_MORNING = 6
_DELAY_MS = 8000  # The winner is on show first.
TITLE = "SURGEON GENERAL"
WARNING = "WARNING: Dice are addictive. One more game has been shown to cause sunrise."


def warning(
    bedtime: int | None, before: SavedState, after: SavedState, now: int
) -> Reminder | None:
    """Return the warning if play has just ended a game between that hour and six in the morning."""
    was, game = before.game, after.game
    # Undo's return to a finished game changes the game on the table, and does not count.
    ended = was and game and game.over and not was.over and before.on_table == after.on_table
    if not ended or bedtime is None or not clock.clock_is_known():
        return None
    late = (time.localtime().tm_hour - _MORNING) % 24 >= (bedtime - _MORNING) % 24
    return Reminder(TITLE, WARNING, now + _DELAY_MS, after.mark) if late else None
