from typing import Any

import click

import enumerator
from enumerator.cli.options import FILE, budget_options, game_argument, limit_option, reported, vary_option


@click.command()
@reported()
@game_argument("tau", "alpha")
@vary_option("A payoff parameter or tau; give two for curves in the plane. STEPS sets where the search starts.")
@click.option("--figure", type=FILE, help="Draw the diagram as .pdf, .svg or .png.")
@click.option("--plot", multiple=True, metavar="PLAYER:ACTION", help='The probabilities to draw, such as "3:l".')
@limit_option
@budget_options
def bifurcate(game: Any, **options: Any) -> object:
    """Find where the learning dynamics changes as parameters vary."""
    return enumerator.bifurcate(game, **options)
