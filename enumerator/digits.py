"""Exact results can have any number of digits, but Python refuses to write more than 4,300."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

_LOCK = Lock()
_earlier_limits: list[int] = []


@contextmanager
def any_digits() -> Iterator[None]:
    """Lift the limit until the last thread leaves such a block. The length of input is limited where it is read."""
    with _LOCK:
        _earlier_limits.append(sys.get_int_max_str_digits())
        sys.set_int_max_str_digits(0)
    try:
        yield
    finally:
        with _LOCK:
            sys.set_int_max_str_digits(_earlier_limits.pop())
