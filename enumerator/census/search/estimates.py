"""How long a search will take, and the refusal of one that cannot finish."""

from collections.abc import Iterator
from math import ceil
from time import process_time

import numpy as np

from enumerator.census.search import matchings
from enumerator.census.search.nodes import Nodes
from enumerator.census.search.search import PART_SECONDS, Search
from enumerator.errors import InputError, magnitude

# Seconds on one core. A search's parts must not depend on the machine, so these are fixed and not measured.
_CHOICE_SECONDS = 7.5e-9  # for each player, state and outcome of a node
_STATE_SECONDS = 7.5e-8  # for each player and state
_SOLVE_SECONDS = 5e-8  # with chance, for each player and pair of states
_CORE_SECONDS = 6e-8
_SYMBOLIC_LEAF_SECONDS = 5e-5

_DOUBT = 2  # an estimate can be this many times too high
_LONGEST_SECONDS = 1e7  # even on a cluster
_SAMPLING_SECONDS = 1.5  # spent on refining an estimate that is already too long
_TRIAL_SECONDS = 0.03
_FEW_PROFILES = 2**8
_FEW_WITH_FAMILIES = 2**32  # profiles, where matchings and families thin them out


def require_affordable(search: Search, advice: str, workers: float = 1) -> float:
    """The estimated seconds on one core, unless these workers cannot finish in time."""
    affordable = np.clip(search.budget.remaining * workers * _DOUBT, PART_SECONDS, _LONGEST_SECONDS)
    seconds, wording, started = 0.0, "about {} s", process_time()
    for seconds in estimates(search):
        if seconds > _LONGEST_SECONDS:
            wording = "months or more"
            break
        if seconds > affordable and process_time() > started + _SAMPLING_SECONDS:
            wording = "{} s at the very least"
            break
    if seconds > affordable:
        profiles, time = magnitude(search.board.repeated.profile_count), wording.format(magnitude(ceil(seconds)))
        raise InputError(
            f"A search among {profiles} profiles would take {time} on one core, and --max-time is "
            f"{search.budget.max_time:g}. {advice}"
        )
    return seconds


def estimates(search: Search) -> Iterator[float]:
    """Each takes in more of the search, and the last all of it. A search that is surely quick has none."""
    board = search.board
    few = _FEW_PROFILES if board.entangled or board.repeated.weak else _FEW_WITH_FAMILIES
    if search.by_matchings:
        yield matchings.count_cores(board) * _CORE_SECONDS
    elif board.states > 1 and board.width**board.states > few:
        seconds, for_node, for_leaf = 0.0, _node_seconds(search), 0.0
        for weight, visited, leaves in search.tree.sample():
            if len(leaves) and not for_leaf:
                for_leaf = for_node if search.game else _exact_leaf_seconds(search, leaves)
            seconds += weight * (visited * for_node + len(leaves) * for_leaf)
            yield seconds


def _node_seconds(search: Search) -> float:
    board = search.board
    for_state = board.width * _CHOICE_SECONDS + _STATE_SECONDS
    if search.game and not board.deterministic:
        for_state += board.states * _SOLVE_SECONDS
    return board.players * board.states * for_state * (1 if board.shared else search.tree.sweeps)


def _exact_leaf_seconds(search: Search, leaves: Nodes) -> float:
    """With chance, what the screen leaves needs a linear system over polynomials, whose cost only a trial shows."""
    if search.board.deterministic:
        return _SYMBOLIC_LEAF_SECONDS

    def trial(size: int) -> float:
        started = process_time()
        search.judge(search.tree.families(leaves.take(np.arange(size))))
        return process_time() - started

    trial(size := 1)  # which fills the caches
    while (seconds := trial(size)) < _TRIAL_SECONDS and size < len(leaves):
        size = min(8 * size, len(leaves))
    return seconds / size
