from typing import Any

import click

import enumerator
from enumerator.cli.options import budget_options, game_argument, limit_option, repeated_options, reported
from enumerator.cli.verify import certificate_option

by_option = click.option(
    "--by",
    type=click.Choice(["network", "equilibria"], case_sensitive=False),
    help="What is constant on a cell.  [default: network up to 2x2 at memory one, then equilibria]",
)

regions_option = click.option(
    "--regions/--no-regions",
    default=None,
    help="List the cells of `regions` that each row holds in.  [default: in linear symmetric 2x2 at memory one]",
)


@click.command()
@reported()
@game_argument()
@repeated_options
@by_option
@certificate_option
@limit_option
@budget_options
def regions(game: Any, **options: Any) -> object:
    """Partition parameter space by network or by equilibria.

    With memory two or three actions, leave one parameter free, or fix delta and leave two.
    """
    return enumerator.regions(game, **options)
