from typing import Any

import click

import enumerator
from enumerator.cli.options import FILE, budget_options, game_argument, limit_option, repeated_options, reported


@click.command()
@reported()
@game_argument()
@click.argument("strategies", nargs=-1, required=True, metavar="STRATEGY...")
@repeated_options
@click.option("--start", metavar="STATE", help="Judge the path from this state, such as CC.  [default: every cycle]")
@click.option(
    "--state-order",
    type=click.Choice(["own", "player"]),
    default="own",
    show_default=True,
    help="Whose action comes first in the states of a file: its owner's, or player 1's.",
)
@click.option("--greedy", is_flag=True, help="Take rows that add up to 1 as Q-values, not as probabilities.")
@click.option("--deviate", is_flag=True, help="Show the play that follows one forced deviation.")
@click.option("--deviator", type=int, metavar="PLAYER", help="Who deviates.  [default: 1]")
@click.option("--deviate-to", metavar="ACTION", help="The deviation.  [default: the most tempting one]")
@click.option("--figure", type=FILE, help="Plot that play as .pdf, .svg or .png.")
@limit_option
@budget_options
def check(game: Any, strategies: tuple[str, ...], **options: Any) -> object:
    """Check one profile: Q-values, conditions and what breaks it.

    Give a STRATEGY for each player, or one for all: digits, a name such as grim, tft, wsls or all-d, or a
    policy or Q-table in a .npy, .csv, .txt or .xlsx file. A mixed strategy gives probabilities by state, own
    action first: "P(C|CC)=1, P(C|CD)=1/3, P(C|DC)=1, P(C|DD)=1/3".
    """
    return enumerator.check(game, *strategies, **options)
