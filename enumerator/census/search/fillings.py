"""The profiles of families: counted, listed, or picked by their number.

Each subgame is filled on its own: an option for each of its states, such that every move of its menu is played.
Where states must play as their mirror images do, only one of each pair chooses. Sets of places in a menu are bits.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from enumerator.census.search.board import Board
from enumerator.census.search.families import Families
from enumerator.errors import InputError
from enumerator.repeated.environments.environment import Flags, Integers

Counts = NDArray[Any]
"""Machine integers where they cannot overflow, and otherwise Python's."""

_SAFE_BITS = 62


class _Filling(NamedTuple):
    """One subgame of each family."""

    states: Integers
    options: Integers
    """`options[family, i]`: the places open to the i-th of `states`."""
    covered: Integers
    """`covered[family, place]`: the places that are played once that one is. They are it and its mirror image."""


def count_profiles(families: Families, board: Board) -> Counts:
    """By inclusion–exclusion over the moves that are missed."""
    counts = np.ones(len(families), dtype=np.int64)
    if board.entangled:
        return counts
    most_bits = np.log2(families.options.sum(axis=2).clip(1)).sum(axis=1).max(initial=0)
    if most_bits + len(families).bit_length() > _SAFE_BITS:
        counts = counts.astype(object)
    for _, options, covered in _fillings(families, board):
        forced = np.bitwise_or.reduce(np.where(np.bitwise_count(options) == 1, options, 0), axis=1)
        rows, missed, signs = np.arange(len(families)), np.zeros_like(forced), np.ones_like(counts)
        for place, cover in enumerate(covered.T):
            first_of_cover, can_be_missed = (cover & -cover) == (1 << place), (cover & forced) == 0
            more = np.flatnonzero((first_of_cover & can_be_missed)[rows])
            missed = np.concatenate([missed, missed[more] | cover[rows[more]]])
            rows, signs = np.concatenate([rows, rows[more]]), np.concatenate([signs, -signs[more]])
        factors = np.bitwise_count(options[rows] & ~missed[:, None])
        safe = _SAFE_BITS // covered.shape[1].bit_length()
        for start in range(0, factors.shape[1], safe):
            signs *= factors[:, start : start + safe].prod(axis=1, dtype=np.int64).astype(counts.dtype)
        ways = np.zeros_like(counts)
        np.add.at(ways, rows, signs)
        counts *= ways
    return counts


def list_profiles(
    families: Families, board: Board, add: Callable[[Integers, Integers], Integers] | None = None
) -> tuple[Integers, Integers, Integers]:
    """Every profile's play, family and system of conditions.

    With free parameters, `add` joins the numbers of two systems. A negative result drops the profile.
    """
    rows = np.arange(len(families))
    systems: Integers = np.zeros(len(families), dtype=np.int32)
    plays = (families.examples(board) % board.width).astype(np.min_scalar_type(board.width))
    if board.entangled:
        if add and families.systems is not None:
            for own in families.systems.max(axis=2).T:
                systems = add(systems, own[rows])
                rows, systems = rows[systems >= 0], systems[systems >= 0]
        return plays[rows], rows, systems
    for states, _, covered in _fillings(families, board):
        missing = np.bitwise_or.reduce(covered, axis=1)[rows]
        for state in states.tolist():
            parents, places = np.nonzero(families.options[rows, state])
            missing = missing[parents] & ~covered[rows[parents], places]
            kept = missing == 0 if state == states[-1] else np.ones(len(parents), bool)
            parents, places, missing = parents[kept], places[kept], missing[kept]
            rows, systems = rows[parents], systems[parents]
            if add and families.systems is not None:
                systems = add(systems, families.systems[rows, state, places])
            kept = systems >= 0
            rows, systems, missing, plays = rows[kept], systems[kept], missing[kept], plays[parents[kept]]
            plays[:, state] = families.menus[rows, board.faced[state], places[kept]] % board.width
    return _completed(plays, board), rows, systems


def nth_profile(family: Families, board: Board, number: int) -> list[int]:
    """The play with this number, from 0, in a batch of one family."""
    plays = family.examples(board) % board.width
    for states, options, covered in () if board.entangled else _fillings(family, board):
        places, number = _nth_filling(options[0].tolist(), covered[0].tolist(), number)
        plays[0, states] = family.menus[0, board.faced[states], places] % board.width
    return list(_completed(plays, board)[0].tolist())


def _nth_filling(options: list[int], covered: list[int], number: int) -> tuple[list[int], int]:
    """The place that each state picks, and what is left of the number for the other subgames."""
    choices = [[place for place in range(len(covered)) if bits >> place & 1] for bits in options]
    # For each state, the sets of places that can be missing by then, and the ways to finish from each.
    ways = [{int(np.bitwise_or.reduce(covered)): 0}]
    for places in choices:
        ways.append({missing & ~covered[place]: 0 for missing in ways[-1] for place in places})
    ways[-1][0] = 1
    for state, places in reversed(list(enumerate(choices))):
        ways[state] = {missing: sum(ways[state + 1][missing & ~covered[p]] for p in places) for missing in ways[state]}
    filling, ((missing, total),) = [], ways[0].items()
    rest, index = divmod(number, total)
    for state, places in enumerate(choices):
        for place in places:
            if index < (count := ways[state + 1][missing & ~covered[place]]):
                break
            index -= count
        filling.append(place)
        missing &= ~covered[place]
    return filling, rest


def _fillings(families: Families, board: Board) -> Iterator[_Filling]:
    length = families.menus.shape[2]
    if length > _SAFE_BITS:
        raise InputError(
            f"Some profiles play {length} different outcomes in one subgame, and at most {_SAFE_BITS} can be counted."
        )
    bits = (1 << np.arange(length)).astype(np.min_scalar_type(-(1 << length)))
    choosing = _choosing(board)
    for subgame, menu in enumerate(families.menus.swapaxes(0, 1)):
        if len(states := np.flatnonzero(choosing & (board.faced == subgame))):
            same = menu[:, :, None] == menu[:, None, :]
            if board.mirrored:
                same |= board.mirror_moves[menu][:, :, None] == menu[:, None, :]
            yield _Filling(states, families.options[:, states] @ bits, (same @ bits) * (menu >= 0))


def _choosing(board: Board) -> Flags:
    order = board.faced * board.states + np.arange(board.states)
    return np.asarray(order <= order[board.mirror_states]) if board.mirrored else np.ones(board.states, bool)


def _completed(plays: Integers, board: Board) -> Integers:
    """With the choices that mirror images have made."""
    if board.mirrored:
        states = np.flatnonzero(_choosing(board))
        images = board.mirror_choices.reshape(-1, board.width) % board.width
        plays[:, board.mirror_states[states]] = images[states, plays[:, states]]
    return plays
