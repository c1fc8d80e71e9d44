"""Results as JSON and CSV."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import islice
from typing import Any, TypeVar

from enumerator.algebra.conditions import Condition
from enumerator.algebra.numbers import Algebraic
from enumerator.algebra.polynomials import Polynomial, write
from enumerator.algebra.ratios import Ratio

Item = TypeVar("Item")

_BLOCK = 2_000  # records; a long report is never held whole
_NUMBER = re.compile(r"-[0-9./]+(e[-+]?[0-9]+)?")


def exact(value: object) -> Any:
    """An exact value in the form that JSON holds it."""
    if isinstance(value, Condition | Fraction | Ratio):
        return str(value)
    if isinstance(value, Polynomial):
        return write(value)
    if isinstance(value, Algebraic):
        return {"polynomial": value.polynomial, "interval": [str(value.low), str(value.high)]}
    raise TypeError(f"{type(value).__name__} has no JSON form")


_encode = json.JSONEncoder(default=exact, check_circular=False, allow_nan=False).encode


@dataclass(frozen=True)
class Records:
    """A long list of objects, which are encoded already and made one at a time."""

    lines: Iterable[str]


def members(fields: Mapping[str, Any]) -> str:
    """An object's members without its braces. Records that share them can share their text."""
    return _encode(fields)[1:-1]


def to_json(data: Mapping[str, Any]) -> Iterator[str]:
    """One record on each line: as easy to read and compare as indented JSON, and far quicker to write."""
    for index, (key, value) in enumerate(data.items()):
        yield f"{',' if index else '{'}\n  {_encode(key)}: "
        if isinstance(value, list) and value and isinstance(value[0], dict):
            value = Records(map(_encode, value))
        if not isinstance(value, Records):
            yield _encode(value)
            continue
        opening = "["
        for block in _blocks(value.lines):
            yield f"{opening}\n    " + ",\n    ".join(block)
            opening = ","
        yield "[]" if opening == "[" else "\n  ]"
    yield "\n}\n"


def to_csv(records: Iterable[Sequence[object]]) -> Iterator[str]:
    for block in _blocks(records):
        buffer = io.StringIO()
        csv.writer(buffer).writerows(map(_field, record) for record in block)
        yield buffer.getvalue()


def _blocks(items: Iterable[Item]) -> Iterator[list[Item]]:
    rest = iter(items)
    return iter(lambda: list(islice(rest, _BLOCK)), [])


def _field(value: object) -> object:
    if isinstance(value, str):
        return _as_text(value)
    if value is None or isinstance(value, int | float):
        return str(value).lower() if isinstance(value, bool) else value
    return _as_text(_flat(value))


def _flat(value: object) -> str:
    if isinstance(value, Mapping):
        return ", ".join(f"{name}={_flat(entry)}" for name, entry in value.items())
    if isinstance(value, list | tuple):
        return "; ".join(map(_flat, value))
    if isinstance(value, Algebraic):
        return f"root of {value.polynomial} between {value.low} and {value.high}"
    return write(value) if isinstance(value, Polynomial) else str(value)


@lru_cache(maxsize=4096)
def _as_text(text: str) -> str:
    """A leading apostrophe stops a spreadsheet from running a cell as a formula."""
    risky = text.lstrip().startswith(("=", "+", "-", "@")) and not _NUMBER.fullmatch(text)
    return f"'{text}" if risky else text
