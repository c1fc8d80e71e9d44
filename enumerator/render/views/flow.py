"""The state portrait as tables."""

from collections.abc import Iterator, Sequence
from typing import Any

from enumerator.dynamics.flow import Flow
from enumerator.dynamics.invariant_sets import CONTINUUM
from enumerator.dynamics.notation import entry_names
from enumerator.render.document import Document, Line, Table, View, counted, cut_note, percent
from enumerator.render.phrases import game_json
from enumerator.render.views import dynamics
from enumerator.render.views.dynamics import flat, profile_text, spectrum_text


class FlowView(View[Flow]):
    def __init__(self, result: Flow) -> None:
        super().__init__(result)
        basins = [share if result.samples else None for share in result.basins]
        self.rest_points = list(zip(result.rest_points, basins, strict=False))
        self.cycles = list(zip(result.cycles, basins[len(result.rest_points) :], strict=True))

    def json(self) -> dict[str, Any]:
        flow = self.result
        return game_json(flow.game) | {
            "dynamics": "replicator" if flow.replicator else "boltzmann",
            "rest_points": [dynamics.rest_point_json(point) | {"basin": basin} for point, basin in self.rest_points],
            "cycles": [dynamics.cycle_json(cycle) | {"basin": basin} for cycle, basin in self.cycles],
            "samples": flow.samples,
            "seed": flow.seed,
            "unsettled": flow.unsettled if flow.samples else None,
            **dynamics.growth_json(flow.growth),
            "trajectories": [{"times": own.times.tolist(), "strategies": own.strategies} for own in flow.trajectories],
            **dynamics.proof_json(flow.unproved),
            **dynamics.losses_json(flow.undecided),
        }

    def records(self) -> Iterator[Sequence[object]]:
        names = entry_names(self.result.game)
        yield ["kind", "number", "time", *names, "stability", "basin", "spectrum", "period", "undecided"]
        for k, (point, basin) in enumerate(self.rest_points, start=1):
            yield [
                "rest-point",
                k,
                None,
                *flat(point.strategies),
                point.stability,
                basin,
                point.eigenvalues,
                None,
                None,
            ]
        for k, (cycle, basin) in enumerate(self.cycles, start=1):
            details = dynamics.cycle_stability(cycle), basin, cycle.multipliers, cycle.period, None
            yield ["cycle-low", k, None, *flat(cycle.low), *details]
            yield ["cycle-high", k, None, *flat(cycle.high), *details]
        for k, trajectory in enumerate(self.result.trajectories, start=1):
            for time, strategies in zip(trajectory.times.tolist(), trajectory.strategies, strict=True):
                yield ["trajectory", k, time, *flat(strategies), *[None] * 5]
        if growth := self.result.growth:
            kind = "chaos" if growth.chaotic else "unsettled"
            yield [kind, *[None] * (len(names) + 3), self.result.unsettled, growth.exponent, None, None]
        if self.result.unproved:
            yield ["unproved", *[None] * (len(names) + 6), f"more rest points may exist: {self.result.unproved}"]
        for loss in self.result.undecided:
            yield ["undecided", *[None] * (len(names) + 6), f"{loss.what}: {loss.reason}"]

    def document(self, limit: int) -> Document:
        flow, tables = self.result, self._tables()
        stable = sum(point.stable for point in flow.rest_points)
        cycles = f", and {counted(len(flow.cycles), 'cycle')}" if flow.cycles else ""
        chaos = ", and chaos" if flow.growth and flow.growth.chaotic else ""
        count = f"{'' if flow.proved else 'at least '}{counted(len(flow.rest_points), 'rest point')}"
        return Document(
            f"{flow.game.name}: {count}, {stable} stable{cycles}{chaos}",
            [
                *dynamics.dynamics_facts(flow.game, flow.replicator),
                dynamics.proof_fact(flow.unproved, "no rest point is missing"),
            ],
            [
                *(Table(table.columns, table.rows[:limit], table.title) for table in tables if table.rows),
                *dynamics.loss_tables(flow.undecided, limit),
            ],
            [*cut_note(max(len(table.rows) for table in tables), limit), *self._notes()],
        )

    def _tables(self) -> list[Table]:
        game = self.result.game
        # Attractors come first, so that a table cut short still shows them.
        points = [
            [
                profile_text(game, point.strategies, exact_ends=self.result.replicator),
                point.stability,
                _share(basin, point.stable),
                spectrum_text(point.eigenvalues),
            ]
            for point, basin in sorted(self.rest_points, key=lambda pair: (-(pair[1] or 0), not pair[0].stable))
        ]
        cycles = [
            [
                dynamics.range_text(game, cycle),
                dynamics.cycle_stability(cycle),
                _share(basin, cycle.stable),
                f"{cycle.period:.7g}",
                spectrum_text(cycle.multipliers),
            ]
            for cycle, basin in self.cycles
        ]
        trajectories = [
            [profile_text(game, first), f"{trajectory.times[-1]:.6g}", profile_text(game, last)]
            for trajectory in self.result.trajectories
            for first, last in [trajectory.ends]
        ]
        return [
            Table(["Strategies", "Stability", "Basin", "Eigenvalues"], points, "Rest points"),
            Table(["Strategies", "Stability", "Basin", "Period", "Floquet multipliers"], cycles, "Cycles"),
            Table(["From", "Time", "To"], trajectories, "Trajectories"),
        ]

    def _notes(self) -> Iterator[Line]:
        flow = self.result
        if flow.samples:
            yield (
                f"Basins are shares of {counted(flow.samples, 'uniform start')} (seed {flow.seed}), "
                f"with a standard error of at most {50 / flow.samples**0.5:.2g} percentage points."
            )
        if flow.unsettled:
            yield f"{dynamics.unsettled_text(flow.unsettled, flow.growth)}."
        if any(point.stability == CONTINUUM for point in flow.rest_points):
            yield "A continuum is shown by one of its points; the others use the same actions."
        if not flow.replicator:
            yield "Stability and cycles are numerical, and only cycles that the sampled starts lead to are listed."


def _share(basin: float | None, attracts: bool) -> str:
    """An attractor that no sample reached still has a basin."""
    return percent(basin) if basin else "no sample" if attracts and basin is not None else ""
