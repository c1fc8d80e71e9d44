"""The question that a node asks next, and its children: one for each answer.

While play leads to an undecided state, the question is whether that state plays certain outcomes. Otherwise it is
whether some move is played at all.
"""

from typing import NamedTuple

import numpy as np

from enumerator.census.search.board import Board
from enumerator.census.search.floats import Floats
from enumerator.census.search.nodes import Nodes
from enumerator.census.search.rules import offered
from enumerator.repeated.environments.environment import Flags, Integers


class Pending(NamedTuple):
    """What is left to ask."""

    states: Flags
    moves: Flags

    @property
    def anything(self) -> Flags:
        return np.asarray(self.states.any(axis=0) | self.moves.any(axis=0))


class _Questions(NamedTuple):
    """One for each node."""

    about_state: Flags
    choices: Integers
    """`choices[outcome]`: the rows (state, outcome) of the state that is asked about."""
    outcomes: Flags
    """Those of its outcomes that the answer yes keeps."""
    moves: Integers
    """The move that is asked about otherwise."""


def pending(nodes: Nodes, board: Board) -> Pending:
    undecided = nodes.counts() > 1
    states = undecided & board.by_successor.reduce(np.logical_or, nodes.played)
    if board.entangled:
        states |= undecided & ~states.any(axis=0)
    return Pending(states, offered(nodes.open, board) & ~nodes.played)


def branch(nodes: Nodes, board: Board, left: Pending, urgency: Floats) -> Nodes:
    """The children of the nodes that have anything left. The answers no come first, so short menus are met early.

    A balanced node asks the mirror image of its question too. Of its four children, (yes, no) stands for (no, yes).
    """
    inner, balanced = np.flatnonzero(left.anything), np.flatnonzero(left.anything & nodes.balanced)
    parents = np.concatenate([inner, balanced, inner])
    children = nodes.take(parents)
    if not len(children):
        return children
    sizes = [len(inner), len(balanced), len(inner)]
    answers, mirror_answers = np.repeat([False, True, True], sizes), np.repeat([False, False, True], sizes)
    asked = _Questions._make(array.take(parents, axis=-1) for array in _questions(nodes, board, left, urgency))
    _answer(children, board, asked, answers, np.ones(len(children), bool))
    if len(balanced):
        images = asked._replace(choices=board.mirror_choices[asked.choices], moves=board.mirror_moves[asked.moves])
        _answer(children, board, images, mirror_answers, children.balanced)
        children.balanced &= answers == mirror_answers
        children.doubled[len(inner) : len(inner) + len(balanced)] = True
    return children


def _questions(nodes: Nodes, board: Board, left: Pending, urgency: Floats) -> _Questions:
    states, places, outcomes = left.states.argmax(axis=0), np.arange(len(nodes)), np.arange(board.width)[:, None]
    still_open, state_moves = nodes.open[states, :, places].T, board.faced[states] * board.width + outcomes
    first = np.where(still_open, urgency[state_moves, places], -np.inf).argmax(axis=0)
    if board.tied:
        # Ties pass on actions, not outcomes, so the question is about one player's action.
        alike = board.actions[:, state_moves] == board.actions[:, state_moves[first, places]][:, None]
        choosers = (still_open & ~alike).any(axis=1).argmax(axis=0)
        kept = alike[choosers, :, places].T
    else:
        kept = outcomes == first
    moves = np.where(left.moves, urgency, -np.inf).argmax(axis=0)
    return _Questions(np.logical_or.reduce(left.states), states * board.width + outcomes, kept, moves)


def _answer(nodes: Nodes, board: Board, questions: _Questions, yes: Flags, asked: Flags) -> None:
    places = np.flatnonzero(asked & questions.about_state)
    kept = questions.outcomes[:, places] == yes[places]
    nodes.open.reshape(-1, len(nodes))[questions.choices[:, places], places] &= kept

    places = np.flatnonzero(asked & ~questions.about_state & yes)
    nodes.played[questions.moves[places], places] = True

    places = np.flatnonzero(asked & ~questions.about_state & ~yes)
    subgames, outcomes = np.divmod(questions.moves[places], board.width)
    nodes.open[:, outcomes, places] &= board.faced[:, None] != subgames
