"""The turn in play, in the players' words."""

from collections import Counter
from math import ceil

from pi_app.box.play import SMALL_STEP
from pi_app.box.ralph import advice_on_chosen, hold_ends_it
from pi_app.box.state import BoxState
from pi_app.box.throws import passes_by_throw
from pi_app.odds.advice import Advice
from pi_app.rules.game import Game, Phase
from pi_app.rules.referee import is_lost, why_not_hold
from pi_app.rules.refusal import count
from pi_app.rules.scoring import (
    DICE,
    THREE_PAIRS_POINTS,
    Faces,
    is_straight,
    spelt,
    triple_points,
    worth,
)
from pi_app.view import advice as words
from pi_app.view.model import DiceView, Legend, Line, TurnView


def turn_view(box: BoxState) -> TurnView:
    game, problem = box.preview
    begun = box.game.turn.begun or bool(box.entry.typed)
    points, needs = game.turn.points, game.needs
    return TurnView(
        name=game.player.name,
        begun=begun,
        points=points,
        goal=needs or game.minimum,
        needs=needs - points if needs and needs > points else None,
        dice=_dice(box) if begun else None,
        lines=tuple(_during(box, game, problem) if begun else _before(box)),
        legend=() if begun or game.ralph_is_up else _legend(box),
    )


def _dice(box: BoxState) -> DiceView | None:
    turn, chosen = box.game.turn, box.chosen
    if turn.tallied and not (chosen or turn.roll):
        return None
    roll = () if box.entry.overrules(box.game) else turn.roll
    rolled = tuple(sorted((Counter(roll) - Counter(chosen)).elements()))
    kept = turn.kept[: DICE - len(chosen)]  # too many typed: show what is wrong
    rolled = rolled[: DICE - len(kept) - len(chosen)]
    in_hand = max(0, (turn.dice or 0) - len(chosen) - len(rolled))
    return DiceView(kept, chosen, rolled, in_hand, unsure=bool(roll) and box.saved.log.unsure)


def _legend(box: BoxState) -> Legend:
    ending = ("HOLD", "bank"), ("NEXT", "bust")
    if box.tower_ready:
        return ("DICE", "roll"), *ending
    if box.panel.face_keys:
        return ("1-6", "dice kept"), ("KEEP", "roll"), *ending
    step = box.game.minimum if box.panel.first_tap_jumps else SMALL_STEP
    return ("KEEP", f"+{step}"), *ending


def _before(box: BoxState) -> list[Line]:
    game = box.game
    goal = [_quarry(game), *_chance(box, game)] if game.needs else [Line(_short_of(game))]
    if last := next(box.saved.log.turns(), None):
        outcome = f"+{last.banked}" if last.banked else "bust"
        return [*goal, Line(f"{{}} {outcome}", game.players[last.seat].name)]
    return [*goal, Line(f"HOLD {ceil(box.panel.timing.menu_ms / 1000)}s: menu")]


def _during(box: BoxState, game: Game, problem: str | None) -> list[Line]:
    if box.entry.waiting:
        dice = spelt(box.entry.waiting.faces).replace(" ", "") + "?" * (not box.entry.waiting.sure)
        waits = Line(f"{dice} waits", urgent=True)
        if why_not_hold(game):
            return [waits, Line("for NEXT", urgent=True)]
        decisive = hold_ends_it(game) or game.phase is Phase.FINAL
        return [waits, *(_outlook(box, game) if decisive else [Line("for HOLD", urgent=True)])]
    if problem:
        return [Line(problem), *_hint(box)]
    if is_lost(game):
        return _lost(box, game)
    combination = _spelt_out(box.entry.typed, game)
    warning = [Line(combination, urgent=True)] if combination else []
    if box.game.turn.roll and not box.entry.typed:
        warning = _about_the_throw(box, game)
    rolls = _rolls(game, thrown=bool(box.game.turn.roll))
    return [*warning, *rolls, *_outlook(box, game), *_chance(box, game), *_hint(box)]


def _lost(box: BoxState, game: Game) -> list[Line]:
    word = "short" if not game.turn.bust else "BUST?" if box.saved.log.unsure else "BUST"
    if game.ralph_is_up:
        return [Line(word, urgent=True)]
    thrown = box.tower_ready and bool(box.game.turn.roll) and word != "BUST?"
    if thrown and passes_by_throw(game):
        return [
            Line(word, urgent=True),
            Line("{} throws", game.players[game.seats_after(game.up)[0]].name),
        ]
    return [Line(f"{word}: NEXT".replace("?:", "?"), urgent=True)]


