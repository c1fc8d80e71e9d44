"""A box round a fold or a branch point that is proved to hold only the curves through that point.

This is the Lyapunov–Schmidt reduction. All equations but one are solved for all logits but one, s, and that leaves
a single equation μ(s, λ) = 0 on a rectangle. If μ_λ and μ_ss never vanish, its solutions are one arc with at most
one fold. If the Hessian of μ is indefinite, μ has one saddle at most and no extremum, so no solutions close up.
"""

import numpy as np

from enumerator.algebra.enclosures import Array, Enclosure, Preconditioned, around, exactly, upward
from enumerator.dynamics.proof.charts import Boxes, Charts
from enumerator.dynamics.proof.subdivision import influence

RADII = 0.4 * 0.5 ** np.arange(22)  # of s; the largest that can be proved is kept
INFLATIONS = 2
EXEMPT = 1  # the place in `RADII` of the box that is set aside when none can be proved


@np.errstate(all="ignore")
def zones(charts: Charts, points: Array, folds: Array, width: float) -> list[tuple[Boxes, bool]]:
    """For each singular rest point, a box round it, and whether the proof holds there.

    `folds` says which are folds and not branch points, and `width` is the range's.
    """
    if not len(points):
        return []
    own, centres = charts.locate(points)
    reduction = _Reduction(charts, own.repeat(len(RADII)), centres.repeat(len(RADII), axis=1), width)
    radii = np.tile(RADII, len(points))
    boxes, proved = reduction.prove(radii, folds.repeat(len(RADII)))
    plain = reduction.boxes(reduction.isotropic(radii))
    return [
        (boxes[k * len(RADII) + np.flatnonzero(row)[:1]], True)
        if row.any()
        else (plain[np.array([k * len(RADII) + EXEMPT])], False)
        for k, row in enumerate(proved.reshape(len(points), -1))
    ]


