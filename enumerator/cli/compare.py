from typing import Any

import click

import enumerator
from enumerator.cli.options import budget_options, limit_option, narrowing_options, repeated_options, reported
from enumerator.cli.sweep import sweep_options


@click.command()
@reported()
@click.argument("games", nargs=-1, required=True, metavar="GAME...")
@narrowing_options
@repeated_options
@limit_option
@budget_options
@sweep_options
def compare(games: tuple[str, ...], **options: Any) -> object:
    """Show which profiles are absorbing in which games.

    symmetric-2x2 stands for the 12 symmetric games, and ordinal-2x2 for all 144 strict ordinal games. The options
    apply to every game.
    """
    return enumerator.compare(*games, **options)
