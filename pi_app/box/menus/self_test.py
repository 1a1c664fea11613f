"""The self-test. It asks for each button in turn, under a pattern that shows a wrong driver."""

from pi_app.box.menus import widgets
from pi_app.box.menus.widgets import enter, swap
from pi_app.box.state import BoxState
from pi_app.text import Refused
from pi_app.view.button import Button
from pi_app.view.model import PatternView, TextView

_WAIT_MS = 10_000  # A dead button must not trap the builder.
_RIGHT, _LEFT = "knob right", "knob left"


class _TestPage(widgets.StaticPage, frozen=True):
    to_do: tuple[str, ...]
    since: int
    failed: tuple[str, ...]


class Outcome(widgets.StaticPage, frozen=True):
    shown: TextView
    passed: bool


def begin(box: BoxState) -> BoxState:
    knob = (_RIGHT, _LEFT) if box.panel.knob else ()
    to_do = (*map(box.panel.label, box.panel.buttons), *knob)
    return enter(box.woken(), _check(to_do, box.now, ()))


def is_on(box: BoxState) -> bool:
    return _open(box) is not None


def wanted(box: BoxState) -> frozenset[Button]:
    check, panel = _open(box), box.panel
    return frozenset(b for b in panel.buttons if check and panel.label(b) == check.to_do[0])


def due(box: BoxState) -> int | None:
    check = _open(box)
    return check.since + _WAIT_MS if check else None


def pressed(box: BoxState, button: Button) -> BoxState:
    return _received(box, box.panel.label(button))


def turned(box: BoxState, clockwise: bool) -> BoxState:
    return _received(box, _RIGHT if clockwise else _LEFT)


def give_up(box: BoxState) -> BoxState:
    return _go_on(box, works=False)


def _open(box: BoxState) -> _TestPage | None:
    page = box.menu[-1] if box.menu else None
    return page if isinstance(page, _TestPage) else None


def _check(to_do: tuple[str, ...], since: int, failed: tuple[str, ...]) -> _TestPage:
    verb = "turn" if to_do[0] in (_RIGHT, _LEFT) else "press"
    return _TestPage(PatternView(f"{verb} {to_do[0]}"), to_do, since, failed)


def _received(box: BoxState, what: str) -> BoxState:
    check = _open(box)
    if check is None or what != check.to_do[0]:
        raise Refused(f"That was {what}")
    return _go_on(box, works=True).sound()


def _go_on(box: BoxState, works: bool) -> BoxState:
    check = _open(box)
    assert check
    box = box.woken()
    failed = check.failed if works else (*check.failed, check.to_do[0])
    if check.to_do[1:]:
        return swap(box, _check(check.to_do[1:], box.now, failed))
    verdict = f"Nothing came from {', '.join(failed)}. Check the wires and the pin numbers."
    shown = TextView("Self-test", verdict if failed else "Every button works.", (("KEEP", "OK"),))
    return swap(box, Outcome(shown, passed=not failed))
