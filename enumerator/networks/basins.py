"""The limits of the best-response dynamics, each with its exact share of the starting profiles.

One *step* lets every player respond once: all together, or in turn to the others' latest strategies.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from math import lcm, prod
from typing import Literal, NamedTuple

import numpy as np

from enumerator import limits
from enumerator.errors import InputError, magnitude
from enumerator.markov.orbits import Orbits, orbits
from enumerator.networks.response_map import ResponseMap, check_map_size, others, responders, strategy_counts
from enumerator.repeated.game import Integers, RepeatedGame

Moves = Literal["simultaneous", "alternating"]

LISTED_PROFILES = 10_000  # with more profiles than this on limit cycles, the cycles are only counted by length


class FixedPoint(NamedTuple):
    strategies: tuple[str, ...]
    basin: Fraction


class LimitCycle(NamedTuple):
    profiles: tuple[tuple[str, ...], ...]
    """After each step, starting from the lowest."""
    basin: Fraction


class CycleClass(NamedTuple):
    """All the limit cycles of one length."""

    length: int
    cycles: int
    basin: Fraction


class Component(NamedTuple):
    cycle: tuple[str, ...]
    share: Fraction


@dataclass(frozen=True)
class Basins:
    absorbing: tuple[FixedPoint, ...]
    weak: tuple[FixedPoint, ...]
    """The fixed points that rest on a tie."""
    cycle_classes: tuple[CycleClass, ...]
    cycles: tuple[LimitCycle, ...] | None
    """None if there are too many to list."""

    @property
    def cycling(self) -> Fraction:
        return together(self.cycle_classes)


def together(ends: Iterable[FixedPoint | CycleClass]) -> Fraction:
    return sum((end.basin for end in ends), Fraction(0))


def basins(
    responses: ResponseMap, moves: Moves = "simultaneous", first: int = 0, listed: int = LISTED_PROFILES
) -> Basins:
    """With alternating moves, player `first` (counted from 0) opens each step and the others follow in order.

    Limit cycles are listed if at most `listed` profiles lie on them.
    """
    check_walk_size(responses.repeated)
    if len(responses.counts) > 2:
        ends = _tally(orbits(mutual_map(responses, moves, first)))
    else:
        ends = _paired(responses, listed) if moves == "simultaneous" else _in_turn(responses, first)
    return _describe(responses, ends, listed)


def step(
    responses: ResponseMap, profiles: Sequence[Integers], moves: Moves = "simultaneous", first: int = 0
) -> list[Integers]:
    """The profiles one step later. Profiles are arrays of strategy numbers, one for each player, that broadcast."""
    later, players = list(profiles), responses.repeated.game.players
    seen = later if moves == "alternating" else profiles
    for player in (*players[first:], *players[:first]):
        later[player] = responses.responses[player][tuple(seen[other] for other in others(responses.repeated, player))]
    return later


def mutual_map(responses: ResponseMap, moves: Moves = "simultaneous", first: int = 0) -> Integers:
    """Each profile's number after one step."""
    counts = responses.counts
    images = np.zeros(counts, dtype=np.int32)
    for count, numbers in zip(counts, step(responses, np.indices(counts, sparse=True), moves, first), strict=True):
        images *= count
        images += numbers
    return images.ravel()


def components(responses: ResponseMap) -> tuple[Component, ...] | None:
    """Those of the graph on single strategies, which only a symmetric game of two players has."""
    if len(responders(responses.repeated)) > 1:
        return None
    found = orbits(responses.responses[0])
    names, weights = responses.write(0, found.points), found.weights.tolist()
    return tuple(
        Component(tuple(names[i] for i in cycle), Fraction(sum(weights[i] for i in cycle), responses.counts[0]))
        for cycle in found.cycles()
    )


def check_walk_size(repeated: RepeatedGame) -> None:
    if len(repeated.game.shape) > 2 and (count := prod(strategy_counts(repeated))) > limits.WALKED_PROFILES:
        raise InputError(
            f"This game has {magnitude(count)} profiles, and with more than two players the limit is "
            f"{limits.WALKED_PROFILES:,}. Lower --memory, or use `find` to search for absorbing profiles."
        )
    check_map_size(repeated)


class _Ends(NamedTuple):
    """Weights count starting profiles."""

    known: Orbits
    """On profile numbers: every fixed point, and every cycle unless there are too many."""
    profiles: Counter[int]
    """By length, how many profiles lie on cycles."""
    weights: Counter[int]
    """By length, the weight of those profiles."""