def _about_the_throw(box: BoxState, game: Game) -> list[Line]:
    if box.saved.log.unsure:
        return [Line("Read right?", urgent=True)]
    if game.turn.hot and not (why_not_hold(game) or game.ralph_is_up):
        return [Line("HOLD, or throw on", urgent=True)]
    return []


def _hint(box: BoxState) -> list[Line]:
    advice = box.advice
    if not (advice and box.saved.preferences.hints) or box.game.ralph_is_up:
        return []
    return [Line(f"Ralph: {words.verdict(advice)}", urgent=True)]


def _chance(box: BoxState, game: Game) -> list[Line]:
    """The line is there before his answer is, so that the board does not jump."""
    advice, failed = box.advice, box.ralph and box.ralph.answered and not box.advice
    won = len(game.to_play) == 1 and game.turn.points >= (game.needs or 0)
    if game.phase is not Phase.FINAL or won or failed:
        return []
    return [Line(f"chance {words.percent(advice.win[game.up], advice) if advice else '...'}")]


def _rolls(game: Game, thrown: bool) -> list[Line]:
    """In the chase the large number is the need, so the points go here."""
    left, points = game.rolls_left, game.turn.points
    if points < (game.needs or 0):
        return [Line(f"+{points} so far" if left is None else f"+{points}, {count(left, 'roll')}")]
    return [] if left is None or (thrown and game.turn.hot) else [Line(f"rolls left: {left}")]


def _outlook(box: BoxState, game: Game) -> list[Line]:
    """What a hold would do, or how far off one is."""
    points = game.turn.points
    total = game.player.score + points
    lead = total - game.rival.score
    can_hold = why_not_hold(game) is None
    if game.phase is Phase.FINAL:
        return _chase(game, lead, can_hold)
    if points < game.minimum:
        return [Line(_short_of(game))]
    if not can_hold:
        return [Line("must roll again")]
    if hold_ends_it(game):
        return [Line("HOLD ends it", urgent=True), *_lead(lead, advice_on_chosen(box))]
    return [Line(f"HOLD for {total}")]


def _lead(lead: int, advice: Advice | None) -> list[Line]:
    if advice is None or advice.lead_survives is None:
        return [Line(f"{lead} ahead", urgent=True)]
    survives = words.percent(advice.lead_survives, advice)
    return [
        Line(f"{lead} up: {survives}", urgent=True),
        Line(f"90% at {advice.safe_score}", urgent=True),
    ]


def _chase(game: Game, lead: int, can_hold: bool) -> list[Line]:
    last = len(game.to_play) == 1
    if can_hold and lead > 0:
        verdict = "HOLD wins" if last else "HOLD leads"
        return [Line(verdict, urgent=True), Line(f"by {lead}", urgent=True)]
    lines = [_quarry(game)]
    if can_hold and lead == 0 and game.rules.tie == "split":
        return [Line("HOLD ties", urgent=True), *lines]
    if can_hold and last:
        return [Line("HOLD loses", urgent=True), *lines]
    return lines


def _quarry(game: Game) -> Line:
    ahead = game.player.score > game.rival.score  # a correction can do that
    return Line("ahead of {}" if ahead else "to beat {}", game.rival.name)


def _short_of(game: Game) -> str:
    return f"{game.minimum - game.turn.points} to {'hold' if game.player.open else 'open'}"


def _spelt_out(typed: Faces, game: Game) -> str | None:
    """A child may type a whole turn at once, so say that a combination takes one roll."""
    counts = Counter(typed)
    triples = [face for face, number in counts.items() for _ in range(number // 3)]
    points = worth(typed, game.rules)
    if is_straight(typed):
        what = "a straight"
    elif points == THREE_PAIRS_POINTS and all(number % 2 == 0 for number in counts.values()):
        what = "three pairs"
    elif len(triples) == 2:
        what = "two triples"
    elif triples:
        what, points = f"three {triples[0]}s", triple_points(triples[0])
    else:
        return None
    return f"{what} in ONE roll: {points}"
