import sys
from pathlib import Path

import click

from pi_app.cli.options import box_config, box_state, config_option, reporting, state_dir_option
from pi_app.journal.backup import restore
from pi_app.rules.refusal import count


@click.command("restore")
@click.argument("file", type=click.Path(path_type=Path, readable=False))
@config_option
@state_dir_option
def command(file: Path, config_file: Path | None, state_dir: Path | None) -> None:
    """Put a backup in place of the journal, which is set aside. Stop the box first."""
    with reporting():
        folder = box_state(state_dir, box_config(config_file))
        if str(file) == "-":
            restored = restore(Path("standard input"), folder, sys.stdin.buffer)
        else:
            restored = restore(file, folder)
    click.echo(f"Restored {count(restored.games, 'finished game')} to {folder}")
    if restored.set_aside:
        click.echo(f"The journal that was there is now {restored.set_aside}")
    if restored.config:
        click.echo(f"The backup's configuration is {restored.config}; copy it into place to use it")
