"""The one way through: a box, an input and the time give the next box and its effects."""

from collections.abc import Iterable, Iterator
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from pi_app.box import gestures, hearing
from pi_app.box.debounce import Switch
from pi_app.box.events import (
    Advised,
    Edge,
    Effect,
    Input,
    Late,
    PageEvent,
    Requested,
    Saved,
    SaveFailed,
    SelfTest,
    Served,
    Trouble,
    Turned,
)
from pi_app.box.menus import bedtime, phones, ralph, self_test, texts, tonight
from pi_app.box.menus.main import set_up
from pi_app.box.menus.navigation import close
from pi_app.box.moves import commit
from pi_app.box.panel import Panel
from pi_app.box.phones import take_request
from pi_app.box.ralph import asking, turns
from pi_app.box.state import BoxState, Held, Move, Saving
from pi_app.buttons.button import Button
from pi_app.gamelog.saved import SavedState
from pi_app.history.ledger import Ledger
from pi_app.tower.messages import Hello, Throw
from pi_app.view.model import PairingCode


class Step(Struct, frozen=True):
    state: BoxState
    effects: tuple[Effect, ...]
    wake_at: int | None


def initial_state(
    panel: Panel, saved: SavedState, now: int, down: Iterable[Button] = (), luck: int = 0
) -> BoxState:
    """The table at start-up. A button that is already down is stuck."""
    box = commit(BoxState(panel, saved, now, touched=now, luck=luck))
    for button in down:
        box = replace(box, switches=box.switches | {button: Switch(True, True)})
        box = gestures.stick(box.holding(button, Held(now)), button)
    return _settle(box if saved.game else set_up(box))


def step(box: BoxState, event: Input | None, now: int) -> Step:
    """What fell due before the input happens before it, so a late call changes nothing."""
    box = _catch_up(box, now)
    if event:
        box = _catch_up(_settle(_take(box, event)), now)
    wake_at = min((*(due for due, _ in _timers(box)), *_changes_on_show(box)), default=None)
    return Step(replace(box, effects=()), box.effects, wake_at)


def _take(box: BoxState, event: Input) -> BoxState:
    match event:
        case Edge(button, down):
            switch = box.switches.get(button, Switch()).touched(down)
            return replace(box, switches=box.switches | {button: switch})
        case Turned(clicks):
            return gestures.turned(box, clicks)
        case Saved(revision):
            behind = revision < (box.saving.turn_end or 0)
            saving = replace(box.saving, failing=False) if behind else Saving()
            return hearing.acknowledge(replace(box, saving=saving), revision)
        case SaveFailed():
            saving = replace(box.saving, failing=True)
            return hearing.acknowledge(replace(box, saving=saving), None)
        case Hello():
            return hearing.hear_hello(box, event)
        case Throw():
            return hearing.hear_throw(box, event)
        case Advised():
            return asking.take_advice(box, event)
        case Requested():
            return take_request(box, event)
        case Served():
            return replace(box, served=event)
        case _:
            return _open_page(box, event)


def _open_page(box: BoxState, tidings: PageEvent) -> BoxState:
    match tidings:
        case PairingCode():
            return phones.invite(box, tidings)
        case Ledger():
            return tonight.show(box, tidings)
        case Late():
            return bedtime.note_the_hour(box)
        case Trouble():
            return texts.report(box, tidings)
        case SelfTest():
            return self_test.begin(box)


def _settle(box: BoxState) -> BoxState:
    """The tower and Ralph hear of whatever has changed."""
    asked = ralph.is_asked(box)
    box = asking.consult(hearing.tell_mark(box), asked)
    return ralph.refresh(box) if asked else box


def _catch_up(box: BoxState, now: int) -> BoxState:
    now = max(now, box.now)
    while timer := min(_timers(box), key=lambda timer: timer[0], default=None):
        due, move = timer
        if due > now:
            break
        box = _settle(move(replace(box, now=max(due, box.now))))
    return box if now == box.now else replace(box, now=now)


def _timers(box: BoxState) -> Iterator[tuple[int, Move]]:
    for button, switch in box.switches.items():
        if (due := switch.flips_at) is not None:
            yield due, partial(_flip, button=button)
    for button, held in box.held.items():
        if (due := gestures.beat_at(held)) is not None:
            yield due, partial(gestures.beat, button=button)
        if (due := gestures.sticks_at(box, held)) is not None:
            yield due, partial(gestures.stick, button=button)
    if box.menu and box.saved.game:
        yield box.dims_at, close  # a menu that was left open hides the scores
    if (due := turns.due(box)) is not None:
        yield due, turns.play
    if (due := self_test.due(box)) is not None:
        yield due, self_test.give_up
    if box.bedtime_at is not None and not box.menu:
        yield box.bedtime_at, bedtime.warn


def _changes_on_show(box: BoxState) -> Iterator[int]:
    moments = [box.dims_at, box.blanks_at, box.saving.patience_ends, box.notice_until]
    moments.append(box.tower.silent_at)
    moments += (held.since + box.panel.timing.tap_ms for held in box.held.values())
    return (moment for moment in moments if moment > box.now)


def _flip(box: BoxState, button: Button) -> BoxState:
    switch, timing = box.switches[button], box.panel.timing
    deaf = timing.debounce_ms
    if switch.pin_down and button.big:
        deaf = max(deaf, timing.together_ms)  # a tap must not act before it is known to be alone
    box = replace(box, switches=box.switches | {button: switch.flipped(box.now + deaf)})
    return (gestures.pressed if switch.pin_down else gestures.released)(box, button)
