"""Progress on standard error, shown only once a run has lasted long enough to need it."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from time import monotonic
from typing import Any

import click

from enumerator.budget import Progress

_QUIET_SECONDS = 1.0
_BAR_SECONDS = 0.1
_LOG_SECONDS = 10.0


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """A bar on a terminal, and otherwise an occasional line."""
    terminal = bool(sys.stderr and sys.stderr.isatty())
    due = monotonic() + (_QUIET_SECONDS if terminal else _LOG_SECONDS)
    bar: Any = None

    def report(stage: str, done: int, total: int) -> None:
        nonlocal due, bar
        if (now := monotonic()) < due:
            return
        due = now + (_BAR_SECONDS if terminal else _LOG_SECONDS)
        if not terminal:
            click.echo(f"{stage}: {done:,} of {total:,}", err=True)
            return
        bar = bar or stack.enter_context(_new_bar())
        bar.update(bar.task_ids[0], description=stage, completed=done, total=total, refresh=True)

    with ExitStack() as stack:
        yield report


def sparse(progress: Progress) -> Progress:
    """Drops the steps that come too quickly to be shown, since each would be a message between processes."""
    due = monotonic() + _BAR_SECONDS

    def report(stage: str, done: int, total: int) -> None:
        nonlocal due
        if (now := monotonic()) >= due:
            due = now + _BAR_SECONDS
            progress(stage, done, total)

    return report


def _new_bar() -> Any:
    from rich.console import Console
    from rich.progress import Progress as Bar

    bar = Bar(console=Console(stderr=True), transient=True, auto_refresh=False)
    bar.add_task("")
    return bar
