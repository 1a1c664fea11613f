"""Which transition a tap, a long press or a click of the knob makes just now.

Face keys and long presses act while the button is still down, before anyone can know that it is
stuck. So each of them is bound with the way to reverse it, which runs if the button stays down.
"""

from collections.abc import Callable
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from pi_app.box import play
from pi_app.box.gestures import Gesture, HeldButton, LongPress
from pi_app.box.menus import advice, games, questions, self_test, spelling, widgets
from pi_app.box.menus.main import open_menu
from pi_app.box.play import commit, perform
from pi_app.box.state import BoxState, Guards, Transition
from pi_app.gamelog import commands
from pi_app.view.button import Button
from pi_app.view.model import Style

_IN_PLAY: dict[Button, Transition] = {
    Button.KEEP: questions.tap_keep,
    Button.HOLD: questions.tap_hold,
    Button.KNOB: questions.tap_hold,
    Button.NEXT: questions.tap_next,
    Button.UNDO: play.undo,
    Button.RALPH: advice.ask,
    Button.UP: partial(play.turn_knob, clockwise=True),
    Button.DOWN: partial(play.turn_knob, clockwise=False),
}
_IN_MENU: dict[Button, Transition] = {
    Button.KEEP: widgets.choose,
    Button.KNOB: widgets.choose,
    Button.HOLD: widgets.back,
    Button.UNDO: widgets.back,
    Button.NEXT: widgets.forwards,
    Button.RALPH: advice.ask,
    Button.UP: partial(widgets.tilt_stick, up=True),
    Button.DOWN: partial(widgets.tilt_stick, up=False),
}
_IN_SPELLING: dict[Button, Transition] = {
    button: partial(spelling.pick, third=third)
    for third, button in enumerate((Button.KEEP, Button.HOLD, Button.NEXT))
}


class _Binding(Struct, frozen=True):
    """What a button does while it is down."""

    act: Transition
    # It is given the state before the act, the state after it, and the state now.
    reverse: Callable[[BoxState, BoxState, BoxState], BoxState]
    long: LongPress | None = None


def take_gesture(box: BoxState) -> BoxState:
    """Carry out the gesture that has fallen due."""
    gestures, gesture, held = box.gestures.advance()
    box, button = replace(box, gestures=gestures), held.button
    match gesture:
        case Gesture.DOWN:
            return _pressed(replace(box, guards=box.guards.with_reversals(button)), held)
        case Gesture.CROWDED:
            box = replace(box, guards=box.guards.with_reversals(button))
            return box.woken().refuse("One button at a time")
        case Gesture.TAP:
            return _tapped(box, held)
        case Gesture.CUT_SHORT if box.menu:
            return _tapped(box, held)
        case Gesture.LONG:
            return _kept_down(box, held)
        case Gesture.CUT_SHORT if held.long:
            hint = f"Tap {box.panel.label(button)}, or keep it down: {held.long.name}"
            return perform(box.woken(), lambda box: box.say(hint))
        case Gesture.STUCK:
            return stuck(box, button)
    return box


def turn_knob(box: BoxState, clicks: int) -> BoxState:
    asleep, box = box.now >= box.blanks_at, box.woken()
    box = widgets.leave(box) if _question(box) else box
    for _ in range(0 if asleep else abs(clicks)):
        if self_test.is_on(box):
            box = perform(box, partial(self_test.turned, clockwise=clicks > 0))
        else:
            turn = widgets.turn_knob if box.menu else play.turn_knob
            box = perform(box, partial(turn, clockwise=clicks > 0))
    return box


def stuck(box: BoxState, button: Button) -> BoxState:
    for reverse in reversed(box.guards.reversals.get(button, ())):
        box = reverse(box)
    return commit(box).refuse(f"{box.panel.label(button)} is stuck down")


def _pressed(box: BoxState, held: HeldButton) -> BoxState:
    button = held.button
    asked = _question(box)
    if asked and _answer_to(asked, button) is None and not _is_habit(box, held):
        box, asked = widgets.leave(box), None
    # A finger that bounces must not end two turns. Other buttons are often tapped that fast.
    doubled = held.rested is not None and held.rested < box.panel.timing.double_ms
    ignored = (
        box.now >= box.blanks_at
        or (button is Button.KEEP and held.since < box.guards.keep_from)
        or (doubled and button.ends_turn and (asked or not box.menu))
    )
    if ignored or button.face:
        box = replace(box.woken(), gestures=box.gestures.spend(button))
        return box if ignored else _act_while_down(box, button, _face(box, button))
    binding = _long_press(box, button)
    return replace(
        box.woken(), gestures=box.gestures.arm(button, binding.long if binding else None)
    )


def _tapped(box: BoxState, held: HeldButton) -> BoxState:
    after = perform(box.woken(), _tap(box, held))
    guards = after.guards
    if guards.turn_end is not box.guards.turn_end:
        guards = guards.ended_by(guards.clients.get(held.button, ""))
    if _asks_anew(box, after):
        guards = guards.ignoring_keep(max(guards.keep_from, box.now + box.panel.timing.double_ms))
    return replace(after, guards=guards)


def _asks_anew(before: BoxState, after: BoxState) -> bool:
    """Say whether a second tap of KEEP would answer something that nobody has had time to read."""
    if len(before.menu) != len(after.menu) or _question(before):
        return not (_question(after) and after.notice)
    if before.waiting and not after.waiting:
        return True
    if after.menu:
        return isinstance(after.menu[-1], games.LineUpPage) and after.menu[-1].cursor == 0
    return before.saved.log.unsure and not after.saved.log.unsure


