"""The product formula for Bertrand's absorbing pairs, in plain Python fractions: `plain_count.py PRICES DELTA`."""

import sys
from fractions import Fraction
from itertools import combinations, permutations, product
from math import prod

PRICES, DELTA = int(sys.argv[1]), Fraction(sys.argv[2])
STATES = list(product(range(1, PRICES + 1), repeat=2))
PROFIT = {(p, q): Fraction(p * (2 * PRICES - p) * (p <= q), 1 + (p == q)) for p, q in STATES}
PAYOFF = {(p, q): (PROFIT[p, q], PROFIT[q, p]) for p, q in STATES}


def value(state, successor, player):
    path = []
    while state not in path:
        path.append(state)
        state = successor[state]
    loop = path.index(state)
    rounds = [DELTA**step * PAYOFF[outcome][player] for step, outcome in enumerate(path)]
    return sum(rounds[:loop]) + sum(rounds[loop:]) / (1 - DELTA ** (len(path) - loop))


def count_core(successor):
    values = {state: [value(state, successor, player) for player in (0, 1)] for state in successor}
    choices = []
    for state in STATES:
        if state in successor:
            continue
        rivals = [(kept, player) for kept in successor for player in (0, 1) if kept[1 - player] == state[1 - player]]
        targets = {
            target
            for target in successor
            if all(values[kept][i] > PAYOFF[state][i] + DELTA * values[target][i] for kept, i in rivals)
        }
        if not targets:
            return 0
        choices.append(targets)
    unplayed = successor.keys() - successor.values()
    return sum(
        (-1) ** size * prod(len(targets.difference(missed)) for targets in choices)
        for size in range(len(unplayed) + 1)
        for missed in combinations(unplayed, size)
    )


def cores():
    prices = range(1, PRICES + 1)
    for size in prices:
        for rows, columns in product(combinations(prices, size), permutations(prices, size)):
            matching = list(zip(rows, columns, strict=True))
            for targets in product(matching, repeat=size):
                yield dict(zip(matching, targets, strict=True))


print(sum(map(count_core, cores())))
