"""Names cut to fit, and still told apart."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile

from msgspec import Struct

from pi_app.screens.type import SMALL, Font
from pi_app.view.model import RALPH, Line


class Names(Struct, frozen=True):
    seats: tuple[str, ...]
    capitals: bool = False  # for a matrix, which has no room for a mark after a cut either

    def whole(self, text: str) -> str:
        """The text, with the seat's number for any name in a script that the fonts lack."""
        for name, label in _labels(self.seats):
            text = text.replace(name, label)
        return text.upper() if self.capitals else text

    def short(self, name: str, font: Font, width: int) -> str:
        return _shortened(self, font, width).get(name) or self.cut(self.whole(name), font, width)

    def cut(self, text: str, font: Font, width: int) -> str:
        return font.cut(text, width, mark="" if self.capitals else ".")

    def clash(self, font: Font, width: int) -> bool:
        """Whether a plain cut would make two of them alike."""
        return bool(_twins({n: self.cut(self.whole(n), font, width) for n in self.seats}, font))

    def line(self, line: Line, font: Font, width: int) -> str:
        """The line with its name shortened, unless it is too long even so and has to wrap."""
        if not line.name:
            return self.whole(line.text)
        room = width - font.width(line.text.replace("{}", "")) - font.scale
        room = room if room >= font.width("Abc.") else width
        return line.text.replace("{}", self.short(line.name, font, room))


@lru_cache(maxsize=8)
def _labels(seats: tuple[str, ...]) -> list[tuple[str, str]]:
    """No name may hold a #, so the labels are nobody else's. The longest is replaced first."""
    labels = [
        (name, f"#{seat}")
        for seat, name in enumerate(seats, 1)
        if 2 * sum(not SMALL.has(letter) for letter in name) >= len(name)
    ]
    if RALPH in seats and sum(name.casefold().startswith("ralph") for name in seats) == 1:
        labels.append((RALPH, "Ralph"))  # there is no other to tell him from
    return sorted(labels, key=lambda pair: -len(pair[0]))


@lru_cache(maxsize=128)
def _shortened(names: Names, font: Font, width: int) -> dict[str, str]:
    short = {name: names.cut(names.whole(name), font, width) for name in names.seats}
    for twins in _twins(short, font):
        for tails in _tails(names, twins):
            tried = short | {n: _ending(names, n, tail, font, width) for n, tail in tails.items()}
            if not any({*twins} & {*others} for others in _twins(tried, font)):
                short = tried
                break
        else:
            numbers = enumerate(names.seats, 1)
            return {name: font.cut(f"{seat}{name}", width, mark="") for seat, name in numbers}
    return short


def _twins(short: dict[str, str], font: Font) -> list[list[str]]:
    alike = defaultdict(list)
    for name, text in short.items():
        alike[font.text(text.rstrip(".")).tobytes()].append(name)
    return [names for names in alike.values() if len(names) > 1]


def _tails(names: Names, twins: list[str]) -> Iterator[dict[str, str]]:
    """Endings that may tell them apart: where they first differ, how they end, or their seats."""
    whole = {name: names.whole(name) for name in twins}
    places = zip(*whole.values(), strict=False)
    shared = sum(1 for _ in takewhile(lambda letters: len({*letters}) == 1, places))
    for length in (1, 2, 3) if names.capitals else (2, 3, 1):
        yield {name: text[shared:].lstrip()[:length].rstrip() for name, text in whole.items()}
        yield {name: text[-length:].lstrip() for name, text in whole.items()}
    yield {name: str(names.seats.index(name) + 1) for name in twins}


def _ending(names: Names, name: str, tail: str, font: Font, width: int) -> str:
    text = names.whole(name)
    if not tail or font.width(text) <= width:
        return names.cut(text, font, width)
    marked = tail if names.capitals else f".{tail}"
    head = font.cut(text, width - font.width(marked) - font.scale, mark="")
    return head + marked if head else font.cut(tail, width, mark="")
