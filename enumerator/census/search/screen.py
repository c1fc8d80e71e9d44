"""With chance and one free parameter, floats prove most candidates to be no equilibrium anywhere in its range.

Values are needed only up to a constant, so we solve (I − A)h = r with A = δ(P − 1e₀ᵀ), which stays regular as δ → 1.
Its determinant is not negative, and times a deviation's loss it is a polynomial in the parameter. That is evaluated at
a few points, without dividing, and its sign is then bounded on spans of the range.
"""

from collections.abc import Iterable
from fractions import Fraction
from math import comb
from typing import NamedTuple

import numpy as np
from flint import fmpq

from enumerator.algebra.intervals import Interval, solve
from enumerator.algebra.polynomials import DELTA, Polynomial, coefficients, evaluate, fraction, symbols
from enumerator.census.search.bernstein import Span, covering, sample_points, to_bernstein
from enumerator.census.search.board import Board
from enumerator.census.search.families import Families
from enumerator.census.search.floats import Floats, chances_at, number_at, unit_rewards
from enumerator.repeated.environments.environment import Flags, Integers
from enumerator.repeated.process import Noise, Process
from enumerator.smt.space import Space

_MOST_UNKNOWNS = 10  # with more, the bound on the rounding exceeds every loss
_MOST_DEGREE = 40
_BATCH = 500
_ROUNDING = 2.0**-52


class _Sampled(NamedTuple):
    """One player's processes at each sample point.

    The first of two is later play as the learner values it. The second is a round in which the player does what it
    intends, since its own noise only scales its losses, by a factor that can vanish.
    """

    rewards: Floats
    """`[process, point, move]`."""
    weights: Floats
    """`[process, point, move, state]`: chances times δ."""
    bernstein: Floats
    """`[point, coefficient, span]`, with the sign of that factor; 0 where no one sign holds."""


def can_screen(board: Board, space: Space) -> bool:
    errors = (player.error for player in board.repeated.players)
    plain_rounds = not board.environment.within_round and all(error.total_degree() <= 1 for error in errors)
    return len(space.names) <= 1 and not board.deterministic and plain_rounds


