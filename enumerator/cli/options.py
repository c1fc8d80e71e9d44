"""The options that commands share. Importing this must stay quick: `--help` and input errors wait for it."""

import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Any

import click

import enumerator
from enumerator import limits
from enumerator.budget import Progress
from enumerator.cli.output import Report
from enumerator.errors import InputError
from enumerator.render.document import DEFAULT_ROWS
from enumerator.render.writers.formats import FORMATS, choose_format, render

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]

UNDECIDED_STATUS = 3
_LOADING_OPTIONS = ("assume", "at", "actions", "players", "error")


@dataclass
class Run:
    """What a command shares with its supervisor, as the `obj` of its context."""

    progress: Progress
    report: Report | None = None


class _Destination(click.Path):
    """A file to write. A missing folder is reported before the work, not after it."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if not (folder := Path(value).parent).is_dir():
            raise InputError(f"Cannot write {value}: there is no folder {folder}.")
        return super().convert(value, param, ctx)


FILE = _Destination(dir_okay=False, path_type=Path)
REPORT_FILE = _Destination(dir_okay=False, path_type=Path)
"""Marks the option that takes the report in place of standard output."""


def stacked(*decorators: Decorator) -> Decorator:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


narrowing_options = stacked(
    click.option("--assume", multiple=True, metavar="TEXT", help='A further assumption, such as "2R > T + S".'),
    click.option(
        "--at",
        multiple=True,
        metavar="VALUES",
        callback=lambda _context, _option, values: ",".join(values),
        help='Fix some or all parameters: "T=5,R=3,delta=0.9".',
    ),
    click.option("--actions", type=int, metavar="K", help="The number of actions in a generated game."),
    click.option("--players", type=int, metavar="N", help="The number of players in a generated game."),
)

model_options = stacked(
    click.option(
        "--memory",
        metavar="M[,M]",
        help="The rounds that a strategy remembers, for all players or for each.  [default: 1; 0 with states]",
    ),
    click.option("--turns", is_flag=True, help="The players move in turn, and --memory counts moves."),
    click.option("--unequal", is_flag=True, help="Give each player its own discount factor: delta1, delta2."),
    click.option("--error", metavar="E", help="The chance that an action is replaced by another: a number or a name."),
    click.option("--explore", is_flag=True, help="Keep the exploration rate epsilon symbolic."),
    click.option(
        "--learner",
        type=click.Choice(["q", "sarsa"], case_sensitive=False),
        default="q",
        show_default=True,
        help="Back up the maximum (q) or the epsilon-greedy mean (sarsa).",
    ),
)

view_option = click.option(
    "--view",
    type=click.Choice(["joint", "others", "own", "count"], case_sensitive=False),
    default="joint",
    show_default=True,
    help="What a strategy sees of each remembered round.",
)
weak_option = click.option("--weak", is_flag=True, help="Count ties as best responses: subgame-perfect profiles.")
repeated_options = stacked(model_options, view_option, weak_option)

limit_option = click.option(
    "--limit",
    "rows",
    type=click.IntRange(1),
    default=DEFAULT_ROWS,
    show_default=True,
    help="The most rows in a table. JSON and CSV always hold everything.",
)


def vary_option(help: str) -> Decorator:
    return click.option("--vary", multiple=True, metavar="NAME=LOW:HIGH[:STEPS]", help=help)


def game_argument(*settings: str) -> Decorator:
    """Pass the loaded game. Loading first reports bad input before the slow imports begin."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(game: str, **options: Any) -> Any:
            loading = {name: options.pop(name) for name in _LOADING_OPTIONS if name in options}
            return command(enumerator.load(game, settings=settings, **loading), **options)

        return stacked(click.argument("game"), narrowing_options)(run)

    return decorate


def budget_options(command: Command) -> Command:
    """Pass `timeout`, `progress`, and `max_time` and `jobs` if they are given."""

    @wraps(command)
    def run(*arguments: Any, max_time: float | None, jobs: int | None, **options: Any) -> Any:
        given = {name: value for name, value in (("max_time", max_time), ("jobs", jobs)) if value is not None}
        return command(*arguments, progress=click.get_current_context().obj.progress, **given, **options)

    return stacked(
        click.option("--timeout", default=limits.TIMEOUT, show_default=True, help="Seconds for one solver query."),
        click.option("--max-time", type=float, help=f"Seconds for the run.  [default: {limits.MAX_TIME:g}]"),
        click.option("--jobs", type=int, help="The most worker processes to use."),
    )(run)


def reported(*style: str) -> Decorator:
    """Show the result that the command returns. The options named in `style` go to its view."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(*arguments: Any, format: str | None, output: Path | None, **options: Any) -> None:
            chosen = choose_format(format, output)
            _protect_inputs(
                output, [options.get("game", ""), *options.get("games", ()), *options.get("strategies", ())]
            )
            rows, view_options = options.pop("rows", DEFAULT_ROWS), {name: options.pop(name) for name in style}
            emit(command(*arguments, **options), chosen, output, rows, **view_options)

        return stacked(
            click.option("--format", type=click.Choice(list(FORMATS), case_sensitive=False), help="[default: table]"),
            click.option("--output", "-o", type=REPORT_FILE, help="Write to a file, whose extension picks the format."),
        )(run)

    return decorate


def _protect_inputs(output: Path | None, inputs: list[str]) -> None:
    """Games and policies can be CSV files, as results can."""
    if output and os.path.realpath(output) in map(os.path.realpath, inputs):
        raise InputError(f"--output would replace the input {output}. Choose another name.")


def emit(result: object, format: str, output: Path | None, rows: int = DEFAULT_ROWS, **style: Any) -> None:
    """Hand the report to the supervisor, which prints it or writes it to `output`."""
    from enumerator.api.display import view_of

    pieces = render(view_of(result, **style), format, rows, terminal=output is None)
    click.get_current_context().obj.report = Report(pieces)
    if not getattr(result, "complete", True):
        click.echo("Some results are undecided; the output lists them.", err=True)
        sys.exit(UNDECIDED_STATUS)
