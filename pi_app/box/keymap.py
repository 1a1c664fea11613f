"""Which move a tap, a long press or a click of the knob stands for just now."""

from functools import partial

from pi_app.box import playing
from pi_app.box.menus import navigation, ralph, self_test
from pi_app.box.menus.main import open_menu
from pi_app.box.menus.pages import Adder
from pi_app.box.state import BoxState, LongPress, Move
from pi_app.buttons.button import Button

_IN_PLAY: dict[Button, Move] = {
    Button.KEEP: playing.tap_keep,
    Button.HOLD: playing.tap_hold,
    Button.KNOB: playing.tap_hold,
    Button.NEXT: playing.tap_next,
    Button.UNDO: playing.undo,
    Button.RALPH: ralph.ask,
}
_IN_MENU: dict[Button, Move] = {
    Button.KEEP: navigation.choose,
    Button.KNOB: navigation.choose,
    Button.HOLD: navigation.back,
    Button.UNDO: navigation.back,
    Button.NEXT: navigation.forwards,
    Button.RALPH: ralph.ask,
}


def tap(box: BoxState, button: Button, since: int) -> Move:
    if self_test.is_on(box):
        return partial(self_test.pressed, button=button)
    if face := button.face:
        return partial(navigation.type_digit if box.menu else playing.type_face, face=face)
    if box.menu:
        return _IN_MENU[button]
    if since <= box.forgiven.get(button, -1):
        return _habit
    return _IN_PLAY[button]


def long_press(box: BoxState, button: Button) -> LongPress | None:
    """None where the button is a tap however long it is down."""
    if self_test.is_on(box) and button is not Button.HOLD:
        return None
    return _long_in_menu(box, button) if box.menu else _long_in_play(box, button)


def click(box: BoxState, clockwise: bool) -> Move:
    if self_test.is_on(box):
        return partial(self_test.turned, clockwise=clockwise)
    if box.menu:
        return partial(navigation.turn, clicks=1 if clockwise else -1)
    return playing.click_up if clockwise else playing.click_down


def _long_in_play(box: BoxState, button: Button) -> LongPress | None:
    timing, game = box.panel.timing, box.game
    match button:
        case Button.KEEP if not (box.typed or box.waiting or game.turn.roll or game.over):
            return LongPress(playing.long_keep, timing.tap_ms, timing.repeat_ms)
        case Button.HOLD | Button.KNOB:
            return LongPress(open_menu, timing.menu_ms, label="menu")
        case Button.NEXT:
            return LongPress(playing.undo, timing.undo_ms, label="undo")
    return None


def _long_in_menu(box: BoxState, button: Button) -> LongPress | None:
    timing, page = box.panel.timing, box.menu[-1]
    match button:
        case Button.NEXT:
            return LongPress(navigation.backwards, timing.tap_ms, timing.scroll_ms)
        case Button.KEEP if isinstance(page, Adder) and page.step:
            return LongPress(navigation.choose, timing.tap_ms, timing.scroll_ms)
        case Button.HOLD if box.saved.game:
            return LongPress(navigation.close, timing.menu_ms, label="game")
    return None


def _habit(box: BoxState) -> BoxState:
    """It clears the notice; or if that has gone by itself, says why nothing happened."""
    return box if box.now < box.notice_until else box.say("The dice have passed already")
