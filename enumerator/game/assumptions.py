"""Narrowing a game by assumptions and by values for its parameters."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

from enumerator.algebra.conditions import Condition
from enumerator.algebra.polynomials import (
    DELTA,
    constant,
    substitute,
    symbols,
    value_of,
    variable,
    write,
)
from enumerator.budget import Budget
from enumerator.errors import InputError, excerpt
from enumerator.game.expressions import Assumption, parse_assumptions, parse_number, resolve_name
from enumerator.game.game import Game
from enumerator.smt.polyhedron import quickly_feasible

Values = str | Mapping[str, str | int | float | Fraction | Decimal]
"""`"T=5,delta=0.9"` or `{"T": 5, "delta": 0.9}`. A float counts as the decimal that it prints as."""


def restrict(game: Game, assume: Iterable[str] = (), at: Values = "", settings: Sequence[str] = ()) -> Game:
    """The game under further assumptions. `at` may also give values to the names in `settings`."""
    values = parse_values(at, dict.fromkeys([*game.ring.names(), *settings]))
    added = [a for text in assume for a in parse_assumptions(text, game.ring)]
    if not values and not added:
        return game
    own = {name: values.pop(name) for name in list(values) if name not in game.ring.names()}
    game = fix(replace(game, settings={**game.settings, **own}), values, added)
    _check_consistent(game)
    return game


def fix(game: Game, values: Mapping[str, Fraction], added: Sequence[Assumption] = ()) -> Game:
    """Substitute numbers and equations. Unlike `restrict`, this needs no solver and checks only the obvious."""
    if DELTA in values and DELTA not in game.bound:
        if game.patient and values[DELTA] != 1:
            raise InputError(f"delta is given two values, 1 and {values[DELTA]}. Keep one.")
        if values[DELTA] == 1:
            game, values = replace(game, patient=True), {name: values[name] for name in values if name != DELTA}
    equations = []
    for name, value in values.items():
        difference = variable(game.ring, name) - constant(game.ring, value)
        equations.append(Assumption(Condition(difference, "="), f"{name} = {value}", f"{name} = {value}"))
    for equation in [*equations, *(a for a in added if a.condition.relation == "=")]:
        game = _eliminate(game, equation)
    _check_rates(game)
    inequalities = [*game.assumptions, *(a for a in added if a.condition.relation != "=")]
    reduced = (_reduce(game, assumption) for assumption in inequalities)
    game = replace(
        game,
        payoffs=tuple(tuple(map(game.reduce, row)) for row in game.payoffs),
        assumptions=tuple(a for a in reduced if not a.condition.polynomial.is_constant()),
    )
    if game.patient and (DELTA in game.assumed or DELTA in game.bound):
        raise InputError("delta=1 stands for the limit, so no assumption may be about delta. Drop one of the two.")
    return game


def parse_values(at: Values, known: Iterable[str]) -> dict[str, Fraction]:
    values: dict[str, Fraction] = {}
    for typed, text in typed_values(at):
        name, value = resolve_name(typed, known), parse_number(text)
        if values.setdefault(name, value) != value:
            raise InputError(f"{name} is given two values, {values[name]} and {value}. Keep one.")
    return values


def typed_values(at: Values) -> list[tuple[str, str]]:
    """Each name with its value, as they were typed."""
    return _split(at) if isinstance(at, str) else [(name, str(value)) for name, value in at.items()]


def _split(text: str) -> list[tuple[str, str]]:
    pairs = []
    for part in filter(str.strip, re.split(r"[,;]|(?<=[0-9])\s+(?=\w+\s*=)", text)):
        name, equals, value = part.partition("=")
        if not equals:
            raise InputError(
                f"Expected NAME=VALUE, but got '{excerpt(part.strip())}' in '{excerpt(text)}'. "
                "Commas separate the values; write decimals with a point, as in T=5,delta=0.9."
            )
        pairs.append((name, value))
    return pairs


def _eliminate(game: Game, equation: Assumption) -> Game:
    """Solve a linear equation for its last parameter."""
    polynomial = _reduce(game, equation).condition.polynomial
    if polynomial.is_zero():
        return game
    name = symbols(polynomial)[-1]
    solved = {name: variable(game.ring, name) - polynomial / polynomial.derivative(name)}
    return replace(game, bound={old: substitute(image, solved) for old, image in game.bound.items()} | solved)


def _reduce(game: Game, assumption: Assumption) -> Assumption:
    condition = Condition(game.reduce(assumption.condition.polynomial), assumption.condition.relation)
    if condition.polynomial.is_constant() and not condition.admits(value_of(condition.polynomial)):
        source = "" if assumption.chain == assumption.text else f" (from {assumption.chain})"
        raise InputError(f"The assumption {assumption.text}{source} is false{_given(game)}. Change one of them.")
    return replace(assumption, condition=condition)


def _check_rates(game: Game) -> None:
    discounts = {DELTA, *game.rate_names(DELTA)}
    for name, value in ((name, game.fixed[name]) for name in game.rates if name in game.fixed):
        if name in discounts and not 0 < value < 1:
            limit = " For the limit, give all players one delta, and use --at delta=1." * (value == 1)
            raise InputError(f"{name} must lie in (0, 1), that is 0 < {name} < 1, but it is {value}.{limit}")
        if not 0 <= value <= 1:
            raise InputError(f"{name} must lie in [0, 1], but it is {value}.")


def _check_consistent(game: Game) -> None:
    constraints = game.constraints()
    if _feasible(game, constraints):
        return
    for candidate in constraints[::-1]:
        if not _feasible(game, rest := [a for a in constraints if a is not candidate]):
            constraints = rest
    chains = " and ".join(dict.fromkeys(a.chain for a in constraints))
    links = ", ".join(a.text for a in constraints)
    raise InputError(f"The assumptions conflict: {chains}. No point has {links}{_given(game)}. Change one.")


def _feasible(game: Game, constraints: list[Assumption]) -> bool:
    conditions = [a.condition for a in constraints]
    if (known := quickly_feasible(game.free(), conditions)) is not None:
        return known
    from enumerator.smt.solver import Solver

    return bool(Solver(game.free(), Budget()).solve(conditions))


def _given(game: Game) -> str:
    values = ", ".join(f"{name} = {write(image)}" for name, image in game.bound.items())
    return f" when {values}" if values else ""
