"""The environment of a repeated game in which players remember the last rounds.

A state is those rounds' outcomes, numbered as digits with the oldest first. States that differ only in their
oldest round face one subgame.
"""

import numpy as np

from enumerator.game.game import Game
from enumerator.repeated.environment import Branch, Environment, Integers, Subgame


def remembering(game: Game, memory: int) -> Environment:
    width, certain = len(game.outcomes), game.ring.constant(1)
    states = width**memory

    def subgame(kept_rounds: int) -> Subgame:
        successors = ((kept_rounds * width + outcome) % states for outcome in range(width))
        branches = map(Branch, [certain] * width, game.payoffs, successors)
        return Subgame(game.actions, tuple((branch,) for branch in branches))

    subgames = tuple(map(subgame, range(max(states // width, 1))))
    faced = tuple(state % len(subgames) for state in range(states))
    exchangeable = len(game.shape) == 2 and len(set(game.shape)) == 1
    mirror = tuple(own_first(game, memory, player=1).tolist()) if exchangeable else None
    return Environment(subgames, faced, mirror)


def own_first(game: Game, memory: int, player: int) -> Integers:
    """The view of a player who sees every state, and in each round reads its own action before the others'."""
    width = len(game.outcomes)
    outcomes = np.arange(width).reshape(game.shape)
    places_in_round = np.argsort(np.moveaxis(outcomes, player, 0), axis=None)
    view = np.zeros(1, dtype=np.intp)
    for _ in range(memory):
        view = np.add.outer(view * width, places_in_round).ravel()
    return view


def history(game: Game, memory: int, state: int) -> list[int]:
    """The outcomes that a state remembers, oldest first."""
    width = len(game.outcomes)
    return [state // width**age % width for age in reversed(range(memory))]
