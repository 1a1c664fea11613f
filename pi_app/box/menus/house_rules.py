"""The House rules menu, which is built from `RULES`."""

from functools import partial

from pi_app.box.menus.widgets import (
    ListPage,
    NumberPage,
    Option,
    PointsPage,
    enter,
    given,
    leave,
    swap,
)
from pi_app.box.state import BoxState
from pi_app.gamelog import commands
from pi_app.rules.house import RULES, Value

_NAMES = sorted(RULES, key=lambda name: not RULES[name].disputed)
_VALUES = {"False": "no", "True": "yes", "next_roll": "next roll", "turn": "all turn"}


def open_rules(box: BoxState) -> BoxState:
    return enter(box, _listing(box))


def _listing(box: BoxState) -> ListPage:
    saved = box.saved
    options = []
    for name in _NAMES:
        rule = RULES[name]
        value = str(getattr(saved.preferences.next_rules, name))
        options.append(Option(rule.label, given(_edit, name), _VALUES.get(value, value), rule.note))
    now = saved.game is None or saved.log.untouched
    return ListPage("House rules" if now else "Rules, next game", tuple(options), verb="change")


def _edit(box: BoxState, name: str) -> BoxState:
    value, values = getattr(box.saved.preferences.next_rules, name), RULES[name].values
    if not isinstance(values, range):
        return _change(name, box, values[(values.index(value) + 1) % len(values)])
    page = NumberPage if values.step == 1 else PointsPage
    return enter(box, page(RULES[name].label, value, values, partial(_dialled, name)))


def _dialled(name: str, box: BoxState, value: int) -> BoxState:
    return _change(name, leave(box), value)


def _change(name: str, box: BoxState, value: Value) -> BoxState:
    rules = box.saved.preferences.next_rules.changed({name: value})
    box = box.with_saved(commands.change_rules(box.saved, rules))
    return swap(box, _listing(box).moved(_NAMES.index(name)))
