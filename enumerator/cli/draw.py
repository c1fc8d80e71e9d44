from pathlib import Path
from typing import Any

import click

import enumerator
from enumerator.cli.network import move_options
from enumerator.cli.options import FILE, budget_options, narrowing_options, repeated_options


@click.command()
@click.argument("kind", type=click.Choice(["edges", "degrees", "region", "states", "automaton"], case_sensitive=False))
@click.argument("game")
@click.argument("more", nargs=-1, metavar="[...]")
@click.option("--output", "-o", type=FILE, required=True, help="The figure: .pdf, .svg or .png.")
@click.option("--greedy", is_flag=True, help="Take rows that add up to 1 as Q-values, not as probabilities.")
@narrowing_options
@repeated_options
@move_options
@budget_options
def draw(kind: Any, game: str, more: tuple[str, ...], output: Path, **options: Any) -> None:
    """Draw a graph of edges, degrees, a region, states or an automaton.

    \b
    edges GAME                  every edge that the best-response network can have
    degrees GAME...             that graph's in-degree distribution
    region GAME NUMBER          the two networks in one cell of `regions`
    states GAME STRATEGY...     where a profile's play goes from each state
    automaton GAME STRATEGY...  the smallest automaton that plays a profile

    For the networks at a point, and basins against delta, use `network --figure`.
    """
    enumerator.draw(kind, game, *more, output=output, **options)
