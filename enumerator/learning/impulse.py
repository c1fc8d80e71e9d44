"""The impulse response: the mean actions that follow one forced deviation from a run's final play."""

from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from enumerator.algebra.polynomials import value_of
from enumerator.errors import InputError
from enumerator.game.sequential import SequentialGame
from enumerator.game.sources.pricing import action_scale
from enumerator.learning.records import Floats
from enumerator.repeated.checking.punishment import Forced
from enumerator.repeated.game import Play, RepeatedGame
from enumerator.repeated.process import expected
from enumerator.repeated.values.q_values import q_values

PERIODS = 15

_Moves = Mapping[tuple[int, int], float]
"""The chance of each state, with the outcome that is played in it."""


class Response(NamedTuple):
    levels: Floats
    """`[period, player]`: the mean price, output or action number. Period 0 comes before the deviation."""
    unprofitable: float
    """The share of the deviations that lose, exactly."""


def check_deviation(repeated: RepeatedGame, forced: Forced) -> None:
    if isinstance(repeated.game, SequentialGame):
        raise InputError("--deviate follows whole rounds, and not a tree's moves. Drop it, or use --memory 0.")
    if repeated.most_actions[forced.player] == 1:
        raise InputError(f"Player {forced.player + 1} has only one action, and so cannot deviate. Change --deviator.")


def response(repeated: RepeatedGame, play: Play, shares: Mapping[int, Fraction], forced: Forced) -> Response | None:
    """The deviation comes in each state of final play in which it is open, weighted by that state's share.

    None if there is no such state.
    """
    actions = {state: _action(repeated, state, play[state], forced) for state in shares}
    open_ = {state: action for state, action in actions.items() if action is not None}
    if not open_:
        return None
    total, table = sum(shares[state] for state in open_), q_values(repeated, play, forced.player)
    moves, losing = {}, Fraction()
    for state, action in open_.items():
        moves[state, repeated.choices(state, play[state], forced.player)[action]] = float(shares[state] / total)
        values = table.numbers(state)
        losing += shares[state] * (values[action] < values[repeated.action(state, play[state], forced.player)])
    periods = [{(state, play[state]): float(share) for state, share in shares.items()}, moves]
    while len(periods) <= PERIODS:
        periods.append(_following(repeated, play, periods[-1]))
    return Response(np.array([_levels(repeated, moves) for moves in periods]), float(losing / total))


def _action(repeated: RepeatedGame, state: int, intended: int, forced: Forced) -> int | None:
    """As a place among those that the state offers. By default, the other action that pays most in that round."""
    player, subgame = forced.player, repeated.environment.subgame(state)
    others = {a: outcome for a, outcome in enumerate(repeated.choices(state, intended, player)) if outcome != intended}
    if forced.action is not None:
        return next((a for a, outcome in others.items() if subgame.rounds[outcome][player] == forced.action), None)
    return max(others, key=lambda a: value_of(expected(subgame.lotteries[others[a]], player).reward), default=None)


def _following(repeated: RepeatedGame, play: Play, moves: _Moves) -> dict[tuple[int, int], float]:
    following: dict[tuple[int, int], float] = defaultdict(float)
    for (state, outcome), weight in moves.items():
        for chance, _, successor in repeated.environment.subgame(state).lotteries[outcome]:
            following[successor, play[successor]] += weight * float(value_of(chance))
    return following


def _levels(repeated: RepeatedGame, moves: _Moves) -> list[float]:
    rounds = [
        (repeated.environment.subgame(state).rounds[outcome], weight) for (state, outcome), weight in moves.items()
    ]
    scales = [action_scale(repeated.game, player).levels for player in repeated.game.players]
    return [sum(weight * levels[actions[player]] for actions, weight in rounds) for player, levels in enumerate(scales)]
