"""The look that all figures share, and saving them."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from enumerator.files import replacing
from enumerator.render.writers.formats import check_figure_path

COLOURS = ("#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#F0E442", "#000000")
"""Okabe and Ito's palette, which the colour-blind can tell apart."""

# Without dates and random ids, the same figure is the same file.
_METADATA: dict[str, dict[str, str | None]] = {
    ".pdf": {"CreationDate": None},
    ".svg": {"Date": None},
    ".png": {},
}
_STYLE: dict[Any, Any] = {
    "font.size": 9,
    "axes.prop_cycle": f"cycler(color={list(COLOURS)})",
    "legend.frameon": False,
    "pdf.fonttype": 42,  # journals reject Type 3 fonts
    "savefig.dpi": 200,
    "svg.hashsalt": "enumerator",
    "text.parse_math": False,  # users' labels stay text
}


@contextmanager
def new_figure(width: float = 5.0, height: float = 4.0) -> Iterator[Figure]:
    """A figure, sized in inches. Draw it inside the block, where the shared style applies."""
    with matplotlib.rc_context(_STYLE):
        yield Figure(figsize=(width, height), layout="constrained")


def save_figure(figure: Figure, path: str | Path) -> None:
    check_figure_path(path := Path(path))
    with matplotlib.rc_context(_STYLE), replacing(path) as scratch:
        figure.savefig(scratch, format=path.suffix.lower()[1:], metadata=_METADATA[path.suffix.lower()])
