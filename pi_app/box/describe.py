"""Turns the box's state into a view."""

from operator import attrgetter, is_

from msgspec.structs import replace

from pi_app.box.describe_turn import turn_view
from pi_app.box.menus import self_test
from pi_app.box.menus.widgets import Question
from pi_app.box.play import can_hold
from pi_app.box.state import BoxState
from pi_app.facts.fact import Fact, Kind
from pi_app.facts.standing import who_is_up
from pi_app.gamelog.entries import BRIGHTEST
from pi_app.rules.game import Game, Phase
from pi_app.rules.referee import is_lost
from pi_app.view.button import Button
from pi_app.view.model import Bar, ChaseStatus, PageView, ResultView, Standing, TurnView, View

_DIMMED = 0.02
_NOT_IN_SCENE = {"now", "touched", "gestures", "guards", "saving", "tower"}
_scene_fields = attrgetter(*set(BoxState.__struct_fields__) - _NOT_IN_SCENE)
_BIG = Button.KEEP, Button.HOLD, Button.NEXT


def view_of(box: BoxState, earlier: tuple[BoxState, View] | None = None) -> View:
    """Most steps only move time or a button, and can keep the scene of an `earlier` view."""
    return replace(
        earlier[1] if earlier and _has_same_scene(earlier[0], box) else _scene(box),
        since=box.touched,
        notice=box.notice if box.now < box.notice_until else None,
        latest_notice=box.notice,
        bar=_bar(box),
        warnings=tuple(box.wording.short(fault)[0] for fault in faults(box)),
        light=_light(box),
        resting=box.now >= box.dims_at,
    )


def _scene(box: BoxState) -> View:
    game = box.saved.game
    return View(
        main=_main(box),
        standings=_standings(game) if game else (),
        seats=tuple(player.name for player in game.players) if game else (),
        since=box.touched,
        lamps=_lamps(box) if box.now < box.blanks_at else frozenset(),
        target=game.rules.target if game else 0,
    )


def _has_same_scene(old: BoxState, new: BoxState) -> bool:
    return (
        all(map(is_, _scene_fields(old), _scene_fields(new)))
        and old.tower_ready == new.tower_ready
        and (old.now < old.blanks_at) == (new.now < new.blanks_at)
    )


def _main(box: BoxState) -> TurnView | ResultView | PageView:
    if box.menu:
        return box.menu[-1].view()
    return _result(box) if box.game.over else turn_view(box)


def _standings(game: Game) -> tuple[Standing, ...]:
    leaders = game.winners or [seat for seat in game.leaders if game.players[seat].open]

    def standing(seat: int) -> Standing:
        player, chase = game.players[seat], None
        if seat in game.to_play:
            chase = ChaseStatus.TO_PLAY
        elif game.phase is Phase.FINAL and seat not in leaders:
            chase = ChaseStatus.OUT
        up = seat == game.up and not game.over
        return Standing(player.name, player.score, player.open, up, seat in leaders, chase)

    return tuple(map(standing, game.ranking))


def _result(box: BoxState) -> ResultView:
    won = who_is_up(box.game)[-1]
    after = "says who pays" if box.game.rules.has_quarters else "to shut down"
    legend = ("KEEP", "plays again"), ("NEXT", after)
    return ResultView(won.names, won.points, (*box.wording.lines(won),), legend)


def _bar(box: BoxState) -> Bar | None:
    for held in box.gestures.held.values():
        start = held.since + box.panel.timing.tap_ms
        if held.long and not (held.long.every or held.spent or held.repeats) and box.now >= start:
            return Bar(held.long.name, start, held.since + held.long.after)
    return None


def faults(box: BoxState) -> list[Fact]:
    found = [Fact(Kind.NOT_SAVED)] if box.saving.is_behind(box.now) else []
    stuck = (button for button, held in box.gestures.held.items() if held.stuck)
    found += (Fact(Kind.STUCK, text=box.panel.label(button)) for button in stuck)
    if box.tower.hello and not box.tower_ready:
        found.append(Fact(Kind.TOWER_BLIND if box.now < box.tower.silent_at else Kind.NO_TOWER))
    return found + [Fact(Kind.TROUBLE, text=t.warning) for t in box.troubles if t.warning]


def _light(box: BoxState) -> float:
    if box.now >= box.blanks_at:
        return 0
    if box.now >= box.dims_at:
        return _DIMMED
    return (box.saved.preferences.brightness / BRIGHTEST) ** 2  # The eye is not linear.


def _lamps(box: BoxState) -> frozenset[Button]:
    """Return the buttons that are worth pressing."""
    if self_test.is_on(box):
        return self_test.wanted(box)
    if box.menu:
        page = box.menu[-1]
        return frozenset(page.answers if isinstance(page, Question) else _BIG)
    if box.bare_triple:
        return frozenset((Button.KEEP, Button.NEXT))
    if box.game.over:
        return frozenset((Button.KEEP,))
    if box.game.ralph_is_up:
        return frozenset()
    game, problem = box.preview
    lit = {
        Button.KEEP: bool(box.entry.typed) and problem is None,
        Button.HOLD: can_hold(box),
        Button.NEXT: is_lost(game),
    }
    return frozenset(button for button, on in lit.items() if on)
