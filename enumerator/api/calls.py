"""What surrounds every call of a command's function: its time limit, and room for long numbers."""

from collections.abc import Callable
from functools import partial, wraps
from typing import Any

from enumerator import budget, limits
from enumerator.budget import Budget, Progress
from enumerator.digits import any_digits


def public(function: Callable[..., Any]) -> Callable[..., Any]:
    """The function as `enumerator` exports it.

    A call goes to a supervised process if it sets `max_time`, or asks for workers, which would otherwise import the
    user's script. Other calls stay here, where they cost nothing extra.
    """

    @wraps(function)
    def call(*arguments: Any, **options: Any) -> Any:
        if budget.supervised() or ("max_time" not in options and options.get("jobs", 1) == 1):
            with any_digits():
                return function(*arguments, **options)

        from enumerator.parallel import supervisor

        max_time = Budget(max_time=options.get("max_time", limits.MAX_TIME)).max_time
        progress = options.pop("progress", None)
        work = partial(_work, function, arguments, options, progress is not None)
        return supervisor.supervise(work, max_time, progress)

    call.__module__ = "enumerator"  # where pickle finds it
    return call


def _work(
    function: Callable[..., Any], arguments: tuple[Any, ...], options: dict[str, Any], watched: bool, progress: Progress
) -> Any:
    with any_digits():
        return function(*arguments, **options, **({"progress": progress} if watched else {}))
