"""Bifurcation diagrams as tables. In one parameter, the first two are Table 1 of Lazaric et al."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from math import ceil, log10
from typing import Any

from enumerator.dynamics.bifurcations import Bifurcation, Loss
from enumerator.dynamics.diagram import CycleFamily, Diagram, Regime
from enumerator.dynamics.invariant_sets import RestPoint
from enumerator.dynamics.notation import entry_names
from enumerator.dynamics.two_parameters import TwoParameterDiagram
from enumerator.game.game import Game
from enumerator.game.ranges import Range
from enumerator.render.document import Cell, Document, Line, Math, Table, View, counted, cut_note, joined
from enumerator.render.phrases import game_json
from enumerator.render.views import dynamics
from enumerator.render.views.dynamics import flat, place_line, profile_text

_ENDS = {"range": "edge of the range", "closed": "closes on itself"}
_POINT_COLUMNS = ("tolerance", "criticality", "frequency", "lyapunov", "period")


class DiagramView(View[Diagram]):
    def json(self) -> dict[str, Any]:
        diagram = self.result
        return _common_json(diagram, [diagram.varied]) | {
            "intervals": [_interval_json(interval) for interval in diagram.intervals],
            "branches": [{name: own.tolist() for name, own in vars(branch).items()} for branch in diagram.branches],
            "families": [
                {"ends": own.ends, "values": own.values, "cycles": list(map(dynamics.cycle_json, own.cycles))}
                for own in diagram.families
            ],
        }

    def records(self) -> Iterator[Sequence[object]]:
        diagram, name = self.result, self.result.varied.name
        rows = [vars(point) for point in diagram.points]
        for interval in diagram.intervals:
            where = {"at": {name: interval.sample}, "low": interval.low, "high": interval.high}
            rows += _portrait_records(interval, where)
        return _records(diagram, [diagram.varied], ("low", "high", "stability"), rows)

    def document(self, limit: int) -> Document:
        diagram, game, name = self.result, self.result.game, self.result.varied.name
        intervals: list[list[Cell]] = [
            [
                str(number),
                Math(f"{self._bound(interval.low)} < {name} < {self._bound(interval.high)}"),
                *_tallies(interval),
            ]
            for number, interval in enumerate(diagram.intervals, start=1)
        ]
        attractors: list[list[Cell]] = [
            [str(number), place_line({name: interval.sample}), _attractors(game, interval)]
            for number, interval in enumerate(diagram.intervals, start=1)
        ]
        families = [_family_row(name, family) for family in diagram.families]
        tables = [
            Table(["Interval", "Range", "Rest points", "Cycles"], intervals, "Intervals"),
            Table(["Interval", "At", "Attractors"], attractors, "Attractors"),
            Table(["From", "To", "Period", "Stability"], families, "Families of cycles"),
        ]
        return _document(diagram, [diagram.varied], tables, limit)

    def _bound(self, value: float) -> str:
        name = self.result.varied.name
        return next((_rounded(p, name).text for p in self.result.points if p.at[name] == value), f"{value:.9g}")


class TwoParameterView(View[TwoParameterDiagram]):
    def json(self) -> dict[str, Any]:
        curves = [
            {"kind": c.kind, "ends": c.ends, "values": c.values.tolist(), "subcritical": c.subcritical.tolist()}
            for c in self.result.curves
        ]
        regions = [{"at": region.at, **_portrait_json(region.regime)} for region in self.result.regions]
        return _common_json(self.result, self.result.varied) | {"curves": curves, "regions": regions}

    def records(self) -> Iterator[Sequence[object]]:
        rows = [vars(point) for point in self.result.points] + [
            {"kind": curve.kind, "curve": number, "at": self._at(values)}
            for number, curve in enumerate(self.result.curves, start=1)
            for values in curve.values.tolist()
        ]
        for number, region in enumerate(self.result.regions, start=1):
            rows += _portrait_records(region.regime, {"at": region.at, "region": number})
        return _records(self.result, self.result.varied, ("curve",), rows, ("region", "stability"))

    def document(self, limit: int) -> Document:
        rows: list[list[Cell]] = [
            [curve.kind, *(_end(curve.ends[k], self._at(curve.values[k])) for k in (0, -1))]
            for curve in self.result.curves
        ]
        regions: list[list[Cell]] = [
            [str(number), place_line(region.at), *_tallies(region.regime), _attractors(self.result.game, region.regime)]
            for number, region in enumerate(self.result.regions, start=1)
        ]
        tables = [
            Table(["Kind", "From", "To"], rows, "Curves"),
            Table(["Region", "At", "Rest points", "Cycles", "Attractors"], regions, "Regions"),
        ]
        return _document(self.result, self.result.varied, tables, limit)

    def _at(self, values: Iterable[float]) -> dict[str, float]:
        return {varied.name: value for varied, value in zip(self.result.varied, values, strict=True)}


def _common_json(result: Diagram | TwoParameterDiagram, ranges: Sequence[Range]) -> dict[str, Any]:
    return game_json(result.game) | {
        "vary": {varied.name: [varied.low, varied.high] for varied in ranges},
        **dynamics.proof_json(result.unproved),
        **dynamics.losses_json(result.undecided),
        "points": [vars(point) for point in result.points],
    }


def _interval_json(interval: Regime) -> dict[str, Any]:
    return {"low": interval.low, "high": interval.high, "sample": interval.sample, **_portrait_json(interval)}


def _portrait_json(regime: Regime) -> dict[str, Any]:
    return {
        "rest_points": list(map(dynamics.rest_point_json, regime.rest_points)),
        "cycles": list(map(dynamics.cycle_json, regime.cycles)),
        "unsettled": regime.unsettled,
        **dynamics.growth_json(regime.growth),
    }


def _portrait_records(regime: Regime, where: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for point in regime.rest_points:
        yield where | {"kind": "rest-point", "stability": point.stability, "strategies": point.strategies}
    for cycle in regime.cycles:
        details = {"stability": dynamics.cycle_stability(cycle), "period": cycle.period}
        for kind, side in (("cycle-low", cycle.low), ("cycle-high", cycle.high)):
            yield where | details | {"kind": kind, "strategies": side}
    if regime.growth and regime.growth.chaotic:
        yield where | {"kind": "chaos", "lyapunov": regime.growth.exponent}


def _loss_record(loss: Loss) -> dict[str, Any]:
    return {"kind": "undecided", "at": loss.at, "undecided": f"{loss.what}: {loss.reason}"}


def _records(
    result: Diagram | TwoParameterDiagram,
    ranges: Sequence[Range],
    own: Sequence[str],
    rows: list[dict[str, Any]],
    last: Sequence[str] = (),
) -> Iterator[Sequence[object]]:
    names, entries = [varied.name for varied in ranges], entry_names(result.game)
    columns = (*own, *_POINT_COLUMNS, "undecided", *last)
    yield ["kind", *names, *entries, *columns]
    doubt = [{"kind": "unproved", "at": {}, "undecided": f"more may exist: {result.unproved}"}] * (not result.proved)
    for row in [*rows, *doubt, *map(_loss_record, result.undecided)]:
        shares = flat(row["strategies"]) if "strategies" in row else [None] * len(entries)
        yield [row["kind"], *map(row["at"].get, names), *shares, *map(row.get, columns)]


def _document(result: Diagram | TwoParameterDiagram, ranges: Sequence[Range], own: list[Table], limit: int) -> Document:
    game, names = result.game, [varied.name for varied in ranges]
    rows: list[list[Cell]] = [
        [*(_rounded(point, name) for name in names), point.kind, profile_text(game, point.strategies), _details(point)]
        for point in result.points
    ]
    tables = [Table([*map(Math, names), "Bifurcation", "Strategies", "Details"], rows, "Bifurcations"), *own]
    varying = joined(Math(f"{float(r.low):.9g} <= {r.name} <= {float(r.high):.9g}") for r in ranges)
    noun = "bifurcation" if len(ranges) == 1 else "codimension-two point"
    claim = "no branch of rest points is missing" if len(ranges) == 1 else "no curve is missing"
    return Document(
        f"{game.name}: {counted(len(result.points), noun)}{'' if result.proved else ' found'}",
        [("Varying", varying), *dynamics.dynamics_facts(game), dynamics.proof_fact(result.unproved, claim)],
        [
            *(Table(table.columns, table.rows[:limit], table.title) for table in tables if table.rows),
            *dynamics.loss_tables(result.undecided, limit),
        ],
        [
            *cut_note(max(len(table.rows) for table in tables), limit),
            *_place_note(result.points),
            _tolerance_note(result.points),
        ],
    )


def _rounded(point: Bifurcation, name: str) -> Math:
    """With the digits that its tolerance supports."""
    return Math(f"{point.at[name]:.{max(0, ceil(-log10(point.tolerance) - 1e-9))}f}")


def _place_note(points: Sequence[Bifurcation]) -> Iterator[str]:
    if any(point.period for point in points):
        yield "The strategies given for a cycle are its centre in logits, which it need not pass through."


def _tolerance_note(points: Sequence[Bifurcation]) -> str:
    kinds: dict[float, dict[str, None]] = {}
    for point in points:
        kinds.setdefault(point.tolerance, {})[point.kind] = None
    stated = "; ".join(f"{tolerance:.2g} for {', '.join(own)}" for tolerance, own in sorted(kinds.items()))
    return "Stability, Hopf points and cycles are numerical, and come from a search." + (
        f" Tolerance: {stated}." if stated else ""
    )


def _details(point: Bifurcation) -> str:
    details = [
        point.criticality,
        point.frequency and f"ω = {point.frequency:.7g}",
        point.period and f"cycle of period {point.period:.6g}",
    ]
    return ", ".join(map(str, filter(None, details)))


def _tallies(interval: Regime) -> list[str]:
    kinds = (point.stability for point in interval.rest_points), map(dynamics.cycle_stability, interval.cycles)
    return list(map(_tally, kinds))


def _tally(kinds: Iterable[str]) -> str:
    counts = sorted(Counter(kinds).items(), key=lambda item: (item[0] != "stable", item[0]))
    return ", ".join(counted(n, kind) if kind == "saddle" else f"{n} {kind}" for kind, n in counts) or "none"


def _attractors(game: Game, interval: Regime) -> list[Line]:
    found: list[Line] = [
        f"rest at {profile_text(game, each.strategies)}"
        if isinstance(each, RestPoint)
        else f"cycle of period {each.period:.7g} over {dynamics.range_text(game, each)}"
        for each in interval.attractors
    ]
    if interval.unsettled:
        name = "chaos" if interval.growth and interval.growth.chaotic else "unidentified"
        found.append(f"{name}: {dynamics.unsettled_text(interval.unsettled, interval.growth)}")
    return found


def _end(kind: str, at: dict[str, float]) -> Line:
    return (f"{_ENDS.get(kind, kind)}, ", *joined(Math(f"{name} = {value:.7g}") for name, value in at.items()))


def _family_row(name: str, family: CycleFamily) -> list[Cell]:
    periods = ("∞" if family.ends[k] in ("homoclinic", "snic") else f"{family.cycles[k].period:.6g}" for k in (0, -1))
    return [
        *(_end(family.ends[k], {name: family.values[k]}) for k in (0, -1)),
        " to ".join(periods),
        ", then ".join("stable" if stable else "unstable" for stable, _ in groupby(family.stable)),
    ]
