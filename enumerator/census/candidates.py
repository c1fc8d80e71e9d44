"""The few profiles that can be absorbing.

States that differ only in their oldest round share a *suffix*, and face one continuation game. The outcomes
that an absorbing profile plays in them are strict equilibria of that game, so no two differ in just one
player's action. We call such a set of outcomes a *matching*, which for two players it is.
"""

from collections.abc import Iterator
from math import comb, perm

from enumerator import limits
from enumerator.errors import InputError, magnitude
from enumerator.repeated.game import RepeatedGame

Matching = tuple[int, ...]

_LISTED_OUTCOMES = 16


def matchings(repeated: RepeatedGame, chosen: Matching = ()) -> Iterator[Matching]:
    """Every matching that extends `chosen` by later outcomes."""
    blocked = {outcome for taken in chosen for line in repeated.deviations[taken] for outcome in line}
    for outcome in range(chosen[-1] + 1 if chosen else 0, repeated.width):
        if outcome not in blocked:
            yield (*chosen, outcome)
            yield from matchings(repeated, (*chosen, outcome))


def count_candidates(repeated: RepeatedGame) -> int:
    """Exact for two players and for small games. For the rest it is a lower bound, far above the limit."""
    if repeated.memory == 0:
        return repeated.width
    if repeated.width <= _LISTED_OUTCOMES:
        per_suffix = sum(_surjections(repeated.width, len(matching)) for matching in matchings(repeated))
    else:
        per_suffix = sum(count * _surjections(repeated.width, size) for size, count in _matching_counts(repeated))
    return int(per_suffix ** (repeated.states // repeated.width))


def check_size(repeated: RepeatedGame) -> int:
    """The number of candidates, unless it is past the limit."""
    if (count := count_candidates(repeated)) > limits.CANDIDATES:
        bound = "at least " if repeated.width > _LISTED_OUTCOMES and len(repeated.game.shape) > 2 else ""
        raise InputError(
            f"This census has {bound}{magnitude(count)} candidate profiles, and the limit is "
            f"{limits.CANDIDATES:,}. Lower --memory, or use `check` for one profile{further_commands(repeated)}."
        )
    return count


def counting_excess(repeated: RepeatedGame) -> str | None:
    """What puts a two-player game at memory one past the limits of `count`, if anything."""
    counts = _matching_counts(repeated)
    for amount, limit, what in (
        (sum(count * size**size for size, count in counts), limits.CORES, "cores"),
        (sum(count for _, count in counts) * repeated.states, limits.MATCHED_STATES, "matchings times states"),
    ):
        if amount > limit:
            return f"{magnitude(amount)} {what}, and the limit is {limit:,}"
    return None


def further_commands(repeated: RepeatedGame) -> str:
    """The end of a refusal's advice: those of `count` and `find` that would not refuse this game too."""
    if not repeated.exploration.is_zero():
        return ""
    countable = repeated.memory == 1 and len(repeated.game.shape) == 2 and not counting_excess(repeated)
    searchable = repeated.states * repeated.width <= limits.SEARCHED_MOVES
    return ", `count` to count the absorbing pairs" * countable + " and `find` to search at a point" * searchable


def _matching_counts(repeated: RepeatedGame) -> list[tuple[int, int]]:
    """Each size with its number of matchings, between the two players who have the most actions."""
    *_, rows, columns = sorted((1, *repeated.game.shape))
    return [(size, comb(rows, size) * perm(columns, size)) for size in range(1, rows + 1)]


def _surjections(states: int, outcomes: int) -> int:
    return sum((-1) ** k * comb(outcomes, k) * int((outcomes - k) ** states) for k in range(outcomes + 1))