class Screen:
    def __init__(self, board: Board, space: Space) -> None:
        self._board, self._space = board, space
        self._sampled: dict[int, list[_Sampled]] = {}

    def survivors(self, candidates: Families) -> Flags:
        """False where, on every span of the range, some deviation gains."""
        unknowns = candidates.menus[0].size
        if unknowns not in self._sampled:
            self._sampled[unknowns] = self._sample(unknowns)
        kept = np.ones(len(candidates), bool)
        if sampled := self._sampled[unknowns]:
            for rows in np.array_split(np.arange(len(kept)), -(-len(kept) // _BATCH)):
                kept[rows] = self._screened(candidates.take(rows), sampled)
        return kept

    def _screened(self, candidates: Families, sampled: list[_Sampled]) -> Flags:
        board, (points, _, spans) = self._board, sampled[0].bernstein.shape
        played = candidates.menus.reshape(len(candidates), -1)
        # Padding repeats the first move. No state plays that copy, so it changes nothing.
        played = np.where(played < 0, played[:, :1], played)
        slots = board.faced * candidates.menus.shape[2] + candidates.options.argmax(axis=2)
        possible = np.ones((len(candidates), spans), bool)
        for player, own in enumerate(sampled):
            rows, steps = np.flatnonzero(possible.any(axis=1)), range(1, board.shapes[:, player].max())
            if len(rows) and steps:
                taken = np.stack([board.deviation(player, played[rows], step) for step in steps], axis=1)
                losses, error = _losses(own, played[rows], taken, slots[rows])
                bernstein = own.bernstein.reshape(points, -1)
                gains = bernstein.T @ losses.reshape(points, -1) < -error * np.abs(bernstein).sum(axis=0)[:, None]
                throughout = gains.reshape(points, spans, len(rows), -1).all(axis=0)
                possible[rows] &= ~np.logical_or.reduce(throughout, axis=2).T
        return np.asarray(possible.any(axis=1))

    def _sample(self, unknowns: int) -> list[_Sampled]:
        board, names, players = self._board, self._space.names, self._board.repeated.players
        pairs = [(process, self._deliberate(player)) for player, process in enumerate(board.processes)]
        prospects = [prospect for pair in pairs for process in pair for row in process.prospects for prospect in row]
        weight_degree = self._degree(chance for _, chances in prospects for chance in chances.values())
        weight_degree += self._degree(player.discount for player in players)
        degree = unknowns * weight_degree + self._degree(reward for reward, _ in prospects)
        if unknowns > _MOST_UNKNOWNS or degree > _MOST_DEGREE:
            return []
        factors = list(map(self._factors, range(board.players)))
        allowed = solve(names[0], self._space.assumptions) if names else [Interval(Fraction(0), Fraction(0))]
        spans = covering(allowed, (root for own in factors for factor in own for root in _roots(factor)))
        points = sample_points(spans, degree + 1)
        bernstein = to_bernstein(points, spans)
        # A δ that has no number, and is not the free parameter, stands for the limit at 1.
        values = [{DELTA: fmpq(1)} | dict.fromkeys(names, point) for point in points]
        sampled = []
        for player, pair, own in list(zip(players, pairs, factors, strict=True))[: 1 if board.mirrored else None]:
            discounts = np.array([float(number_at(player.discount, point)) for point in values])
            chances = np.array([[chances_at(board, process, point) for point in values] for process in pair])
            signs = [self._sign(own, span) for span in spans]
            sampled.append(
                _Sampled(unit_rewards(board, pair, values), discounts[:, None, None] * chances, bernstein * signs)
            )
        return sampled

    def _deliberate(self, player: int) -> Process:
        noises = list(self._board.repeated.noises)
        noises[player] = Noise(*(rate * 0 for rate in noises[player]))
        return Process(self._board.environment, player, noises)

    def _factors(self, player: int) -> list[Polynomial]:
        """What the player's own errors multiply its losses by, for each number of actions that it chooses from."""
        error = self._board.repeated.players[player].error
        return [1 - Noise(error * 0, error).rate(count) for count in set(self._board.shapes[:, player].tolist()) - {1}]

    def _sign(self, factors: list[Polynomial], span: Span) -> int:
        """Where a factor vanishes, all actions tie, which only a strict search rules out."""
        inside = dict.fromkeys(self._space.names, Fraction(sum(end or 0 for end in span), 2))
        signs = {(value > 0) - (value < 0) for value in (evaluate(factor, inside) for factor in factors)}
        zeros = (dict.fromkeys(inside, root) for factor in factors for root in _roots(factor) if root in span)
        ties = any(all(assumption.holds(zero) for assumption in self._space.assumptions) for zero in zeros)
        return 0 if len(signs) != 1 or (ties and self._board.repeated.weak) else signs.pop()

    def _degree(self, polynomials: Iterable[Polynomial]) -> int:
        free = (p for p in polynomials if not set(self._space.names).isdisjoint(symbols(p)))
        return max((int(polynomial.total_degree()) for polynomial in free), default=0)


def _roots(linear: Polynomial) -> list[Fraction]:
    offset, *slopes = coefficients(linear)
    return [fraction(-offset / slope) for slope in slopes]


def _losses(sampled: _Sampled, played: Integers, taken: Integers, slots: Integers) -> tuple[Floats, float]:
    """`[point, candidate, deviation, slot]`: the losses times the determinant, and a bound on their error."""
    (later_rewards, rewards), (later_weights, weights), size = sampled.rewards, sampled.weights, played.shape[1]
    to_slots = (slots[..., None] == np.arange(size)).astype(float)
    matrices = later_weights[:, played] @ to_slots
    matrices[..., 0] -= matrices.sum(axis=-1)
    # The recursion of Faddeev and LeVerrier, applied to the rewards, gives the determinant and the adjugate's part.
    right, product = later_rewards[:, played, None], matrices.copy()
    solution, term, determinant = right, right, np.ones(matrices.shape[:2])
    for order in range(1, size + 1):
        diagonal = np.einsum("...ii->...i", product)
        coefficient = -diagonal.sum(axis=-1) / order
        determinant += coefficient
        if order < size:
            diagonal += coefficient[..., None]
            product, term = matrices @ product, matrices @ term + coefficient[..., None, None] * right
            solution = solution + term
    values = np.take_along_axis(solution[..., 0], slots[None], axis=2)
    worths = rewards[:, None] * determinant[..., None] + values @ weights.swapaxes(1, 2)
    rows = np.arange(len(played))[:, None, None]
    # Step k multiplies norms and errors by at most ‖A‖(1 + n/k), and adds its own relative rounding.
    norm = 2 * max(float(np.abs(sampled.weights).sum(axis=-1).max()), 1)
    largest = norm ** (size + 1) * comb(2 * size, size)
    error = 4 * largest * size * (size + weights.shape[-1]) * _ROUNDING
    return worths[:, rows, played[:, None]] - worths[:, rows, taken], error
