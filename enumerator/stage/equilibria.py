"""The Nash equilibria of the one-shot game."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product
from math import gcd
from operator import mul
from typing import cast

import numpy as np

from enumerator import limits
from enumerator.algebra.conditions import Condition
from enumerator.algebra.numbers import Algebraic, Number, Point
from enumerator.algebra.polynomials import value_of
from enumerator.budget import Budget
from enumerator.errors import InputError, Undecided
from enumerator.game.game import Game, Outcome
from enumerator.stage.bimatrix import bimatrix_equilibria
from enumerator.stage.mixed import Mixed, Support, UndecidedSupport
from enumerator.stage.payoffs import Payoffs, integer_payoffs, reduced
from enumerator.stage.sequence_form import tree_equilibria
from enumerator.stage.sequential import obstacle, supporting_assessment
from enumerator.stage.trembles import Behaviour, Beliefs, NumericTree


@dataclass(frozen=True)
class Pure:
    actions: Outcome
    conditions: tuple[Condition, ...]
    witness: Point
    isolated: bool | None = None
    """None unless the mixed equilibria are known."""
    sequential: bool | None = None
    """None without a tree, perfect recall and a numeric point."""
    beliefs: Beliefs | None = None
    completion: Behaviour | None = None
    """The play that makes it sequential, at the information sets where reduced strategies make no choice."""


@dataclass(frozen=True)
class Equilibria:
    game: Game
    pure: tuple[Pure, ...]
    mixed: tuple[Mixed, ...] | None
    """The equilibria in which someone mixes. None if they were not sought, which needs a numeric point."""
    equivalent: tuple[tuple[tuple[int, ...], ...], ...]
    """Each player's groups of interchangeable actions. Vertices and conditions use the first for the group."""
    sequential_declined: str | None
    undecided: tuple[UndecidedSupport, ...]

    @property
    def complete(self) -> bool:
        return not self.undecided

    @property
    def value(self) -> tuple[Fraction, ...] | None:
        """What every equilibrium pays the two players of a constant-sum game, if one was found at a numeric point."""
        game = self.game
        if len(game.players) != 2 or not (self.pure or self.mixed) or not _is_numeric(game):
            return None
        payoffs = game.numeric_payoffs("The value")
        if len(set(map(sum, payoffs))) > 1:
            return None
        if not self.mixed:
            return payoffs[game.index(self.pure[0].actions)]
        # Two players' equilibria are rational.
        chances = [cast(Fraction, x) * cast(Fraction, y) for x, y in product(*self.mixed[0].witness)]
        return tuple(sum(map(mul, chances, own), Fraction()) for own in zip(*payoffs, strict=True))


def equilibria(game: Game, budget: Budget, mixed: bool = True) -> Equilibria:
    undecided: list[UndecidedSupport] = []
    found, classes = None, None
    if _is_numeric(game):
        payoffs = integer_payoffs(game, "A mixed equilibrium")
        pure = _numeric_pure(game, payoffs, budget)
        if mixed:
            small, everything, undecided = _all_equilibria(game, payoffs, budget)
            pure = _with_isolation(pure, everything, complete=not undecided)
            found = tuple(sorted((entry for entry in everything if not entry.pure), key=_simplest_first))
            classes = small.classes
    else:
        pure = list(_symbolic_pure(game, budget, undecided))
    if not (declined := obstacle(game)):
        numeric = NumericTree(game)
        pure = [_with_beliefs(numeric, entry, budget, undecided) for entry in budget.track("Finding beliefs", pure)]
    equivalent = tuple(tuple(group for group in own if len(group) > 1) for own in classes or [()] * len(game.shape))
    return Equilibria(game, tuple(pure), found, equivalent, declined, tuple(undecided))


def _is_numeric(game: Game) -> bool:
    return all(payoff.is_constant() for row in game.payoffs for payoff in row)


def _numeric_pure(game: Game, payoffs: Payoffs, budget: Budget) -> list[Pure]:
    best = [ranks == ranks.max(axis=player, keepdims=True) for player, ranks in enumerate(payoffs.ranks)]
    witness = game.complete(game.space(budget).witness([])) if game.free() else {}
    return [Pure(tuple(outcome), (), witness) for outcome in np.argwhere(np.all(best, axis=0)).tolist()]


def _symbolic_pure(game: Game, budget: Budget, undecided: list[UndecidedSupport]) -> Iterator[Pure]:
    space = game.space(budget)
    for outcome in budget.track("Checking outcomes", game.outcomes, "Fix the parameters with --at."):
        if any(gain.is_constant() and value_of(gain) > 0 for gain in game.deviation_gains(outcome)):
            continue
        try:
            region = space.region({Condition(-g, ">=") for g in game.deviation_gains(outcome) if not g.is_constant()})
        except Undecided as reason:
            undecided.append(UndecidedSupport("nash", _support(outcome), str(reason)))
        else:
            if region:
                yield Pure(outcome, region.conditions, game.complete(region.witness))


