"""The commands's jobs: which entries to write for an action, an undo, a new game or a new name."""

from collections.abc import Sequence
from itertools import count

from msgspec.structs import replace

from pi_app.gamelog.entries import (
    Abandoned,
    Acted,
    Configured,
    Named,
    OnTable,
    Preferences,
    Reopened,
    Row,
    Seated,
    Started,
    TookBack,
    Withdrawn,
)
from pi_app.gamelog.saved import SavedState
from pi_app.rules.actions import Action, Join, Undo
from pi_app.rules.house import HouseRules
from pi_app.rules.names import checked_line_up, checked_name, name_key
from pi_app.rules.notation import write_action
from pi_app.rules.record import Record
from pi_app.rules.refusal import Refused


def log(saved: SavedState, *actions: Action | Undo) -> SavedState:
    for action in actions:
        saved = _log(saved, saved.log.id, action)
    return saved


def undo(saved: SavedState) -> SavedState:
    """Takes back one press; or before a game's first action, returns to the game before it."""
    play, behind = saved.log, saved.on_table and saved.on_table.behind
    if not (play.untouched and behind):
        return saved.write(TookBack(play.id))
    saved = saved.write(Withdrawn(play.id), OnTable(behind))
    return saved if saved.log.game.over else saved.write(Reopened(behind))


def new_game(saved: SavedState, names: Sequence[str], *, can_undo: bool = True) -> SavedState:
    saved = prefer(saved, replace(saved.preferences, visiting_rules=None, players=()))
    saved, game = _start(saved, names, saved.preferences.rules)
    return _put_on_table(saved, game, can_undo)


def rematch(saved: SavedState) -> SavedState:
    names = line_up(saved)
    if not saved.preferences.players:
        first = 0 if saved.log.game.players[0].left else 1
        names = names[first:] + names[:first]
    saved, game = _start(saved, names, saved.preferences.next_rules)
    return _put_on_table(prefer(saved, replace(saved.preferences, players=())), game, can_undo=True)


def line_up(saved: SavedState) -> list[str]:
    """Who would play if a game began now."""
    if saved.preferences.players or saved.game is None:
        return list(saved.preferences.players)
    play = saved.log
    return [saved.names[play.players[play.game.players[seat].name]] for seat in play.game.seated]


def stand_in(taken: Sequence[str]) -> str:
    """The name of somebody who has not given one: P3 in the third seat, where that is free."""
    keys = set(map(name_key, taken))
    return next(f"P{seat}" for seat in count(len(taken) + 1) if f"p{seat}" not in keys)


def rename(saved: SavedState, seat: int, name: str, *, same_person: bool) -> SavedState:
    """The same person keeps their record under the new name, unless it is already somebody's."""
    name, play = checked_name(name), saved.log
    was = play.game.players[seat].name
    player, known = play.players[was], saved.player_called(name)
    others = [play.players[other.name] for other in play.game.players if other.name != was]
    if play.game.seat_of(name) not in (None, seat) or known in others:
        raise Refused(f"{name} is already in this game")
    if same_person and known in (None, player):
        saved = saved.write(Named(player, name))
    else:
        saved, player = _enrol(saved, name)
    return saved.write(Seated(play.id, name, player, was))


def respell(saved: SavedState, player: int, name: str) -> SavedState:
    """For anyone who has ever played, at the table or not."""
    if player not in saved.names:
        raise Refused(f"there is no player {player}")
    if saved.player_called(name) not in (None, player):
        raise Refused(f"somebody else is called {name}")
    was = saved.names[player]
    planned = tuple(name if other == was else other for other in saved.preferences.players)
    saved = prefer(saved, replace(saved.preferences, players=planned))
    for seat, seated in enumerate(saved.game.players if saved.game else ()):
        if saved.log.players[seated.name] == player:
            return rename(saved, seat, name, same_person=True)
    return saved.write(Named(player, name))


def prefer(saved: SavedState, preferences: Preferences) -> SavedState:
    return saved if preferences == saved.preferences else saved.write(preferences)


def change_rules(saved: SavedState, rules: HouseRules) -> SavedState:
    return _refreshed(prefer(saved, replace(saved.preferences, rules=rules, visiting_rules=None)))


def configure(saved: SavedState, configured: Configured) -> SavedState:
    """Takes what was edited in the file. Between file and menu, the later change wins."""
    before, preferences = saved.configured, saved.preferences
    if configured == before:
        return saved
    added = {
        name: getattr(configured.rules, name) for name in {*configured.named} - {*before.named}
    }
    edits = added | configured.rules.differences(before.rules)
    visiting = preferences.visiting_rules
    preferences = replace(
        preferences,
        rules=preferences.rules.changed(edits),
        visiting_rules=visiting and visiting.changed(edits),
        players=preferences.players if configured.players == before.players else configured.players,
    )
    saved = prefer(saved.write(configured), preferences)
    return saved if visiting else _refreshed(saved)


def _refreshed(saved: SavedState) -> SavedState:
    """Rules are fixed when a game starts, so one in which nothing has happened starts again."""
    if saved.game is None or not saved.log.untouched:
        return saved
    unchanged = saved.preferences.rules == saved.game.rules and not saved.preferences.players
    return saved if unchanged else new_game(saved, line_up(saved))


def copy_in(saved: SavedState, record: Record) -> tuple[SavedState, list[Row]]:
    """Writes a whole game, a press to each action. It does not displace play if it is finished."""
    opening = record.opening
    busy = saved.game is not None and not saved.game.over
    saved, game = _start(saved, [player.name for player in opening.players], opening.rules)
    if not (busy and record.game.over):
        saved = prefer(saved, replace(saved.preferences, visiting_rules=opening.rules))
        saved = _put_on_table(saved, game, can_undo=False)
    saved, first = saved.commit()
    rows = list(first)
    for action in record.actions:
        saved, press = _log(saved, game, action).commit()
        rows += press
    return saved, rows


def _log(saved: SavedState, game: int, action: Action | Undo) -> SavedState:
    saved = saved.write(Acted(game, write_action(action)))
    if isinstance(action, Join):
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
        play = saved.log
        behind = saved.on_table.behind if play.untouched else play.id
        if not play.game.over:
            saved = saved.write(Withdrawn(play.id) if play.untouched else Abandoned(play.id))
    return saved.write(OnTable(game, behind if can_undo else None))


def _enrol(saved: SavedState, name: str) -> tuple[SavedState, int]:
    if known := saved.player_called(name):
        return saved, known
    player = max(saved.names, default=0) + 1
    return saved.write(Named(player, name)), player
