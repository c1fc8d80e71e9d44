"""Where learners ended, as JSON."""

from dataclasses import asdict
from fractions import Fraction
from itertools import accumulate, pairwise
from typing import Any

from enumerator.algebra.polynomials import EPSILON
from enumerator.learning.experiment import Ending, Experiment
from enumerator.learning.jobs import Plan, once_if_equal
from enumerator.learning.records import Floats
from enumerator.learning.runs import Run
from enumerator.learning.settings import TAKES
from enumerator.learning.theory import Prediction
from enumerator.render import phrases
from enumerator.repeated.checking.verdicts import NOTIONS

_OFF = {"inertia": 0, "ties": "first"}


def fixed_values(plan: Plan) -> dict[str, Fraction]:
    """Without ε, which is a setting here, and without what a grid varies."""
    game = plan.repeated.game
    hidden = (*game.rate_names(EPSILON), *plan.varied)
    return {name: value for name, value in game.fixed.items() if name not in hidden}


def plan_json(plan: Plan) -> dict[str, Any]:
    learner = once_if_equal([settings.learner for settings in plan.learners])
    return phrases.repeated_json(plan.repeated) | {"at": fixed_values(plan), "learner": learner}


def experiment_json(point: Experiment) -> dict[str, Any]:
    plan, states = point.plan, point.plan.repeated.layout.names
    return {
        "algorithm": plan.settings.algorithm,
        "settings": settings_json(plan),
        "seed": plan.seed,
        "verdict_epsilon": once_if_equal(plan.verdict_epsilons),
        "complete": point.complete,
        "runs": point.runs,
        "steps": point.steps,
        "unsettled": _plain(point.unsettled),
        "verdicts": _plain(point.verdicts),
        "agreement": _plain(point.agreement),
        "final": _plain(point.final),
        "learning": _plain(point.learning),
        "cycle_lengths": _plain(point.cycle_lengths),
        **({"impulse": _plain(point.impulse)} if point.forced else {}),
        **({"curve": _plain(point.curve)} if plan.settings.algorithm == "online" else {}),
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
    return list(map(_plain, value)) if isinstance(value, tuple | list) else value


def settings_json(plan: Plan) -> dict[str, Any]:
    """A setting that differs among the players is a list. Options that are switched off are left out."""
    each = list(map(asdict, plan.learners))
    values = {name: once_if_equal([own[name] for own in each]) for name in TAKES[plan.settings.algorithm]}
    return {name: value for name, value in values.items() if value not in (None, _OFF.get(name))}


def _run_json(run: Run, plan: Plan, states: list[str]) -> dict[str, Any]:
    found = {name: getattr(run, name) for name in ("number", "initial", "strategies", "steps", "settled", *NOTIONS)}
    repeated, cycle = plan.repeated, run.final.cycle
    labels = list(map(repeated.outcome_label, run.cycle)) if repeated.sees_rounds else cycle.labels
    found |= {"state": states[run.state], "cycle": labels}
    if cycle.shares is not None:
        found["shares"] = cycle.shares
    found |= {"payoffs": list(map(float, run.payoffs)), "q_loss": _plain(run.q_loss)}
    found["profit_gain"] = None if run.profit_gain is None else float(run.profit_gain)
    if run.responded:
        found["responded"] = run.responded
    if run.trace is not None:
        found["mixed"] = by_player(run.trace[-1], plan)
    return found


def by_player(probabilities: Floats, plan: Plan) -> list[list[float]]:
    ends = accumulate(plan.repeated.most_actions, initial=0)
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
