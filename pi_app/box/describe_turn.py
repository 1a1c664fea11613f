"""Turns the turn in play into a view: its figures, its dice, what to do next, and the tips."""

from collections import Counter
from itertools import takewhile

from msgspec.structs import replace

from pi_app.box.entry import is_whole_roll
from pi_app.box.menus.questions import may_not_be_lost
from pi_app.box.play import LONG_KEEP_STEPS, can_hold, tap_adds
from pi_app.box.state import BoxState
from pi_app.box.throws import may_be_thrown_again, passes_by_throw
from pi_app.facts.fact import Fact
from pi_app.facts.standing import hold_ends_it, outlook
from pi_app.gamelog.entries import Waiting
from pi_app.rules.actions import Add
from pi_app.rules.game import Game, Phase
from pi_app.rules.house import RULES
from pi_app.rules.referee import is_lost, why_not_hold
from pi_app.rules.scoring import DICE, Faces, combination, keeps, worth
from pi_app.view.button import Button
from pi_app.view.model import DiceView, Kind, Legend, Style, TurnView

_FEWEST_TAUGHT_TURNS, _SEVERAL_TAPS = 4, 3


def turn_view(box: BoxState) -> TurnView:
    game, problem = box.preview
    begun = box.game.turn.begun or bool(box.entry.typed)
    points, needs = game.turn.points, game.needs
    facts = [*_during(box, game, problem), *_hints(box, game)]
    # The urgent ones come first, and otherwise they keep their order.
    prompts = sorted(map(box.wording.prompt, facts), key=lambda prompt: not prompt.urgent)
    return TurnView(
        name=game.player.name,
        begun=begun,
        points=points,
        goal=needs or game.minimum,
        needs=needs - points if needs and needs > points else None,
        dice=_dice(box) if begun else None,
        rolls_left=game.rolls_left if begun and not is_lost(game) else None,
        prompts=tuple(prompts),
        total=box.wording.prompt(Fact(Kind.OWN_TOTAL, points=game.player.score)),
        tips=tuple(map(box.wording.prompt, _tips(box, begun))),
        legend=_legend(box),
    )


def _dice(box: BoxState) -> DiceView | None:
    turn, chosen = box.game.turn, box.chosen
    if turn.tallied and not (chosen or turn.roll):
        return None
    roll = () if box.entry.overrules(box.game) else turn.roll
    if is_whole_roll(typed := box.entry.typed, box.game):
        roll, chosen = typed, chosen if worth(chosen, box.game.rules) else ()
    rolled = tuple(sorted((Counter(roll) - Counter(chosen)).elements()))
    kept = turn.kept[: DICE - len(chosen)]  # If too many were typed, those are the ones to see.
    rolled = rolled[: DICE - len(kept) - len(chosen)]
    in_hand = max(0, (turn.dice or 0) - len(chosen) - len(rolled))
    return DiceView(
        kept, chosen, rolled, in_hand, unsure=roll is turn.roll and box.saved.log.unsure
    )


def doubt(box: BoxState) -> list[Fact]:
    if faces := box.bare_triple:
        return [Fact(Kind.ASK_BARE, faces=faces)]
    asks = box.saved.log.unsure and not (box.entry.typed or box.waiting)
    return [Fact(Kind.UNSURE_BUST if box.game.turn.bust else Kind.UNSURE)] * asks


def _during(box: BoxState, game: Game, problem: str | None) -> list[Fact]:
    if box.bare_triple:
        return [*doubt(box), Fact(Kind.IF_BARE_BUSTS)]
    if box.waiting:
        again = [Fact(Kind.THROWN_AGAIN, game.player.name)] * may_be_thrown_again(box)
        return [*_waiting(box.waiting, game), *again]
    if problem:
        return [Fact(Kind.BAD_KEEP, text=problem[0].upper() + problem[1:])]
    if unsure := doubt(box):
        return [*unsure, Fact(Kind.IF_MISREAD)]
    facts = outlook(game)
    if is_lost(game) and not game.ralph_is_up:
        word = box.wording.short(facts[0])[0]
        if box.tower_ready and box.game.turn.roll and passes_by_throw(game):
            return [Fact(Kind.NEXT_THROWS, game.players[game.following[0]].name, text=word)]
        return [Fact(Kind.PRESS_NEXT, text=word)]
    thrown = box.game.turn.roll and not (box.entry.typed or game.ralph_is_up)
    if thrown and game.turn.hot and not why_not_hold(game):
        return [*facts, Fact(Kind.THROW_ON)]
    return [*facts, *_one_roll(box.chosen if box.entry.typed else (), game)]


