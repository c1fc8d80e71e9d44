"""A command runs in a supervised process, and what it prints is held back until it has finished."""

import gc
import io
import re
import sys
from contextlib import redirect_stderr, redirect_stdout
from functools import partial
from importlib import import_module
from pathlib import Path

import click

from enumerator import limits
from enumerator.budget import Budget, Progress
from enumerator.cli.options import REPORT_FILE, UNDECIDED_STATUS, Run
from enumerator.cli.output import Report, print_result, undecided_json, write_result
from enumerator.cli.progress import progress_bars, sparse
from enumerator.digits import any_digits
from enumerator.errors import MORE_TIME, InputError, Undecided
from enumerator.parallel import supervisor
from enumerator.render.writers.formats import choose_format

_REFUSED_STATUS = 2


def find_command(name: str) -> click.Command:
    command: click.Command = getattr(import_module(f"enumerator.cli.{name}"), name)
    return command


def status_of(command: click.Command, arguments: list[str] | None, name: str, run: Run | None = None) -> int:
    """Run a command, and turn a refusal into its message."""
    try:
        return int(command.main(arguments, name, standalone_mode=False, obj=run) or 0)
    except SystemExit as stop:
        return int(stop.code or 0)
    except click.Abort:
        raise KeyboardInterrupt from None
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except InputError as error:
        _say(f"Error: {error}")
    except OSError as error:
        _say(f"Error: {error.strerror or error}{f': {error.filename}' if error.filename else ''}.")
    return _REFUSED_STATUS


def run_supervised(context: click.Context, name: str, arguments: list[str]) -> int:
    """The exit status of the command whose options `context` holds, once its output has been delivered."""
    options = context.params
    max_time = Budget(max_time=limits.MAX_TIME if options.get("max_time") is None else options["max_time"]).max_time
    # The --output of some commands is a figure or a page, which they write themselves.
    reports_to_file = any(option.type is REPORT_FILE for option in context.command.params)
    output: Path | None = options["output"] if reports_to_file else None
    format = choose_format(options.get("format"), output)
    if "format" in options and not output:
        print_result(b"")  # so that a closed standard output is reported before the work
    work = partial(_held, name, arguments, bool(sys.stdout and sys.stdout.isatty()))
    try:
        with progress_bars() as progress:
            status, printed, messages, report = supervisor.supervise(work, max_time, progress, fork=True)
    except Undecided as reason:
        status, printed, report = UNDECIDED_STATUS, b"", undecided_json(reason) if format == "json" else None
        unwritten = f" Nothing was written to {output}." if output and report is None else ""
        messages = _printable(f"Undecided: {reason}. {MORE_TIME}{unwritten}\n")
    if printed:
        print_result(printed)
    if report is not None and output:
        write_result(output, report, complete=status != UNDECIDED_STATUS)
    elif report is not None:
        for block in report:
            print_result(block)
    click.echo(messages, err=True, nl=False)
    return status


class _Held(io.TextIOWrapper):
    """Stands in for a standard stream, so that reports are still styled for a terminal."""

    def __init__(self, terminal: bool = False) -> None:
        self.written, self._terminal = io.BytesIO(), terminal
        super().__init__(self.written, "utf-8", "backslashreplace", newline="", write_through=True)

    def isatty(self) -> bool:
        return self._terminal


def _held(name: str, arguments: list[str], terminal: bool, progress: Progress) -> tuple[int, bytes, str, Report | None]:
    """The command's status, its standard output and error, and its report."""
    # A census holds millions of objects without cycles, which the collector would scan again and again.
    gc.set_threshold(200_000)
    run, out, err = Run(sparse(progress)), _Held(terminal), _Held()
    with redirect_stdout(out), redirect_stderr(err), any_digits():
        status = status_of(find_command(name), list(arguments), f"enumerator {name}", run)
    return status, out.written.getvalue(), err.written.getvalue().decode(), run.report


def _say(message: str) -> None:
    click.echo(_printable(message), err=True)


def _printable(message: str) -> str:
    """Messages quote users' files, whose control characters must not reach the terminal."""
    return re.sub("[\x00-\x09\x0b-\x1f\x7f-\x9f]", "?", message)
