"""The exact best response to every opposing strategy, or profile of strategies, at a point.

A strategy's *number* is its digits, each in the base of its state's action count, as in the paper: Grim is 1.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from math import prod
from typing import NamedTuple

import numpy as np

from enumerator import limits
from enumerator.budget import Budget
from enumerator.census.advice import further_commands
from enumerator.errors import InputError, magnitude
from enumerator.networks.policy_iteration import Responder
from enumerator.repeated.environments.environment import Flags
from enumerator.repeated.game import Integers, RepeatedGame
from enumerator.repeated.notation.strategies import write_strategies

_ADVICE = "Raise --max-time or lower --memory. Ties, long numbers and delta near 1 all add time."


class BestResponse(NamedTuple):
    player: int
    """Counted from 0."""
    opponents: tuple[str, ...]
    response: str
    tied: bool


@dataclass(frozen=True, eq=False)
class ResponseMap:
    repeated: RepeatedGame
    responses: tuple[Integers, ...]
    """For each player, the number of the response, with an axis for each other player's strategy."""
    tied: tuple[Flags, ...]
    """Likewise: whether another action is just as good in some state. The lowest-numbered one was taken."""

    @property
    def counts(self) -> tuple[int, ...]:
        return strategy_counts(self.repeated)

    def write(self, player: int, numbers: Integers) -> list[str]:
        return write_strategies(strategy_digits(self.repeated, player, numbers), self.repeated.most_actions[player])

    def write_profiles(self, numbers: Integers) -> list[tuple[str, ...]]:
        """A profile's number has its strategies' numbers as digits."""
        strategies = np.unravel_index(numbers, self.counts)
        return list(zip(*map(self.write, self.repeated.game.players, strategies), strict=True))

    def edges(self, player: int, opponents: Integers | None = None) -> list[BestResponse]:
        """Against the opponents at these flat positions, by default all."""
        table = self.responses[player]
        chosen = np.arange(table.size) if opponents is None else opponents
        rivals = map(self.write, others(self.repeated, player), np.unravel_index(chosen, table.shape))
        responses, tied = self.write(player, table.flat[chosen]), self.tied[player].flat[chosen].tolist()
        return list(map(partial(BestResponse, player), zip(*rivals, strict=True), responses, tied))


def response_map(repeated: RepeatedGame, budget: Budget) -> ResponseMap:
    check_map_size(repeated)
    tables = [_respond_to_all(repeated, player, budget) for player in responders(repeated)]
    return _assemble(repeated, tables)


def tabulated(repeated: RepeatedGame, edges: Iterable[tuple[int, Sequence[str], str, bool]]) -> ResponseMap:
    """The map with these edges (player, opponents, response, tied): one for each opponent of `responders`."""
    shapes = [_rival_counts(repeated, player) for player in responders(repeated)]
    tables = [(np.full(shape, -1), np.zeros(shape, dtype=bool)) for shape in shapes]
    for player, opponents, response, tied in edges:
        place = tuple(map(partial(read_number, repeated), others(repeated, player), opponents))
        tables[player][0][place], tables[player][1][place] = read_number(repeated, player, response), tied
    if any((responses < 0).any() for responses, _ in tables):
        raise ValueError("Some opponent has no edge.")
    return _assemble(repeated, tables)


def responders(repeated: RepeatedGame) -> range:
    """The players whose responses differ. Two players of a symmetric game share theirs; three see other orders."""
    return range(1) if repeated.symmetric and len(repeated.game.shape) == 2 else repeated.game.players


def others(repeated: RepeatedGame, player: int) -> list[int]:
    return [other for other in repeated.game.players if other != player]


def strategy_counts(repeated: RepeatedGame) -> tuple[int, ...]:
    return tuple(prod(repeated.action_counts(player)) for player in repeated.game.players)


