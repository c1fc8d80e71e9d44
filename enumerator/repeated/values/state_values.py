"""What each state is worth to a player when everyone follows a play."""

from collections.abc import Callable
from functools import cache
from typing import cast

from enumerator import limits
from enumerator.algebra.linear import solve_linear
from enumerator.algebra.polynomials import Polynomial
from enumerator.errors import InputError
from enumerator.markov.walks import lasso
from enumerator.repeated.environments.environment import Play
from enumerator.repeated.environments.mixtures import Intention, MixedPlay, is_mixed
from enumerator.repeated.process import Process
from enumerator.repeated.values.streams import Streams, Value


def state_values(process: Process, discount: Polynomial, play: MixedPlay) -> Callable[[int], Value]:
    """The value of each state. Unless play is deterministic, all share one denominator."""
    if process.deterministic and not is_mixed(play):
        return _summed(process, discount, cast(Play, play))
    return _solved(process, discount, play)


def _summed(process: Process, discount: Polynomial, play: Play) -> Callable[[int], Value]:
    environment, (rewards, places) = process.environment, process.rewards
    streams, known = Streams(discount, rewards), dict[int, int]()

    def following(state: int) -> int:
        return environment.successor(state, play[state])

    def reward(state: int) -> int:
        return places[environment.faced[state]][play[state]]

    @cache
    def value(start: int) -> Value:
        path, loop = lasso(following, start, until=known)
        if path:
            ends_in_cycle = loop < len(path)
            stream = streams.lasso([], list(map(reward, path[loop:]))) if ends_in_cycle else known[following(path[-1])]
            for state in reversed(path):
                stream = known[state] = streams.after(reward(state), stream)
        return streams.value(known[start])

    return value


def _solved(process: Process, discount: Polynomial, play: MixedPlay) -> Callable[[int], Value]:
    """States in which the same move is played share a value, and so an unknown."""
    numbers: dict[tuple[int, Intention], int] = {}
    unknowns = [numbers.setdefault(move, len(numbers)) for move in zip(process.environment.faced, play, strict=True)]
    prospects = [process.prospect(state, play[state]) for state in map(unknowns.index, numbers.values())]
    numeric = discount.is_constant() and all(c.is_constant() for _, chances in prospects for c in chances.values())
    check_chain_size(len(play), numeric)
    zero = discount * 0
    matrix = [[zero] * len(prospects) for _ in prospects]
    for unknown, (row, prospect) in enumerate(zip(matrix, prospects, strict=True)):
        for successor, weight in process.discounted(prospect.chances, discount).items():
            row[unknowns[successor]] -= weight
        row[unknown] += 1
    numerators, denominator = solve_linear(matrix, [(1 - discount) * reward for reward, _ in prospects])
    return [Value(numerators[unknown], denominator) for unknown in unknowns].__getitem__


def check_chain_size(states: int, numeric: bool) -> None:
    if states > (limit := limits.EXPLORING_NUMERIC_STATES if numeric else limits.EXPLORING_STATES):
        raise InputError(
            f"With exploration, errors, chance, mixing or a tree, {states:,} states are past the limit of {limit}. "
            + ("Lower --memory." if numeric else "Fix delta, epsilon and every chance with --at, or lower --memory.")
        )
