from pathlib import Path

import click

from pi_app.cli.options import box_config, box_state, config_option, reporting, state_dir_option
from pi_app.journal.queries import load_log
from pi_app.rules.sheet import write_sheet


@click.command("export")
@click.option("--game", type=int, metavar="N", help="Its number, as history lists it.")
@config_option
@state_dir_option
def command(game: int | None, config_file: Path | None, state_dir: Path | None) -> None:
    """Print the latest game, or a chosen one, as a sheet."""
    with reporting():
        log = load_log(box_state(state_dir, box_config(config_file)), game)
    struck = ", struck from the records" if log.struck else ""
    click.echo(f"# dicebox game {log.id}{struck}\n{write_sheet(log.record)}", nl=False)
