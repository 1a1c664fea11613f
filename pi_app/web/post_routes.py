"""The requests that change the game or try a change out. All but `pair` need a paired phone."""

import asyncio
from typing import Annotated

from msgspec import Meta, Struct
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from pi_app.box import requests
from pi_app.buttons.button import Button
from pi_app.link import DaemonApi
from pi_app.rules.actions import Action, Undo
from pi_app.rules.house import read_rule, spell
from pi_app.rules.names import checked_line_up, checked_name
from pi_app.rules.notation import read_action
from pi_app.rules.referee import MOST_POINTS
from pi_app.rules.refusal import Refused
from pi_app.rules.state import state_of
from pi_app.rules.text import lines_of, tidy
from pi_app.system.worker import Worker
from pi_app.web.access import COOKIE, token_of
from pi_app.web.json_api import HttpError, json_response, read_body
from pi_app.web.pairing import PairedPhones
from pi_app.web.payloads import next_players
from pi_app.web.remote_buttons import STALE, PressKind, RemoteButtons

_PAIRED_S = 400 * 86_400  # Browsers keep no cookie for longer.
_ANSWER_S = 5.0

_Count = Annotated[int, Meta(ge=0, le=MOST_POINTS)]


class _Code(Struct):
    code: str


class _Trial(Struct):
    action: str


class _Change(Struct, forbid_unknown_fields=True):
    revision: int


class _Action(_Change):
    action: str


class _Amend(_Change):
    turn: _Count
    seat: _Count
    banked: _Count


class _NextGame(_Change):
    players: list[str] | None = None
    rules: dict[str, int | bool | str] = {}
    now: bool = False


class _Rename(_Change):
    player: _Count
    name: str


class _Press(_Change):
    button: Button
    how: PressKind = "tap"


class _Knob(_Change):
    clicks: Annotated[int, Meta(ge=-20, le=20)]


class PostRoutes:
    def __init__(self, daemon: DaemonApi, phones: PairedPhones, buttons: RemoteButtons) -> None:
        self._daemon, self._phones, self._buttons = daemon, phones, buttons
        self._ralph = Worker("page advice")

    def close(self) -> None:
        self._ralph.close()

    def routes(self) -> list[Route]:
        endpoints = {
            "pair": self._pair,
            "actions": self._act,
            "advice": self._advise,
            "amend": self._amend,
            "next-game": self._next_game,
            "rename": self._rename,
            "buttons": self._press,
            "knob": self._turn,
        }
        return [Route(f"/api/{path}", call, methods=["POST"]) for path, call in endpoints.items()]

    async def _pair(self, request: Request) -> Response:
        body = await read_body(request, _Code)
        token = self._phones.pair(body.code, request.client.host if request.client else "")
        response = json_response({"paired": True})
        response.set_cookie(COOKIE, token, _PAIRED_S, httponly=True, samesite="strict")
        return response

    async def _act(self, request: Request) -> Response:
        body = await read_body(request, _Action)
        actions = _read_actions(body.action)
        if len(actions) != 1:
            raise Refused(f"send one action, not {len(actions)}")
        return await self._ask(actions[0], body)

    async def _advise(self, request: Request) -> Response:
        record = self._daemon.snapshot.saved.log.record
        for action in _read_actions((await read_body(request, _Trial)).action):
            record = record.then(action)
        if advice := await self._ralph.run(lambda: self._daemon.advice(record.game)):
            return json_response(advice)
        raise HttpError(503, "Ralph has no answer just now")

    async def _amend(self, request: Request) -> Response:
        body = await read_body(request, _Amend)
        return await self._ask(requests.Amend(body.turn, body.seat, body.banked), body)

    async def _next_game(self, request: Request) -> Response:
        body = await read_body(request, _NextGame)
        changes = dict(read_rule(name, spell(value)) for name, value in body.rules.items())
        saved = self._daemon.snapshot.saved
        rules = saved.preferences.next_rules.changed(changes)
        if body.players is None and not (body.now or saved.game is None or saved.log.untouched):
            players = saved.preferences.players  # With none planned, a rematch seats who is left.
        else:
            players = checked_line_up(next_players(saved) if body.players is None else body.players)
        return await self._ask(requests.NextGame(players, rules, body.now), body)

    async def _rename(self, request: Request) -> Response:
        body = await read_body(request, _Rename)
        return await self._ask(requests.Rename(body.player, checked_name(body.name)), body)

    async def _press(self, request: Request) -> Response:
        body = await read_body(request, _Press)
        await self._buttons.press(token_of(request) or "", body.button, body.how, body.revision)
        return json_response({"revision": self._daemon.snapshot.saved.revision})

    async def _turn(self, request: Request) -> Response:
        body = await read_body(request, _Knob)
        await self._buttons.turn(token_of(request) or "", body.clicks, body.revision)
        return json_response({"revision": self._daemon.snapshot.saved.revision})

    async def _ask(self, request: requests.Request, body: _Change) -> Response:
        # The future is shielded because the daemon will set it even after a timeout.
        asked = asyncio.shield(asyncio.wrap_future(self._daemon.request(request, body.revision)))
        try:
            answer = await asyncio.wait_for(asked, _ANSWER_S)
        except TimeoutError:
            raise HttpError(503, "the box has not answered; look before you try again") from None
        if answer.stale:
            raise HttpError(409, STALE)
        if answer.refusal:
            raise Refused(answer.refusal)
        return json_response(
            {"revision": answer.revision, "state": state_of(self._daemon.snapshot.saved.game)}
        )


def _read_actions(text: str) -> tuple[Action | Undo, ...]:
    """Read lines as a game sheet does, without their remarks."""
    lines = (tidy(line.partition("#")[0]) for line in lines_of(text.encode()))
    return tuple(map(read_action, filter(None, lines)))
