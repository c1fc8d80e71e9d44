import sys
from itertools import chain, count
from pathlib import Path
from typing import Any

import click

import enumerator
from enumerator.cli.options import FILE, UNDECIDED_STATUS, budget_options, game_argument, repeated_options


@click.command()
@game_argument()
@repeated_options
@click.option("--vary", multiple=True, metavar="NAME[=LOW:HIGH]", help="An axis of the phase diagram, x first.")
@click.option(
    "--output", "-o", type=FILE, metavar="PAGE.html", help="The page.  [default: report.html, or a free name]"
)
@budget_options
def report(game: Any, output: Path | None, **options: Any) -> None:
    """Write an interactive page that works offline."""
    names = chain(["report.html"], (f"report-{number}.html" for number in count(2)))
    output = output or next(Path(name) for name in names if not Path(name).exists())
    result = enumerator.report(game, output, **options)
    click.echo(f"Wrote {output}.", err=True)
    if not result.complete:
        click.echo("Some results are undecided; the page lists them.", err=True)
        sys.exit(UNDECIDED_STATUS)
