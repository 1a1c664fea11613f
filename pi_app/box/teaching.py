"""Decides when the display teaches the buttons: early in a night, and at the moment of need."""

from itertools import takewhile

from pi_app.box.play import LONG_KEEP_STEPS
from pi_app.box.state import BoxState
from pi_app.buttons.button import Button
from pi_app.rules.actions import Add
from pi_app.view.model import Legend, News
from pi_app.view.prompts import Prompt, PromptKind

_FEWEST_TAUGHT_TURNS = 4
_SEVERAL_TAPS = 3


def legend(box: BoxState) -> Legend:
    if not _is_teaching(box):
        return ()
    ending = ("HOLD", "bank"), ("NEXT", "bust")
    if box.tower_ready:
        return ("DICE", "throw"), *ending
    if box.panel.face_keys:
        return ("1-6 KEEP", "roll on"), *ending
    jumps = box.panel.first_tap_jumps and not box.game.turn.begun
    return ("KEEP", f"+{box.game.minimum if jumps else box.game.rules.step}"), *ending


def tips(box: BoxState, begun: bool) -> tuple[Prompt, ...]:
    if _only_taps(box):
        return (Prompt(PromptKind.TIP_LONG_KEEP, LONG_KEEP_STEPS * box.game.rules.step),)
    if not _is_teaching(box):
        return ()
    if begun:
        return (Prompt(PromptKind.TIP_END_TURN),)
    undo = PromptKind.TIP_UNDO_BUTTON if Button.UNDO in box.panel.buttons else PromptKind.TIP_UNDO
    return Prompt(undo), Prompt(PromptKind.TIP_MENU)


def _is_teaching(box: BoxState) -> bool:
    """Everybody is taught in their first turn of the night, and again after a refusal."""
    early = box.turns_tonight < max(_FEWEST_TAUGHT_TURNS, len(box.game.seated))
    refused = box.notice is not None and box.notice.news is News.REFUSAL
    return (early or refused) and not box.game.ralph_is_up


def _only_taps(box: BoxState) -> bool:
    """Say whether this turn has been counted with several taps of KEEP and no long press."""
    actions = (record.action for record in box.saved.log.record.backwards())
    step = box.game.rules.step
    taps = sum(1 for _ in takewhile(lambda action: action == Add(step), actions))
    return taps >= _SEVERAL_TAPS and taps * step == box.game.turn.points
