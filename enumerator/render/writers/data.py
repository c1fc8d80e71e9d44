"""Results as JSON and CSV."""

import csv
import io
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any

from enumerator.algebra.conditions import Condition
from enumerator.algebra.numbers import Algebraic
from enumerator.algebra.polynomials import Polynomial, write
from enumerator.algebra.ratios import Ratio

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


def to_json(data: Mapping[str, Any]) -> str:
    """One record on each line: as easy to read and compare as indented JSON, and far quicker to write."""
    entries = []
    for key, value in data.items():
        records = isinstance(value, list) and value and isinstance(value[0], dict)
        text = "[\n    " + ",\n    ".join(map(_encode, value)) + "\n  ]" if records else _encode(value)
        entries.append(f"  {_encode(key)}: {text}")
    return "{\n" + ",\n".join(entries) + "\n}\n"


def to_csv(records: Iterable[Sequence[object]]) -> str:
    buffer = io.StringIO()
    csv.writer(buffer).writerows(map(_field, record) for record in records)
    return buffer.getvalue()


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
