"""Estimates from independent runs, with 95% confidence intervals."""

from collections.abc import Sequence
from math import fsum, inf, sqrt
from statistics import NormalDist
from typing import NamedTuple

CONFIDENCE = 0.95

_QUANTILE = (1 + CONFIDENCE) / 2
_Z = NormalDist().inv_cdf(_QUANTILE)


class Share(NamedTuple):
    """Wilson's interval, which stays honest at 0 and 1."""

    runs: int
    share: float
    interval: tuple[float, float]


class Mean(NamedTuple):
    """Student's interval, which takes two runs."""

    mean: float
    interval: tuple[float, float] | None


def share(hits: int, total: int) -> Share:
    centre, spread = hits + _Z**2 / 2, _Z * sqrt(hits * (total - hits) / total + _Z**2 / 4)
    low, high = ((centre + sign * spread) / (total + _Z**2) for sign in (-1, 1))
    return Share(hits, hits / total, (low if hits else 0.0, high if hits < total else 1.0))


def mean(values: Sequence[float], least: float = -inf, most: float = inf) -> Mean:
    """The interval is cut to the values that are possible, from `least` to `most`."""
    from scipy.special import stdtrit

    count = len(values)
    centre = values[0] + fsum(value - values[0] for value in values) / count
    if count == 1:
        return Mean(centre, None)
    error = sqrt(fsum((value - centre) ** 2 for value in values) / (count - 1) / count)
    spread = float(stdtrit(count - 1, _QUANTILE)) * error
    return Mean(centre, (max(centre - spread, least), min(centre + spread, most)))
