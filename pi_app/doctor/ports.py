"""The tower's port, which is never opened since that resets some boards; and the page's."""

from collections.abc import Iterator

from pi_app.config.settings import TowerSettings, WebSettings
from pi_app.devices import tower_port
from pi_app.doctor import system
from pi_app.doctor.board import permissions
from pi_app.doctor.finding import Finding, fault, ok, unknown

_FIRST_FREE_PORT = 1024


def tower(settings: TowerSettings) -> Iterator[Finding]:
    if not settings.enabled:
        yield unknown("tower", "turned off in the configuration")
    elif port := next(filter(system.exists, tower_port.candidates(settings)), None):
        yield ok("tower", port)
        yield permissions(port, "dialout")
    elif settings.port:
        fix = "plug it in with a lead that carries data, or correct port under [tower]"
        yield fault("tower", f"there is no {settings.port}", fix)
    else:
        yield unknown("tower", "none is plugged in, and the box needs none")


def page(web: WebSettings, running: system.Running | None) -> Finding:
    if not (web.enabled and web.port):
        return unknown("page", "on any free port" if web.enabled else "turned off")
    listeners = system.listeners(web.port)
    if listeners and running and running.uid in (None, *listeners):
        return ok("page", f"listening on port {web.port}")
    if listeners:
        fix = "stop it, or choose another port under [web]; sudo ss -ltnp names it"
        return fault("page", f"another program has port {web.port}", fix)
    if not running:
        return ok("page", f"port {web.port} is free")
    fix = "if it has only just started, wait a moment; or else journalctl -u dicebox says why"
    if web.port < _FIRST_FREE_PORT:
        fix = f"choose a port of {_FIRST_FREE_PORT} or above under [web]"
    return fault("page", f"the box is not listening on port {web.port}", fix)
