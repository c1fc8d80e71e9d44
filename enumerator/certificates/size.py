"""Whether a certificate would be too large. Its tree has a leaf for each profile that plays matchings, at worst."""

from collections.abc import Iterator
from math import comb

from enumerator.repeated.game import RepeatedGame


def has_more_candidates(repeated: RepeatedGame, limit: int) -> bool:
    subgames = len(repeated.environment.subgames)
    states, fillings = repeated.states // subgames, 0
    for size in _matching_sizes(repeated, states):
        fillings += sum((-1) ** k * comb(size, k) * (size - k) ** states for k in range(size + 1))
        if fillings**subgames > limit:
            return True
    return False


def _matching_sizes(repeated: RepeatedGame, most: int, chosen: tuple[int, ...] = ()) -> Iterator[int]:
    """Of every matching that extends `chosen` by later outcomes."""
    lines = repeated.environment.subgames[0].deviations
    blocked = {outcome for taken in chosen for line in lines[taken] for outcome in line}
    for outcome in range(chosen[-1] + 1 if chosen else 0, len(lines) if len(chosen) < most else 0):
        if outcome not in blocked:
            yield len(chosen) + 1
            yield from _matching_sizes(repeated, most, (*chosen, outcome))