def _waiting(throw: Waiting, game: Game) -> list[Fact]:
    dice = "".join(map(str, throw.faces)) + "?" * (not throw.sure)
    if why_not_hold(game):
        return [Fact(Kind.WAITS_FOR_NEXT, text=dice)]
    if game.phase is Phase.FINAL or hold_ends_it(game):
        return [Fact(Kind.THROW_WAITS, text=dice), *outlook(game)]
    return [Fact(Kind.WAITS_FOR_HOLD, text=dice)]


def _hints(box: BoxState, game: Game) -> list[Fact]:
    """Chances are shown only on request, since guessing a safe lead is part of the game."""
    advice = box.advice
    if advice and advice.thinking and (game.ralph_is_up or box.saved.preferences.hints):
        return [Fact(Kind.HINT, text=box.wording.short(Fact(Kind.THINKING))[0])]
    if not (advice and box.saved.preferences.hints) or game.ralph_is_up:
        return []
    begun = box.game.turn.begun or box.entry.typed
    hints = [Fact(Kind.HINT, text=box.wording.short(advice.verdict(game))[0])] if begun else []
    if game.phase is Phase.FINAL or hold_ends_it(game):
        hints.append(replace(advice.chance(game, game.up), kind=Kind.HINT_CHANCE))
    return hints


def _one_roll(typed: Faces, game: Game) -> list[Fact]:
    """A child may type a whole turn at once, and must be told that a set takes one roll."""
    best = next(iter(keeps(typed, game.rules)), ())
    if (points := worth(best, game.rules)) > worth(typed, game.rules):
        return [Fact(Kind.FEWER_DICE, points=points, faces=best)]
    if (rule := combination(typed, game.rules) or "") in RULES:
        return [Fact(Kind.ONE_ROLL, rule=rule)]
    sets = tuple(sorted(face for face in typed if typed.count(face) >= 3))
    return [Fact(Kind.SET_IN_ONE_ROLL, faces=sets)] if sets else []


def _legend(box: BoxState) -> Legend:
    if not _is_teaching(box):
        return ()
    ending = ("HOLD", "bank"), ("NEXT", "bust")
    if box.tower_ready:
        return ("DICE", "throw"), *ending
    if box.panel.face_keys:
        return ("1-6 KEEP", "roll on"), *ending
    return ("KEEP", f"+{tap_adds(box)}"), *ending


def _tips(box: BoxState, begun: bool) -> tuple[Fact, ...]:
    tips = []
    if _only_taps(box):
        tips.append(Fact(Kind.TIP_LONG_KEEP, points=LONG_KEEP_STEPS * box.game.rules.step))
    if begun and can_hold(box) and (asks := may_not_be_lost(box)) | box.panel.face_keys:
        tips.append(Fact(Kind.TIP_MORE if asks else Kind.TIP_MORE_BY_DICE))
    if tips:
        return tuple(tips)
    if not _is_teaching(box):
        return ()
    if begun:
        return (Fact(Kind.TIP_END_TURN),)
    undo = Kind.TIP_UNDO_BUTTON if Button.UNDO in box.panel.buttons else Kind.TIP_UNDO
    return Fact(undo, text=box.panel.label(Button.UNDO)), Fact(Kind.TIP_MENU)


def _is_teaching(box: BoxState) -> bool:
    """Everybody is taught in their first turn of the night, and again after a refusal."""
    early = box.turns_tonight < max(_FEWEST_TAUGHT_TURNS, len(box.game.seated))
    refused = box.notice is not None and box.notice.style is Style.REFUSAL
    return (early or refused) and not box.game.ralph_is_up


def _only_taps(box: BoxState) -> bool:
    """Say whether this turn has been counted with several taps of KEEP and no long press."""
    this_turn = takewhile(lambda record: record.game.turn.begun, box.saved.log.record.backwards())
    *later, first = [record.action for record in this_turn] or [None]
    step = box.game.rules.step
    taps = later == [Add(step)] * len(later) and first in (Add(step), Add(box.game.minimum))
    return taps and len(later) + 1 >= _SEVERAL_TAPS
