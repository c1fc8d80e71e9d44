"""Where learners ended, as JSON."""

from dataclasses import asdict
from fractions import Fraction
from itertools import accumulate, pairwise
from typing import Any

from enumerator.algebra.polynomials import EPSILON
from enumerator.learning.experiment import Ending, Experiment, Run
from enumerator.learning.jobs import Plan
from enumerator.learning.records import Floats
from enumerator.learning.settings import TAKES
from enumerator.learning.theory import Prediction
from enumerator.render import phrases
from enumerator.repeated.verdicts import NOTIONS


def fixed_values(plan: Plan) -> dict[str, Fraction]:
    """Without ε, which is a setting here, and without what a grid varies."""
    return {name: value for name, value in plan.repeated.game.fixed.items() if name not in (EPSILON, *plan.varied)}


def plan_json(plan: Plan) -> dict[str, Any]:
    return phrases.repeated_json(plan.repeated) | {"at": fixed_values(plan)}


def experiment_json(point: Experiment) -> dict[str, Any]:
    plan, states = point.plan, point.plan.repeated.state_labels()
    return {
        "algorithm": plan.settings.algorithm,
        "settings": settings_json(plan),
        "seed": plan.seed,
        "verdict_epsilon": plan.repeated.game.fixed[EPSILON],
        "complete": point.complete,
        "runs": point.runs,
        "steps": point.steps,
        "unsettled": _plain(point.unsettled),
        "verdicts": _plain(point.verdicts),
        "agreement": _plain(point.agreement),
        "final": _plain(point.final),
        "learning": _plain(point.learning),
        "basins": _prediction_json(point.basins),
        "greedy_basins": _prediction_json(point.greedy_basins),
        "outcomes": [outcome._asdict() | outcome_basins(point, outcome) for outcome in point.outcomes],
        "details": [_run_json(run, plan, states) for run in point.details],
        "undecided": point.undecided,
    }


def _plain(value: Any) -> Any:
    """Named tuples as objects, where JSON would make them lists."""
    fields = value._asdict() if hasattr(value, "_asdict") else value
    if isinstance(fields, dict):
        return {name: _plain(entry) for name, entry in fields.items()}
    return list(map(_plain, value)) if isinstance(value, tuple) else value


def settings_json(plan: Plan) -> dict[str, Any]:
    values = asdict(plan.settings)
    return {name: values[name] for name in TAKES[plan.settings.algorithm] if values[name] is not None}


def _run_json(run: Run, plan: Plan, states: list[str]) -> dict[str, Any]:
    found = {name: getattr(run, name) for name in ("number", "initial", "strategies", "steps", "settled", *NOTIONS)}
    found |= {"state": states[run.state], "cycle": list(map(plan.repeated.outcome_label, run.cycle))}
    if run.responded:
        found["responded"] = run.responded
    if run.trace is not None:
        found["mixed"] = by_player(run.trace[-1], plan)
    return found


def by_player(probabilities: Floats, plan: Plan) -> list[list[float]]:
    ends = accumulate(plan.repeated.game.shape, initial=0)
    return [probabilities[low:high].tolist() for low, high in pairwise(ends)]


def _prediction_json(prediction: Prediction | None) -> dict[str, Any] | None:
    if prediction is None:
        return None
    kinds = {"absorbing": prediction.absorbing, "weak": prediction.weak}
    listed = {kind: [{"strategies": s, "basin": b} for s, b in points.items()] for kind, points in kinds.items()}
    return {"epsilon": prediction.epsilon, **listed, "cycling": prediction.cycling}


def outcome_basins(point: Experiment, outcome: Ending) -> dict[str, Fraction | None]:
    predictions = {"basin": point.basins, "greedy_basin": point.greedy_basins}
    return {name: found.basin(outcome.strategies) if found else None for name, found in predictions.items()}
