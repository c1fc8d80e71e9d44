"""Results as text, as files, and in a notebook."""

import copyreg
import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

from enumerator.digits import any_digits
from enumerator.errors import InputError
from enumerator.files import write_text
from enumerator.render.document import DEFAULT_ROWS, Result, View
from enumerator.render.writers.formats import choose_format, render

_VIEWS: dict[type, Callable[..., View[Any]]] = {}


def attach(result_type: type[Result], view: Callable[[Result], View[Result]]) -> None:
    """Make `view` the way that results of this type are shown, by `print` and in notebooks too."""
    _VIEWS[result_type] = view
    for method, function in (("_repr_html_", _html), ("__str__", show), ("__repr__", _summary)):
        setattr(result_type, method, any_digits()(function))
    copyreg.pickle(result_type, _reduce)


def show(result: object, format: str = "table", *, limit: int = DEFAULT_ROWS, **style: Any) -> str:
    """A result as `table`, `json`, `csv`, `markdown` or `latex`. JSON and CSV ignore the row `limit`."""
    return "".join(render(view_of(result, **style), choose_format(format, None), limit))


def save(
    result: object, path: str | Path, format: str | None = None, *, limit: int = DEFAULT_ROWS, **style: Any
) -> None:
    """Write a result to a file, whose extension picks the format unless one is given."""
    write_text(Path(path), show(result, choose_format(format, Path(path)), limit=limit, **style))


def view_of(result: object, **style: Any) -> View[Any]:
    if type(result) not in _VIEWS:
        raise InputError(f"Expected the result of an enumerator function, but got {type(result).__name__}.")
    return _VIEWS[type(result)](result, **style)


def _reduce(result: object) -> tuple[Any, ...]:
    """A pickle names the result's view, so that a process that has run no command can show it."""
    build, arguments, *state = cast(tuple[Any, ...], result.__reduce_ex__(pickle.DEFAULT_PROTOCOL))
    return _rebuild, (_VIEWS[type(result)], build, arguments), *state


def _rebuild(view: Callable[..., View[Any]], build: Callable[..., object], arguments: tuple[Any, ...]) -> object:
    result = build(*arguments)
    if type(result) not in _VIEWS:
        attach(type(result), view)
    return result


def _html(result: object) -> str:
    from enumerator.render.writers.markup import to_html

    return to_html(view_of(result).document(DEFAULT_ROWS))


def _summary(result: object) -> str:
    return f"<{type(result).__name__}: {view_of(result).document(1).title}>"
