from typing import Any

import click

import enumerator
from enumerator.cli.options import (
    FILE,
    budget_options,
    game_argument,
    limit_option,
    repeated_options,
    reported,
    vary_option,
)
from enumerator.cli.sweep import sweep_options


@click.command()
@reported()
@game_argument()
@repeated_options
@click.option("--symmetric", is_flag=True, help="Count only profiles in which all use one strategy.")
@click.option("--sample", default=0, metavar="N", help="Also draw N absorbing profiles, uniformly and independently.")
@click.option("--seed", default=0, show_default=True, help="The seed of the draws.")
@vary_option("Count at each point of a grid, by default of 11 points. Repeat it for more parameters.")
@click.option("--figure", type=FILE, help="Plot the grid as .pdf, .svg or .png.")
@limit_option
@budget_options
@sweep_options
def count(game: Any, **options: Any) -> object:
    """Count the absorbing profiles at a point, without listing them."""
    return enumerator.count(game, **options)
