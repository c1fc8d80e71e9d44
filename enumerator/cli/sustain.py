from typing import Any

import click

import enumerator
from enumerator.cli.options import FILE, budget_options, game_argument, limit_option, repeated_options, reported
from enumerator.cli.sweep import sweep_options
from enumerator.cli.verify import certificate_option


@click.command()
@reported()
@game_argument()
@repeated_options
@click.option("--play", metavar="OUTCOMES", help="Ask about one cycle of outcomes: CC, CD,DC or high/high.")
@click.option("--recovers", is_flag=True, help="Play must return to the cycle from every state.")
@click.option("--symmetric", is_flag=True, help="All players must use one strategy.")
@click.option("--figure", type=FILE, help="Plot the payoffs against the only free parameter, as .pdf, .svg or .png.")
@certificate_option
@limit_option
@budget_options
@sweep_options
def sustain(game: Any, **options: Any) -> object:
    """Say which plays can be sustained, and exactly when."""
    return enumerator.sustain(game, **options)
