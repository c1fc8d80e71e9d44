from typing import Any

import click

import enumerator
from enumerator.cli.options import budget_options, game_argument, limit_option, model_options, reported, weak_option
from enumerator.cli.regions import regions_option


@click.command()
@reported()
@game_argument()
@model_options
@weak_option
@click.option("--opponent", multiple=True, metavar="STRATEGY", help="Respond only to this; repeat for more opponents.")
@click.option("--player", type=int, help="The player who responds, counted from 1.")
@regions_option
@limit_option
@budget_options
def responses(game: Any, **options: Any) -> object:
    """List each best response with its conditions."""
    return enumerator.responses(game, **options)
