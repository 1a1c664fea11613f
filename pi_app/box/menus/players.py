"""Latecomers, leavers and names."""

import re
from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from pi_app.box import play
from pi_app.box.menus import advice
from pi_app.box.menus.widgets import ListPage, NamePage, Option, close, enter, given
from pi_app.box.news import quarters
from pi_app.box.state import BoxState
from pi_app.gamelog import commands
from pi_app.rules.actions import Join, Leave
from pi_app.rules.names import RALPH, checked_name, is_ralph
from pi_app.rules.referee import apply

_MOST_REMEMBERED = 24

_TakeName = Callable[[BoxState, str], BoxState]


def who(box: BoxState, title: str, then: Callable[[BoxState, int], BoxState]) -> ListPage:
    players = box.game.players
    options = (
        Option(players[seat].name, given(then, seat), str(players[seat].score))
        for seat in box.game.seated
    )
    return ListPage(title, tuple(options))


def add(box: BoxState) -> BoxState:
    stand_in = commands.stand_in([player.name for player in box.game.players])
    apply(box.game, Join(stand_in))  # refuse now, and not after a name has been spelt
    his = Option(RALPH, partial(advice.how_strong, then=given(_join, RALPH)), note="the box plays")
    options = (
        *(Option(p.name, given(_join, p.name), "back") for p in box.game.players if p.left),
        Option(stand_in, given(_join, stand_in)),
        *_remembered(box, _join),
        _spell("Spell a name", "", _join),
        *([his] if box.game.seat_of(RALPH) is None else []),
    )
    return enter(box, ListPage("Who joins?", options))


def remove(box: BoxState) -> BoxState:
    apply(box.game, Leave(box.game.player.name))
    return enter(box, who(box, "Who leaves?", _leave))


def names(box: BoxState) -> BoxState:
    return enter(box, who(box, "Whose name?", _name_seat))


def _join(box: BoxState, name: str) -> BoxState:
    name = checked_name(name)
    ante = box.game.rules.ante if box.game.seat_of(name) is None else 0
    box = play.act(close(box), Join(name))
    return box.say(f"{name} pays {quarters(ante)}" if ante else name, title="JOINED")


def _leave(box: BoxState, seat: int) -> BoxState:
    name = box.game.players[seat].name
    return play.act(close(box), Leave(name)).say(name, title="LEFT")


def _name_seat(box: BoxState, seat: int) -> BoxState:
    name = box.game.players[seat].name
    respell = partial(_rename, seat, True)
    someone_else = partial(_rename, seat, False)
    if is_ralph(name):
        spellers = [_spell("Someone new", "", someone_else)]
    elif _is_stand_in(name):
        spellers = [_spell("Spell a name", "", respell)]
    else:
        spellers = [_spell("Someone new", "", someone_else), _spell("Fix spelling", name, respell)]
    return enter(box, ListPage(name, (*spellers, *_remembered(box, someone_else))))


def _rename(seat: int, same_person: bool, box: BoxState, name: str) -> BoxState:
    saved = commands.rename(box.saved, seat, name, same_person=same_person)
    box = replace(box, saved=saved, menu=box.menu[:1])
    following = who(box, "Whose name?", _name_seat).moved(box.game.seated.index(seat) + 1)
    return enter(box, following)


def _spell(label: str, text: str, take: _TakeName) -> Option:
    return Option(label, partial(enter, page=NamePage("Name", text, take)))


def _remembered(box: BoxState, take: _TakeName) -> list[Option]:
    known = (name for name in reversed(box.saved.names.values()) if not is_ralph(name))
    absent = [name for name in known if not _is_stand_in(name) and box.game.seat_of(name) is None]
    return [Option(name, given(take, name)) for name in absent[:_MOST_REMEMBERED]]


def _is_stand_in(name: str) -> bool:
    return re.fullmatch(r"P\d+", name) is not None
