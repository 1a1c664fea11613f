"""`dicebox rules-card`: the printed card, for the rules in play or for any others."""

from pathlib import Path

import click

from pi_app.cli.options import box_config, box_state, config_option, reporting, state_dir_option
from pi_app.gamelog import commands
from pi_app.gamelog.entries import Configured
from pi_app.journal.queries import load_saved
from pi_app.rules.house import GAMES, HouseRules
from pi_app.view.rules_card import rules_card


@click.command("rules-card")
@click.option(
    "--game",
    type=click.Choice(list(GAMES), case_sensitive=False),
    help="Use this game's standard rules, and not those in play.",
)
@config_option
@state_dir_option
def command(game: str | None, config_file: Path | None, state_dir: Path | None) -> None:
    """Print the card for the rules in play, as HTML to save and print from a browser."""
    rules = GAMES[game] if game else _rules_in_play(config_file, state_dir)
    click.echo(rules_card(rules), nl=False)


def _rules_in_play(config_file: Path | None, state_dir: Path | None) -> HouseRules:
    """Return the rules of the game on the table, or between games those of the next."""
    with reporting():
        config = box_config(config_file)
        saved = load_saved(box_state(state_dir, config))
    # The box may not have been started since the file was edited.
    saved = commands.configure(saved, Configured(config.rules, config.players, config.named_rules))
    return saved.game.rules if saved.game and not saved.game.over else saved.preferences.next_rules
