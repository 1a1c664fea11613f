"""Which rows to write for an action, an undo, a new game, a new name or a new setting."""

from collections.abc import Sequence
from itertools import count

from msgspec import Struct
from msgspec.structs import replace

from pi_app.gamelog.entries import (
    Abandoned,
    Acted,
    Configured,
    Named,
    OnTable,
    PutBack,
    Reopened,
    Row,
    Seated,
    Started,
    TookBack,
    Withdrawn,
)
from pi_app.gamelog.saved import SavedState
from pi_app.rules.actions import Action, Join, Leave, Undo
from pi_app.rules.game import Game
from pi_app.rules.house import SET_BY_GAME, HouseRules
from pi_app.rules.names import FEWEST_PLAYERS, checked_line_up, checked_name, name_key
from pi_app.rules.notation import write_action
from pi_app.rules.record import Record
from pi_app.rules.refusal import Refused


def act(saved: SavedState, *actions: Action | Undo) -> SavedState:
    for action in actions:
        saved = _act(saved, saved.log.id, action)
        if isinstance(action, Leave):  # A line-up that was planned must not bring them back.
            gone = name_key(action.name)
            staying = tuple(name for name in saved.preferences.players if name_key(name) != gone)
            saved = prefer(saved, players=staying if len(staying) >= FEWEST_PLAYERS else ())
    return saved


def undo(saved: SavedState) -> SavedState:
    """Take back one press. Before a game's first action, return to the game before it."""
    log, behind = saved.log, saved.on_table and saved.on_table.behind
    if not (log.untouched and behind):
        return saved.write(TookBack(log.id))
    saved = saved.write(Withdrawn(log.id), OnTable(behind))
    return saved if saved.log.game.over else saved.write(Reopened(behind))


def redo(saved: SavedState, before: SavedState) -> SavedState:
    """Cancel the undo that was made from `before`."""
    game = before.log.game
    if saved.log.id == before.log.id:
        put_back = [PutBack(saved.log.id)] if saved.log.press is not before.log.press else []
        return saved.write(*put_back, *filter(None, [before.log.waiting]))
    # The undo withdrew a game that had not begun, so the same one is started again.
    saved, number = _start(saved, [player.name for player in game.players], game.rules)
    return _put_on_table(saved, number, can_undo=True)


def new_game(saved: SavedState, names: Sequence[str], *, can_undo: bool = True) -> SavedState:
    saved = prefer(saved, visiting_rules=None, players=())
    saved, game = _start(saved, names, saved.preferences.rules)
    return _put_on_table(saved, game, can_undo)


def rematch(saved: SavedState) -> SavedState:
    saved, game = _start(saved, next_line_up(saved), saved.preferences.next_rules)
    return _put_on_table(prefer(saved, players=()), game, can_undo=True)


def reseat(saved: SavedState, names: Sequence[str]) -> SavedState:
    """Set the next game's line-up. A game in which nothing has happened starts again with it."""
    if saved.game is None or not saved.log.untouched:
        return prefer(saved, players=checked_line_up(names))
    saved, game = _start(saved, names, saved.game.rules)
    return _put_on_table(prefer(saved, players=()), game, can_undo=True)


def next_line_up(saved: SavedState) -> list[str]:
    """Return the next game's players in order. Unless told otherwise, the next seat starts."""
    names = line_up(saved)
    if saved.preferences.players or saved.game is None or saved.log.untouched:
        return names
    first = 0 if saved.game.players[0].left else 1
    return names[first:] + names[:first]


def line_up(saved: SavedState) -> list[str]:
    """Return who would play if a game began now."""
    if saved.preferences.players or saved.game is None:
        return list(saved.preferences.players)
    names = list(saved.todays_names(saved.log).values())
    return [names[seat] for seat in saved.game.seated]


def stand_in(taken: Sequence[str]) -> str:
    """Name somebody who has not given a name: P3 in the third seat, if that is free."""
    keys = set(map(name_key, taken))
    return next(f"P{seat}" for seat in count(len(taken) + 1) if f"p{seat}" not in keys)


def rename(saved: SavedState, seat: int, name: str, *, same_person: bool) -> SavedState:
    """Rename a seat. The same person keeps their record, unless the name is already somebody's."""
    name, log = checked_name(name), saved.log
    was = log.game.players[seat].name
    player, known = log.players[was], saved.player_called(name)
    others = [log.players[other.name] for other in log.game.players if other.name != was]
    if log.game.seat_of(name) not in (None, seat) or known in others:
        raise Refused(f"{name} is already in this game")
    person = saved.player_called(saved.todays_names(log)[was]) or player  # It may have been merged.
    if same_person and known in (None, person):
        saved = saved.write(Named(person, name))
    else:
        saved, player = _enrol(saved, name)
    return saved.write(Seated(log.id, name, player, was))