class _Reduction:
    """Matrices and vectors are stacked, with one for each box."""

    def __init__(self, charts: Charts, own: Array, centres: Array, width: float) -> None:
        self.charts, self.own, self.centres, self.rows = charts, own, centres, np.arange(len(own))
        at_centres = Boxes(own, exactly(centres))
        table = charts.table(own, at_centres.sides[-1])
        self.residuals = charts.residuals(table, centres[:-1]).transpose(2, 1, 0)
        jacobian, slope = self._linearise(at_centres)
        left, _, right = np.linalg.svd(jacobian.middle)
        self.equation, self.logit = abs(left[..., -1]).argmax(axis=1), abs(right[:, -1]).argmax(axis=1)
        # λ is measured by how far it moves the gains that matter, and their derivatives.
        turn = charts.survey(charts.table(own, at_centres.sides[-1], 1), at_centres.sides[:-1]).jacobian.middle
        pull = abs(slope.middle) + abs(turn + np.eye(len(turn))[..., None]).max(axis=1).T
        weights = influence(centres[:-1], 1 + abs(table.ends).max(axis=(0, 1, 2)))
        longest = centres[-1] if (charts.exponents < 0).any() else width
        self.unit = np.minimum(1 / (pull * weights.T).max(axis=1), longest)
        self.pull = pull * self.unit[:, None]

    def isotropic(self, radii: Array) -> Array:
        return np.column_stack([radii[:, None] * np.maximum(self.pull, 1), radii * self.unit])

    def boxes(self, radii: Array) -> Boxes:
        return Boxes(self.own, around(self.centres, radii.T))

    def prove(self, sizes: Array, folds: Array) -> tuple[Boxes, Array]:
        """Boxes in which s has about these radii, and whether each is proved to hold a fold or else a crossing."""
        radii = self.isotropic(sizes)
        radii[self.rows, self.logit] = sizes
        solved = np.ones(radii[:, :-1].shape, dtype=bool)
        solved[self.rows, self.logit] = False
        for inflation in range(INFLATIONS + 1):
            boxes = self.boxes(radii)
            system, sides = self._bordered(boxes)
            reach = self._reach(system, sides, boxes)
            if inflation < INFLATIONS:
                wanted = np.fmin(1.5 * reach, 1 - self.centres[:-1].T)
                radii[:, :-1] = np.where(solved, np.maximum(radii[:, :-1], wanted), radii[:, :-1])
        exists = ((reach < radii[:, :-1]) | ~solved).all(axis=1)
        slopes = system.solve(-sides)
        reduced = slopes[self.rows, self.logit]
        slopes[self.rows, self.logit] = exactly(np.array([1.0, 0.0]))
        bends = system.solve(-self._second_derivatives(boxes, slopes))[self.rows, self.logit]
        fold = reduced[:, 1].nonzero & bends[:, 0].nonzero
        crossing = (bends[:, 0] * bends[:, 2] - bends[:, 1] * bends[:, 1]).high < 0
        return boxes, exists & np.where(folds, fold, crossing)

    def _linearise(self, boxes: Boxes) -> tuple[Enclosure, Enclosure]:
        """The derivatives of f in the logits and in λ."""
        plain, derived = (
            self.charts.survey(self.charts.table(self.own, boxes.sides[-1], order), boxes.sides[:-1])
            for order in (0, 1)
        )
        return plain.jacobian.transpose(2, 0, 1), derived.gains.transpose()

    def _bordered(self, boxes: Boxes) -> tuple[Preconditioned, Enclosure]:
        """The derivatives of f − μ·(the dropped equation) in the unknowns, with μ in the place of s; and in s and λ."""
        jacobian, slope = self._linearise(boxes)
        along = jacobian[self.rows, :, self.logit]
        sides = Enclosure(np.dstack([along.low, slope.low]), np.dstack([along.high, slope.high]))
        jacobian[self.rows, :, self.logit] = exactly(-np.eye(self.charts.dimension)[self.equation])
        return Preconditioned(jacobian), sides

    def _reach(self, system: Preconditioned, sides: Enclosure, boxes: Boxes) -> Array:
        """How far Krawczyk's operator lies from the centre, for any s and λ of the box."""
        offsets = (boxes.sides - self.centres).magnitude.T[..., None]
        free = np.stack([offsets[self.rows, self.logit], offsets[:, -1]], axis=1)
        first = (system.inverse @ self.residuals).magnitude + (system.inverse @ sides).magnitude @ free
        # The equations are linear in μ, so any bound on it will do if the operator keeps to that bound.
        bound = 2 * (first + system.spread(offsets[:, :-1]))[self.rows, self.logit]
        offsets[self.rows, self.logit] = bound
        reach = upward(first + system.spread(offsets[:, :-1]), 4)
        return np.where(reach[self.rows, self.logit] < bound, reach[..., 0], np.inf)

    def _second_derivatives(self, boxes: Boxes, slopes: Enclosure) -> Enclosure:
        """Of f along the two columns of `slopes`, which are for s and λ: in ss, sλ and λλ. Each is a joint cumulant."""
        simplices, logits = self.charts.simplices, boxes.sides[:-1]
        tables = [self.charts.table(self.own, boxes.sides[-1], order) for order in range(3)]
        gains, firsts, seconds = (table.enclosure for table in tables)
        gains = gains - self.charts.survey(tables[0], logits).gains[:, None]
        shares = self.charts.shares(logits)
        references = np.ones(len(simplices.owner))
        references[simplices.free] = 0
        profile = simplices.contrast @ shares + references[:, None]
        chances = profile[simplices.chosen[:, 0]]
        for chosen in simplices.chosen.T[1:]:
            chances = chances * profile[chosen]
        surprises = -shares + simplices.played[:, simplices.free, None]
        s, t = ((surprises * slopes[..., k].transpose()).sum(1) for k in (0, 1))
        terms = gains * (s * s), gains * (s * t) + firsts * s, gains * (t * t) + firsts * t * 2.0 + seconds
        sums = [(term * chances).sum(1) for term in terms]
        return Enclosure(np.array([own.low for own in sums]), np.array([own.high for own in sums])).transpose()
