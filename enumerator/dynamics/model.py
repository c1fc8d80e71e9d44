"""From a game and its settings to the vector field of its learning dynamics."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import compress, product

import numpy as np

from enumerator import limits
from enumerator.algebra.polynomials import Monomial, symbols, terms
from enumerator.continuation.field import Array, Box
from enumerator.dynamics import learners
from enumerator.dynamics.boltzmann import Boltzmann, UnequalRates
from enumerator.dynamics.learners import TAU, Setting, is_setting
from enumerator.dynamics.simplices import Simplices, Strategies
from enumerator.errors import InputError
from enumerator.game.assumptions import fix
from enumerator.game.game import Game
from enumerator.game.ranges import Range

SCALE = Fraction(10) ** 100  # keeps every coefficient, rate and period within floating point

_HELD = Range("", Fraction(1), Fraction(1))


@dataclass(frozen=True, eq=False)
class Model:
    game: Game
    ranges: tuple[Range, ...]
    field: Boltzmann
    box: Box
    rate: float
    """The field's time over the user's: the least α, times the payoffs' spread for the plain replicator equation."""

    @property
    def names(self) -> tuple[str, ...]:
        """Of the varied parameters."""
        return tuple(varied.name for varied in self.ranges)

    @property
    def logarithmic(self) -> tuple[str, ...]:
        """The names whose axes are logarithmic."""
        return tuple(compress(self.names, np.broadcast_to(self.box.logarithmic, len(self.names))))

    def strategies(self, point: Array) -> Strategies:
        return self.field.simplices.split(self.field.observe(point))

    def values(self, point: Array) -> dict[str, float]:
        values = np.clip(point[-len(self.names) :], self.box.low, self.box.high)
        return dict(zip(self.names, values.tolist(), strict=True))

    def game_at(self, value: float, parameter: int = 0) -> Game:
        """With one varied parameter fixed, if the payoffs use it."""
        if (name := self.names[parameter]) not in self.game.parameters:
            return self.game
        return fix(replace(self.game, assumptions=()), {name: Fraction(f"{value:.12g}")})

    def section(self, parameter: int, value: float) -> Model:
        """The line on which one of two parameters has this value."""
        field, other = self.field.section(parameter, value), 1 - parameter
        return Model(self.game_at(value, parameter), (self.ranges[other],), field, self.box.side(other), self.rate)


def make_model(
    game: Game, ranges: Sequence[Range] = (), replicator: bool = False, logarithmic: Collection[str] = ()
) -> Model:
    """Without `ranges`, the field has one parameter that does nothing, and the box holds it at 1."""
    _check_size(game)
    if TAU in game.ring.names():
        raise InputError("A payoff uses the name tau, which is the learners' exploitation factor. Rename it.")
    _check_ranges(game, ranges, logarithmic)
    used = {name for row in game.payoffs for payoff in row for name in symbols(payoff)}
    game.require_fixed(used - {varied.name for varied in ranges}, "The learning dynamics")
    axes = tuple(ranges) or (_HELD,)
    alphas = learners.learning_rates(game, axes)
    rate = slowest = min(alpha.least for alpha in alphas)
    advantages = _advantages(game, [varied.name for varied in axes])
    if replicator:
        learners.refuse_exploration(game)
        spread = max(map(abs, advantages.values()), default=Fraction(1))
        taus, rate = [Setting(1 / spread, (0,), 1 / spread, 1 / spread)] * len(game.shape), rate * spread
    else:
        taus = learners.exploitation(game, ranges)
    simplices = Simplices(game.shape)
    owners = simplices.owner[simplices.free]
    gains = _tables(game, advantages, [taus[player] for player in owners], len(axes))
    field = Boltzmann(simplices, *gains, exploration=0.0 if replicator else 1.0)
    ends = np.array([(_float(varied.low), _float(varied.high)) for varied in axes]).T
    box = Box(ends[0], ends[1], np.array([varied.name in logarithmic for varied in axes]))
    _check_logits(field, box)
    if len(set(alphas)) > 1:
        speeds = np.array([_float(alpha.factor / slowest) for alpha in alphas])
        field = UnequalRates(field, speeds[owners], np.array([alpha.powers for alpha in alphas])[owners])
    return Model(game, axes, field, box, 1 / _float(1 / rate) if rate < 1 else _float(rate))


def _tables(
    game: Game, advantages: dict[tuple[int, Monomial, int], Fraction], taus: Sequence[Setting], parameters: int
) -> tuple[Array, Array]:
    """The coefficients and exponents of τ·advantage, given the τ of each logit."""
    gains = {}
    for (outcome, monomial, logit), value in advantages.items():
        powers = np.add(monomial, taus[logit].powers or 0)
        gains[outcome, tuple(powers.tolist()), logit] = _float(taus[logit].factor * value)
    monomials = sorted({monomial for _, monomial, _ in gains}) or [(0,) * parameters]
    coefficients = np.zeros((len(game.outcomes), len(monomials), len(taus)))
    for (outcome, monomial, logit), gain in gains.items():
        coefficients[outcome, monomials.index(monomial), logit] = gain
    return coefficients, np.array(monomials, dtype=int)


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
            monomial = tuple(int(powers[own.index(name)]) if name in own else 0 for name in names)
            found[index, monomial, logit] = value
    return found


def _check_size(game: Game) -> None:
    dimension = sum(game.shape) - len(game.shape)
    if not dimension:
        raise InputError("No player has two actions, so there is nothing to learn.")
    if dimension > limits.FLOW_DIMENSION or len(game.outcomes) > limits.FLOW_OUTCOMES:
        raise InputError(
            f"The game has {dimension:,} independent probabilities and {len(game.outcomes):,} outcomes; "
            f"the limits for the learning dynamics are {limits.FLOW_DIMENSION} and {limits.FLOW_OUTCOMES:,}."
        )


def _check_ranges(game: Game, ranges: Sequence[Range], logarithmic: Collection[str]) -> None:
    for varied in ranges:
        name = varied.name
        if not is_setting(game, name) and name not in game.parameters:
            raise InputError(f"Varying {name} cannot change the portrait. Vary tau or a payoff parameter.")
        if name in logarithmic and varied.low <= 0:
            raise InputError(f"A logarithmic axis must start above 0, but {name} starts at {varied.low}.")
        if (varied.steps or 0) > limits.SEEDED_VALUES:
            raise InputError(
                f"STEPS is the number of values of {name} at which the search starts, and the limit is "
                f"{limits.SEEDED_VALUES}. It does not affect the accuracy; leave it out."
            )
        if varied.high - varied.low < max(abs(varied.low), abs(varied.high)) / 10**6:
            raise InputError(f"The range of {name} is under a millionth of its values. Widen it.")
    # A range may end on the boundary of a strict assumption, so the ends are tried from just inside.
    own = [varied for varied in ranges if not is_setting(game, varied.name)]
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