def strategy_digits(repeated: RepeatedGame, player: int, numbers: Integers) -> Integers:
    """A row of actions for each number."""
    return np.asarray(numbers[..., None] // _places(repeated, player) % repeated.action_counts(player))


def strategy_numbers(repeated: RepeatedGame, player: int, digits: Integers) -> Integers:
    return np.asarray(digits @ _places(repeated, player))


def read_number(repeated: RepeatedGame, player: int, digits: str) -> int:
    """The inverse of `ResponseMap.write`."""
    actions = digits.split(",") if repeated.most_actions[player] > 10 else digits
    number = 0
    for action, count in zip(actions, repeated.action_counts(player), strict=True):
        number = number * count + int(action)
    return number


def plays_of(repeated: RepeatedGame, profiles: Sequence[Integers]) -> Integers:
    """A row for each profile, from an array of strategy numbers for each player."""
    return repeated.plays([strategy_digits(repeated, player, numbers) for player, numbers in enumerate(profiles)])


def require_whole_views(repeated: RepeatedGame) -> None:
    if repeated.restricted:
        fix = "Give all players one memory of 1 or more" if repeated.view == "joint" else "Drop --view"
        raise InputError(
            "A best response may depend on more of the state than its owner sees here, and then no strategy expresses "
            f"it. {fix}, or use `absorbing` or `check`."
        )


def check_map_size(repeated: RepeatedGame) -> None:
    if len(repeated.game.shape) < 2:
        raise InputError("A best-response network needs two players or more. Use `responses` for this game.")
    require_whole_views(repeated)
    for player in repeated.game.players:
        _check_opponents(repeated, player)


def _check_opponents(repeated: RepeatedGame, player: int) -> None:
    joint = max(prod(subgame.shape) // subgame.shape[player] for subgame in repeated.environment.subgames)
    if (count := prod(_rival_counts(repeated, player))) > limits.MAPPED_OPPONENTS:
        advice = "Lower --memory, or use" if repeated.memory > repeated.turns else "Use"
        raise InputError(
            f"Player {player + 1} has {magnitude(count)} opponents to respond to, and the limit is "
            f"{limits.MAPPED_OPPONENTS:,}. {advice} `responses --opponent` for one opponent"
            f"{further_commands(repeated)}."
        )
    if joint > limits.JOINT_ACTIONS:
        raise InputError(
            f"Player {player + 1}'s opponents have {joint:,} joint actions, and the limit is {limits.JOINT_ACTIONS}. "
            "Use `equilibria` for the one-shot game."
        )


def _assemble(repeated: RepeatedGame, tables: list[tuple[Integers, Flags]]) -> ResponseMap:
    responses, tied = zip(*tables * (len(repeated.game.shape) // len(tables)), strict=True)
    return ResponseMap(repeated, responses, tied)


def _respond_to_all(repeated: RepeatedGame, player: int, budget: Budget) -> tuple[Integers, Flags]:
    responder, responses, ties = Responder(repeated, player), [], []
    for plays in _all_opponents(repeated, player, responder.batch, budget):
        own, tied = responder.respond(plays)
        responses.append(strategy_numbers(repeated, player, own).astype(np.int32))
        ties.append(tied)
    shape = _rival_counts(repeated, player)
    return np.concatenate(responses).reshape(shape), np.concatenate(ties).reshape(shape)


def _all_opponents(repeated: RepeatedGame, player: int, batch: int, budget: Budget) -> Iterator[Integers]:
    """In order and in batches, the plays of all opponents' profiles, with the player taking action 0."""
    counts = _rival_counts(repeated, player)
    counts.insert(player, 1)
    for start in budget.track("Finding best responses", range(0, prod(counts), batch), _ADVICE):
        profiles = np.arange(start, min(start + batch, prod(counts)))
        numbers = list(np.unravel_index(profiles, counts))
        numbers[player] = numbers[player][:1]
        yield plays_of(repeated, numbers)


def _rival_counts(repeated: RepeatedGame, player: int) -> list[int]:
    return [strategy_counts(repeated)[other] for other in others(repeated, player)]


def _places(repeated: RepeatedGame, player: int) -> Integers:
    return np.cumprod([1, *repeated.action_counts(player)[:0:-1]])[::-1]