def respell(saved: SavedState, player: int, name: str) -> SavedState:
    """Change the spelling of anyone who has ever played, at the table or not."""
    if player not in saved.names:
        raise Refused(f"there is no player {player}")
    if saved.player_called(name) not in (None, player):
        raise Refused(f"somebody else is called {name}")
    was = saved.names[player]
    planned = tuple(name if other == was else other for other in saved.preferences.players)
    saved = prefer(saved, players=planned)
    for seat, seated in enumerate(saved.todays_names(saved.log).values() if saved.game else ()):
        if seated == was:
            return rename(saved, seat, name, same_person=True)
    return saved.write(Named(player, name))


def prefer(saved: SavedState, **changes: object) -> SavedState:
    preferences = replace(saved.preferences, **changes)
    return saved if preferences == saved.preferences else saved.write(preferences)


def change_rules(saved: SavedState, rules: HouseRules) -> SavedState:
    return _refreshed(prefer(saved, rules=rules, visiting_rules=None))


def rules_of_game(saved: SavedState, game: str) -> HouseRules:
    """Return the rules that choosing a game by name gives.

    If the configuration is for that game, its single rules come back with it.
    """
    configured = saved.configured.rules
    own = {name: getattr(configured, name) for name in SET_BY_GAME if configured.game == game}
    return saved.preferences.next_rules.changed({"game": game} | own)


def configure(saved: SavedState, configured: Configured) -> SavedState:
    """Take up what was edited in the file. Between the file and the menu, the later change wins."""
    before, preferences = saved.configured, saved.preferences
    if configured == before:
        return saved
    added = {
        name: getattr(configured.rules, name) for name in {*configured.named} - {*before.named}
    }
    edits = added | configured.rules.differences(before.rules)
    if "game" in edits:  # The game would wipe out the file's single rules, so they are set again.
        edits = {name: getattr(configured.rules, name) for name in configured.named} | edits

    def edited(rules: HouseRules) -> HouseRules:
        try:
            return rules.changed(edits)
        except Refused:  # The edit does not fit the game that was chosen on the box.
            return configured.rules

    visiting = preferences.visiting_rules
    saved = prefer(
        saved.write(configured),
        rules=edited(preferences.rules),
        visiting_rules=visiting and edited(visiting),
        players=preferences.players if configured.players == before.players else configured.players,
    )
    return saved if visiting else _refreshed(saved)


def _refreshed(saved: SavedState) -> SavedState:
    """Rules are fixed when a game starts, so one in which nothing has happened starts again."""
    if saved.game is None or not saved.log.untouched:
        return saved
    unchanged = saved.preferences.rules == saved.game.rules and not saved.preferences.players
    return saved if unchanged else new_game(saved, line_up(saved))


class Transcript(Struct, frozen=True):
    """A game's start, actions and end, without the states between that make a `Record` large."""

    opening: Game
    actions: list[Action]
    game: Game


def copy_in(saved: SavedState, record: Record | Transcript) -> tuple[SavedState, list[Row]]:
    """Import a game, with a press for each action. A finished one displaces no game in play."""
    opening = record.opening
    busy = saved.game is not None and not saved.game.over
    saved, game = _start(saved, [player.name for player in opening.players], opening.rules)
    if not (busy and record.game.over):
        saved = prefer(saved, visiting_rules=opening.rules)
        saved = _put_on_table(saved, game, can_undo=False)
    saved, first = saved.commit()
    rows = list(first)
    for action in record.actions:
        saved, press = _act(saved, game, action).commit()
        rows += press
    return saved, rows


def _act(saved: SavedState, game: int, action: Action | Undo) -> SavedState:
    new = isinstance(action, Join) and saved.logs[game].game.seat_of(action.name) is None
    saved = saved.write(Acted(game, write_action(action)))
    if new and isinstance(action, Join):
        saved, player = _enrol(saved, action.name)
        saved = saved.write(Seated(game, action.name, player))
    return saved


def _start(saved: SavedState, names: Sequence[str], rules: HouseRules) -> tuple[SavedState, int]:
    players = {}
    for name in checked_line_up(names):
        saved, players[name] = _enrol(saved, name)
    game = saved.latest_game + 1
    return saved.write(Started(game, rules, players)), game


def _put_on_table(saved: SavedState, game: int, can_undo: bool) -> SavedState:
    behind = None
    if saved.on_table:
        log = saved.log
        behind = saved.on_table.behind if log.untouched else log.id
        if not log.game.over:
            saved = saved.write(Withdrawn(log.id) if log.untouched else Abandoned(log.id))
    return saved.write(OnTable(game, behind if can_undo else None))


def _enrol(saved: SavedState, name: str) -> tuple[SavedState, int]:
    if known := saved.player_called(name):
        return saved, known
    player = max(saved.names, default=0) + 1
    return saved.write(Named(player, name)), player
