"""Rest points, cycles and losses, worded alike by `flow` and `bifurcate`."""

from collections.abc import Iterable, Mapping, Sequence
from math import floor, log10
from typing import Any

from enumerator.continuation.lyapunov import Growth
from enumerator.dynamics.bifurcations import Loss
from enumerator.dynamics.invariant_sets import LimitCycle, RestPoint
from enumerator.dynamics.simplices import Strategies
from enumerator.game.game import Game
from enumerator.render.document import Line, Math, Table, joined, percent
from enumerator.render.phrases import game_facts

_LISTED_NUMBERS = 4


def rest_point_json(point: RestPoint) -> dict[str, Any]:
    return {
        "strategies": point.strategies,
        "stable": point.stable,
        "stability": point.stability,
        "eigenvalues": _pairs(point.eigenvalues),
    }


def cycle_json(cycle: LimitCycle) -> dict[str, Any]:
    return {
        "period": cycle.period,
        "stable": cycle.stable,
        "multipliers": _pairs(cycle.multipliers),
        "low": cycle.low,
        "high": cycle.high,
    }


def losses_json(losses: Sequence[Loss]) -> dict[str, Any]:
    return {"complete": not losses, "undecided": [vars(loss) for loss in losses]}


def proof_json(unproved: str | None) -> dict[str, Any]:
    return {"proved": not unproved, "unproved": unproved}


def growth_json(growth: Growth | None) -> dict[str, Any]:
    if not growth:
        return {"lyapunov": None, "lyapunov_error": None, "chaotic": False}
    return {"lyapunov": growth.exponent, "lyapunov_error": growth.error, "chaotic": growth.chaotic}


def unsettled_text(share: float, growth: Growth | None) -> str:
    if not growth:
        return f"{percent(share)} of the starts did not settle"
    motion = "move chaotically" if growth.throughout else "did not settle"
    mixed = ", and some move chaotically" if growth.chaotic and not growth.throughout else ""
    return f"{percent(share)} of the starts {motion}{mixed} ({_growth_text(growth)})"


def _growth_text(growth: Growth) -> str:
    """To the second digit of its error."""
    digits = max(0, 1 - floor(log10(growth.error)))
    exponent = f"{round(growth.exponent, digits) + 0:.{digits}f}".replace("-", "−")
    return f"largest Lyapunov exponent {exponent} ± {growth.error:.{digits}f}"


def proof_fact(unproved: str | None, claim: str) -> tuple[str, Line]:
    return ("Not proved", f"that {claim}: {unproved}") if unproved else ("Proved", claim)


def dynamics_facts(game: Game, replicator: bool = False) -> list[tuple[str, Line]]:
    if _two_actions_each(game):
        shown = "the probability of " + ", ".join(
            f"{'action ' * own[0].isdigit()}{own[0]} for player {k + 1}" for k, own in enumerate(game.actions)
        )
    else:
        shown = "probabilities of " + " ".join(f"({', '.join(own)})" for own in game.actions)
    dynamics = "the replicator equation" if replicator else "Boltzmann Q-learning"
    return [*game_facts(game), ("Dynamics", dynamics), ("Strategies", shown)]


def profile_text(game: Game, strategies: Strategies, exact_ends: bool = False) -> str:
    """Boltzmann learners never reach 0 or 1, so those are written bare only with `exact_ends`."""
    return _by_player(
        game, [[f"{x:g}" if exact_ends and x in (0, 1) else f"{x:.6f}" for x in own] for own in strategies]
    )


def range_text(game: Game, cycle: LimitCycle) -> str:
    """The least and greatest value of each probability."""
    ranges = (zip(*ends, strict=True) for ends in zip(cycle.low, cycle.high, strict=True))
    return _by_player(game, [[f"{low:.4f}–{high:.4f}" for low, high in own] for own in ranges])


def cycle_stability(cycle: LimitCycle) -> str:
    return "stable" if cycle.stable else "unstable"


def spectrum_text(values: Sequence[complex]) -> str:
    """The leading ones, with each conjugate pair written once."""
    shown = [
        f"{z.real + 0:.4g} ± {z.imag:.4g}i" if z.imag else f"{z.real + 0:.4g}" for z in _cleaned(values) if z.imag >= 0
    ]
    return ", ".join(shown[:_LISTED_NUMBERS] + ["…"] * (len(shown) > _LISTED_NUMBERS)).replace("-", "−")


def place_line(at: Mapping[str, float]) -> Line:
    return joined(Math(f"{name} = {value:.9g}") for name, value in at.items())


def loss_tables(losses: Sequence[Loss], limit: int) -> list[Table]:
    rows = [[loss.what, place_line(loss.at), loss.reason] for loss in losses[:limit]]
    return [Table(["What may be missing", "Near", "Why"], rows, f"Undecided: {len(losses):,}")] if rows else []


def flat(strategies: Strategies) -> list[float]:
    return [share for own in strategies for share in own]


def _by_player(game: Game, parts: Sequence[Sequence[str]]) -> str:
    if _two_actions_each(game):
        return ", ".join(own[0] for own in parts)
    return " ".join(f"({', '.join(own)})" for own in parts)


def _cleaned(values: Sequence[complex]) -> list[complex]:
    """Without the parts that are rounding error beside the largest value."""
    noise = 1e-14 * max(map(abs, values))
    return [complex(z.real * (abs(z.real) > noise), z.imag * (abs(z.imag) > noise)) for z in values]


def _pairs(values: Iterable[complex]) -> list[list[float]]:
    return [[z.real, z.imag] for z in values]


def _two_actions_each(game: Game) -> bool:
    return set(game.shape) == {2}
