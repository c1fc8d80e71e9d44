"""What follows for a node from the definitions alone, without a look at the payoffs."""

from collections.abc import Collection

import numpy as np

from enumerator.census.search.board import Board
from enumerator.census.search.nodes import Nodes
from enumerator.repeated.environments.environment import Flags


def restrict(nodes: Nodes, board: Board) -> None:
    """Pass each choice on to the choices that it is tied to, and to the menu of its subgame."""
    size = len(nodes)
    if board.mirrored:
        nodes.open &= nodes.open.reshape(-1, size)[board.mirror_choices].reshape(nodes.open.shape)
        nodes.played |= nodes.played[board.mirror_moves]
    if board.tied:
        for_each_player = np.tile(nodes.open.reshape(-1, size), (board.players, 1))
        possible_actions = board.by_action.reduce(np.logical_or, for_each_player)
        agreed = board.ties.spread(np.logical_and, possible_actions)[board.by_action.labels]
        nodes.open &= agreed.reshape(board.players, *nodes.open.shape).all(axis=0)
    decided = nodes.counts() == 1
    nodes.played |= offered(nodes.open & decided[:, None], board)
    if not board.repeated.weak:
        # Two moves of one line cannot each be strictly better than the other.
        played = np.tile(nodes.played.astype(np.min_scalar_type(board.width)), (board.players, 1))
        rivalled = board.lines.spread(np.add, played) > played
        by_any_player = np.logical_or.reduce(rivalled.reshape(board.players, -1, board.width, size))
        nodes.open &= ~by_any_player[board.faced]


def restrict_fully(nodes: Nodes, board: Board) -> None:
    """Until nothing more follows."""
    freedom = None
    while freedom != (left := np.count_nonzero(nodes.open) - np.count_nonzero(nodes.played)):
        restrict(nodes, board)
        freedom = left


def offered(choices: Flags, board: Board) -> Flags:
    """The moves that are among some state's choices."""
    return board.by_subgame.reduce(np.logical_or, choices).reshape(board.moves, -1)


def consistent(nodes: Nodes, board: Board) -> Flags:
    """Whether every state has an outcome left, and every move that must be played has a state to play it."""
    every_state_plays = nodes.open.any(axis=1).all(axis=0)
    return np.asarray(every_state_plays & (offered(nodes.open, board) >= nodes.played).all(axis=0))


def may_recover(nodes: Nodes, board: Board, cycle: Collection[int]) -> Flags:
    """Whether decided play leads from every state to the states of the cycle, or to an undecided state."""
    counts, outcomes = nodes.choices()
    ends = counts != 1
    ends[list(cycle)] = True
    successors = board.successors[board.faced[:, None] * board.width + outcomes]
    reached = np.where(ends, np.arange(board.states)[:, None], successors)
    for _ in range(board.states.bit_length()):
        reached = np.take_along_axis(reached, reached, axis=0)
    return np.asarray(np.take_along_axis(ends, reached, axis=0).all(axis=0))
