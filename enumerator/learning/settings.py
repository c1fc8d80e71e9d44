"""The learners' settings: which algorithm takes which, their defaults and their ranges."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import log
from typing import Any, Literal, get_args

from enumerator import limits
from enumerator.errors import InputError, excerpt, unknown
from enumerator.game.sources.markets import Paper

Algorithm = Literal["batch", "online", "boltzmann"]
Update = Literal["adjusted", "plain", "synchronous"]
Ties = Literal["first", "random"]

INITS = ("random", "zero", "uniform", "optimistic", "values")
PAPER_DISCOUNT = Fraction(95, 100)

_FLOW_TIME = 30  # in αt; most trajectories of the flow are at their limit by then
_EPSILON_DIGITS = 6
_KLEIN_STEPS = 500_000
_KLEIN_COOLING = 1e6  # ε falls by this factor over a run


@dataclass(frozen=True)
class Settings:
    """One player's. Those that the algorithm does not take are 0 or None, and the `COUNTS` are the same for all."""

    algorithm: Algorithm
    init: str
    """One of `INITS`, a number, a range `LOW:HIGH`, or `saved`."""
    alpha: float
    """The learning rate: after each batch, or at each step."""
    steps: int = 0
    """The most in one run."""
    epsilon: Fraction = Fraction(0)
    """At the first step. It stays exact, for the verdicts and basins."""
    batch: int = 0
    batches: int = 0
    gamma: float | None = None
    decay: float = 0.0
    stable: int = 0
    tau: float = 0.0
    update: Update | None = None
    inertia: float = 0.0
    ties: Ties = "first"
    learner: Literal["q", "sarsa"] = "q"

    @property
    def expected_steps(self) -> float:
        """Roughly. Strategies seldom change once ε has fallen by a factor of e⁸."""
        return min(self.steps, self.stable + 8 / self.decay) if self.decay and self.stable else self.steps

    @property
    def lasting_epsilon(self) -> Fraction:
        """The rate at which the learner goes on exploring."""
        return Fraction(0) if self.decay else self.epsilon


TAKES: dict[str, tuple[str, ...]] = {
    "batch": ("batch", "batches", "gamma", "epsilon", "alpha", "init", "inertia", "ties", "update"),
    "online": ("alpha", "epsilon", "decay", "stable", "steps", "init", "ties", "update"),
    "boltzmann": ("tau", "alpha", "update", "steps", "init"),
}
COUNTS = ("batch", "batches", "stable", "steps")
_MOST = f"{limits.LEARNING_STEPS:.0e}"
_RANGES: dict[str, tuple[str, Callable[[Fraction], bool]]] = {
    "alpha": ("lie in (0, 1], and be at least 1e-12", lambda value: Fraction(1, 10**12) <= value <= 1),
    **dict.fromkeys(("epsilon", "gamma", "decay", "inertia"), ("lie in [0, 1]", lambda value: 0 <= value <= 1)),
    "tau": (f"lie in [0, {limits.MAGNITUDE:g}]", lambda value: 0 <= value <= limits.MAGNITUDE),
    **dict.fromkeys(
        COUNTS, (f"be a whole number from 1 to {_MOST}", lambda n: n % 1 == 0 and 1 <= n <= limits.LEARNING_STEPS)
    ),
    "stable": (f"be a whole number from 0 to {_MOST}", lambda n: n % 1 == 0 and 0 <= n <= limits.LEARNING_STEPS),
}
NUMBERS = tuple(_RANGES)
CHOICES = {"update": get_args(Update), "ties": get_args(Ties), "learner": ("q", "sarsa")}


def make_learners(
    algorithm: Algorithm, given: Sequence[Mapping[str, Fraction | str]], paper: Paper | None = None
) -> tuple[Settings, ...]:
    """Fill in what each player is not `given`. A run may last as long as any of them needs."""
    if algorithm not in TAKES:
        raise unknown("algorithm", algorithm, TAKES)
    checked = [{name: _checked(algorithm, name, value) for name, value in own.items()} for own in given]
    if algorithm == "online":
        learners = [_online(values, paper) for values in checked]
    else:
        learners = list(map(_batch if algorithm == "batch" else _boltzmann, checked))
    if (steps := max(settings.steps for settings in learners)) > limits.LEARNING_STEPS:
        raise InputError(f"One run would take {steps:.1e} steps, and the limit is {_MOST}.")
    return tuple(replace(settings, steps=steps) for settings in learners)


def _checked(algorithm: str, name: str, value: Any) -> Any:
    if name not in (*TAKES[algorithm], "learner"):
        users = " or ".join(other for other, names in TAKES.items() if name in names)
        raise InputError(f"The {algorithm} algorithm has no {name}. Drop it, or use --algorithm {users}.")
    if name in CHOICES and value not in CHOICES[name]:
        raise unknown(name, value, CHOICES[name])
    if algorithm == "boltzmann" and (name, value) == ("learner", "sarsa"):
        raise InputError("--learner sarsa applies to the batch and online algorithms. Drop it.")
    if algorithm != "boltzmann" and (name, value) == ("update", "adjusted"):
        raise InputError(f"The {algorithm} algorithm has no adjusted update. Drop it, or use --algorithm boltzmann.")
    if name not in _RANGES:
        return value
    wording, holds = _RANGES[name]
    if not holds(value):
        raise InputError(f"{name} must {wording}, but it is {excerpt(str(value))}.")
    return int(value) if name in COUNTS else Fraction(value) if name == "epsilon" else float(value)


def _batch(values: dict[str, Any]) -> Settings:
    if {"gamma", "epsilon"} <= values.keys():
        raise InputError("gamma sets epsilon from the batch size, and epsilon is fixed too. Keep one.")
    settings = replace(Settings("batch", "random", 1.0, batch=100_000, batches=20), **values)
    if "epsilon" not in values:
        # Rounded, so that the learners and the exact basins share one rational ε.
        gamma = values.get("gamma", 0.5)
        epsilon = Fraction(f"{settings.batch ** (-(1 - gamma) / 3):.{_EPSILON_DIGITS}g}")
        settings = replace(settings, gamma=gamma, epsilon=epsilon)
    return replace(settings, steps=settings.batch * settings.batches)


def _online(values: dict[str, Any], paper: Paper | None) -> Settings:
    settings = Settings("online", "random", 0.15, steps=10**7, epsilon=Fraction(1), decay=4e-6, stable=100_000)
    if paper == "klein":
        decay = log(_KLEIN_COOLING) / values.get("steps", _KLEIN_STEPS)
        settings = replace(settings, init="zero", alpha=0.3, steps=_KLEIN_STEPS, decay=decay, stable=0, ties="random")
    if "epsilon" in values:
        settings = replace(settings, decay=0.0)
    if paper in ("calvano", "cournot"):
        # Under constant exploration the strategies may never settle, so only the paper's schedule gets its long cap.
        stops = values.get("decay", settings.decay) and values.get("stable", settings.stable)
        settings = replace(settings, init="uniform", steps=10**9 if stops else settings.steps)
    return replace(settings, **values)


def _boltzmann(values: dict[str, Any]) -> Settings:
    if "tau" not in values:
        raise InputError('Boltzmann learners need a number for tau. Add --at "tau=…"; a larger one explores less.')
    alpha = values.get("alpha", 1e-4)
    return replace(Settings("boltzmann", "random", alpha, round(_FLOW_TIME / alpha), update="adjusted"), **values)
