from typing import Any

import click

import enumerator
from enumerator.cli.options import budget_options, game_argument, repeated_options, reported


@click.command()
@reported()
@game_argument()
@repeated_options
@click.option("--play", metavar="OUTCOMES", help="A cycle of outcomes to sustain: CC, CD,DC or high/high.")
@click.option("--symmetric", is_flag=True, help="All players must use one strategy.")
@click.option("--recovers", is_flag=True, help="Play must return to the cycle from every state.")
@click.option("--limit", default=1, show_default=True, help="The most profiles to find.")
@budget_options
def find(game: Any, **options: Any) -> object:
    """Search at a point for absorbing profiles that sustain a cycle."""
    return enumerator.find(game, **options)
