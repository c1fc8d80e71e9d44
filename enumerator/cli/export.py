from pathlib import Path
from typing import Any

import click

import enumerator
from enumerator.cli.options import FILE, game_argument


@click.command()
@game_argument()
@click.option("--output", "-o", type=FILE, help="The .nfg file to write.  [default: standard output]")
def export(game: Any, output: Path | None) -> None:
    """Write a game's normal form as a Gambit .nfg file."""
    text = enumerator.export(game, output)
    if output is None:
        click.echo(text.encode(), nl=False)
