from pathlib import Path
from typing import Any

import click

import enumerator
from enumerator.cli.options import FILE, Decorator, budget_options, game_argument, limit_option, reported, vary_option
from enumerator.cli.sweep import sweep_options
from enumerator.learning.settings import CHOICES, NUMBERS, TAKES


def _choice(name: str, choices: Any, help: str, default: str | None = None) -> Decorator:
    kind = click.Choice(list(choices), case_sensitive=False)
    return click.option(name, type=kind, default=default, show_default=True, help=help)


@click.command()
@reported()
@game_argument(*NUMBERS)
@_choice("--algorithm", TAKES, "Sample-batch, ordinary epsilon-greedy, or softmax Q-learning.", "batch")
@click.option("--runs", default=100, show_default=True, help="Independent runs at each point.")
@click.option("--seed", default=0, show_default=True, help="One seed gives one output, wherever it runs.")
@click.option("--memory", type=int, help="The rounds that a strategy remembers.  [default: 1; boltzmann 0]")
@_choice("--learner", ("q", "sarsa"), "Back up the maximum (q) or the epsilon-greedy mean (sarsa).", "q")
@click.option("--batch", metavar="K", help="batch: the steps in a batch.  [default: 100000]")
@click.option("--batches", metavar="B", help="batch: the batches in a run.  [default: 20]")
@click.option("--gamma", metavar="G", help="batch: epsilon is K^(-(1-G)/3).  [default: 0.5]")
@click.option("--epsilon", metavar="E", help="batch, online: a fixed exploration rate, or with --decay the first.")
@click.option(
    "--alpha", metavar="A", help="The learning rate.  [default: 1 after each batch; online 0.15; boltzmann 1e-4]"
)
@click.option("--decay", "--beta", metavar="B", help="online: epsilon falls as exp(-B*t).  [default: 4e-6]")
@click.option("--stable", metavar="N", help="online: stop after N steps with no change of strategy.  [default: 100000]")
@click.option("--steps", metavar="N", help="online: the most steps [default: 1e7]. boltzmann: all [default: 30/alpha].")
@click.option("--tau", metavar="T", help="boltzmann: actions have weights exp(T*Q).")
@_choice("--update", CHOICES["update"], "boltzmann: frequency-adjusted, as in `flow`, or not.  [default: adjusted]")
@_choice("--init", CHOICES["init"], "The first Q-values.  [default: random]")
@click.option("--from", "start_from", multiple=True, metavar="STRATEGY", help="batch: start here; repeat per player.")
@vary_option("Run a grid over a parameter or a setting. Repeat it for more.")
@click.option(
    "--save-q", type=click.Path(file_okay=False, path_type=Path), metavar="FOLDER", help="Save the final Q-tables."
)
@click.option("--figure", type=FILE, help="Plot the result as .pdf, .svg or .png.")
@limit_option
@sweep_options
@budget_options
def learn(game: Any, **options: Any) -> object:
    """Run Q-learners, and judge where they end by the exact results.

    For `calvano`, the defaults of `--algorithm online` are that paper's experiment.
    """
    return enumerator.learn(game, **options)
