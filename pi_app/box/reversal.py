"""Taking back what a stuck button did, without touching what anyone has done since."""

from functools import partial

from msgspec.structs import replace

from pi_app.box.state import BoxState, Move, Page
from pi_app.gamelog import commands
from pi_app.gamelog.entries import PutBack, TookBack
from pi_app.gamelog.log import GameLog
from pi_app.rules.scoring import Faces
from pi_app.tower.messages import Throw


def reversal(before: BoxState, after: BoxState) -> Move:
    if before.typed != after.typed:
        return partial(_retype, was=before.typed, now=after.typed)
    if before.waiting and not after.waiting and before.saved.revision == after.saved.revision:
        return partial(_wait_again, throw=before.waiting, revision=after.saved.revision)
    if before.saved.revision == after.saved.revision:
        return partial(_reopen, was=before.menu, now=after.menu)
    was, now = before.saved.log, after.saved.log
    if now.press.before is was.press:
        return partial(_take_back, press=now.press.number)
    return partial(_put_back, was=was, revision=after.saved.revision)


def _retype(box: BoxState, was: Faces, now: Faces) -> BoxState:
    if box.typed[: len(now)] != now:
        return box
    return replace(box, typed=(was + box.typed[len(now) :])[:6])


def _wait_again(box: BoxState, throw: Throw, revision: int) -> BoxState:
    unchanged = box.saved.revision == revision and not box.waiting
    return replace(box, waiting=throw) if unchanged else box


def _reopen(box: BoxState, was: tuple[Page, ...], now: tuple[Page, ...]) -> BoxState:
    return replace(box, menu=was) if box.menu == now else box


def _take_back(box: BoxState, press: int) -> BoxState:
    play = box.saved.log
    if play.press.number != press:
        return box
    return replace(box, saved=box.saved.write(TookBack(play.id)))


def _put_back(box: BoxState, was: GameLog, revision: int) -> BoxState:
    saved = box.saved
    if saved.revision != revision:
        return box
    if saved.log.id == was.id:
        return replace(box, saved=saved.write(PutBack(was.id)), typed=())
    names = [player.name for player in was.game.players]
    return replace(box, saved=commands.new_game(saved, names), typed=())