def _all_equilibria(
    game: Game, payoffs: Payoffs, budget: Budget
) -> tuple[Payoffs, list[Mixed], list[UndecidedSupport]]:
    try:
        small = reduced(payoffs)
        found, undecided = _solve(game, small, budget)
    except InputError as error:
        raise InputError(f"{error} Add --pure to list the pure equilibria alone.") from None
    return (
        small,
        [_restored(entry, small, game.shape) for entry in found],
        [entry._replace(support=_original(entry.support, small)) for entry in undecided],
    )


def _solve(game: Game, payoffs: Payoffs, budget: Budget) -> tuple[list[Mixed], list[UndecidedSupport]]:
    if len(payoffs.shape) != 2:
        from enumerator.stage.supports import support_equilibria

        return support_equilibria(payoffs, budget)
    try:
        return _two_players(game, payoffs, budget), []
    except Undecided as reason:
        return [], [UndecidedSupport("any mixed", tuple(tuple(range(size)) for size in payoffs.shape), str(reason))]


def _two_players(game: Game, payoffs: Payoffs, budget: Budget) -> list[Mixed]:
    """A tree's normal form is so degenerate that its polytopes are a last resort, unless it is nearly a matrix."""
    if (tree := game.tree) and not obstacle(game):
        widest = max((len(information.actions) for information in tree.members), default=1)
        if max(payoffs.shape) > 2 * widest:
            try:
                return tree_equilibria(game, tree, payoffs, budget)
            except Undecided:
                if min(payoffs.shape) > limits.SMALLER_SIDE:
                    raise
    return bimatrix_equilibria(payoffs, budget)


def _original(support: Support, small: Payoffs) -> Support:
    groups = ([own[action] for action in actions] for own, actions in zip(small.classes, support, strict=True))
    return tuple(tuple(sorted(action for group in own for action in group)) for own in groups)


def _restored(entry: Mixed, small: Payoffs, shape: Sequence[int]) -> Mixed:
    """In the game's own actions. Equivalent ones can share their probability in any way; the witness does so evenly."""
    witness, vertices = [], []
    for player, (groups, size) in enumerate(zip(small.classes, shape, strict=True)):
        shares = {
            a: _divided(x, len(group)) for group, x in zip(groups, entry.witness[player], strict=True) for a in group
        }
        witness.append(tuple(shares.get(action, Fraction()) for action in range(size)))
        for_first = [dict(zip((group[0] for group in groups), v, strict=True)) for v in _corners(entry, player)]
        vertices.append(tuple(tuple(v.get(action, Fraction()) for action in range(size)) for v in for_first))
    restored = replace(entry, witness=tuple(witness))
    if entry.continuum and not entry.vertices:
        return restored
    if entry.continuum or list(map(len, restored.support)) != list(map(len, entry.support)):
        return replace(restored, continuum=True, isolated=False, vertices=tuple(vertices) if len(shape) == 2 else ())
    return restored


def _corners(entry: Mixed, player: int) -> Sequence[Sequence[Number]]:
    return entry.vertices[player] if entry.vertices else [entry.witness[player]]


def _divided(number: Number, divisor: int) -> Number:
    if isinstance(number, Fraction):
        return number / divisor
    scaled = [coefficient * divisor**power for power, coefficient in enumerate(number.coefficients)]
    return Algebraic(tuple(c // gcd(*scaled) for c in scaled), number.rank)


def _with_isolation(pure: list[Pure], everything: list[Mixed], complete: bool) -> list[Pure]:
    """A pure equilibrium that has no entry of its own lies in a continuum."""
    verdicts = {entry.support: entry.isolated for entry in everything if entry.pure}
    return [
        replace(entry, isolated=verdicts.get(_support(entry.actions), False if complete else None)) for entry in pure
    ]


def _with_beliefs(numeric: NumericTree, entry: Pure, budget: Budget, undecided: list[UndecidedSupport]) -> Pure:
    try:
        budget.check()
        found = supporting_assessment(numeric, numeric.tree.plan(entry.actions), budget)
    except Undecided as reason:
        undecided.append(UndecidedSupport("sequential", _support(entry.actions), str(reason)))
        return entry
    if found is None:
        return replace(entry, sequential=False)
    return replace(entry, sequential=True, beliefs=found.beliefs, completion=found.completion)


def _support(outcome: Outcome) -> Support:
    return tuple((action,) for action in outcome)


def _simplest_first(entry: Mixed) -> tuple[object, ...]:
    return sum(map(len, entry.support)), entry.support, entry.continuum, entry.witness
