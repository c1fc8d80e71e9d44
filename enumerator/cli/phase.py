from pathlib import Path
from typing import Any

import click

import enumerator
from enumerator.cli.options import FILE, budget_options, emit, game_argument, limit_option, repeated_options
from enumerator.cli.regions import by_option
from enumerator.render.writers.formats import FORMATS

axes_option = click.option(
    "--vary",
    multiple=True,
    metavar="NAME[=LOW:HIGH]",
    help="An axis, x first: any parameter, delta, epsilon, or the dilemma strengths Dg and Dr.",
)


@click.command()
@game_argument("Dg", "Dr")
@repeated_options
@axes_option
@by_option
@click.option("--output", "-o", "--figure", type=FILE, help="Draw the diagram as .pdf, .svg or .png.")
@click.option("--format", type=click.Choice(list(FORMATS), case_sensitive=False), default="table", show_default=True)
@limit_option
@budget_options
def phase(game: Any, output: Path | None, format: str, rows: int, **options: Any) -> None:
    """Draw the regions over two parameters, and print their areas.

    If too many parameters are free, the highest payoff is 1 and the lowest 0.
    """
    emit(enumerator.phase(game, output=output, **options), format, None, rows)
