"""Ralph is asked only what somebody is going to see, and nothing waits for his answer."""

from msgspec.structs import replace

from pi_app.box.events import Advised, AskRalph
from pi_app.box.keeping import chosen_faces, preview
from pi_app.box.ralph import seat
from pi_app.box.state import BoxState, PendingAdvice
from pi_app.odds.advice import Advice, Strength
from pi_app.rules.actions import Roll
from pi_app.rules.game import Game, Phase
from pi_app.rules.referee import apply, why_not_hold, why_not_roll
from pi_app.rules.scoring import worth


def consult(box: BoxState, asked: bool) -> BoxState:
    """`asked` is true while his page is open."""
    game, counsel = _position(box, asked), box.counsel
    if game is None:
        return replace(box, counsel=None) if counsel else box
    strength = box.saved.preferences.strength if seat.is_up(game) else Strength.BEST
    question = AskRalph(game, strength)
    if counsel and counsel.question == question:
        return box
    return replace(box, counsel=PendingAdvice(question, box.now)).cause(question)


def take_advice(box: BoxState, advised: Advised) -> BoxState:
    counsel, advice = box.counsel, advised.advice
    if counsel is None or counsel.question != advised.question:
        return box
    box = replace(box, counsel=replace(counsel, answered=True, advice=advice))
    if advice and advice.keep and seat.is_up(box.saved.game):
        return replace(box, marked=advice.keep)
    return box


def advice_on_chosen(box: BoxState) -> Advice | None:
    """His answer, if it is about the dice that the board shows as chosen."""
    advice = box.advice
    if advice and advice.keep and sorted(advice.keep) != sorted(chosen_faces(box)):
        return None
    return advice


def hold_ends_it(game: Game) -> bool:
    passes = game.player.score + game.turn.points > game.rules.target
    return game.phase is Phase.PLAYING and passes and why_not_hold(game) is None


def _position(box: BoxState, asked: bool) -> Game | None:
    game = box.saved.game
    if game is None or game.over:
        return None
    if seat.is_up(game):
        return game
    if asked or box.saved.preferences.hints:
        return _with_roll(box) or preview(box)[0]
    wanted = game.phase is Phase.FINAL or (box.served and box.served.watched)
    kept = preview(box)[0]
    return kept if wanted or hold_ends_it(kept) else None


def _with_roll(box: BoxState) -> Game | None:
    """Whoever types every die in hand, idle ones too, wants to know which to keep."""
    game, typed = box.game, box.typed
    if not typed:
        return game
    whole = len(typed) == game.turn.dice and not why_not_roll(game)
    return apply(game, Roll(typed)) if whole and not worth(typed, game.rules) else None
