import sys
from pathlib import Path
from typing import Any

import click

import enumerator
from enumerator.cli.options import (
    FILE,
    UNDECIDED_STATUS,
    budget_options,
    check_destination,
    game_argument,
    repeated_options,
)


@click.command()
@game_argument()
@repeated_options
@click.option("--vary", multiple=True, metavar="NAME[=LOW:HIGH]", help="An axis of the phase diagram, x first.")
@click.option("--output", "-o", type=FILE, required=True, metavar="PAGE.html", help="The page to write.")
@budget_options
def report(game: Any, output: Path, **options: Any) -> None:
    """Write an interactive page that works offline."""
    check_destination(output)
    result = enumerator.report(game, output, **options)
    click.echo(f"Wrote {output}.", err=True)
    if not result.complete:
        click.echo("Some results are undecided; the page lists them.", err=True)
        sys.exit(UNDECIDED_STATUS)
