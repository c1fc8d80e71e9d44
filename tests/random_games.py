"""Seeded random games, as files for the product and as tables for the brute force."""

import json
from fractions import Fraction
from itertools import product

from enumerator.game.build import make_game
from enumerator.game.sources.constructors import from_states


def random_payoffs(rng, shape, spread=9):
    """Small integers, so that ties are common."""
    return {o: tuple(rng.randint(-spread, spread) for _ in shape) for o in product(*map(range, shape))}


def write_game(path, payoffs, **keys):
    shape = [max(column) + 1 for column in zip(*payoffs, strict=True)]

    def nested(prefix):
        if len(prefix) == len(shape):
            return [str(payoff) for payoff in payoffs[prefix]]
        return [nested((*prefix, action)) for action in range(shape[len(prefix)])]

    path.write_text("".join(f"{key} = {json.dumps(value)}\n" for key, value in {"payoffs": nested(()), **keys}.items()))
    return path


def random_discount(rng):
    return Fraction(rng.randint(1, 19), 20)


def tying_payoffs(shape, draw, symmetric=False):
    """Only five different payoffs."""
    outcomes = list(product(*map(range, shape)))
    if not symmetric:
        return {outcome: tuple(draw.randrange(5) for _ in shape) for outcome in outcomes}
    own = {outcome: draw.randrange(5) for outcome in outcomes}
    return {o: tuple(own[(o[p], *sorted(o[:p] + o[p + 1 :]))] for p in range(len(shape))) for o in outcomes}


def as_game(payoffs):
    """From a table as `BruteForce` takes it."""
    labels = ["abcdefghijklmnopqrstuvwxyzABCDEFGHIJ"[: last + 1] for last in max(payoffs)]
    return make_game("Test", labels, [payoffs[outcome] for outcome in sorted(payoffs)])


def random_rules(rng, shapes, spread=3, certain=False):
    """A stochastic game as `World` takes it, with one state of each shape. Ties and dead ends are common."""

    def lottery(players):
        weights = [rng.randint(1, 3) for _ in range(1 if certain else rng.randint(1, 2))]
        payoffs = [tuple(rng.randint(-spread, spread) for _ in range(players)) for _ in weights]
        return [
            (Fraction(w, sum(weights)), paid, rng.randrange(len(shapes)))
            for w, paid in zip(weights, payoffs, strict=True)
        ]

    return {s: {o: lottery(len(shape)) for o in product(*map(range, shape))} for s, shape in enumerate(shapes)}


def symmetrised(rules):
    """Of a two-player game with square states."""

    def lottery(table, a, b):
        if a == b:
            return [(chance, (paid[0],) * 2, to) for chance, paid, to in table[a, b]]
        return table[a, b] if a < b else [(chance, paid[::-1], to) for chance, paid, to in table[b, a]]

    return {state: {outcome: lottery(table, *outcome) for outcome in table} for state, table in rules.items()}


def as_stochastic_game(rules, **details):
    def state(table):
        def outcomes(*actions):
            return [{"chance": chance, "payoffs": paid, "next": f"s{to}"} for chance, paid, to in table[actions]]

        return {"actions": [list(range(last + 1)) for last in max(table)], "outcomes": outcomes}

    return from_states({f"s{number}": state(table) for number, table in rules.items()}, **details)
