"""The commands that change the past. Each adds rows, and can be reversed."""

from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

import click

from pi_app.cli.options import box_config, box_state, config_option, reporting, state_dir_option
from pi_app.gamelog.past import CorrectGame, MergePlayers, PastEdit, StrikeGame, apply_edit
from pi_app.gamelog.saved import SavedState
from pi_app.journal.queries import load_saved, load_stored_log
from pi_app.journal.writer import Batch, Writer
from pi_app.rules.notation import read_action
from pi_app.rules.refusal import Refused, nearest, quoted
from pi_app.rules.text import tidy

_game_argument = click.argument("game", type=click.IntRange(min=1))
_preview_option = click.option("--preview", is_flag=True, help="Only say what would change.")


@click.command("correct")
@_game_argument
@click.argument("lines", nargs=-1, required=True, metavar="CORRECTION...")
@_preview_option
@config_option
@state_dir_option
def correct(game: int, lines: tuple[str, ...], preview: bool, **where: Path | None) -> None:
    """Correct a game's score sheet, as in: dicebox correct 12 "fix 3 120"

    A CORRECTION is a fix, give, missed or extra line of a game sheet. "undo" takes back the game's
    latest correction.
    """

    def edit(folder: Path, saved: SavedState) -> PastEdit:
        # A correction that was typed without quotes arrives a word at a time.
        texts = lines if any(" " in line for line in lines) else [" ".join(lines)]
        actions = tuple(read_action(tidy(text)) for text in texts)
        return CorrectGame(load_stored_log(folder, game), actions)

    _carry_out(edit, preview, **where)


@click.command("strike")
@_game_argument
@click.option("--undo", is_flag=True, help="Put the game back in the records.")
@_preview_option
@config_option
@state_dir_option
def strike(game: int, undo: bool, preview: bool, **where: Path | None) -> None:
    """Strike a finished game from the records and the ledger."""
    _carry_out(
        lambda folder, _: StrikeGame(load_stored_log(folder, game), not undo), preview, **where
    )


@click.command("merge")
@click.argument("name")
@click.argument("into", required=False)
@click.option("--undo", is_flag=True, help="Make NAME a player of their own again.")
@_preview_option
@config_option
@state_dir_option
def merge(name: str, into: str | None, undo: bool, preview: bool, **where: Path | None) -> None:
    """Count the games of NAME as those of INTO, who is the same person."""
    if undo == (into is not None):
        raise click.UsageError("give two names, or --undo and one")

    def edit(folder: Path, saved: SavedState) -> PastEdit:
        return MergePlayers(_player(saved, name), None if into is None else _player(saved, into))

    _carry_out(edit, preview, **where)


def _player(saved: SavedState, name: str) -> int:
    if player := saved.player_called(tidy(name)):
        return player
    raise Refused(f"nobody is called {quoted(name)}{nearest(name, saved.names.values())}")


def _carry_out(
    edit: Callable[[Path, SavedState], PastEdit],
    preview: bool,
    config_file: Path | None = None,
    state_dir: Path | None = None,
) -> None:
    """A preview only reads, so it works beside a running box."""
    with reporting(Refused), ExitStack() as stack:
        folder = box_state(state_dir, box_config(config_file))
        writer = None if preview else stack.enter_context(Writer(folder))
        saved = writer.load()[0] if writer else load_saved(folder)
        saved, sentences = apply_edit(saved, edit(folder, saved))
        if writer:
            writer.append([Batch.now(saved.commit()[1])])
    click.echo("\n".join(sentences))
    if preview:
        click.echo("That is a preview: nothing was changed.")
