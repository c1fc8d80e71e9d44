"""What the field's papers print: runs by the length of their cycle, impulse responses and learning curves."""

from collections.abc import Sequence
from math import exp
from statistics import stdev
from typing import NamedTuple

import numpy as np

from enumerator.game.game import Game
from enumerator.game.sequential import SequentialGame
from enumerator.game.sources.pricing import action_scale, profit_scale
from enumerator.learning.curves import window_ends
from enumerator.learning.estimates import Mean, Share, mean, share
from enumerator.learning.jobs import Plan
from enumerator.learning.records import Floats
from enumerator.learning.runs import Run
from enumerator.repeated.checking.punishment import Forced
from enumerator.repeated.play.cycles import Cycle

_LENGTHS = ("1, symmetric", "1, asymmetric", "2", "3 or more", "random")


class LengthClass(NamedTuple):
    length: str
    """Of the cycle. It is `random` where chance decides what is played, and `all` for every run."""
    share: Share
    profit_gain: Mean | None
    profit_gain_deviation: float | None
    """The standard deviation over the runs."""
    one_shot_on_path: Share
    nash_on_path: Share
    q_loss_on_path: Mean | None
    q_loss_overall: Mean | None


class Impulse(NamedTuple):
    deviator: int
    """From 1."""
    runs: int
    """Those in whose final play the deviation is open."""
    unit: str
    levels: list[list[Mean]]
    """For each player, by period. The deviation comes in period 1."""
    nash: list[float | None]
    monopoly: list[float | None]
    unprofitable: Mean | None


class Window(NamedTuple):
    step: int
    """Its last."""
    runs: int
    """Those that lasted through it."""
    epsilon: list[float]
    payoffs: list[Mean]
    profit_gain: Mean | None


def profit_gains(game: Game, payoffs: Floats) -> Floats:
    """Δ in floats, with the players on the last axis."""
    scale = profit_scale(game)
    assert scale
    nash, monopoly = map(float, scale)
    return np.asarray((payoffs.mean(axis=-1) - nash) / (monopoly - nash))


def by_cycle_length(game: Game, runs: Sequence[Run]) -> list[LengthClass]:
    groups: dict[str, list[Run]] = {length: [] for length in _LENGTHS}
    for run in runs:
        groups[_length(game, run.final.cycle)].append(run)
    return [_length_class(length, own, len(runs)) for length, own in (groups | {"all": list(runs)}).items() if own]


def _length(game: Game, cycle: Cycle) -> str:
    symmetric, asymmetric, two, longer, random = _LENGTHS
    if cycle.shares is not None and len(set(cycle.outcomes)) > 1:
        return random
    if cycle.shares is not None or len(cycle.outcomes) == 1:
        # A tree's outcomes are leaves, which only their payoffs can show to be symmetric.
        parts = cycle.payoffs if isinstance(game, SequentialGame) else game.outcomes[cycle.outcomes[0]]
        return symmetric if len(set(parts)) == 1 else asymmetric
    return two if len(cycle.outcomes) == 2 else longer


def _length_class(length: str, runs: Sequence[Run], total: int) -> LengthClass:
    gains = [float(run.profit_gain) for run in runs if run.profit_gain is not None]
    losses = [run.q_loss for run in runs if run.q_loss]
    return LengthClass(
        length,
        share(len(runs), total),
        mean(gains) if gains else None,
        stdev(gains) if len(gains) > 1 else None,
        share(sum(run.one_shot_on_path for run in runs), len(runs)),
        share(sum(run.nash_on_path for run in runs), len(runs)),
        mean([loss.on_path for loss in losses], least=0.0) if losses else None,
        mean([loss.overall for loss in losses], least=0.0) if losses else None,
    )


def impulse(game: Game, runs: Sequence[Run], forced: Forced) -> Impulse:
    responses = [run.response for run in runs if run.response]
    scales = [action_scale(game, player) for player in game.players]
    by_player = np.array([response.levels for response in responses]).T.tolist()
    return Impulse(
        forced.player + 1,
        len(responses),
        scales[0].unit,
        [
            [mean(values, min(scale.levels), max(scale.levels)) for values in periods]
            for periods, scale in zip(by_player, scales, strict=False)
        ],
        [scale.nash for scale in scales],
        [scale.monopoly for scale in scales],
        mean([response.unprofitable for response in responses], 0.0, 1.0) if responses else None,
    )


def curve(plan: Plan, runs: Sequence[Run]) -> list[Window] | None:
    """None unless the runs kept their curves."""
    curves = [run.curve for run in runs if run.curve is not None]
    if not curves:
        return None
    game, windows = plan.repeated.game, []
    for place, end in zip(range(max(map(len, curves))), window_ends(plan.learners), strict=False):
        payoffs = np.array([own[place] for own in curves if len(own) > place])
        rates = [float(settings.epsilon) * exp(-settings.decay * end) for settings in plan.learners]
        gain = mean(profit_gains(game, payoffs).tolist()) if profit_scale(game) else None
        windows.append(Window(end, len(payoffs), rates, list(map(mean, payoffs.T.tolist())), gain))
    return windows
