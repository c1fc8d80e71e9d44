"""A quicker way to the candidates of two players who remember one round, at a point.

Under strictness the menu is a *matching*: no two of its outcomes share a row or a column. Its core is a map from the
matching to itself. Trying every map at once is many times quicker than the tree, whose nodes have a bound for every
pair of outcomes.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations, groupby, permutations
from math import comb, perm

import numpy as np

from enumerator.census.search.board import Board
from enumerator.census.search.families import Families
from enumerator.census.search.floats import FloatGame, Floats
from enumerator.repeated.environments.environment import Flags, Integers

_FEWEST_ACTIONS, _MOST_ACTIONS = 4, 7  # with fewer the tree is as quick, and more have too many maps to hold
_MOST_MATCHINGS = 2_000_000
_BATCH_CORES = 2**22
_ROUNDINGS = 32  # more than a comparison between weighted means of seven numbers from [0, 1] takes


def has_matchings(board: Board) -> bool:
    plain = (
        board.players == 2 and board.subgames == 1 and not (board.entangled or board.symmetric or board.repeated.weak)
    )
    if not plain or not np.array_equal(board.successors, np.arange(board.states)):
        return False
    rows, columns = sorted(board.shapes[0].tolist())
    return rows <= _MOST_ACTIONS and columns >= _FEWEST_ACTIONS and sum(_counts(board).values()) <= _MOST_MATCHINGS


def count_cores(board: Board) -> int:
    total = sum(count * int(size**size) for size, count in _counts(board).items())
    return total // 2 if board.exchangeable else total


def _counts(board: Board) -> dict[int, int]:
    """The number of matchings of each size."""
    rows, columns = sorted(board.shapes[0].tolist())
    return {size: comb(rows, size) * perm(columns, size) for size in range(1, rows + 1)}


def all_matchings(board: Board) -> list[list[int]]:
    """One of each pair of mirror images."""
    rows, columns = board.shapes[0].tolist()
    found = []
    for size in range(1, min(rows, columns) + 1):
        firsts, seconds = (
            np.array(list(combinations(range(rows), size))),
            np.array(list(permutations(range(columns), size))),
        )
        menus = (firsts[:, None] * columns + seconds).reshape(-1, size)
        found += menus[_against_image(menus, board) <= 0].tolist()
    return found


def cores(board: Board, game: FloatGame, matchings: Sequence[Sequence[int]]) -> Iterator[Families]:
    """The cores of these matchings in which no deviation gains even under the worst punishment."""
    for size, group in groupby(sorted(matchings, key=len), key=len):
        alike, batch = np.array(list(group)), max(_BATCH_CORES // size**size, 16)
        targets, _, _ = _maps(size)
        for menus in np.array_split(alike, -(-len(alike) // batch)):
            maps, rows = np.nonzero(_plausible(board, game, menus, 0) & _plausible(board, game, menus, 1))
            for start in range(0, len(rows), _BATCH_CORES // board.states // size):
                chunk = slice(start, start + _BATCH_CORES // board.states // size)
                kept = menus[rows[chunk]]
                options = np.ones((len(kept), board.states, size), bool)
                options[np.arange(len(kept))[:, None], kept] = targets.T[maps[chunk], :, None] == np.arange(size)
                yield Families(kept[:, None], options, _against_image(kept, board) < 0)


def _against_image(menus: Integers, board: Board) -> Integers:
    """−1, 0 or 1 as each menu comes before its mirror image, is that image, or comes after it."""
    if not board.exchangeable:
        return np.zeros(len(menus), dtype=np.intp)
    signs = np.sign(menus - np.sort(board.mirror_moves[menus], axis=1))
    return np.asarray(signs[np.arange(len(menus)), (signs != 0).argmax(axis=1)])


def _plausible(board: Board, game: FloatGame, menus: Integers, player: int) -> Flags:
    """By map and menu."""
    size, rewards, precision = menus.shape[1], game.rewards[player], game.sufficient_precision
    _, walks, numbers = _maps(size)
    values = _shares(size, float(game.log_discounts[player, 0])) @ rewards[menus.T]
    others = [rewards[board.deviation(player, menus.T, step)] for step in range(1, board.shapes[0, player])]
    temptations = np.max(others, axis=0) if others else np.full(menus.T.shape, -1.0)
    slack = (values - temptations[walks[:, 0]] + _ROUNDINGS * float(np.finfo(precision).eps)).astype(precision)
    values = (values * game.discounts[player, 0, 0]).astype(precision)
    plausible = np.empty((numbers.shape[1], len(menus)), bool)
    step = max(2**16 // len(menus), 1)  # so that the rows in use stay in the processor's cache
    for start in range(0, len(plausible), step):
        visited = numbers[:, start : start + step]
        plausible[start : start + step] = slack[visited].min(axis=0) > values[visited].min(axis=0)
    return plausible


@cache
def _maps(size: int) -> tuple[Integers, Integers, Integers]:
    """`targets[place, map]`; the different walks of `size` steps; and the walk from each place under each map."""
    targets = np.indices((size,) * size, dtype=np.int8).reshape(size, -1)
    steps = [np.indices(targets.shape, dtype=np.int8)[0]]
    for _ in range(size):
        steps.append(np.take_along_axis(targets, steps[-1], axis=0))
    shape = (size,) * len(steps)
    codes = np.ravel_multi_index(steps, shape)
    used = np.bincount(codes.ravel()) > 0
    return targets, np.transpose(np.unravel_index(np.flatnonzero(used), shape)), (np.cumsum(used) - 1)[codes]


@cache
def _shares(size: int, log_discount: float) -> Floats:
    """`[walk, place]`: the discounted number of visits. A walk's last step closes its cycle."""
    _, walks, _ = _maps(size)
    periods = 1 + (walks[:, -2::-1] == walks[:, -1:]).argmax(axis=1)
    steps = np.arange(size)
    repeats = np.where(steps >= size - periods[:, None], -1 / np.expm1(log_discount * periods[:, None]), 1)
    return np.asarray(np.einsum("ws,wsp->wp", np.exp(log_discount * steps) * repeats, walks[:, :-1, None] == steps))
