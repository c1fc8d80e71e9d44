from pathlib import Path
from typing import Any

import click

import enumerator
from enumerator.cli.options import (
    FILE,
    Decorator,
    budget_options,
    limit_option,
    narrowing_options,
    reported,
    view_option,
)
from enumerator.cli.sweep import sweep_options


def _each(*names: str, metavar: str, help: str) -> Decorator:
    """One value for all players, or one for each: as a list, or by repeating the option."""
    return click.option(
        *names, multiple=True, metavar=metavar, callback=lambda _c, _o, values: ",".join(values) or None, help=help
    )


@click.command()
@reported()
@click.argument("game")
@narrowing_options
@click.option(
    "--algorithm",
    type=click.Choice(["batch", "online", "boltzmann"], case_sensitive=False),
    help="Sample-batch, ordinary epsilon-greedy, or softmax Q-learning.  [default: batch; klein and cournot online]",
)
@click.option("--runs", default=100, show_default=True, help="Independent runs at each point.")
@click.option("--seed", default=0, show_default=True, help="One seed gives one output, wherever it runs.")
@click.option(
    "--memory", metavar="M[,M]", help="The rounds that a strategy remembers.  [default: 1; 0 with states or boltzmann]"
)
@click.option("--turns", is_flag=True, help="The players move in turn, and --memory counts moves.")
@view_option
@click.option("--unequal", is_flag=True, help="Give each player its own discount factor: delta1, delta2.")
@click.option("--error", metavar="E", help="The chance that an action is replaced by another: a number or a name.")
@_each("--learner", metavar="q|sarsa", help="Back up the maximum or the epsilon-greedy mean.  [default: q]")
@click.option("--batch", metavar="K", help="batch: the steps in a batch.  [default: 100000]")
@click.option("--batches", metavar="B", help="batch: the batches in a run.  [default: 20]")
@_each("--gamma", metavar="G", help="batch: epsilon is K^(-(1-G)/3).  [default: 0.5]")
@_each("--inertia", metavar="P", help="batch: the chance of keeping one's strategy after a batch.  [default: 0]")
@_each("--epsilon", metavar="E", help="batch, online: a fixed exploration rate, or with --decay the first.")
@_each("--alpha", metavar="A", help="The learning rate.  [default: 1 after each batch; online 0.15; boltzmann 1e-4]")
@_each("--decay", "--beta", metavar="B", help="online: epsilon falls as exp(-B*t).  [default: 4e-6]")
@click.option(
    "--stable", metavar="N", help="online: stop after N steps with no change of strategy; 0 never.  [default: 100000]"
)
@click.option("--steps", metavar="N", help="online: the most steps [default: 1e7]. boltzmann: all [default: 30/alpha].")
@_each("--tau", metavar="T", help="boltzmann: actions have weights exp(T*Q).")
@_each("--ties", metavar="first|random", help="batch, online: which of several best actions is taken.")
@_each(
    "--update",
    metavar="plain|synchronous|adjusted",
    help="The action taken learns; all learn what they would have earned; or, as in `flow` and by default for "
    "boltzmann, rare actions learn faster.",
)
@_each(
    "--init",
    metavar="VALUES",
    help="The first Q-values: random, zero, uniform, optimistic, values, a number, LOW:HIGH or a .npy file.",
)
@click.option("--from", "start_from", multiple=True, metavar="STRATEGY", help="Start here; repeat for each player.")
@click.option("--greedy", is_flag=True, help="In a table of --from, rows that add up to 1 are Q-values.")
@click.option("--deviate", is_flag=True, help="Force one deviation in each run's final play, and average what follows.")
@click.option("--deviator", type=int, metavar="N", help="The player who deviates.  [default: 1]")
@click.option("--deviate-to", metavar="ACTION", help="Its action.  [default: the other that pays most in that round]")
@click.option(
    "--vary",
    multiple=True,
    metavar="NAME=LOW:HIGH[:STEPS]|NAME=A,B,...",
    help="Run a grid over a parameter or a setting. Repeat it for more.",
)
@click.option(
    "--save-q", type=click.Path(file_okay=False, path_type=Path), metavar="FOLDER", help="Save the final Q-tables."
)
@click.option("--figure", type=FILE, help="Plot the result as .pdf, .svg or .png.")
@limit_option
@sweep_options
@budget_options
def learn(game: str, **options: Any) -> object:
    """Run Q-learners, and judge where they end by the exact results.

    For `calvano`, `klein` and `cournot`, the defaults of `--algorithm online` are that paper's experiment.
    A learner's setting takes one value, or one for each player, as in `--alpha 0.15,0.05`.
    """
    return enumerator.learn(game, **options)
