from typing import Any

import click

import enumerator
from enumerator.cli.options import (
    FILE,
    budget_options,
    game_argument,
    limit_option,
    model_options,
    reported,
    stacked,
    vary_option,
)

move_options = stacked(
    click.option(
        "--moves",
        type=click.Choice(["simultaneous", "alternating"], case_sensitive=False),
        default="simultaneous",
        show_default=True,
        help="Whether the players respond together or in turn.",
    ),
    click.option("--first", type=int, metavar="PLAYER", help="Who opens alternating moves.  [default: 1]"),
)


@click.command()
@reported()
@game_argument()
@model_options
@move_options
@vary_option("Give the basins on a grid of one parameter, such as delta=0.1:0.9:9.")
@click.option("--graph", type=FILE, help="Write the best-response network as .graphml or .dot.")
@click.option("--mutual-graph", type=FILE, help="Write the mutual network as .graphml or .dot.")
@click.option("--figure", type=FILE, help="Draw the networks, or the basins, as .pdf, .svg or .png.")
@limit_option
@budget_options
def network(game: Any, **options: Any) -> object:
    """Follow best responses at a point, and give the exact basins."""
    return enumerator.network(game, **options)
