from typing import Any

import click

import enumerator
from enumerator.cli.options import budget_options, game_argument, limit_option, repeated_options, reported
from enumerator.cli.regions import regions_option
from enumerator.cli.sweep import sweep_options
from enumerator.cli.verify import certificate_option


@click.command()
@reported("group")
@game_argument()
@repeated_options
@click.option("--symmetric", is_flag=True, help="Keep only profiles in which all use one strategy.")
@click.option("--cc", is_flag=True, help="Keep only profiles that cooperate in the long run.")
@click.option("--play", metavar="OUTCOMES", help="Keep only profiles with this cycle: CC, CD,DC or high/high.")
@click.option("--recovers", is_flag=True, help="Keep only profiles that return to one cycle from every state.")
@click.option(
    "--group",
    type=click.Choice(["none", "condition", "play"]),
    help="Summarise the table. By default, mirror images share a row, and more rows than --limit are summarised.",
)
@certificate_option
@regions_option
@limit_option
@budget_options
@sweep_options
def absorbing(game: Any, **options: Any) -> object:
    """List every absorbing profile with its exact conditions."""
    return enumerator.absorbing(game, **options)
