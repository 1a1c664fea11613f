"""Which dice the table means to keep next."""

from pi_app.box.state import BoxState
from pi_app.rules.actions import Action, Keep, Roll, Undo
from pi_app.rules.game import Game
from pi_app.rules.record import Record
from pi_app.rules.refusal import Refused
from pi_app.rules.scoring import Faces, is_part, keeps


def best_of_each_size(game: Game) -> tuple[Faces, ...]:
    """From the roll on show, most points first."""
    best: dict[int, Faces] = {}
    for keep in keeps(game.turn.roll, game.rules):
        best.setdefault(len(keep), keep)
    return tuple(best.values())


def chosen_faces(box: BoxState) -> Faces:
    """Those typed, or else those marked in the roll on show."""
    if box.typed or not box.game.turn.roll:
        return box.typed
    choices = keeps(box.game.turn.roll, box.game.rules)
    return box.marked if box.marked in choices else next(iter(choices), ())


def overrules(box: BoxState) -> bool:
    roll = box.game.turn.roll
    return bool(roll) and not is_part(box.typed, roll)


def keeping(box: BoxState) -> list[Action | Undo]:
    """What to log so as to keep the chosen dice."""
    faces = chosen_faces(box)
    taking_back = _without_roll(box.saved.log.record) if overrules(box) else []
    return [*taking_back, Keep(faces)] if faces else []


def preview(box: BoxState) -> tuple[Game, str | None]:
    """The game as it would be with the chosen dice kept, or the reason why they cannot be."""
    record = box.saved.log.record
    try:
        for action in keeping(box):
            record = record.then(action)
    except Refused as refusal:
        return box.game, str(refusal)
    return record.game, None


def _without_roll(latest: Record) -> list[Action | Undo]:
    """Scores that were put right since the roll stay so."""
    since: list[Action] = []
    for record in latest.backwards():
        if record.action is None or isinstance(record.action, Roll):
            break
        since.insert(0, record.action)
    return [*[Undo()] * (len(since) + 1), *since]