def _by_length(found: Orbits, positions: Integers) -> tuple[Counter[int], Counter[int]]:
    """How many of the positions lie on cycles of each length, and their weight."""
    lengths, weights = found.lengths[positions], found.weights[positions]
    counts = Counter(lengths.tolist())
    return counts, Counter({length: int(weights[lengths == length].sum()) for length in counts})


def _tally(found: Orbits) -> _Ends:
    return _Ends(found, *_by_length(found, np.arange(len(found.points))))


def _in_turn(responses: ResponseMap, first: int) -> _Ends:
    """The first mover's own start is forgotten at once, so the second mover's strategy decides everything."""
    opening, reply = responses.responses[first], responses.responses[1 - first]
    found = orbits(reply[opening])
    profiles = step(responses, [found.points] * 2, "alternating", first)
    return _tally(_closed(responses, profiles, found.weights * responses.counts[first], "alternating", first))


def _paired(responses: ResponseMap, listed: int) -> _Ends:
    """A pair is two tokens on the graph from each player's strategies to the other's responses.

    The tokens move independently, so every pair of strategies on that graph's cycles is on a cycle of pairs, with
    the product of their weights. Its length is the least common multiple of theirs, with one exception: tokens
    that lie opposite each other on one cycle change places half-way round.
    """
    rows = responses.counts[0]
    found = orbits(np.concatenate([responses.responses[1] + rows, responses.responses[0]]))
    points, weights, lengths = found.points, found.weights, found.lengths
    one, two = np.flatnonzero(points < rows), np.flatnonzero(points >= rows)
    profiles, shares = Counter[int](), Counter[int]()
    (counts, masses), (other_counts, other_masses) = (_by_length(found, side) for side in (one, two))
    for length, other in product(counts, other_counts):
        profiles[lcm(length, other)] += counts[length] * other_counts[other]
        shares[lcm(length, other)] += masses[length] * other_masses[other]
    for cycle in found.cycles():
        # A cycle starts at its lowest point, which is player 1's, and the players alternate along it.
        if (half := len(cycle) // 2) % 2:
            weight = int(weights[cycle[::2]] @ weights[(cycle[half:] + cycle[:half])[::2]])
            profiles.update({half: half, 2 * half: -half})
            shares.update({half: weight, 2 * half: -weight})
    if profiles.total() - profiles[1] <= listed:
        one, two = np.repeat(one, len(two)), np.tile(two, len(one))
    else:
        one = one[lengths[one] == 2]
        two = found.following[one]
    known = _closed(responses, [points[one], points[two] - rows], weights[one] * weights[two], "simultaneous", 0)
    return _Ends(known, +profiles, +shares)


def _closed(responses: ResponseMap, profiles: list[Integers], weights: Integers, moves: Moves, first: int) -> Orbits:
    """The orbits of profiles that a step only permutes."""
    numbers = np.ravel_multi_index(profiles, responses.counts)
    images = np.ravel_multi_index(step(responses, profiles, moves, first), responses.counts)
    order = np.argsort(numbers)
    return Orbits(numbers[order], np.searchsorted(numbers[order], images[order]), weights[order])


def _describe(responses: ResponseMap, ends: _Ends, listed: int) -> Basins:
    known, total, repeated = ends.known, prod(responses.counts), responses.repeated

    def fixed_points(positions: Integers) -> tuple[FixedPoint, ...]:
        shares = (Fraction(weight, total) for weight in known.weights[positions].tolist())
        return tuple(map(FixedPoint, responses.write_profiles(known.points[positions]), shares))

    fixed = np.flatnonzero(known.lengths == 1)
    numbers = np.unravel_index(known.points[fixed], responses.counts)
    ties = [tied[tuple(numbers[other] for other in others(repeated, p))] for p, tied in enumerate(responses.tied)]
    weak = np.any(ties, axis=0)
    classes = tuple(
        CycleClass(length, count // length, Fraction(ends.weights[length], total))
        for length, count in sorted(ends.profiles.items())
        if length > 1
    )
    cycles = None
    if ends.profiles.total() - len(fixed) <= listed:
        names = responses.write_profiles(known.points)
        cycles = tuple(
            LimitCycle(tuple(names[i] for i in cycle), Fraction(int(known.weights[cycle].sum()), total))
            for cycle in known.cycles()
            if len(cycle) > 1
        )
    return Basins(fixed_points(fixed[~weak]), fixed_points(fixed[weak]), classes, cycles)
