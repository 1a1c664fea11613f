"""Asking Ralph, and giving him a seat."""

from collections.abc import Callable

from msgspec.structs import replace

from pi_app.box.events import Sound
from pi_app.box.menus.navigation import close, enter, swap
from pi_app.box.menus.pages import Listing, Option, given
from pi_app.box.ralph import seat, words
from pi_app.box.state import BoxState
from pi_app.gamelog import commands
from pi_app.odds.advice import Strength
from pi_app.rules.refusal import Refused

_STRENGTHS = {
    Strength.EASY: "holds as soon as he may",
    Strength.STEADY: "plays for points",
    Strength.BEST: "plays to win",
}


class _Answers(Listing, frozen=True):
    """Filled in afresh whenever the game or his answer changes."""


def ask(box: BoxState) -> BoxState:
    if box.saved.game is None or box.game.over:
        raise Refused("No game is on")
    if is_asked(box):
        return close(box)
    seat.check_not_his_turn(box.game)
    return enter(box, _Answers("Ralph says", _options(box), verb="done")).sound(Sound.ACCEPTED)


def is_asked(box: BoxState) -> bool:
    return bool(box.menu) and isinstance(box.menu[-1], _Answers)


def refresh(box: BoxState) -> BoxState:
    page, options = box.menu[-1], _options(box)
    if not isinstance(page, _Answers) or page.options == options:
        return box
    return swap(box, replace(page, options=options, cursor=0))


def how_strong(box: BoxState, then: Callable[[BoxState], BoxState]) -> BoxState:
    def chosen(box: BoxState, strength: Strength) -> BoxState:
        preferences = replace(box.saved.preferences, strength=strength)
        return then(replace(box, saved=commands.prefer(box.saved, preferences)))

    options = (
        Option(strength.title(), given(chosen, strength), note=note)
        for strength, note in _STRENGTHS.items()
    )
    usual = list(_STRENGTHS).index(box.saved.preferences.strength)
    return enter(box, Listing("Ralph plays", tuple(options), usual))


def _options(box: BoxState) -> tuple[Option, ...]:
    counsel = box.counsel
    if counsel is None or counsel.advice is None:
        failed = counsel is None or counsel.answered
        return (Option("No idea, sorry" if failed else "Thinking...", close),)
    game, advice = counsel.question.game, counsel.advice
    verdict, reason = words.verdict(advice), words.reason(game, advice)
    # Not all displays show notes, so a surprising pass gives its reason in a row too.
    said = [verdict, reason] if words.would_pass(advice) else [verdict]
    rows = [*((text[0].upper() + text[1:], "") for text in said), *words.chances(game, advice)]
    return tuple(Option(label, _follow, value, reason) for label, value in rows)


def _follow(box: BoxState) -> BoxState:
    """His keep is left chosen, so that a roll typed whole need not be rubbed out."""
    keep = box.advice.keep if box.advice else None
    if keep:
        box = replace(box, typed=keep) if box.typed else replace(box, marked=keep)
    return close(box)
