"""Writing a certificate's folder whole or not at all, and only in place of another certificate."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from enumerator.certificates.checker.verify import CLAIM, EVIDENCE, QUERIES, TREE, read_claim
from enumerator.errors import InputError

_QUERY = re.compile(rf"{QUERIES}/((core|witness|region|play-\d+)-\d+|cover)\.smt2")
_ADVICE = "Name a new or empty folder for --certificate."


def check_folder(folder: Path) -> None:
    """Refuse a place where writing a certificate would fail, or would destroy anything but an older one."""
    target = folder.resolve()
    if not target.parent.is_dir():
        raise InputError(f"Cannot write {folder}: there is no folder {folder.parent}.")
    if Path.cwd().is_relative_to(target):
        raise InputError(f"{folder} holds the working folder, which cannot be replaced. {_ADVICE}")
    if target.exists() and not target.is_dir():
        raise InputError(f"{folder} is a file. {_ADVICE}")
    for path in target.rglob("*"):
        name = path.relative_to(target).as_posix()
        if not (name == QUERIES if path.is_dir() else name in (CLAIM, EVIDENCE, TREE) or _QUERY.fullmatch(name)):
            raise InputError(f"{folder} holds {name}, which is not part of a certificate. {_ADVICE}")
    if any(target.glob("*")):
        try:
            read_claim(target)
        except InputError:
            raise InputError(f"{folder} holds files that are not a certificate. {_ADVICE}") from None


@contextmanager
def replacing_folder(folder: Path) -> Iterator[Path]:
    """Yield an empty folder that takes the place of `folder` only if the block finishes."""
    target = folder.resolve()
    try:
        with TemporaryDirectory(prefix=f".{target.name}.", dir=target.parent) as scratch:
            new, old = Path(scratch, "new"), Path(scratch, "old")
            new.mkdir()
            yield new
            check_folder(folder)
            try:
                if target.exists():
                    target.rename(old)
                new.rename(target)
            finally:
                if old.exists() and not target.exists():
                    old.rename(target)
    except OSError as error:
        raise InputError(f"Cannot write {folder}: {error.strerror}.") from None
