"""The replicator dynamics of Boltzmann Q-learning (Tuyls et al.), in logits and in time αt.

    ẋₐ = αxₐ(τ(payoffₐ − mean payoff) + Σₖ xₖ ln(xₖ/xₐ))    becomes    u' = τ·E[advantage] − u,

where an action's advantage is its payoff less that of the player's last action, and the expectation is over
outcomes. Their distribution is an exponential family in u, so each derivative of f is a joint cumulant.
"""

from collections.abc import Callable
from math import prod

import numpy as np

from enumerator.continuation.field import Array
from enumerator.dynamics.simplices import Simplices


class Boltzmann:
    """τ·advantage is a polynomial in the parameters, which may include τ, or in one over a temperature.

    `coefficients[outcome, term, logit]` multiplies the monomial with powers `exponents[term]`. With
    `exploration` 0 the term −u drops out, which leaves the plain replicator equation.
    """

    def __init__(self, simplices: Simplices, coefficients: Array, exponents: Array, exploration: float = 1.0) -> None:
        self.simplices, self.coefficients, self.exponents = simplices, coefficients, exponents
        self.exploration = exploration
        self.dimension, self.parameters = simplices.dimension, exponents.shape[1]
        self.player_rates = np.ones(len(simplices.shape))
        """Where every parameter is 1."""
        self._played = simplices.played[:, simplices.free]
        self._decay = exploration * np.eye(self.dimension)
        outcomes, terms, _ = coefficients.shape
        self._means = coefficients.reshape(outcomes, -1)
        self._sums = np.vstack([np.ones(outcomes), self._means.T])
        self._products = (coefficients[..., None] * self._played[:, None, None]).reshape(outcomes, -1)
        # Row 0 gives the monomials, and each later row their derivatives in one parameter.
        lowered = np.eye(exponents.shape[1] + 1, exponents.shape[1], -1)
        self._powers = (exponents - lowered[:, None]) * (exponents != 0)
        self._factors = np.vstack([np.ones(terms), exponents.T])

    def __call__(self, points: Array) -> Array:
        rows, n = points.reshape(-1, points.shape[-1]), self.dimension
        return self.held(rows[:, n:])(rows[:, :n].T).T.reshape(*points.shape[:-1], n)

    def held(self, parameters: Array) -> Callable[[Array], Array]:
        monomials = np.ascontiguousarray((parameters[:, None] ** self.exponents).prod(axis=-1).T[:, None])
        shape = len(monomials), self.dimension, len(parameters)

        def velocity(logits: Array) -> Array:
            sums = self._sums @ self._weights(logits)
            gains = np.add.reduce(monomials * sums[1:].reshape(shape)) / sums[0]
            return np.asarray(gains - logits if self.exploration else gains)

        return velocity

    def linearise(self, points: Array) -> tuple[Array, Array]:
        n, distribution = self.dimension, self._distribution(points)
        monomials = self._factors * (points[..., None, None, n:] ** self._powers).prod(axis=-1)
        gains = (monomials @ self._expect(distribution, self._means)).swapaxes(-1, -2)
        products = monomials[..., :1, :] @ self._expect(distribution, self._products)
        covariance = (
            products.reshape(*points.shape[:-1], n, n) - gains[..., :1] * (distribution @ self._played)[..., None, :]
        )
        jacobian = np.concatenate([covariance - self._decay, gains[..., 1:]], axis=-1)
        return gains[..., 0] - self.exploration * points[..., :n], jacobian

    def derivative(self, point: Array, *directions: Array) -> Array:
        distribution = self._distribution(point)
        gain = self.advantages(point)
        gain = gain - distribution @ gain
        scores = [(self._played - distribution @ self._played) @ direction for direction in directions]
        moment = prod(scores)
        if len(scores) == 3:
            moment = moment - sum(scores[k] * (distribution @ (scores[k - 1] * scores[k - 2])) for k in range(3))
        return np.asarray((distribution * moment) @ gain)

    def advantages(self, point: Array) -> Array:
        """τ·advantage at the point's parameters, for each outcome and logit."""
        return np.asarray(self._monomials(point) @ self.coefficients)

    def observe(self, points: Array) -> Array:
        return self.simplices.profile(points[..., : self.dimension])

    def sample(self, count: int, random: np.random.Generator) -> Array:
        return self.simplices.uniform(count, random)

    def reach(self, value: float) -> float:
        """The largest logit that a rest point can have at a value of the one parameter."""
        return float(abs(self.advantages(np.append(np.zeros(self.dimension), value))).max())

    @property
    def even(self) -> "Boltzmann":
        """With equal learning rates, which gives the same rest points."""
        return self

    def section(self, parameter: int, value: float) -> "Boltzmann":
        coefficients = self.coefficients * float(value) ** self.exponents[:, [parameter]]
        exponents = np.delete(self.exponents, parameter, axis=1)
        return Boltzmann(self.simplices, coefficients, exponents, self.exploration)

    def _distribution(self, points: Array) -> Array:
        weights = self._weights(points.reshape(-1, points.shape[-1])[:, : self.dimension].T)
        return np.asarray(weights / np.add.reduce(weights)).T.reshape(*points.shape[:-1], len(weights))

    def _weights(self, logits: Array) -> Array:
        """In proportion to each outcome's chance, with a column for each column of logits."""
        scores = self._played @ logits
        scores -= np.maximum.reduce(scores)
        return np.asarray(np.exp(scores, out=scores))

    def _monomials(self, points: Array) -> Array:
        return np.asarray((points[..., None, self.dimension :] ** self._powers[0]).prod(axis=-1))

    def _expect(self, distribution: Array, table: Array) -> Array:
        terms = len(self.exponents)
        return np.asarray(distribution @ table).reshape(*distribution.shape[:-1], terms, table.shape[1] // terms)


class UnequalRates(Boltzmann):
    """Each logit moves at its player's rate over the slowest one's: `speeds` times a monomial with `powers`."""

    def __init__(self, even: Boltzmann, speeds: Array, powers: Array) -> None:
        super().__init__(even.simplices, even.coefficients, even.exponents, even.exploration)
        self._even, self._speeds, self._speed_powers = even, speeds, powers
        self.player_rates[self.simplices.owner[self.simplices.free]] = speeds

    def held(self, parameters: Array) -> Callable[[Array], Array]:
        rates, even = np.atleast_2d(self._rates(parameters)).T, self._even.held(parameters)
        return lambda logits: rates * even(logits)

    def linearise(self, points: Array) -> tuple[Array, Array]:
        velocity, jacobian = self._even.linearise(points)
        if self._speed_powers.any():
            # Only a varied rate has a power, and that parameter is positive.
            values = np.where(self._speed_powers, points[..., None, self.dimension :], 1)
            jacobian[..., self.dimension :] += velocity[..., None] * self._speed_powers / values
        rates = self._rates(points[..., self.dimension :])
        return rates * velocity, rates[..., None] * jacobian

    def derivative(self, point: Array, *directions: Array) -> Array:
        return np.asarray(self._rates(point[self.dimension :]) * self._even.derivative(point, *directions))

    @property
    def even(self) -> Boltzmann:
        return self._even

    def section(self, parameter: int, value: float) -> Boltzmann:
        speeds = self._speeds * value ** self._speed_powers[:, parameter]
        powers = np.delete(self._speed_powers, parameter, axis=1)
        return UnequalRates(self._even.section(parameter, value), speeds, powers)

    def _rates(self, parameters: Array) -> Array:
        if not self._speed_powers.any():
            return self._speeds
        return np.asarray(self._speeds * (parameters[..., None, :] ** self._speed_powers).prod(axis=-1))
