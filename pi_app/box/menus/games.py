"""Starting a game."""

from pi_app.box import play
from pi_app.box.menus import advice
from pi_app.box.menus.widgets import NumberPage, confirm, enter, swap
from pi_app.box.state import BoxState
from pi_app.gamelog import commands
from pi_app.rules.names import FEWEST_PLAYERS, MOST_PLAYERS, RALPH, is_ralph


def new_game(box: BoxState) -> BoxState:
    if box.game.over:
        return enter(box, how_many(box))
    question = confirm(
        "End this game?", "No, play on", "Yes, new game", _go_on, "the antes go back"
    )
    return enter(box, question)


def how_many(box: BoxState) -> NumberPage:
    usual = len(_people(box)) or FEWEST_PLAYERS
    notes = {1: "you against Ralph"}
    return NumberPage("How many play?", usual, range(1, MOST_PLAYERS + 1), _start, notes=notes)


def _go_on(box: BoxState) -> BoxState:
    return swap(box, how_many(box))


def _start(box: BoxState, players: int) -> BoxState:
    names = _people(box)[:players]
    while len(names) < players:
        names.append(commands.stand_in(names))
    if players == 1:
        return advice.how_strong(box, lambda box: play.new_game(box, [*names, RALPH]))
    return play.new_game(box, names)


def _people(box: BoxState) -> list[str]:
    return [name for name in commands.line_up(box.saved) if not is_ralph(name)]
