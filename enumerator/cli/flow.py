from typing import Any

import click

import enumerator
from enumerator.cli.options import FILE, budget_options, game_argument, limit_option, reported
from enumerator.dynamics.learners import SETTINGS


@click.command()
@reported()
@game_argument(*SETTINGS)
@click.option("--replicator", is_flag=True, help="Use the plain replicator equation, which has no tau.")
@click.option("--unequal", is_flag=True, help="Players differ: tau1, alpha1 and so on. Naming one implies it.")
@click.option(
    "--start",
    "starts",
    multiple=True,
    metavar="STRATEGIES",
    help='Follow a trajectory from "0.2,0.8; 0.5,0.5". Each player\'s last probability may be left out.',
)
@click.option("--trajectories", type=int, help="Also follow this many from random starts.  [default: 12 in a figure]")
@click.option("--time", type=float, help="How long to follow them.  [default: 60/alpha]")
@click.option("--samples", default=1000, show_default=True, help="Random starts that estimate the basins.")
@click.option("--seed", default=0, show_default=True, help="Fixes the random starts.")
@click.option("--figure", type=FILE, help="Draw the portrait as .pdf, .svg or .png.")
@click.option("--plot", multiple=True, metavar="PLAYER:ACTION", help='Its one to three axes, such as "1:l,3:l".')
@limit_option
@budget_options
def flow(game: Any, **options: Any) -> object:
    """Find the rest points, cycles and basins of Boltzmann learning.

    Give tau, the learners' exploitation factor, or their temperature 1/tau with --at; alpha, their learning rate, is 1
    unless given. tau1, temperature1 and alpha1 set player 1's alone.
    """
    return enumerator.flow(game, **options)
