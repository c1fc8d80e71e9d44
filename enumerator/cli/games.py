import click

import enumerator
from enumerator.cli.options import reported


@click.command()
@reported()
def games() -> object:
    """List the built-in games."""
    return enumerator.games()
