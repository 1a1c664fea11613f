"""The four kinds of page: a list, a small number, a number of points, and a name."""

from collections.abc import Callable
from string import ascii_lowercase, digits
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from pi_app.box.menus.navigation import leave, swap
from pi_app.box.state import BoxState, Move
from pi_app.rules.names import LONGEST_NAME
from pi_app.rules.refusal import Refused
from pi_app.view.model import EntryView, Legend, ListView

T = TypeVar("T")

_STEPS = (5, -5, 25, -25, 100, -100, 0)  # 0 is OK
_DONE, _SPACE = "OK", "space"
_LETTERS = (*ascii_lowercase, _SPACE, *"'-.", *digits, *"áàäåçéèíłñóöøúü", _DONE)


class Option(Struct, frozen=True):
    label: str
    move: Move
    value: str = ""
    note: str = ""


class Listing(Struct, frozen=True):
    title: str
    options: tuple[Option, ...]
    cursor: int = 0
    verb: str = "choose"

    def moved(self, steps: int) -> "Listing":
        return replace(self, cursor=(self.cursor + steps) % len(self.options))

    def turned(self, clicks: int) -> "Listing":
        return self.moved(clicks)

    def choose(self, box: BoxState) -> BoxState:
        return self.options[self.cursor].move(box)

    def back(self, box: BoxState) -> BoxState:
        return leave(box)

    def view(self) -> ListView:
        rows = tuple((option.label, option.value) for option in self.options)
        note = self.options[self.cursor].note
        return ListView(self.title, rows, self.cursor, note, _legend(self.verb, "back"))


class Dial(Struct, frozen=True):
    """A number with so few values that NEXT can go round them."""

    title: str
    value: int
    values: range
    done: Callable[[BoxState, int], BoxState]
    menu: Move | None = None  # for the first question, which has nothing to go back to
    notes: dict[int, str] = {}  # on values that need one

    def moved(self, steps: int) -> "Dial":
        place = self.values.index(self.value) + steps
        return replace(self, value=self.values[place % len(self.values)])

    def turned(self, clicks: int) -> "Dial":
        return replace(self, value=_within(self.values, self.value + clicks))

    def choose(self, box: BoxState) -> BoxState:
        return self.done(box, self.value)

    def back(self, box: BoxState) -> BoxState:
        return (self.menu or leave)(box)

    def view(self) -> EntryView:
        legend = _legend("choose", "menu" if self.menu else "back", "more")
        note = self.notes.get(self.value, "long NEXT: fewer")
        return EntryView(self.title, str(self.value), (), 0, note, legend)


class Adder(Struct, frozen=True):
    """Points: NEXT picks a step up or down, and KEEP takes it."""

    title: str
    value: int
    values: range
    done: Callable[[BoxState, int], BoxState]
    cursor: int = 0

    @property
    def step(self) -> int:
        return _STEPS[self.cursor]

    def moved(self, steps: int) -> "Adder":
        return replace(self, cursor=(self.cursor + steps) % len(_STEPS))

    def turned(self, clicks: int) -> "Adder":
        value = _within(self.values, self.value + clicks * self.values.step)
        return replace(self, value=value, cursor=_STEPS.index(0))

    def choose(self, box: BoxState) -> BoxState:
        if not self.step:
            return self.done(box, self.value)
        value = _within(self.values, self.value + self.step)
        if value == self.value:
            raise Refused(f"{self.values[0]} to {self.values[-1]} only")
        return swap(box, replace(self, value=value))

    def back(self, box: BoxState) -> BoxState:
        return leave(box)

    def view(self) -> EntryView:
        choices = tuple(f"{step:+}" if step else _DONE for step in _STEPS)
        legend = _legend(choices[self.cursor], "back")
        return EntryView(self.title, str(self.value), choices, self.cursor, "", legend)


class Speller(Struct, frozen=True):
    """A name, a letter at a time. Each word gets its capital by itself."""

    title: str
    text: str
    done: Callable[[BoxState, str], BoxState]
    cursor: int = 0

    @property
    def letters(self) -> tuple[str, ...]:
        if self.text[-1:] not in ("", " ", "-"):
            return _LETTERS
        return tuple(letter.upper() if len(letter) == 1 else letter for letter in _LETTERS)

    def moved(self, steps: int) -> "Speller":
        return replace(self, cursor=(self.cursor + steps) % len(_LETTERS))

    def turned(self, clicks: int) -> "Speller":
        return self.moved(clicks)

    def choose(self, box: BoxState) -> BoxState:
        letter = self.letters[self.cursor]
        if letter == _DONE:
            return self.done(box, self.text)
        if len(self.text) == LONGEST_NAME:
            raise Refused(f"{LONGEST_NAME} letters at most")
        # From OK, which is next to A, both finishing and going on are short trips.
        text = self.text + (" " if letter == _SPACE else letter)
        return swap(box, replace(self, text=text, cursor=_LETTERS.index(_DONE)))

    def back(self, box: BoxState) -> BoxState:
        return swap(box, replace(self, text=self.text[:-1])) if self.text else leave(box)

    def view(self) -> EntryView:
        finishing = self.letters[self.cursor] == _DONE
        legend = _legend(_DONE if finishing else "add", "rub out" if self.text else "back")
        return EntryView(
            self.title, self.text, self.letters, self.cursor, "", legend, spelling=True
        )


def ask(question: str, no: str, yes: str, move: Move, note: str = "") -> Listing:
    """The harmless answer comes first, so a double press is safe."""
    return Listing(question, (Option(no, leave), Option(yes, move, note=note)))


def given(take: Callable[[BoxState, T], BoxState], answer: T) -> Move:
    return lambda box: take(box, answer)


def _legend(keep: str, hold: str, next_: str = "next") -> Legend:
    return ("KEEP", keep), ("HOLD", hold), ("NEXT", next_)


def _within(values: range, value: int) -> int:
    return max(values[0], min(values[-1], value))
