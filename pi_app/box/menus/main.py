"""The menu's first page, and the options that need no more than a few lines."""

from msgspec.structs import replace

from pi_app.box import moves
from pi_app.box.events import Command, Sound
from pi_app.box.menus import (
    corrections,
    games,
    house_rules,
    phones,
    players,
    ralph,
    self_test,
    texts,
    tonight,
)
from pi_app.box.menus.navigation import close, enter, leave, swap
from pi_app.box.menus.pages import Listing, Option, ask, given
from pi_app.box.news import quarters
from pi_app.box.ralph.seat import is_ralph
from pi_app.box.state import BoxState
from pi_app.gamelog import commands
from pi_app.gamelog.entries import BRIGHTEST
from pi_app.rules.actions import Keep
from pi_app.rules.refusal import Refused
from pi_app.rules.scoring import STRAIGHT, STRAIGHT_POINTS


def open_menu(box: BoxState) -> BoxState:
    return enter(box, _first_page(box)).sound(Sound.ACCEPTED)


def set_up(box: BoxState) -> BoxState:
    """A box with no game asks one question."""
    return enter(box, replace(games.how_many(box), menu=open_menu))


def _first_page(box: BoxState) -> Listing:
    game, preferences = box.saved.game, box.saved.preferences
    in_play = game is not None and not game.over
    he_plays = game is not None and any(is_ralph(game.players[seat].name) for seat in game.seated)
    strength = Option("Ralph's play", _set_strength, preferences.strength)
    offered = [
        (in_play, Option("Straight", _straight, f"+{STRAIGHT_POINTS}")),
        (game, Option("Last turns", corrections.last_turns)),
        (in_play, Option("Ask Ralph", ralph.ask)),
        (game, Option("Standings", _standings)),
        (game, Option("Tonight", tonight.ask_for)),
        (in_play, Option("Add player", players.add)),
        (in_play, Option("Remove player", players.remove)),
        (game, Option("Names", players.names)),
        (in_play, Option("Set a score", corrections.set_score)),
        (True, Option("House rules", house_rules.open_rules)),
        (game, Option("New game", games.new_game)),
        (box.served, Option("Phones", phones.open_phones)),
        (game, Option("Ralph's hints", _switch_hints, "on" if preferences.hints else "off")),
        (he_plays, strength),
        (True, Option("Brightness", _brighten, f"{preferences.brightness}/{BRIGHTEST}")),
        (box.panel.buzzer, Option("Sound", _switch_sound, "on" if preferences.sound else "off")),
        *((True, Option(trouble.title, given(texts.reread, trouble))) for trouble in box.troubles),
        (True, Option("Self-test", self_test.begin)),
        (True, Option("Shut down", _ask_to_shut_down)),
    ]
    return Listing("Menu", tuple(option for wanted, option in offered if wanted))


def _straight(box: BoxState) -> BoxState:
    if box.typed:
        raise Refused("First KEEP or undo the dice that you pressed")
    return moves.log(close(box), Keep(STRAIGHT))


def _standings(box: BoxState) -> BoxState:
    game = box.game
    leavers = [player for player in game.players if player.left]
    options = (
        Option(
            player.name,
            leave,
            f"{'left' if player.left else player.score} {player.quarters:+}q",
            f"pot: {quarters(game.pot)}",
        )
        for player in (*(game.players[seat] for seat in game.ranking), *leavers)
    )
    return enter(box, Listing("Scores, quarters", tuple(options), verb="done"))


def _brighten(box: BoxState) -> BoxState:
    preferences = box.saved.preferences
    brighter = replace(preferences, brightness=preferences.brightness % BRIGHTEST + 1)
    return _refreshed(replace(box, saved=commands.prefer(box.saved, brighter)))


def _switch_sound(box: BoxState) -> BoxState:
    switched = replace(box.saved.preferences, sound=not box.saved.preferences.sound)
    box = replace(box, saved=commands.prefer(box.saved, switched))
    return _refreshed(box).sound(Sound.ACCEPTED)


def _switch_hints(box: BoxState) -> BoxState:
    switched = replace(box.saved.preferences, hints=not box.saved.preferences.hints)
    return _refreshed(replace(box, saved=commands.prefer(box.saved, switched)))


def _set_strength(box: BoxState) -> BoxState:
    return ralph.how_strong(box, lambda box: _refreshed(leave(box)))


def _refreshed(box: BoxState) -> BoxState:
    page = box.menu[-1]
    return swap(box, _first_page(box).moved(page.cursor if isinstance(page, Listing) else 0))


def _ask_to_shut_down(box: BoxState) -> BoxState:
    note = "unplug 20 seconds later"
    return enter(box, ask("Shut down?", "No, play on", "Yes, shut down", _shut_down, note))


def _shut_down(box: BoxState) -> BoxState:
    return close(box).cause(Command.SHUT_DOWN)
