"""The two ways in which a request can fail, and helpers that word them."""

from collections.abc import Iterable
from difflib import get_close_matches
from math import log10

MORE_TIME = "If the time ran out, raise --timeout or --max-time."


class InputError(ValueError):
    """Bad input, or a request past a limit. The message gives the cause and the fix."""


class Undecided(Exception):
    """The solver gave no answer in time, which means neither yes nor no."""


def unknown(kind: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a name that is not among `known`, with the nearest one that is."""
    choices = list(known)
    nearest = get_close_matches(name, choices, n=1, cutoff=0.5)
    hint = f" Did you mean '{nearest[0]}'?" if nearest else ""
    listing = f" Choose from: {excerpt(', '.join(choices), 400)}." if choices else " There are none."
    return InputError(f"Unknown {kind} '{excerpt(name)}'.{hint}{listing}")


def excerpt(text: str, length: int = 60) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def magnitude(count: int) -> str:
    """A count as people read it, however large: 118,089 or 5.7e14."""
    if count < 10**9:
        return f"{count:,}"
    exponent, fraction = divmod(log10(count), 1)
    return f"{10**fraction:.1f}e{exponent:.0f}"
