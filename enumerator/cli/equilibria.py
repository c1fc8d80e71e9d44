from typing import Any

import click

import enumerator
from enumerator.cli.options import budget_options, game_argument, limit_option, reported


@click.command()
@reported()
@game_argument()
@click.option("--pure", is_flag=True, help="Leave out the mixed equilibria, which are slow in large games.")
@click.option("--reduced", is_flag=True, help="Use a tree's reduced normal form, as is done anyway for a large tree.")
@limit_option
@budget_options
def equilibria(game: Any, **options: Any) -> object:
    """List the one-shot game's Nash and sequential equilibria."""
    return enumerator.equilibria(game, **options)
