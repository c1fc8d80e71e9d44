from pathlib import Path
from typing import Any

import click

import enumerator
from enumerator.cli.options import FILE, game_argument


@click.command()
@game_argument()
@click.option("--output", "-o", type=FILE, help="The .nfg file to write.  [default: standard output]")
@click.option("--reduced", is_flag=True, help="Use a tree's reduced normal form, as is done anyway for a large tree.")
def export(game: Any, output: Path | None, reduced: bool) -> None:
    """Write a game's normal form as a Gambit .nfg file."""
    text = enumerator.export(game, output, reduced=reduced)
    if output is None:
        click.echo(text.encode(), nl=False)