def _kept_down(box: BoxState, held: HeldButton) -> BoxState:
    binding = _long_press(box, held.button)
    if binding is None or binding.long != held.long:
        # Faces were typed, a throw landed or the menu closed while it was down. So it is a tap.
        return replace(box, gestures=box.gestures.disarm(held))
    return _act_while_down(box.woken(), held.button, binding)


def _act_while_down(box: BoxState, button: Button, binding: _Binding) -> BoxState:
    after = perform(box, binding.act)
    if after.notice and after.notice.style is Style.REFUSAL:
        return replace(after, gestures=after.gestures.spend(button))
    # The states that are kept for the reversal must not hold on to the ones before them.
    states = (replace(state, guards=Guards()) for state in (box, after))
    earlier, reverse = box.guards.reversals[button], partial(binding.reverse, *states)
    return replace(after, guards=after.guards.with_reversals(button, *earlier, reverse))


def _tap(box: BoxState, held: HeldButton) -> Transition:
    asked, covered = _question(box), box.now < box.notice_until
    if self_test.is_on(box):
        return partial(self_test.pressed, button=held.button)
    if asked and (answer := _answer_to(asked, held.button)):
        # Nobody can have read a question that a notice covers, so the tap only clears that.
        return lambda box: box if covered else answer(widgets.leave(box))
    if box.menu and not asked:
        spells = isinstance(box.menu[-1], spelling.NamePage) and held.button in _IN_SPELLING
        return (_IN_SPELLING if spells else _IN_MENU)[held.button]
    if asked or _is_habit(box, held):
        # The tap clears the notice. If that has gone, it says why nothing happened.
        return lambda box: box if covered or asked else box.say("The dice have passed already")
    if held.button is Button.KEEP and widgets.reminder_due(box) is not None:
        return widgets.remind
    return _IN_PLAY[held.button]


def _is_habit(box: BoxState, held: HeldButton) -> bool:
    return held.since <= box.guards.habits.get(held.button, -1)


def _question(box: BoxState) -> widgets.Question | None:
    page = box.menu[-1] if box.menu else None
    return page if isinstance(page, widgets.Question) else None


def _answer_to(question: widgets.Question, button: Button) -> Transition | None:
    return question.answers.get(Button.HOLD if button is Button.KNOB else button)


def _face(box: BoxState, button: Button) -> _Binding:
    if self_test.is_on(box):
        return _Binding(partial(self_test.pressed, button=button), _restore_menu)
    if box.menu and not questions.is_more(box):
        return _Binding(partial(games.type_count, face=int(button)), _restore_menu)
    return _Binding(lambda box: play.type_face(widgets.close(box), int(button)), _untype)


def _long_press(box: BoxState, button: Button) -> _Binding | None:
    timing, entry = box.panel.timing, box.entry
    if asked := _question(box):
        # A question with no legend was not asked for, so it leaves the long presses alone.
        if getattr(asked.shown, "legend", ()):
            return None
    elif box.menu:
        return None if self_test.is_on(box) and button is not Button.HOLD else _in_menu(box, button)
    match button:
        case Button.KEEP | Button.UP if not (
            entry.typed or box.waiting or box.game.turn.roll or box.game.over
        ):
            adding = LongPress("add", timing.tap_ms, timing.repeat_ms, speeds_up=True)
            return _Binding(play.long_keep, _take_back, adding)
        case Button.HOLD | Button.KNOB if not play.can_hold(box):
            return _Binding(
                lambda box: open_menu(widgets.close(box)),
                _restore_menu,
                LongPress("menu", timing.menu_ms),
            )
        case Button.NEXT:
            return _Binding(
                lambda box: play.undo(widgets.close(box)), _redo, LongPress("undo", timing.undo_ms)
            )
    return None


def _in_menu(box: BoxState, button: Button) -> _Binding | None:
    timing, page = box.panel.timing, box.menu[-1]
    repeating = LongPress("repeat", timing.tap_ms, timing.scroll_ms)
    match button:
        case Button.UP | Button.DOWN:
            return _Binding(_IN_MENU[button], _restore_menu, repeating)
        case Button.NEXT if isinstance(page, spelling.NamePage):
            return _Binding(widgets.back, _restore_menu, LongPress("back", timing.tap_ms))
        case Button.NEXT:
            return _Binding(widgets.backwards, _restore_menu, repeating)
        case Button.KEEP if isinstance(page, widgets.PointsPage) and page.step:
            return _Binding(widgets.choose, _restore_menu, repeating)
        case Button.HOLD if box.saved.game or box.menu[1:]:
            return _Binding(widgets.close, _restore_menu, LongPress("leave", timing.menu_ms))
    return None


# Each reversal leaves alone whatever somebody has done on top of the stuck button's act.


def _restore_menu(before: BoxState, after: BoxState, box: BoxState) -> BoxState:
    return replace(box, menu=before.menu) if box.menu == after.menu else box


def _untype(before: BoxState, after: BoxState, box: BoxState) -> BoxState:
    typed, length = box.entry.typed, len(after.entry.typed)
    if typed[:length] != after.entry.typed:
        return box
    return box.entering(box.entry.typing(before.entry.typed + typed[length:]))


def _take_back(before: BoxState, after: BoxState, box: BoxState) -> BoxState:
    on_top = box.saved.log.record.press == after.saved.log.record.press
    return box.with_saved(commands.undo(box.saved)) if on_top else box


def _redo(before: BoxState, after: BoxState, box: BoxState) -> BoxState:
    if box.saved.revision != after.saved.revision:
        return box
    if after.saved.revision == before.saved.revision:
        return box.entering(before.entry) if box.entry == after.entry else box
    return replace(box, saved=commands.redo(box.saved, before.saved), entry=before.entry)
