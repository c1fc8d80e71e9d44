import random
from collections import Counter
from fractions import Fraction
from itertools import product
from math import prod

import numpy as np
import pytest

import enumerator
from enumerator.api.options import prepare_repeated
from enumerator.networks.basins import basins, components
from enumerator.networks.response_map import ResponseMap
from tests.brute_force import BruteForce, digits, two_by_two
from tests.random_games import random_discount, random_payoffs, write_game

ORDERS = [("simultaneous", 0), ("alternating", 0), ("alternating", 1)]


def walk(strategies, respond, moves, first):
    """Follow every profile until it repeats. Returns each cycle, from its lowest profile, with its basin."""
    profiles, players = list(product(*strategies)), range(len(strategies))
    following = {}
    for profile in profiles:
        later = list(profile)
        for player in [*players[first:], *players[:first]]:
            seen = later if moves == "alternating" else profile
            later[player] = respond(player, (*seen[:player], *seen[player + 1 :]))
        following[profile] = tuple(later)
    ends = Counter()
    for profile in profiles:
        path = [profile]
        while following[path[-1]] not in path:
            path.append(following[path[-1]])
        cycle = path[path.index(following[path[-1]]) :]
        ends[tuple(cycle[cycle.index(min(cycle)) :] + cycle[: cycle.index(min(cycle))])] += 1
    return {cycle: Fraction(count, len(profiles)) for cycle, count in ends.items()}


def listed(found, read):
    fixed = {(read(point.strategies),): point.basin for point in (*found.absorbing, *found.weak)}
    return fixed | {tuple(map(read, cycle.profiles)): cycle.basin for cycle in found.cycles}


def by_length(ends):
    lengths = sorted({len(cycle) for cycle in ends} - {1})
    shares = {length: [basin for cycle, basin in ends.items() if len(cycle) == length] for length in lengths}
    return tuple((length, len(found), sum(found)) for length, found in shares.items())


@pytest.mark.parametrize("seed", range(12))
def test_basins_are_those_of_walking_all_256_pairs(tmp_path, seed):
    rng = random.Random(seed)
    payoffs = random_payoffs(rng, (2, 2), 3) if seed % 2 else two_by_two(*(rng.randint(0, 4) for _ in range(4)))
    delta, path = random_discount(rng), write_game(tmp_path / "game.toml", payoffs)
    brute = BruteForce(payoffs, delta)
    strategies = list(brute.strategies(0))
    answers = {(p, (s,)): brute.best_response([s, s], p) for p in range(2) for s in strategies}
    for moves, first in ORDERS:
        opener = {"first": first + 1} if moves == "alternating" else {}
        found = enumerator.network(path, at={"delta": delta}, moves=moves, **opener)
        assert listed(found.basins, digits) == walk([strategies] * 2, lambda *key: answers[key], moves, first)
        assert all(brute.is_absorbing(digits(point.strategies)) for point in found.absorbing)
        assert not any(brute.is_absorbing(digits(point.strategies)) for point in found.weak)


def made_up(tmp_path, tables, symmetric=False):
    """A map with any responses at all, on a game without memory, where a strategy is one number."""
    shape = [tables[1].shape[0], *tables[0].shape]
    payoffs = {o: (0,) * len(shape) if symmetric else tuple(range(len(shape))) for o in product(*map(range, shape))}
    repeated, _ = prepare_repeated(write_game(tmp_path / "game.toml", payoffs), memory=0)
    return ResponseMap(repeated, tuple(tables), tuple(np.zeros(table.shape, dtype=bool) for table in tables))


@pytest.mark.parametrize("shape", [(9, 9), (12, 7), (14, 14), (1, 4), (3, 4, 5), (2, 3, 2, 3)])
@pytest.mark.parametrize("seed", range(6))
def test_cycles_of_every_length_are_listed_and_counted_alike(tmp_path, shape, seed):
    rng, tables = np.random.default_rng(seed), []
    for player, count in enumerate(shape):
        # Nearly a permutation, so that there are long cycles and short tails.
        table = rng.permutation(prod(shape) // count) % count
        table[: seed % 3] = 0
        tables.append(table.reshape(shape[:player] + shape[player + 1 :]))
    responses = made_up(tmp_path, tables)
    for moves, first in ORDERS:
        expected = walk(list(map(range, shape)), lambda player, seen: tables[player][seen], moves, first)
        found, summary = basins(responses, moves, first), basins(responses, moves, first, listed=-1)
        assert listed(found, lambda profile: tuple(map(int, profile))) == expected
        assert found.cycle_classes == summary.cycle_classes == by_length(expected)
        assert (summary.absorbing, summary.cycles) == (found.absorbing, None)


def test_components_hold_each_cycle_with_all_that_leads_to_it(tmp_path):
    table = np.array([2, 0, 1, 0, 3, 5, 5, 8, 7])
    assert components(made_up(tmp_path, [table, table], symmetric=True)) == (
        (("0", "2", "1"), Fraction(5, 9)),
        (("5",), Fraction(2, 9)),
        (("7", "8"), Fraction(2, 9)),
    )
