"""The time for which a picture is drawn, and when that picture next changes."""


class Moment:
    def __init__(self, now: int) -> None:
        self.now = now
        self.changes_at: int | None = None

    def beat(self, since: int, every: int, last: int | None = None) -> int:
        """How many beats have gone by, stopping at `last`. Asking books a redraw for the next."""
        beats = max(0, self.now - since) // every
        if last is not None and beats >= last:
            return last
        self.saved(since + (beats + 1) * every)
        return beats

    def fraction(self, start: int, end: int) -> float:
        """How far a bar has filled, in steps of a twentieth of a second."""
        beats = max(1, (end - start) // 50)
        return self.beat(start, 50, last=beats) / beats

    def saved(self, at: int) -> None:
        self.changes_at = at if self.changes_at is None else min(at, self.changes_at)
