"""The states of the repeated game, their transitions, and what each player sees of them.

All three follow from the stages, the memories and the order of moves.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

from enumerator import limits
from enumerator.certificates.checker.polynomials import ONE, Polynomial
from enumerator.certificates.checker.rejection import require
from enumerator.certificates.checker.stages import Actions, Stage

Position = tuple[int, tuple[Any, ...]]
"""A stage, or whose turn it is, and what is remembered, oldest first. States are numbered in sorted order."""
Round = tuple[str, ...]
"""How a cycle of play names one round."""


class Step(NamedTuple):
    chance: Polynomial
    payoffs: tuple[Polynomial, ...]
    successor: Position
    takes_time: bool = True


class Timing(ABC):
    def __init__(self, stated: Mapping[str, Any], stages: Sequence[Stage], memories: Sequence[int]) -> None:
        self.stated, self.stages, self.memories, self.memory = stated, stages, memories, max(memories)

    @abstractmethod
    def positions(self) -> Collection[Position]:
        """Every state."""

    def shape(self, position: Position) -> tuple[int, ...]:
        """Each player's number of actions."""
        return self.stages[position[0]].shape

    @abstractmethod
    def lotteries(self, position: Position) -> Iterator[list[Step]]:
        """For each outcome that is really taken."""

    @abstractmethod
    def sight(self, position: Position, player: int) -> Position | None:
        """A strategy has a digit for each different sight, in sorted order. None where it has no digit."""

    @abstractmethod
    def rounds(self, position: Position) -> list[Round | None]:
        """What each outcome adds to a cycle of play."""

    def _labels(self, actions: Actions) -> Round:
        return tuple(labels[action] for labels, action in zip(self.stated["actions"], actions, strict=True))


class Together(Timing):
    """Players move at once, and remember the actions of the last rounds."""

    def positions(self) -> Collection[Position]:
        """Those that some rounds lead to, even by a branch whose chance is 0."""
        positions: Collection[Position] = [(stage, ()) for stage in range(len(self.stages))]
        for _ in range(self.memory):
            positions = _limited(
                (branch.stage, (*past, actions))
                for stage, past in positions
                for actions, lottery in self.stages[stage].lotteries.items()
                for branch in lottery
            )
        return positions

    def lotteries(self, position: Position) -> Iterator[list[Step]]:
        stage, past = position
        for actions, lottery in self.stages[stage].lotteries.items():
            remembered = (*past, actions)[1:]
            yield [Step(branch.chance, branch.payoffs, (branch.stage, remembered)) for branch in lottery]

    def sight(self, position: Position, player: int) -> Position:
        stage, past = position
        return stage, tuple(self._seen(actions, player) for actions in _last(past, self.memories[player]))

    def rounds(self, position: Position) -> list[Round | None]:
        stage = self.stages[position[0]]
        heading = (stage.name,) if "states" in self.stated else ()
        return [heading + self._labels(actions) for actions in stage.lotteries]

    def _seen(self, actions: Actions, player: int) -> tuple[int, ...]:
        own, others = actions[player], actions[:player] + actions[player + 1 :]
        view = self.stated.get("view", "joint")
        if view == "count":
            cooperated = [
                taken == kind for taken, kind in zip(self._labels(actions), self.stated["cooperate"], strict=True)
            ]
            return own, sum(cooperated) - cooperated[player]
        return {"joint": (own, *others), "others": others, "own": (own,)}[view]


class InTurn(Timing):
    """Two players alternate, and remember moves. The last is the rival's, which is in force even if it is not seen."""

    def positions(self) -> Collection[Position]:
        counts, ages = self.stages[0].shape, range(max(self.memory, 1), 0, -1)
        histories = (product(*(range(counts[(mover + age) % 2]) for age in ages)) for mover in (0, 1))
        return _limited((mover, moves) for mover, own in enumerate(histories) for moves in own)

    def shape(self, position: Position) -> tuple[int, ...]:
        return tuple(count if player == position[0] else 1 for player, count in enumerate(self.stages[0].shape))

    def lotteries(self, position: Position) -> Iterator[list[Step]]:
        mover, moves = position
        for actions in self._in_force(position):
            (branch,) = self.stages[0].lotteries[actions]
            yield [Step(ONE, branch.payoffs, (1 - mover, (*moves[1:], actions[mover])))]

    def sight(self, position: Position, player: int) -> Position | None:
        mover, moves = position
        return (mover, _last(moves, self.memories[player])) if mover == player else None

    def rounds(self, position: Position) -> list[Round | None]:
        return list(map(self._labels, self._in_force(position)))

    def _in_force(self, position: Position) -> list[Actions]:
        mover, (*_, standing) = position
        return [(standing, own) if mover else (own, standing) for own in range(self.stages[0].shape[mover])]


class InTree(Timing):
    """A stage is a point in a tree. Players remember leaves, and only the step to a leaf takes time."""

    def positions(self) -> Collection[Position]:
        leaves = range(len(self.stated["leaves"]))
        return _limited(
            (stage, past) for stage in range(len(self.stages)) for past in product(leaves, repeat=self.memory)
        )

    def lotteries(self, position: Position) -> Iterator[list[Step]]:
        stage, past = position
        for lottery in self.stages[stage].lotteries.values():
            yield [
                Step(chance, payoffs, (onward, past if leaf is None else (*past, leaf)[1:]), leaf is not None)
                for chance, payoffs, onward, leaf in lottery
            ]

    def sight(self, position: Position, player: int) -> Position | None:
        """A player who never has a choice gets its digits at the root."""
        stage, past = position
        choosing = [number for number, other in enumerate(self.stages) if other.shape[player] > 1] or [0]
        return (stage, _last(past, self.memories[player])) if stage in choosing else None

    def rounds(self, position: Position) -> list[Round | None]:
        """A round counts once it is over, by its leaf."""
        stage, past = position
        finished = None if stage else (self.stated["leaves"][past[-1]],)
        return [finished] * len(self.stages[stage].lotteries)


def timing_of(stated: Mapping[str, Any], stages: Sequence[Stage], memories: Sequence[int]) -> Timing:
    """Keys that the timing would ignore are rejected, since a reader would take them for a part of the game."""
    require(all(memory in range(limits.STATES.bit_length() + 1) for memory in memories), "a memory is out of range")
    require(("cooperate" in stated) == (stated.get("view") == "count"), "cooperate belongs with the view count")
    require(stated.get("view") in (None, "joint", "others", "own", "count"), "the view is unknown")
    if stated.get("turns"):
        simple = len(memories) == 2 and not stated.keys() & {"states", "view"}
        require(simple, "moves in turn need two players, one payoff table and no view")
        return InTurn(stated, stages, memories)
    if "leaves" in stated:
        require("view" not in stated and max(memories), "a tree needs a memory and no view")
        return InTree(stated, stages, memories)
    return Together(stated, stages, memories)


def _last(past: tuple[Any, ...], count: int) -> tuple[Any, ...]:
    return past[len(past) - count :]


def _limited(positions: Iterable[Position]) -> set[Position]:
    different: set[Position] = set()
    for position in positions:
        different.add(position)
        require(len(different) <= limits.STATES, f"the memory gives more than {limits.STATES:,} states")
    return different
