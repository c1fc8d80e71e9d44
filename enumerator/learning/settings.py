"""The learners' settings: which algorithm takes which, their defaults and their ranges."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, Literal, get_args

from enumerator import limits
from enumerator.errors import InputError, excerpt, unknown

Algorithm = Literal["batch", "online", "boltzmann"]
Init = Literal["random", "zero", "uniform", "optimistic"]
Update = Literal["adjusted", "plain"]


_FLOW_TIME = 30  # in αt; most trajectories of the flow are at their limit by then
_EPSILON_DIGITS = 6


@dataclass(frozen=True)
class Settings:
    """Those that the algorithm does not take are 0 or None."""

    algorithm: Algorithm
    init: Init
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

    @property
    def expected_steps(self) -> float:
        """Roughly. Strategies seldom change once ε has fallen by a factor of e⁸."""
        return min(self.steps, self.stable + 8 / self.decay) if self.decay else self.steps

    @property
    def lasting_epsilon(self) -> Fraction:
        """The rate at which the learners go on exploring."""
        return Fraction(0) if self.decay else self.epsilon


TAKES: dict[str, tuple[str, ...]] = {
    "batch": ("batch", "batches", "gamma", "epsilon", "alpha", "init"),
    "online": ("alpha", "epsilon", "decay", "stable", "steps", "init"),
    "boltzmann": ("tau", "alpha", "update", "steps", "init"),
}
COUNTS = ("batch", "batches", "stable", "steps")
_RANGES: dict[str, tuple[str, Callable[[Fraction], bool]]] = {
    "alpha": ("lie in (0, 1], and be at least 1e-12", lambda value: Fraction(1, 10**12) <= value <= 1),
    "epsilon": ("lie in [0, 1]", lambda value: 0 <= value <= 1),
    "gamma": ("lie in [0, 1]", lambda value: 0 <= value <= 1),
    "decay": ("lie in [0, 1]", lambda value: 0 <= value <= 1),
    "tau": (f"lie in [0, {limits.MAGNITUDE:g}]", lambda value: 0 <= value <= limits.MAGNITUDE),
    **dict.fromkeys(
        COUNTS,
        (
            f"be a whole number from 1 to {limits.LEARNING_STEPS:.0e}",
            lambda n: n % 1 == 0 and 1 <= n <= limits.LEARNING_STEPS,
        ),
    ),
}
NUMBERS = tuple(_RANGES)
CHOICES = {"init": get_args(Init), "update": get_args(Update)}


def make_settings(algorithm: Algorithm, given: Mapping[str, Fraction | str], calvano: bool = False) -> Settings:
    """Fill in what is not `given`. With `calvano`, online learners start and stop as in that paper."""
    if algorithm not in TAKES:
        raise unknown("algorithm", algorithm, TAKES)
    values = {name: _checked(algorithm, name, value) for name, value in given.items()}
    if algorithm == "online":
        return _online(values, calvano)
    settings = _batch(values) if algorithm == "batch" else _boltzmann(values)
    if settings.steps > limits.LEARNING_STEPS:
        raise InputError(
            f"One run would take {settings.steps:.1e} steps, and the limit is {limits.LEARNING_STEPS:.0e}."
        )
    return settings


def _checked(algorithm: str, name: str, value: Any) -> Any:
    if name not in TAKES[algorithm]:
        users = " or ".join(other for other, names in TAKES.items() if name in names)
        raise InputError(f"The {algorithm} algorithm has no {name}. Drop it, or use --algorithm {users}.")
    if name in CHOICES:
        if value not in CHOICES[name]:
            raise unknown(name, value, CHOICES[name])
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


def _online(values: dict[str, Any], calvano: bool) -> Settings:
    decay = 0.0 if "epsilon" in values else 4e-6
    usual = Settings("online", "random", 0.15, steps=10**7, epsilon=Fraction(1), decay=decay, stable=100_000)
    # Under constant exploration the strategies may never settle, so only the paper's schedule gets its long cap.
    paper = replace(usual, init="uniform", steps=10**9 if values.get("decay", decay) else usual.steps)
    return replace(paper if calvano else usual, **values)


def _boltzmann(values: dict[str, Any]) -> Settings:
    if "tau" not in values:
        raise InputError('Boltzmann learners need a number for tau. Add --at "tau=…"; a larger one explores less.')
    alpha = values.get("alpha", 1e-4)
    return replace(Settings("boltzmann", "random", alpha, round(_FLOW_TIME / alpha), update="adjusted"), **values)
