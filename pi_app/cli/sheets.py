"""Game sheets named on the command line."""

import json
import sys
from collections.abc import Callable
from typing import NoReturn

import click

from pi_app.rules.game import Game
from pi_app.rules.record import Record
from pi_app.rules.sheet import SheetError, read_sheet
from pi_app.rules.text import MOST_BYTES

sheets_argument = click.argument("sheets", nargs=-1, required=True, metavar="SHEET...")


def open_sheet(name: str) -> Record:
    try:
        if name == "-" and sys.stdin is None:
            raise SheetError(1, "cannot be read: it is closed")
        with click.open_file(name, "rb") as file:
            return read_sheet(file.read(MOST_BYTES + 1))
    except OSError as error:
        raise SheetError(1, f"cannot be read: {error.strerror}") from None


def report_on(
    sheets: tuple[str, ...],
    as_json: bool,
    data: Callable[[Game], object],
    words: Callable[[Game], str],
) -> NoReturn:
    """Print each sheet's game and exit. A refused sheet does not stop the others."""
    refused = False
    for name in sheets:
        try:
            game = open_sheet(name).game
        except SheetError as error:
            refused = True
            complain(name, error)
            if as_json:
                click.echo(json.dumps({"error": {"line": error.line, "reason": error.reason}}))
            continue
        if as_json:
            click.echo(json.dumps(data(game)))
        else:
            click.echo(f"{title(name)}\n{words(game)}\n" if sheets[1:] else words(game))
    raise SystemExit(int(refused))


def title(name: str) -> str:
    return "standard input" if name == "-" else click.format_filename(name)


def complain(name: str, error: SheetError) -> None:
    click.echo(f"{title(name)}: {error}", err=True)
