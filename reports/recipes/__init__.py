"""How each published table and figure is made.

A module here defines `TABLES`, from a file name to a function that returns its text, and `FIGURES`, from a
file name to a function that draws it at a given path. Either may be left out.
"""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from typing import Any

REPORTS = Path(__file__).parent.parent


def recipes(kind: str, topics: list[str] | None = None) -> dict[str, Callable[..., Any]]:
    names = topics or [module.name for module in iter_modules(__path__) if module.name != "__main__"]
    modules = [import_module(f"{__name__}.{name}") for name in names]
    return {file: make for module in modules for file, make in getattr(module, kind, {}).items()}
