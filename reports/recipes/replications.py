"""Published experiments on learners, beside ours.

The runs take minutes, so `python -m reports.recipes.replications` stores what they measure in replications.json, and
the page is written from that file. The tests repeat each experiment's first runs, and with `--all-figures` all of them.
"""

import json
import re
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import cache, partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from scipy.stats import binom

import enumerator
from enumerator.learning.estimates import CONFIDENCE, mean, share

MEASURED = Path(__file__).with_suffix(".json")
FIRST_RUNS = 2

_TEMPLATE = Path(__file__).with_suffix(".txt")
_ASKER_PRICES = [Fraction(1, 100) + step * Fraction(999, 100 * 99) for step in range(100)]
_HOUR = 3600
_ASKER_COST = 2
_FIGURE_PRICE = "1.5052"


@cache
def asker_game() -> Any:
    """The lower price sells one unit, and a tie splits it."""
    profits = [
        (own - _ASKER_COST) * (Fraction(1, 2) if own == other else own < other)
        for own, other in product(_ASKER_PRICES, repeat=2)
    ]
    table = np.array(profits, dtype=object).reshape(len(_ASKER_PRICES), -1)
    return enumerator.from_arrays(table, table.T)


def asker(**options: Any) -> Any:
    settings = {"at": "delta=0", "memory": 0, "epsilon": 0, "alpha": 0.1, "init": "10:20", "stable": 10_000}
    return enumerator.learn(asker_game(), algorithm="online", **settings, **options)


calvano = partial(enumerator.learn, "calvano", algorithm="online")
EXPERIMENTS: dict[str, tuple[Callable[..., Any], int]] = {
    "calvano": (partial(calvano, deviate=True), 1000),
    "calvano, fixed deviation": (partial(calvano, deviate_to=_FIGURE_PRICE), 1000),
    "slower firm": (partial(calvano, alpha=(0.15, 0.05)), 500),
    "faster firm": (partial(calvano, alpha=(0.15, 0.3)), 500),
    "klein": (partial(enumerator.learn, "klein"), 2000),
    "cournot": (partial(enumerator.learn, "cournot"), 500),
    "asker": (asker, 500),
    "asker, synchronous": (partial(asker, update="synchronous"), 100),
}


def first_runs(result: Any) -> list[list[Any]]:
    return [[run.steps, *map(str, run.payoffs)] for run in result.details[:FIRST_RUNS]]


def measure() -> dict[str, Any]:
    # The two deviations follow the same runs, which the store then holds.
    with TemporaryDirectory() as store:
        results = {name: learn(runs=runs, store=store, max_time=_HOUR) for name, (learn, runs) in EXPERIMENTS.items()}
    return {name: {"runs": r.runs, "first": first_runs(r), **_measures(name, r)} for name, r in results.items()}


def _measures(name: str, result: Any) -> dict[str, list[float]]:
    """Each is an estimate and the ends of its interval."""
    runs, outcomes = result.details, result.plan.repeated.game.outcomes

    def part(flags: Iterable[bool]) -> Any:
        return share(sum(flags), len(runs))

    found = {**result.verdicts, "profit": mean([float(sum(run.payoffs)) / 2 for run in runs])}
    if gain := result.final.profit_gain:
        found["gain"] = gain
    if name == "calvano":
        everyone = result.cycle_lengths[-1]
        found |= {group.length: group.share for group in result.cycle_lengths[:-1]}
        found |= {"loss on path": everyone.q_loss_on_path, "loss overall": everyone.q_loss_overall}
    if impulse := result.impulse:
        found["unprofitable"] = impulse.unprofitable
        for role, levels in zip(("deviator", "rival"), impulse.levels, strict=True):
            found |= {f"{role} {period}": level for period, level in enumerate(levels[:5])}
    if name == "klein":
        found["monopoly"] = part(run.profit_gain == 1 for run in runs)
        found["perfect"] = part(run.q_loss.overall == 0 for run in runs)
        found["fixed price"] = part(len(run.cycle) == 1 for run in runs)
        found["nash at a fixed price"] = part(len(run.cycle) == 1 and run.nash_on_path for run in runs)
    rows = {key: [estimate[-2], *estimate.interval] for key, estimate in found.items()}
    if name.startswith("asker"):
        rows["price"] = _median([np.mean([float(_ASKER_PRICES[min(outcomes[o])]) for o in run.cycle]) for run in runs])
    return {key: [float(f"{number:.6g}") for number in row] for key, row in rows.items()}


def _median(values: list[float]) -> list[float]:
    """The interval lies between two order statistics."""
    ordered, outside = sorted(values), int(binom.ppf((1 - CONFIDENCE) / 2, len(values), 0.5))
    return [float(np.median(ordered)), ordered[outside - 1], ordered[-outside]]


def page() -> str:
    """In the template, `{klein|profit|4}` stands for that estimate and its interval, to four decimals."""
    measured = json.loads(MEASURED.read_text(encoding="utf-8"))

    def written(place: re.Match[str]) -> str:
        name, key, *decimals = place[1].split("|")
        if key == "runs":
            return f"{measured[name][key]:,}"
        centre, low, high = (f"{number:.{decimals[0] if decimals else 3}f}" for number in measured[name][key])
        return f"{centre} [{low}, {high}]"

    return re.sub(r"\{(.+?)\}", written, _TEMPLATE.read_text(encoding="utf-8"))


TABLES = {"replications.md": page}

if __name__ == "__main__":
    MEASURED.write_text(json.dumps(measure(), indent=1) + "\n", encoding="utf-8")
