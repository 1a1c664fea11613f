"""Clean edges become taps and long presses here, past the guards that `docs/buttons.md` lists."""

from msgspec.structs import replace

from pi_app.box import keymap
from pi_app.box.moves import commit, perform
from pi_app.box.reversal import reversal
from pi_app.box.state import BoxState, Held, Move
from pi_app.buttons.button import Button
from pi_app.view.model import News


def pressed(box: BoxState, button: Button) -> BoxState:
    asleep = box.now >= box.blanks_at
    box = replace(box, touched=box.now)
    if asleep or (button is Button.KEEP and box.now < box.keep_from):
        return box.holding(button, Held(box.now, spent=True))
    if button.big and (others := _big_buttons_down(box)):
        return _crowded(box, button, others)
    if button.face:
        box = box.holding(button, Held(box.now, spent=True))
        return _act(box, button, keymap.tap(box, button, box.now))
    return box.holding(button, Held(box.now, keymap.long_press(box, button)))


def released(box: BoxState, button: Button) -> BoxState:
    held = box.held[button]
    box = replace(box, held={other: h for other, h in box.held.items() if other != button})
    if held.spent or held.beats:
        return box
    box = replace(box, touched=box.now)
    if held.long and box.now - held.since >= box.panel.timing.tap_ms:
        hint = f"Tap {button.label}, or keep it down: {held.long.label}"
        return perform(box, lambda box: box.say(hint))
    return perform(box, keymap.tap(box, button, held.since))


def turned(box: BoxState, clicks: int) -> BoxState:
    asleep = box.now >= box.blanks_at
    box = replace(box, touched=box.now)
    for _ in range(0 if asleep else abs(clicks)):
        box = perform(box, keymap.click(box, clockwise=clicks > 0))
    return box


def beat_at(held: Held) -> int | None:
    if held.long is None or held.spent:
        return None
    return held.since + held.long.after + held.beats * (held.long.every or 0)


def beat(box: BoxState, button: Button) -> BoxState:
    held = box.held[button]
    if held.long is None or held.long != keymap.long_press(box, button):
        # Faces were typed, or the menu closed, while the button was down.
        return box.holding(button, replace(held, long=None))
    box = _act(replace(box, touched=box.now), button, held.long.move)
    refused = box.notice is not None and box.notice.news is News.REFUSAL
    spent = refused or held.long.every is None
    return box.holding(button, replace(box.held[button], beats=held.beats + 1, spent=spent))


def sticks_at(box: BoxState, held: Held) -> int | None:
    return None if held.stuck else held.since + box.panel.timing.stuck_ms + 1


def stick(box: BoxState, button: Button) -> BoxState:
    held = box.held[button]
    for reverse in reversed(held.reversals):
        box = reverse(box)
    box = commit(box).holding(button, Held(held.since, spent=True, stuck=True))
    return box.refuse(f"{button.label} is stuck down")


def _act(box: BoxState, button: Button, move: Move) -> BoxState:
    """Acts while the button is still down, and so remembers how to take it back."""
    after = perform(box, move)
    held = after.held[button]
    return after.holding(button, replace(held, reversals=(*held.reversals, reversal(box, after))))


def _big_buttons_down(box: BoxState) -> dict[Button, Held]:
    return {button: held for button, held in box.held.items() if button.big and not held.stuck}


def _crowded(box: BoxState, button: Button, others: dict[Button, Held]) -> BoxState:
    for other, held in others.items():
        if box.now - held.since <= box.panel.timing.together_ms:
            box = box.holding(other, replace(held, spent=True))
    return box.holding(button, Held(box.now, spent=True)).refuse("One button at a time")
