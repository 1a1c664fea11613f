"""The box plays the seat that has Ralph's name, however it got there."""

from collections.abc import Sequence

from pi_app.gamelog.log import Press
from pi_app.rules.actions import Action, Join, Leave, Next, Score, Undo
from pi_app.rules.game import Game
from pi_app.rules.names import RALPH
from pi_app.rules.refusal import Refused


def is_ralph(name: str) -> bool:
    return name.casefold() == RALPH.casefold()


def is_up(game: Game | None) -> bool:
    return game is not None and not game.over and is_ralph(game.player.name)


def is_his(press: Press) -> bool:
    return press.before is not None and is_up(press.before.record.game) and _play(press.actions)


def check_not_his_turn(game: Game, actions: Sequence[Action | Undo] = (Next(),)) -> None:
    if is_up(game) and _play(actions):
        raise Refused("Ralph plays his own turn")


def _play(actions: Sequence[Action | Undo]) -> bool:
    return any(not isinstance(action, Score | Join | Leave) for action in actions)
