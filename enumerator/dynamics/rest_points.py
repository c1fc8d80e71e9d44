"""All the rest points at given values of a parameter: by proof where that is affordable, and otherwise by search."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from enumerator import limits
from enumerator.budget import Budget
from enumerator.continuation.field import Array
from enumerator.dynamics.model import Model
from enumerator.dynamics.proof.charts import Charts
from enumerator.dynamics.proof.subdivision import isolate
from enumerator.dynamics.rest_search import check_count, from_equilibria, from_low_tau, polished, search
from enumerator.dynamics.simplices import Strategies
from enumerator.game.game import Game

SMALL = 4  # independent probabilities, up to which a proof gets the greater allowance
SMALL_WORK, LARGE_WORK = 30_000_000, 2_000_000  # for one proof, in about microseconds; counted, so that runs repeat

Equilibria = Callable[[Game], Sequence[Strategies]]
"""Nash equilibria of a game with numeric payoffs. Rest points approach them as τ grows."""


@dataclass(frozen=True)
class Isolated:
    points: Array
    unproved: str | None
    """Why more may exist; None if it is proved that none do."""


class RestFinder:
    def __init__(self, model: Model, budget: Budget, equilibria: Equilibria | None = None) -> None:
        """The model has one parameter."""
        self.model, self.budget, self.equilibria = model, budget, equilibria
        self.field = model.field.even
        self.charts = Charts(self.field) if self.field.dimension <= limits.PROVED_DIMENSION else None
        """None once a proof has turned out to cost too much."""
        self.work = SMALL_WORK if self.field.dimension <= SMALL else LARGE_WORK
        self.results: dict[float, Isolated] = {}

    def __call__(self, values: Array) -> list[Array]:
        if fresh := [value for value in values.tolist() if value not in self.results]:
            self.results |= dict(zip(fresh, self._prove(np.array(fresh)), strict=True))
            self._search([value for value in fresh if self.results[value].unproved])
        return [self.results[value].points for value in values.tolist()]

    @property
    def obstacle(self) -> str:
        """Why a proof was not finished."""
        if self.budget.remaining <= 0:
            return "time ran out during the interval proof"
        if self.field.dimension > SMALL:
            return "the game is too large for the interval proof"
        return "the interval proof reached its limit on work"

    def _prove(self, values: Array) -> Iterator[Isolated]:
        if not (charts := self.charts):
            yield from (Isolated(np.empty((0, self.field.dimension + 1)), self.obstacle) for _ in values)
            return
        found, left = isolate(charts, values, self.work, self.budget)
        if len(left.unreached) and self.field.dimension > SMALL:
            self.charts = None
        check_count(max(Counter(found.sides.low[-1].tolist()).values(), default=0))
        points = polished(self.field, charts.points(found))
        for value in values:
            unproved = None
            if value in left.degenerate.sides.low[-1]:
                unproved = "a rest point is singular, or too nearly so for the interval proof"
            elif value in left.unreached.sides.low[-1]:
                unproved = self.obstacle
            yield Isolated(points[points[:, -1] == value], unproved)

    def _search(self, values: list[float]) -> None:
        """Branches join the values, so the dearer starts are made only at the first, the middle and the last."""
        known = [self.results[value].points for value in values]
        for k in {0, len(values) // 2, len(values) - 1} if values else ():
            equilibria = self.equilibria(self.model.game_at(values[k])) if self.equilibria else ()
            more = from_equilibria(self.field, values[k], equilibria), from_low_tau(self.field, values[k], self.budget)
            known[k] = np.vstack([known[k], *more])
        for value, points in zip(values, search(self.field, np.array(values), known, self.budget), strict=True):
            self.results[value] = Isolated(points, self.results[value].unproved)
