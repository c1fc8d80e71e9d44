"""The output formats, and the choice among them."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from enumerator.errors import InputError, unknown
from enumerator.render.document import View

FORMATS = {"table": ".txt", "json": ".json", "csv": ".csv", "markdown": ".md", "latex": ".tex"}
FIGURE_SUFFIXES = (".pdf", ".svg", ".png")


def choose_format(format: str | None, path: Path | None) -> str:
    """The format asked for, or else the one that the file's extension names."""
    if format is not None and format not in FORMATS:
        raise unknown("format", format, FORMATS)
    by_suffix = {suffix: name for name, suffix in FORMATS.items()}
    if format or path is None:
        return format or "table"
    if path.suffix.lower() not in by_suffix:
        raise InputError(f"Cannot tell a format from {path.name}. End it in {', '.join(by_suffix)}, or add --format.")
    return by_suffix[path.suffix.lower()]


def check_figure_path(path: str | Path | None) -> None:
    if path is not None and Path(path).suffix.lower() not in FIGURE_SUFFIXES:
        raise InputError(f"Cannot tell a figure format from {Path(path).name}. End it in {', '.join(FIGURE_SUFFIXES)}.")


def render(view: View[Any], format: str, limit: int, terminal: bool = False) -> Iterable[str]:
    """The report in pieces. Each writer is imported only when it is used, which keeps short commands quick."""
    if format in ("json", "csv"):
        from enumerator.render.writers.data import to_csv, to_json

        return to_json(view.json()) if format == "json" else to_csv(view.records())
    if format == "markdown":
        from enumerator.render.writers.markup import to_markdown

        return [to_markdown(view.document(limit))]
    if format == "latex":
        from enumerator.render.writers.latex import to_latex_document

        return [to_latex_document(view.for_paper(limit))]
    from enumerator.render.writers.console import to_text

    return [to_text(view.document(limit), terminal)]
