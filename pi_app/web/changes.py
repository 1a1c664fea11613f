"""The requests that change something. The gate lets only a paired phone at them, but for `pair`."""

import asyncio
from typing import Annotated

from msgspec import Meta, Struct
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from pi_app.box import requests
from pi_app.buttons.button import Button
from pi_app.link import Link
from pi_app.rules.house import read_rule, spell
from pi_app.rules.names import checked_line_up, checked_name
from pi_app.rules.notation import read_action
from pi_app.rules.referee import MOST_POINTS
from pi_app.rules.refusal import Refused
from pi_app.rules.state import state_of
from pi_app.rules.text import lines_of, tidy
from pi_app.web.fingers import STALE, Fingers, Touch
from pi_app.web.gate import COOKIE, token_of
from pi_app.web.pairing import Phones
from pi_app.web.wire import Denied, json, read_body

_PAIRED_S = 400 * 86_400  # the longest that browsers allow
_ANSWER_S = 5.0

_Count = Annotated[int, Meta(ge=0, le=MOST_POINTS)]


class _Code(Struct):
    code: str


class _Seen(Struct, forbid_unknown_fields=True):
    revision: int


class _Action(_Seen):
    action: str


class _Amend(_Seen):
    turn: _Count
    seat: _Count
    banked: _Count


class _NextGame(_Seen):
    players: list[str]
    rules: dict[str, int | bool | str] = {}
    now: bool = False


class _Rename(_Seen):
    player: _Count
    name: str


class _Press(_Seen):
    button: Button
    how: Touch = "tap"


class _Turn(_Seen):
    clicks: Annotated[int, Meta(ge=-20, le=20)]


class Changes:
    def __init__(self, link: Link, phones: Phones, fingers: Fingers) -> None:
        self._link, self._phones, self._fingers = link, phones, fingers

    def routes(self) -> list[Route]:
        endpoints = {
            "pair": self._pair,
            "actions": self._act,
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
        response = json({"paired": True})
        response.set_cookie(COOKIE, token, _PAIRED_S, httponly=True, samesite="strict")
        return response

    async def _act(self, request: Request) -> Response:
        body = await read_body(request, _Action)
        lines = [tidy(line.partition("#")[0]) for line in lines_of(body.action.encode())]
        actions = list(filter(None, lines))
        if len(actions) != 1:
            raise Refused(f"send one action, not {len(actions)}")
        return await self._ask(read_action(actions[0]), body)

    async def _amend(self, request: Request) -> Response:
        body = await read_body(request, _Amend)
        return await self._ask(requests.Amend(body.turn, body.seat, body.banked), body)

    async def _next_game(self, request: Request) -> Response:
        body = await read_body(request, _NextGame)
        changes = dict(read_rule(name, spell(value)) for name, value in body.rules.items())
        rules = self._link.glance.saved.preferences.next_rules.changed(changes)
        return await self._ask(
            requests.NextGame(checked_line_up(body.players), rules, body.now), body
        )

    async def _rename(self, request: Request) -> Response:
        body = await read_body(request, _Rename)
        return await self._ask(requests.Rename(body.player, checked_name(body.name)), body)

    async def _press(self, request: Request) -> Response:
        body = await read_body(request, _Press)
        await self._fingers.touch(token_of(request) or "", body.button, body.how, body.revision)
        return json({"revision": self._link.glance.saved.revision})

    async def _turn(self, request: Request) -> Response:
        body = await read_body(request, _Turn)
        await self._fingers.turn(token_of(request) or "", body.clicks, body.revision)
        return json({"revision": self._link.glance.saved.revision})

    async def _ask(self, request: requests.Request, seen: _Seen) -> Response:
        # Shielded, since the daemon will answer whether or not anybody still waits.
        asked = asyncio.shield(asyncio.wrap_future(self._link.ask(request, seen.revision)))
        try:
            answer = await asyncio.wait_for(asked, _ANSWER_S)
        except TimeoutError:
            raise Denied(503, "the box has not answered; look before you try again") from None
        if answer.stale:
            raise Denied(409, STALE)
        if answer.refusal:
            raise Refused(answer.refusal)
        return json({"revision": answer.revision, "state": state_of(self._link.glance.saved.game)})
