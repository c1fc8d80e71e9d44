"""Single profiles out of families: the simplest ones, their conditions and their mirror images."""

import numpy as np

from enumerator.census.filtered import FilteredSearch
from enumerator.census.search.board import Board
from enumerator.census.search.families import Families
from enumerator.census.search.fillings import count_profiles, list_profiles, nth_profile
from enumerator.census.search.groups import as_bytes
from enumerator.census.search.search import Search
from enumerator.repeated.environments.environment import Flags, Integers
from enumerator.repeated.game import RepeatedGame
from enumerator.repeated.notation.strategies import named_strategies
from enumerator.repeated.play.classes import memory_used, symmetry
from enumerator.smt.space import System

COMPARED_FAMILIES = 200
_COMPARED_PROFILES = 256  # of one family


def menu_sizes(families: Families) -> Integers:
    """How many different moves are played. Profiles with a shorter memory have the fewest."""
    return np.asarray((families.menus >= 0).sum(axis=(1, 2)))


def simplest_plays(families: Families, board: Board) -> Integers:
    """Plays from the families with the shortest menus, the simplest first."""
    counts = count_profiles(families, board)
    rows = np.flatnonzero(counts > 0)
    rows = rows[np.argsort(menu_sizes(families)[rows], kind="stable")[:COMPARED_FAMILIES]]
    small = counts[rows] <= _COMPARED_PROFILES
    listed = [list_profiles(families.take(rows[small]), board)[0]] if small.any() else []
    firsts = [[nth_profile(families.take(np.array([row])), board, 0)] for row in rows[~small][:1]]
    plays = np.vstack([np.zeros((0, board.states), dtype=np.intp), *listed, *firsts])
    return plays[by_simplicity(board.repeated, plays)] if len(plays) else plays


def is_named(repeated: RepeatedGame, plays: Integers, player: int) -> Flags:
    strategies = repeated.strategies(plays, player)
    named = np.array(list(named_strategies(repeated, player).values()), dtype=strategies.dtype)
    return np.isin(as_bytes(strategies), as_bytes(named.reshape(-1, strategies.shape[1])))


def by_simplicity(repeated: RepeatedGame, plays: Integers) -> Integers:
    """Short memories, then named strategies, then symmetric profiles, then few exceptions to one action."""
    if len(plays) == 1:
        return np.zeros(1, dtype=np.intp)
    classes, places = symmetry(repeated, plays)
    unnamed, exceptions = np.zeros((2, len(plays)), dtype=np.intp)
    for player, actions in enumerate(repeated.most_actions):
        strategies = repeated.strategies(plays, player)
        unnamed += ~is_named(repeated, plays, player)
        exceptions += np.min([(strategies != action).sum(axis=1) for action in range(actions)], axis=0)
    asymmetric = np.array([name != "Sym" for name in classes])[places]
    return np.lexsort([exceptions, asymmetric, unnamed, memory_used(repeated, plays)])


def play_within(search: Search, family: Families, system: System) -> Integers:
    """In a batch of one family, a play whose options need no conditions but those of the system."""
    assert family.systems is not None
    board, systems = search.board, search.judge.systems
    needed = np.unique(family.systems)
    met = np.isin(family.systems, [number for number in needed.tolist() if systems[number] <= system])
    play = Families(family.menus, family.options & met, family.doubled).examples(board) % board.width
    if board.mirrored:
        play = np.where(np.arange(board.states) <= board.mirror_states, play, mirror_plays(board, play))
    return np.asarray(play[0])


def own_conditions(search: Search, play: Integers) -> System:
    """Of a play that the search has left. Its family's can be stricter, if it plays only a part of the menu."""
    board = search.board
    chosen = play[:, None] == np.arange(board.width)
    played = np.isin(np.arange(board.moves), board.faced * board.width + play)
    leaf = search.tree.nodes(chosen[..., None], played[:, None], np.array([False]), np.array([False]))
    family = search.judge(search.tree.families(leaf))
    assert len(family) and family.systems is not None
    return frozenset().union(*map(search.judge.systems.__getitem__, set(family.systems[family.options].tolist())))


def mirror_plays(board: Board, plays: Integers) -> Integers:
    """With the two players' strategies swapped."""
    images = board.mirror_choices.reshape(-1, board.width) % board.width
    return np.asarray(images[np.arange(board.states), plays][..., board.mirror_states])


def mirror_cycle(search: FilteredSearch, number: int) -> int:
    """The number of the cycle with the two players swapped, or its own if they cannot change places."""
    board, code = search.board, list(search.cycles.codes[number])
    if not board.exchangeable:
        return number
    if board.environment.deterministic:
        return search.cycles.number(board.mirror_moves[code].tolist())
    return search.cycles.number(sorted(board.mirror_choices[code].tolist()))
