"""Seeded random games, as files for the product and as tables for the brute force."""

import json
from fractions import Fraction
from itertools import product

from enumerator.game.build import make_game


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
