"""Delivering a report, whole, to standard output or a file."""

import json
import shutil
import sys
import zlib
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path

import click

from enumerator.errors import InputError, Undecided
from enumerator.files import replacing

_INCOMPLETE = b'  "complete": false'


class Report:
    """Text that is held back until it is whole. Long lists repeat themselves, so compressed they take little room."""

    def __init__(self, pieces: Iterable[str]) -> None:
        self._blocks = [zlib.compress(piece.encode(), level=1) for piece in pieces]

    def __iter__(self) -> Iterator[bytes]:
        return map(zlib.decompress, self._blocks)


def undecided_json(reason: Undecided) -> Report:
    """The report of a run that has no result at all."""
    return Report([json.dumps({"complete": False, "undecided": [{"reason": str(reason)}]}, indent=2) + "\n"])


def print_result(content: bytes) -> None:
    """Bytes, so that the output is UTF-8 whatever the locale."""
    if sys.stdout is None:
        raise InputError("Standard output is closed. Open it, or name a file with --output.")
    click.echo(content, nl=False)


def write_result(path: Path, report: Report, complete: bool) -> None:
    """An incomplete result never costs the user an earlier one that may be complete."""
    if not complete and _may_be_complete(path):
        names = (path.with_stem(f"{path.stem}.earlier-{number}") for number in count(1))
        kept = next(name for name in names if not name.exists())
        with replacing(kept) as scratch:
            shutil.copy2(path, scratch)
        click.echo(f"This result is incomplete, so the earlier {path} is kept as {kept}.", err=True)
    with replacing(path) as scratch, scratch.open("wb") as file:
        file.writelines(report)


def _may_be_complete(path: Path) -> bool:
    if not path.is_file() or not path.stat().st_size:
        return False
    with path.open("rb") as lines:
        return not any(line.startswith(_INCOMPLETE) for line in lines)
