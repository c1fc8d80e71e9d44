"""From a game and its settings to the vector field of its learning dynamics."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product

import numpy as np

from enumerator import limits
from enumerator.algebra.polynomials import Monomial, symbols, terms
from enumerator.continuation.field import Array, Box
from enumerator.dynamics.boltzmann import Boltzmann
from enumerator.dynamics.simplices import Simplices, Strategies
from enumerator.errors import InputError
from enumerator.game.assumptions import fix
from enumerator.game.game import Game
from enumerator.game.ranges import Range

TAU, ALPHA = "tau", "alpha"
SETTINGS = (TAU, ALPHA)

SCALE = Fraction(10) ** 100  # keeps every coefficient, rate and period within floating point


@dataclass(frozen=True, eq=False)
class Model:
    field: Boltzmann
    box: Box
    names: tuple[str, ...]
    """Of the varied parameters."""
    rate: float
    """The field's time over the user's: α, times the payoffs' spread for the plain replicator equation."""

    def strategies(self, point: Array) -> Strategies:
        return self.field.simplices.split(self.field.observe(point))

    def values(self, point: Array) -> dict[str, float]:
        values = np.clip(point[-len(self.names) :], self.box.low, self.box.high)
        return dict(zip(self.names, values.tolist(), strict=True))


def make_model(game: Game, ranges: Sequence[Range] = (), replicator: bool = False) -> Model:
    """Without `ranges`, the field's one parameter is a factor on τ, and the box holds it at 1."""
    names = [varied.name for varied in ranges] or [TAU]
    _check_size(game)
    if TAU in game.ring.names():
        raise InputError("A payoff uses the name tau, which is the learners' exploitation factor. Rename it.")
    _check_ranges(game, ranges)
    used = {name for row in game.payoffs for payoff in row for name in symbols(payoff)}
    game.require_fixed(used - set(names), "The learning dynamics")
    rate = game.settings.get(ALPHA, Fraction(1))
    if rate <= 0:
        raise InputError(f"alpha is the learning rate and must be positive, but it is {rate}.")
    advantages = _advantages(game, names)
    if replicator:
        if TAU in game.settings:
            raise InputError("The plain replicator equation has no tau. Drop it, or drop --replicator.")
        spread = max(map(abs, advantages.values()), default=Fraction(1))
        factor, rate = 1 / spread, rate * spread
    else:
        factor = _tau(game, ranges)
    simplices = Simplices(game.shape)
    monomials = sorted({monomial for _, monomial, _ in advantages}) or [(0,) * len(names)]
    coefficients = np.zeros((len(game.outcomes), len(monomials), simplices.dimension))
    for (outcome, monomial, logit), value in advantages.items():
        coefficients[outcome, monomials.index(monomial), logit] = _float(factor * value)
    exponents = np.array(monomials, dtype=int).reshape(len(monomials), len(names))
    box = Box(*np.array([(_float(r.low), _float(r.high)) for r in ranges] or [(1.0, 1.0)]).T)
    field = Boltzmann(simplices, coefficients, exponents, exploration=0.0 if replicator else 1.0)
    _check_logits(field, box)
    return Model(field, box, tuple(names), 1 / _float(1 / rate) if rate < 1 else _float(rate))


def _advantages(game: Game, names: Sequence[str]) -> dict[tuple[int, Monomial, int], Fraction]:
    """The terms of each advantage, subtracted exactly so that a large common payoff costs no digits."""
    own = game.ring.names()
    logits = [(player, action) for player in game.players for action in range(game.shape[player] - 1)]
    found = {}
    for (index, outcome), (logit, (player, action)) in product(enumerate(game.outcomes), enumerate(logits)):
        payoff, last = (
            game.payoffs[game.index((*outcome[:player], choice, *outcome[player + 1 :]))][player]
            for choice in (action, game.shape[player] - 1)
        )
        for powers, value in terms(payoff - last):
            # τ multiplies every term once.
            monomial = tuple(1 if name == TAU else powers[own.index(name)] for name in names)
            found[index, monomial, logit] = value
    return found


def _tau(game: Game, ranges: Sequence[Range]) -> Fraction:
    """The number that multiplies the advantages: τ, or 1 when τ is a parameter of the field."""
    varied = next((r for r in ranges if r.name == TAU), None)
    if not varied and TAU not in game.settings:
        other = "or vary it with --vary tau=LOW:HIGH" if ranges else "or --replicator for the plain equation"
        raise InputError(f'The learning dynamics needs a number for tau. Add --at "tau=…", {other}.')
    if (least := varied.low if varied else game.settings[TAU]) < 0:
        raise InputError(f"tau must be 0 or more, but it is {least}. A larger tau means less exploration.")
    return Fraction(1) if varied else least


def _check_size(game: Game) -> None:
    dimension = sum(game.shape) - len(game.shape)
    if not dimension:
        raise InputError("No player has two actions, so there is nothing to learn.")
    if dimension > limits.FLOW_DIMENSION or len(game.outcomes) > limits.FLOW_OUTCOMES:
        raise InputError(
            f"The game has {dimension:,} independent probabilities and {len(game.outcomes):,} outcomes; "
            f"the limits for the learning dynamics are {limits.FLOW_DIMENSION} and {limits.FLOW_OUTCOMES:,}."
        )


def _check_ranges(game: Game, ranges: Sequence[Range]) -> None:
    for varied in ranges:
        name = varied.name
        if name != TAU and name not in game.parameters:
            raise InputError(f"Varying {name} cannot change the portrait. Vary tau or a payoff parameter.")
        if (varied.steps or 0) > limits.SEEDED_VALUES:
            raise InputError(
                f"STEPS is the number of values of {name} at which the search starts, and the limit is "
                f"{limits.SEEDED_VALUES}. It does not affect the accuracy; leave it out."
            )
        if varied.high - varied.low < max(abs(varied.low), abs(varied.high)) / 10**6:
            raise InputError(f"The range of {name} is under a millionth of its values. Widen it.")
    # A range may end on the boundary of a strict assumption, so the ends are tried from just inside.
    own = [varied for varied in ranges if varied.name != TAU]
    for shares in product((Fraction(1, 1000), Fraction(999, 1000)), repeat=len(own)):
        if game.assumptions:
            fix(game, {r.name: r.low + share * (r.high - r.low) for r, share in zip(own, shares, strict=True)})


def _check_logits(field: Boltzmann, box: Box) -> None:
    corners = product(*zip(box.low, box.high, strict=True))
    with np.errstate(all="ignore"):
        reach = np.max([abs(field.advantages(np.append(np.zeros(field.dimension), c))) for c in corners])
    if not reach <= limits.LOGIT:
        raise InputError(
            f"tau times the largest payoff difference is {reach:.3g}; the limit is {limits.LOGIT:g}. Lower tau."
        )


def _float(value: Fraction) -> float:
    if abs(value) > SCALE:
        raise InputError("The learning dynamics takes numbers between 1e-100 and 1e100. Rescale the game.")
    return float(value)
