"""One switch, without its bounce.

The first edge is believed at once, so nothing lags. The pin is then ignored for a moment, and
looked at again when the moment is over, so that a release is never lost.
"""

from msgspec import Struct
from msgspec.structs import replace


class Switch(Struct, frozen=True):
    pin_down: bool = False
    down: bool = False
    deaf_until: int = 0

    def touched(self, pin_down: bool) -> "Switch":
        return replace(self, pin_down=pin_down)

    @property
    def flips_at(self) -> int | None:
        return None if self.pin_down == self.down else self.deaf_until

    def flipped(self, deaf_until: int) -> "Switch":
        return Switch(self.pin_down, self.pin_down, deaf_until)
