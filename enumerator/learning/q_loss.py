"""The Q-loss of Calvano et al. (2020). It is a measure and no verdict, so floats serve, at a fraction of the cost."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from enumerator.algebra.polynomials import value_of
from enumerator.learning.records import Floats
from enumerator.repeated.game import Integers, Play, RepeatedGame
from enumerator.repeated.play.cycles import state_cycles
from enumerator.repeated.process import Process

_ROUNDING = 1e-12  # of the largest value; a smaller difference is a tie


class QLoss(NamedTuple):
    """(max Q − Q of the action played)/|max Q|, with Q the true values: the mean over players and states."""

    on_path: float
    """In the states that play keeps returning to."""
    overall: float


class _Steps(NamedTuple):
    """By subgame and intended outcome. The last two have a further axis for the next states."""

    rewards: Floats
    successors: Integers
    weights: Floats
    """Chances, discounted."""


def q_loss(repeated: RepeatedGame, play: Play, start: int) -> QLoss | None:
    """None if a player loses where its best value is 0, or if nobody has a choice on the path."""
    choosing = repeated.environment.shapes.T > 1
    on_path = choosing & np.isin(np.arange(len(play)), np.concatenate(state_cycles(repeated, play, [start])))
    losses = np.array([_losses(repeated, np.array(play), player) for player in repeated.game.players])
    if not on_path.any() or np.isinf(losses).any():
        return None
    return QLoss(float(losses[on_path].mean()), float(losses[choosing].mean()))


def _losses(repeated: RepeatedGame, play: Integers, player: int) -> Floats:
    """By state."""
    environment, discount = repeated.environment, float(value_of(repeated.players[player].discount))
    faced, shapes = np.array(environment.faced), environment.shapes
    acting, valued = (_steps(process[player], discount) for process in (repeated.acting, repeated.valued))
    values = _values(*(table[faced, play] for table in valued))
    by_outcome = acting.rewards + (acting.weights * values[acting.successors]).sum(axis=2)
    # A state with fewer actions repeats its last.
    actions = np.minimum(np.arange(repeated.most_actions[player]), shapes[:, [player]] - 1)
    changes = actions - environment.actions[faced, play, player][:, None].astype(int)
    alternatives = play[:, None] + changes * shapes[:, player + 1 :].prod(axis=1, keepdims=True)
    best = by_outcome[faced[:, None], alternatives].max(axis=1)
    lost, rounding = best - by_outcome[faced, play], _ROUNDING * np.abs(by_outcome).max()
    relative = np.divide(lost, np.abs(best), out=np.full(len(play), np.inf), where=np.abs(best) > rounding)
    return np.where(lost > rounding, relative, 0)


def _values(rewards: Floats, successors: Integers, weights: Floats) -> Floats:
    """Of each state. Where each has one successor, doubling the horizon spares a solve over thousands of states."""
    if successors.shape[1] > 1:
        matrix = np.eye(len(rewards))
        np.subtract.at(matrix, (np.arange(len(rewards))[:, None], successors), weights)
        return np.asarray(np.linalg.solve(matrix, rewards), dtype=float)
    ahead, weight = successors[:, 0], weights[:, 0]
    while weight.max() > np.finfo(float).eps:
        rewards, weight, ahead = rewards + weight * rewards[ahead], weight * weight[ahead], ahead[ahead]
    return rewards


@lru_cache(maxsize=16)
def _steps(process: Process, discount: float) -> _Steps:
    environment = process.environment
    most = max(len(chances) for prospects in process.prospects for _, chances in prospects)
    shape = len(environment.subgames), environment.width, most
    steps = _Steps(np.zeros(shape[:2]), np.zeros(shape, dtype=np.intp), np.zeros(shape))
    for subgame, prospects in enumerate(process.prospects):
        for outcome, (reward, chances) in enumerate(prospects):
            steps.rewards[subgame, outcome] = float(value_of(reward))
            steps.successors[subgame, outcome, : len(chances)] = list(chances)
            steps.weights[subgame, outcome, : len(chances)] = [
                float(value_of(chance)) * (1 if state in environment.within_round else discount)
                for state, chance in chances.items()
            ]
    return steps
