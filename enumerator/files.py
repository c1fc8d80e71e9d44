"""Reading users' text files, and writing files whole or not at all."""

import io
import os
import shutil
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from enumerator import limits
from enumerator.errors import InputError

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_LOOKALIKES = str.maketrans(
    "\u00a0\u2007\u2009\u202f\u3000０１２３４５６７８９．－", "     0123456789.-", "\u200b\ufeff"
)


def read_bytes(path: Path) -> bytes:
    try:
        if not path.is_file():
            raise InputError(f"There is no file {path}.")
        if path.stat().st_size > limits.FILE_BYTES:
            raise InputError(f"{path} is larger than the limit of {limits.FILE_BYTES:,} bytes.")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def read_text(path: Path) -> str:
    import chardet

    data = read_bytes(path)
    encoding = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=limits.FILE_BYTES)["encoding"]
    if encoding:
        with suppress(UnicodeError):
            return plain_text(io.TextIOWrapper(io.BytesIO(data), encoding).read())
    raise InputError(f"{path} is not text in UTF-8, UTF-16 or Windows-1252, or has control codes. Save it as UTF-8.")


def plain_text(text: str) -> str:
    """Text that looks the same is the same: a no-break space is a space, and é is one character."""
    return unicodedata.normalize("NFC", text.translate(_LOOKALIKES))


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` only if the block finishes."""
    if path.is_char_device() or path.is_fifo():
        yield path
        return
    target = path.resolve()
    scratch = target.with_name(f".{os.getpid()}.{target.name}")
    try:
        yield scratch
        if target.is_file():
            shutil.copymode(target, scratch)
        scratch.replace(target)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    finally:
        if scratch.exists():
            scratch.unlink()


def write_text(path: Path, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="")
