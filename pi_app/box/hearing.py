"""The box's end of the tower's link (`docs/link.md`): each throw counts once, or is reported."""

from msgspec.structs import replace

from pi_app.box.state import BoxState
from pi_app.box.throws import take_reread, take_throw
from pi_app.tower.messages import Ack, Hello, Mark, Throw, ThrowId

STALE_S = 30
_MISSED = "A throw was missed"


def hear_hello(box: BoxState, hello: Hello) -> BoxState:
    was, ready = box.tower.hello, box.tower_ready
    box = replace(box, tower=replace(box.tower, hello=hello, heard=box.now, told=None))
    if was and was.boot != hello.boot:
        return box.say("The tower restarted", "Check the last throw")
    return box.say("Tower ready") if box.tower_ready and not ready else box


def hear_throw(box: BoxState, throw: Throw) -> BoxState:
    name, tower = throw.id, box.tower
    if name is None:
        return take_throw(replace(box, touched=box.now), throw)
    latest = tower.latest or (box.saved.thrown.id if box.saved.thrown else None)
    if not name.follows(latest):
        return box if tower.saving else box.cause(Ack(name))
    revision = box.saved.revision
    box = _take(replace(box, touched=box.now), throw, name, name.same_throw(latest))
    if _skips(tower.latest, name):
        box = box.refuse(_MISSED)
    # A failing disk must not hold the game up.
    saving = box.saved.revision != revision and not box.saving.failing
    tower = replace(box.tower, latest=name, saving=box.saved.revision if saving else None)
    return replace(box, tower=tower) if saving else replace(box, tower=tower).cause(Ack(name))


def acknowledge(box: BoxState, revision: int | None) -> BoxState:
    """Once the disk has answered: with a revision, or with None for a failure."""
    tower = box.tower
    if not (tower.latest and tower.saving) or (revision is not None and revision < tower.saving):
        return box
    return replace(box, tower=replace(tower, saving=None)).cause(Ack(tower.latest))


def tell_mark(box: BoxState) -> BoxState:
    tower, mark = box.tower, box.saved.mark
    if tower.told == mark or box.now >= tower.silent_at:
        return box
    return replace(box, tower=replace(tower, told=mark)).cause(Mark(mark))


def _take(box: BoxState, throw: Throw, name: ThrowId, again: bool) -> BoxState:
    saved, fresh = box.saved, throw.age_s <= STALE_S
    if not again:
        stale = throw.mark != saved.mark or not fresh
        return box.refuse(_MISSED) if stale else take_throw(box, throw)
    # The press that handed it on moved the mark, and the throw is still the latest thing logged.
    logged = saved.thrown if saved.thrown and name.same_throw(saved.thrown.id) else None
    unchanged = saved.mark == (logged or throw).mark
    return take_reread(box, throw, name) if unchanged and fresh and saved.game else box


def _skips(latest: ThrowId | None, name: ThrowId) -> bool:
    return latest is not None and latest.boot == name.boot and name.count > latest.count + 1
