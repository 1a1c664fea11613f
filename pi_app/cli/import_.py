from pathlib import Path

import click

from pi_app.cli.options import box_config, box_state, config_option, reporting, state_dir_option
from pi_app.cli.sheets import complain, open_sheet, sheets_argument, title
from pi_app.gamelog.commands import Transcript, copy_in
from pi_app.gamelog.entries import Abandoned, Row
from pi_app.journal.writer import Batch, Writer
from pi_app.rules.sheet import SheetError


@click.command("import")
@sheets_argument
@config_option
@state_dir_option
def command(sheets: tuple[str, ...], config_file: Path | None, state_dir: Path | None) -> None:
    """Store sheets as games. An unfinished one becomes the game in play."""
    transcripts = _all_or_none(sheets)
    with reporting(), Writer(box_state(state_dir, box_config(config_file))) as writer:
        saved, repair = writer.load()
        report = [repair] if repair else []
        rows: list[Row] = []
        for name, transcript in zip(sheets, transcripts, strict=True):
            saved, written = copy_in(saved, transcript)
            rows += written
            fate = "finished" if transcript.game.over else "in play"
            report.append(f"{title(name)}: game {saved.latest_game}, {fate}")
            report += (
                f"game {row.entry.game} was in play, and is kept as abandoned"
                for row in written
                if isinstance(row.entry, Abandoned)
            )
        writer.append([Batch.now(rows)])
    click.echo("\n".join(report))


def _all_or_none(sheets: tuple[str, ...]) -> list[Transcript]:
    transcripts = []
    for name in sheets:
        try:
            transcripts.append(_transcript(name))
        except SheetError as error:
            complain(name, error)
    if len(transcripts) < len(sheets):
        raise click.ClickException("nothing was imported")
    return transcripts


def _transcript(name: str) -> Transcript:
    record = open_sheet(name)
    return Transcript(record.opening, record.actions, record.game)
