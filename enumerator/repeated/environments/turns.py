"""The environment in which two players move in turn.

An action stays in force until its owner's next move, and both are paid every period. A state is whose turn it is,
and the last moves, which are paired into rounds from the latest back. The rival's standing action decides the
payoffs, so it is part of the state even if strategies do not look at it.
"""

from itertools import product
from math import prod

from enumerator.game.game import Game, Outcome
from enumerator.game.states import NO_CHOICE, Branch
from enumerator.repeated.environments.environment import Environment, Subgame
from enumerator.repeated.environments.layout import FORGOTTEN, Layout, Position
from enumerator.repeated.environments.memory import check_state_count

_Moves = tuple[int, ...]
"""Oldest first. The last is the rival's."""


class _Turns(Layout):
    def moves(self, player: int, stage: int) -> bool:
        return player == stage

    def recent(self, position: Position, memory: int) -> tuple[Outcome, ...]:
        """Memory counts moves."""
        mover = position.stage
        moves = [past[player] for past in position.rounds for player in (mover, 1 - mover)]
        return _rounds(mover, tuple(moves[len(moves) - memory :]))

    def _heading(self, stage: int) -> str:
        return ""


def taking_turns(game: Game, memory: int) -> Layout:
    length, certain = max(memory, 1), game.ring.constant(1)
    counts = [[game.shape[(mover + age) % 2] for age in range(length, 0, -1)] for mover in (0, 1)]
    check_state_count(sum(map(prod, counts)), f"Memory {memory}")
    states = [(mover, moves) for mover in (0, 1) for moves in product(*map(range, counts[mover]))]
    numbers = {state: number for number, state in enumerate(states)}

    def subgame(mover: int, kept: _Moves) -> Subgame:
        rounds = [_in_order(mover, action, kept[-1]) for action in range(game.shape[mover])]
        successors = (numbers[1 - mover, (*kept, actions[mover])[-length:]] for actions in rounds)
        payoffs = (game.payoffs[game.index(actions)] for actions in rounds)
        lotteries = tuple((Branch(certain, paid, to),) for paid, to in zip(payoffs, successors, strict=True))
        labels = tuple(game.actions[player] if player == mover else (NO_CHOICE,) for player in (0, 1))
        return Subgame(labels, lotteries, rounds)

    keys: dict[tuple[int, _Moves], int] = {}
    faced = tuple(keys.setdefault((mover, moves[1:] or moves), len(keys)) for mover, moves in states)
    mirror = tuple(numbers[1 - mover, moves] for mover, moves in states) if len(set(game.shape)) == 1 else None
    environment = Environment(tuple(subgame(*key) for key in keys), faced, mirror)
    positions = [Position(mover, _rounds(mover, moves)) for mover, moves in states]
    return _Turns(game, environment, positions, ("turn 1", "turn 2"))


def _rounds(mover: int, moves: _Moves) -> tuple[Outcome, ...]:
    paired = (FORGOTTEN,) * (len(moves) % 2) + moves
    return tuple(_in_order(mover, own, rival) for own, rival in zip(paired[::2], paired[1::2], strict=True))


def _in_order(mover: int, own: int, rival: int) -> Outcome:
    return (rival, own) if mover else (own, rival)
