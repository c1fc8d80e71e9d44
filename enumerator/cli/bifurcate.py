from typing import Any

import click

import enumerator
from enumerator.cli.options import FILE, budget_options, game_argument, limit_option, reported, vary_option
from enumerator.dynamics.learners import SETTINGS


@click.command()
@reported()
@game_argument(*SETTINGS)
@vary_option("A payoff parameter, tau, temperature, or one player's tau1 or alpha1. Give two for a plane.")
@click.option("--log", multiple=True, metavar="NAME", help="Put this varied name on a logarithmic axis.")
@click.option("--unequal", is_flag=True, help="Players differ: tau1, alpha1 and so on. Naming one implies it.")
@click.option("--figure", type=FILE, help="Draw the diagram as .pdf, .svg or .png.")
@click.option("--plot", multiple=True, metavar="PLAYER:ACTION", help='The probabilities to draw, such as "3:l".')
@limit_option
@budget_options
def bifurcate(game: Any, **options: Any) -> object:
    """Find where the learning dynamics changes as parameters vary."""
    return enumerator.bifurcate(game, **options)
