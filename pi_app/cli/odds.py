"""`dicebox odds`: the chances and the advice at the end of game sheets."""

import os
import sys
from collections.abc import Callable
from pathlib import Path

import click
from msgspec.structs import asdict

from pi_app.cli.options import (
    box_config,
    box_state,
    config_option,
    own_state,
    reporting,
    state_dir_option,
)
from pi_app.cli.sheets import report_on, sheets_argument
from pi_app.odds.advice import Advice
from pi_app.odds.explanation import explain
from pi_app.ralph.process import CACHE, ONE_THREAD
from pi_app.rules.game import Game


@click.command("odds")
@sheets_argument
@click.option("--json", "as_json", is_flag=True, help="Print each answer as one line of JSON.")
@click.option("--quick", is_flag=True, help="Estimate, rather than wait to solve new rules.")
@config_option
@state_dir_option
def command(
    sheets: tuple[str, ...],
    as_json: bool,
    quick: bool,
    config_file: Path | None,
    state_dir: Path | None,
) -> None:
    """Give the chances, and advice, at the end of game sheets."""
    with reporting():
        box = box_state(state_dir, box_config(config_file))
    # Files that another user left in the box's folder could stop the box from storing its own.
    ask = _adviser(box if state_dir else own_state("dicebox"), box, quick)

    def data(game: Game) -> object:
        advice = ask(game)
        win = {player.name: advice.win[seat] for seat, player in enumerate(game.players)}
        return asdict(advice) | {"win": win}

    report_on(sheets, as_json, data, lambda game: explain(game, ask(game)))


def _adviser(own: Path, box: Path, quick: bool) -> Callable[[Game], Advice]:
    """Return a function that advises. NumPy loads here, so `dicebox --help` need not wait."""
    for name, value in ONE_THREAD.items():
        os.environ.setdefault(name, value)
    from pi_app.odds.advise import advise
    from pi_app.odds.endings import needs_table
    from pi_app.odds.two_players import side
    from pi_app.ralph.cache import OddsCache

    cache = OddsCache(own / CACHE, box / CACHE)

    def ask(game: Game) -> Advice:
        if needs_table(game) and not quick and cache.find(game.rules) is None:
            positions, label = side(game.rules) ** 2, "Solving these rules"
            with click.progressbar(length=positions, label=label, file=sys.stderr) as bar:
                for done in cache.solve(game.rules):
                    bar.update(done)
        return advise(game, cache.find(game.rules))

    return ask
