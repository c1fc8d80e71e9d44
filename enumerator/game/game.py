"""A finite game in normal form, with payoffs that are polynomials in named parameters."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from itertools import product
from math import lcm
from typing import TYPE_CHECKING

from enumerator.algebra.conditions import Condition
from enumerator.algebra.numbers import Number, Point
from enumerator.algebra.polynomials import (
    DELTA,
    EPSILON,
    Polynomial,
    Ring,
    evaluate,
    substitute,
    symbols,
    value_of,
    variable,
)
from enumerator.budget import Budget
from enumerator.errors import InputError
from enumerator.game.expressions import Assumption
from enumerator.game.tree import Tree

if TYPE_CHECKING:
    from enumerator.smt.space import Space

Outcome = tuple[int, ...]
"""One action for each player."""

RATES = (DELTA, EPSILON)
"""The discount factor and the exploration rate, which every game's ring starts with."""


@dataclass(frozen=True, eq=False)
class Game:
    name: str
    ring: Ring
    actions: tuple[tuple[str, ...], ...]
    """Each player's action labels, all different."""
    payoffs: tuple[tuple[Polynomial, ...], ...]
    """For each of `outcomes`, each player's payoff, with the `bound` parameters replaced."""
    assumptions: tuple[Assumption, ...] = ()
    """The inequalities that remain once the `bound` parameters are replaced."""
    bound: Mapping[str, Polynomial] = field(default_factory=dict)
    """Parameters fixed at a number, or tied to the free ones by an equation."""
    settings: Mapping[str, Fraction] = field(default_factory=dict)
    """Values given for names that belong to a command and not to the game, such as tau."""
    cooperate: Outcome | None = None
    """The cooperative actions, if the game's source states them."""
    description: str = ""
    tree: Tree | None = None
    """The tree whose normal form this is, if the game was given as one."""
    mirrored: bool = False
    """Whether the source gave only the row player's matrix, from which the column player's was derived."""
    pricing: bool = False
    """Whether the actions are prices, so that reports give the profit gain Δ."""
    nash_profit: Fraction | None = None
    """The one-shot Nash payoff of the continuous market from which a pricing game's prices are drawn."""
    monopoly_profit: Fraction | None = None
    """Each firm's mean in that market, at the prices that maximise their sum. Those need not be among the actions."""
    turns: bool = False
    """Whether the game is meant to be played with moves in turn."""
    unequal: tuple[str, ...] = ()
    """The `RATES` of which each player has its own: `delta1`, `delta2` and so on."""
    error: str | None = None
    """The name of the chance that an intended action is replaced by another."""
    patient: bool = False
    """Whether δ tends to 1. It then stays symbolic."""

    @property
    def players(self) -> range:
        return range(len(self.actions))

    @cached_property
    def shape(self) -> tuple[int, ...]:
        return tuple(map(len, self.actions))

    @cached_property
    def outcomes(self) -> tuple[Outcome, ...]:
        """In lexicographic order: the last player's action changes fastest."""
        return tuple(product(*map(range, self.shape)))

    def index(self, outcome: Sequence[int]) -> int:
        index = 0
        for action, count in zip(outcome, self.shape, strict=True):
            index = index * count + action
        return index

    def deviation_gains(self, outcome: Outcome) -> Iterator[Polynomial]:
        """What each player would gain in one round from each of its other actions."""
        payoffs = self.payoffs[self.index(outcome)]
        for player, count in enumerate(self.shape):
            for action in range(count):
                if action != outcome[player]:
                    deviation = (*outcome[:player], action, *outcome[player + 1 :])
                    yield self.payoffs[self.index(deviation)][player] - payoffs[player]

    def rate_names(self, rate: str) -> tuple[str, ...]:
        """Each player's name for one of `RATES`."""
        return tuple(f"{rate}{player + 1}" if rate in self.unequal else rate for player in self.players)

    def rate(self, rate: str, player: int) -> Polynomial:
        return self.parameter(self.rate_names(rate)[player])

    @cached_property
    def error_rate(self) -> Polynomial:
        return self.parameter(self.error) if self.error else self.ring.constant(0)

    @cached_property
    def rates(self) -> tuple[str, ...]:
        """The names of every discount factor, exploration rate and error rate."""
        own = (name for rate in RATES for name in (rate, *self.rate_names(rate)))
        return (*dict.fromkeys(own), *filter(None, [self.error]))

    @cached_property
    def assumed(self) -> set[str]:
        """The free names that an assumption or an equation is about."""
        polynomials = [*(a.condition.polynomial for a in self.assumptions), *self.bound.values()]
        return {name for polynomial in polynomials for name in symbols(polynomial)}

    @cached_property
    def parameters(self) -> tuple[str, ...]:
        """The free parameters, other than the `rates`."""
        return tuple(name for name in self.ring.names() if name not in self.rates and name not in self.bound)

    @cached_property
    def fixed(self) -> dict[str, Fraction]:
        """The parameters that have a number, in the ring's order."""
        images = {name: self.parameter(name) for name in self.ring.names()}
        return {name: value_of(image) for name, image in images.items() if image.is_constant()}

    @cached_property
    def symmetric(self) -> bool:
        """Whether every exchange of players leaves the payoffs as they are."""
        if len(set(self.shape)) > 1:
            return False
        return all(
            self.payoffs[self.index((own, *sorted(others)))][0] == payoffs[player]
            for outcome, payoffs in zip(self.outcomes, self.payoffs, strict=True)
            for player in self.players
            for own, others in [(outcome[player], outcome[:player] + outcome[player + 1 :])]
        )

    def parameter(self, name: str) -> Polynomial:
        return self.bound[name] if name in self.bound else variable(self.ring, name)

    def reduce(self, polynomial: Polynomial) -> Polynomial:
        """The polynomial in the game's ring, with the bound parameters replaced."""
        if polynomial.context() is not self.ring:
            polynomial = polynomial.project_to_context(self.ring)
        return substitute(polynomial, self.bound)

    def numeric_payoffs(self, purpose: str) -> list[tuple[Fraction, ...]]:
        """The payoffs as numbers. `purpose` names what needs them, for the error."""
        self.require_fixed({name for row in self.payoffs for p in row for name in symbols(p)}, purpose)
        return [tuple(map(value_of, row)) for row in self.payoffs]

    def whole_payoffs(self, purpose: str) -> list[list[int]]:
        """By player and then outcome, shifted and scaled to whole numbers from 0 up, which changes no comparison."""
        scaled = []
        for own in zip(*self.numeric_payoffs(purpose), strict=True):
            least, scale = min(own), lcm(*(payoff.denominator for payoff in own))
            scaled.append([int((payoff - least) * scale) for payoff in own])
        return scaled

    def without_rate(self, name: str) -> Game:
        """The game with δ or ε free again. No payoff uses them, so nothing else changes."""
        bound = {other: image for other, image in self.bound.items() if other != name}
        return replace(self, bound=bound, patient=self.patient and name != DELTA)

    def require_fixed(self, names: Iterable[str], purpose: str) -> None:
        wanted = set(names)
        if self.patient and DELTA in wanted:
            raise InputError(f"{purpose} needs a number for delta, and 1 stands for a limit. Give one below 1.")
        if free := [name for name in self.free(RATES) if name in wanted]:
            example = ",".join(f"{name}=…" for name in free)
            raise InputError(f'{purpose} needs a number for {", ".join(free)}. Add --at "{example}".')

    def free(self, rates: Iterable[str] = ()) -> tuple[str, ...]:
        """The free parameters, then the free rates that are asked for or assumed about, and a free error rate."""
        used = {*self.assumed, *(name for rate in rates for name in self.rate_names(rate)), self.error}
        return (*self.parameters, *(name for name in self.rates if name in used and name not in self.bound))

    def constraints(self, rates: Iterable[str] = ()) -> list[Assumption]:
        """The assumptions, and the open unit interval for each rate in use that is not a number."""
        constraints = list(self.assumptions)
        for name in self.rates:
            if name not in self.fixed and (name in self.bound or name in self.free(rates)):
                rate, chain = self.parameter(name), f"0 < {name} < 1"
                constraints.append(Assumption(Condition(rate), f"0 < {name}", chain))
                constraints.append(Assumption(Condition(1 - rate), f"{name} < 1", chain))
        return constraints

    def space(self, budget: Budget, rates: Sequence[str] = ()) -> Space:
        from enumerator.smt.space import Space

        return Space(self.ring, self.free(rates), [a.condition for a in self.constraints(rates)], budget)

    def complete(self, witness: Point) -> dict[str, Number]:
        """A point of the free parameters, with the values that equations give to the others."""
        rational = {name: value for name, value in witness.items() if isinstance(value, Fraction)}
        point = dict(witness)
        for name, image in self.bound.items():
            if name not in self.fixed and set(symbols(image)) <= rational.keys():
                point[name] = evaluate(image, rational)
        order = (*(name for name in self.ring.names() if name not in self.rates), *self.rates)
        return {name: point[name] for name in order if name in point}
