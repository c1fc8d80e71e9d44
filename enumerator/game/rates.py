"""Giving a game a rate for each player, or a rate of errors. Each is a new name in its ring."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction

from enumerator.algebra.conditions import Condition
from enumerator.algebra.polynomials import DELTA, EPSILON, Polynomial, make_ring
from enumerator.errors import InputError, excerpt
from enumerator.game.assumptions import fix
from enumerator.game.build import errors_in
from enumerator.game.expressions import names_in, parse_number
from enumerator.game.game import RATES, Game

ERROR = "error"
"""The name under which an error rate that is given as a number is fixed."""

_OWN_RATE = {DELTA: r"(?:delta|δ)[0-9]+", EPSILON: r"(?:epsilon|ε)[0-9]+"}


def named_unequal(game: Game, texts: Iterable[str]) -> list[str]:
    """The rates of which the texts name one player's, as `delta1` does. A game's own parameter keeps its name."""
    text, own = " ".join(texts), {name.lower() for name in game.ring.names()}
    named = {rate: re.findall(rf"(?<![a-z_]){pattern}", text.lower()) for rate, pattern in _OWN_RATE.items()}
    return [rate for rate, names in named.items() if {n.replace("δ", DELTA).replace("ε", EPSILON) for n in names} - own]


def with_unequal(game: Game, rates: Iterable[str]) -> Game:
    """The game in which each player has its own of these `RATES`."""
    for rate in (rate for rate in RATES if rate in rates and rate not in game.unequal):
        game = replace(game, unequal=tuple(shared for shared in RATES if shared in (*game.unequal, rate)))
        names = game.rate_names(rate)
        if taken := [name for name in names if name in game.ring.names()]:
            raise InputError(f"The game has a parameter {taken[0]}, which would name a player's rate. Rename it.")
        game = with_names(game, [*RATES, *names, *game.ring.names()])
    return game


def check_unequal(game: Game) -> None:
    for rate in game.unequal:
        if rate == DELTA and game.patient:
            raise InputError("The limit delta = 1 needs one discount factor for all. Drop --unequal, or delta=1.")
        if rate in game.bound or rate in game.assumed:
            names = ", ".join(game.rate_names(rate))
            raise InputError(f"Each player has its own {rate} here. In --at and --assume, name {names} instead.")


def with_error(game: Game, error: str | float | Fraction) -> Game:
    """The game with errors at a rate that is a number, or a new parameter's name."""
    text = str(error).strip()
    with errors_in("--error"):
        names = names_in(text)
        if names and (len(names) > 1 or not text.isidentifier()):
            raise InputError(f"Expected a number or one new name, such as 0.01 or e, but got '{excerpt(text)}'.")
        value = None if names else parse_number(text)
    name = min(names, default=ERROR)
    if game.error is not None:
        raise InputError("The game has an error rate already. Give --error once.")
    if name.lower() in map(str.lower, game.ring.names()):
        raise InputError(f"--error needs a new name, but the game already has {name}. Choose another, such as noise.")
    game = replace(with_names(game, [*RATES, name, *game.ring.names()]), error=name)
    return game if value is None else fix(game, {name: value})


def with_names(game: Game, names: Sequence[str]) -> Game:
    """The game in a larger ring. A tree's and a state's polynomials follow in `Game.reduce`."""
    ring = make_ring(dict.fromkeys(names))

    def moved(polynomial: Polynomial) -> Polynomial:
        return polynomial.project_to_context(ring)

    return replace(
        game,
        ring=ring,
        payoffs=tuple(tuple(map(moved, row)) for row in game.payoffs),
        assumptions=tuple(
            replace(a, condition=Condition(moved(a.condition.polynomial), a.condition.relation))
            for a in game.assumptions
        ),
        bound={name: moved(image) for name, image in game.bound.items()},
    )
