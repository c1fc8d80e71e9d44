"""The fewest patterns that together match exactly a given set: two-level logic minimisation."""

from collections.abc import Sequence
from typing import NamedTuple

from enumerator.repeated.notation.words.patterns import Members, Pattern, Patterns

SEARCH_STEPS = 300  # the problem is NP-hard, and a table asks it for every row


class Cover(NamedTuple):
    patterns: list[Pattern]
    fewest: bool
    """Whether the search finished, which proves that no fewer patterns will do."""


def cover(patterns: Patterns, target: Members) -> Cover:
    """Branch and bound over the largest patterns within `target`, from a greedy start."""
    primes = _primes(patterns, target)
    states = (1 << index for index in range(target.bit_length()) if target >> index & 1)
    options = {state: [prime for prime in primes if prime.members & state] for state in states}
    scarcest_first = sorted(options, key=lambda state: len(options[state]))
    reach = {state: _union(options[state]) for state in scarcest_first}
    essential = list(dict.fromkeys(own[0] for own in options.values() if len(own) == 1))
    best = _greedy(primes, essential, target)

    pending = [essential]
    for _ in range(SEARCH_STEPS):
        if not pending:
            break
        chosen = pending.pop()
        left = target & ~_union(chosen)
        if len(chosen) + _needed(left, reach) >= len(best):
            continue
        if not left:
            best = chosen
            continue
        state = next(state for state in scarcest_first if state & left)
        most_useful_last = sorted(options[state], key=lambda prime: (prime.members & left).bit_count())
        pending += [[*chosen, prime] for prime in most_useful_last]
    return Cover(sorted(best, key=lambda pattern: -pattern.members), not pending)


def _primes(patterns: Patterns, target: Members) -> list[Pattern]:
    """The patterns within `target` that lie in no larger one."""
    outside = patterns.everything & ~target
    primes: list[Pattern] = []
    for pattern in patterns.distinct:
        if not pattern.members & outside and all(pattern.members & ~prime.members for prime in primes):
            primes.append(pattern)
    return primes


def _greedy(primes: Sequence[Pattern], start: Sequence[Pattern], target: Members) -> list[Pattern]:
    chosen, left = list(start), target & ~_union(start)
    while left:
        gains = [(prime.members & left).bit_count() for prime in primes]
        chosen.append(primes[gains.index(max(gains))])
        left &= ~chosen[-1].members
    for pattern in chosen[len(start) :]:
        others = [other for other in chosen if other is not pattern]
        if _union(others) == target:
            chosen = others
    return chosen


def _needed(left: Members, reach: dict[Members, Members]) -> int:
    """A lower bound: states of which no two share a pattern need one each."""
    count = 0
    for state, neighbours in reach.items():
        if state & left:
            left &= ~neighbours
            count += 1
    return count


def _union(patterns: Sequence[Pattern]) -> Members:
    members = 0
    for pattern in patterns:
        members |= pattern.members
    return members
