"""The `states` of a stochastic game, from a TOML file or from Python: one table for each state."""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import product
from math import prod
from typing import Any, NamedTuple

from enumerator import limits
from enumerator.algebra.conditions import Condition
from enumerator.algebra.polynomials import Polynomial, Ring, symbols, write
from enumerator.budget import Budget
from enumerator.errors import InputError, excerpt, unknown
from enumerator.game.assumptions import restrict
from enumerator.game.build import check_shape, distinct, errors_in, ring_for, to_polynomial
from enumerator.game.game import Game
from enumerator.game.normal_form import check_probabilities
from enumerator.game.readers.nested import entries, flatten, payoff_text, read_actions, read_payoffs
from enumerator.game.states import NO_CHOICE, Branch, Lottery, StochasticGame, Table

_KEYS = ("actions", "payoffs", "next", "outcomes")
_BRANCH_KEYS = ("chance", "payoffs", "next")
_BY_ACTION = ", one for each action"
_NEXT_EXAMPLE = 'a state\'s name, or chances such as { rich = "q", poor = "1 - q" }'


class _Draft(NamedTuple):
    """A branch as text."""

    chances: tuple[str, ...]
    """To be multiplied."""
    payoffs: Sequence[str]
    successor: str


class _State(NamedTuple):
    actions: list[tuple[str, ...]]
    cells: list[list[_Draft]]
    """By outcome."""


def read_states(name: str, given: Any, actions: Any, assume: Sequence[str]) -> Game:
    """`actions` serves the states that give none of their own."""
    if not isinstance(given, Mapping) or not given:
        raise InputError("states should hold a table for each state, as in [states.rich].")
    if len(given) > limits.STATES:
        raise InputError(f"The game has {len(given):,} states; the limit is {limits.STATES:,}.")
    numbers = {str(state): number for number, state in enumerate(given)}
    states: dict[str, _State] = {}
    branches = 0
    for key, entry in zip(numbers, given.values(), strict=True):
        with errors_in(f"states.{key}"):
            states[key] = state = _read_state(entry, actions, numbers)
            players = len(next(iter(states.values())).actions)
            if len(state.actions) != players:
                raise InputError(
                    f"There are {len(state.actions)} players here, and {players} in the first state. Give one action "
                    "to a player who does not move."
                )
        _check_branches(branches := branches + sum(map(len, state.cells)))
    drafts = [draft for state in states.values() for cell in state.cells for draft in cell]
    ring = ring_for({text for draft in drafts for text in (*draft.chances, *draft.payoffs)})
    by_player = zip(*(state.actions for state in states.values()), strict=True)
    labels = tuple(map(_all_labels, by_player))
    tables = tuple(_table(key, state, labels, ring, numbers) for key, state in states.items())
    game = restrict(StochasticGame(name, ring, labels, (), states=tuple(states), tables=tables), assume)
    return _with_possible_chances(game, dict(zip(states, tables, strict=True)))


def _read_state(entry: Any, shared_actions: Any, numbers: Mapping[str, int]) -> _State:
    if not isinstance(entry, Mapping):
        raise InputError("A state is a table with payoffs and next.")
    for key in entry:
        if key not in _KEYS:
            raise unknown("key", key, _KEYS)
    if "outcomes" in entry:
        if clash := [key for key in ("payoffs", "next") if key in entry]:
            raise InputError(f"outcomes gives its own {clash[0]}. Remove the key {clash[0]} or outcomes.")
        shape = _outcomes_shape(entry["outcomes"])
        check_shape(shape)
        places = entries(entry["outcomes"], shape, "outcomes", _BY_ACTION)
        cells = [_lottery(cell, place, len(shape), numbers) for place, cell in places]
    else:
        if "payoffs" not in entry:
            raise InputError('The key payoffs is missing. Add, for example, payoffs = [[0, "b"], ["-c", "b - c"]].')
        if "next" not in entry:
            raise InputError(f"The key next is missing. Give {_NEXT_EXAMPLE}.")
        shape, payoffs, _ = read_payoffs(entry["payoffs"])
        check_shape(shape)
        moves = zip(payoffs, _transitions(entry["next"], shape, numbers), strict=True)
        cells = [[_Draft((chance,), paid, to) for to, chance in chances.items()] for paid, chances in moves]
    return _State(_actions(entry.get("actions"), shared_actions, shape), cells)


def _actions(own: Any, shared: Any, shape: list[int]) -> list[tuple[str, ...]]:
    """A player with one action here needs no label for it."""
    if own is None and shared is None:
        own = [list(range(count)) if count > 1 else [NO_CHOICE] for count in shape]
    elif own is None and isinstance(shared, list | tuple) and shared:
        lists = shared if isinstance(shared[0], list | tuple) else [shared] * len(shape)
        if len(lists) == len(shape):
            own = [labels if count > 1 else [NO_CHOICE] for labels, count in zip(lists, shape, strict=True)]
    return list(map(distinct, read_actions(shared if own is None else own, shape)))


def _all_labels(by_state: Sequence[tuple[str, ...]]) -> tuple[str, ...]:
    """Those of real choices come first, so that they keep their numbers."""
    ordered = sorted(by_state, key=lambda labels: len(labels) == 1)
    return tuple(dict.fromkeys(label for labels in ordered for label in labels))


def _transitions(given: Any, shape: list[int], numbers: Mapping[str, int]) -> list[dict[str, str]]:
    is_list = isinstance(given, list | tuple)
    is_vector = is_list and len(shape) > 1 and not any(_may_name_states(entry, numbers) for entry in given)
    if is_list and not is_vector:
        return [_chances(cell, place, numbers) for place, cell in entries(given, shape, "next", _BY_ACTION)]
    chances = _chances(given, "next", numbers)
    _check_branches(len(chances) * prod(shape))
    return [chances] * prod(shape)


def _may_name_states(entry: Any, numbers: Mapping[str, int]) -> bool:
    return isinstance(entry, list | tuple | Mapping) or (type(entry) is str and entry in numbers)


def _chances(cell: Any, place: str, numbers: Mapping[str, int]) -> dict[str, str]:
    """From a state's name, a table of chances, or a list with a chance for each state."""
    if isinstance(cell, list | tuple):
        if len(cell) != len(numbers) or any(_may_name_states(entry, numbers) for entry in cell):
            raise InputError(
                f"{place} should be {_NEXT_EXAMPLE}, or list a chance for each of the {len(numbers)} states."
            )
        cell = dict(zip(numbers, cell, strict=True))
    chances = {str(to): chance for to, chance in cell.items()} if isinstance(cell, Mapping) else {str(cell): 1}
    if not chances:
        raise InputError(f"{place} names no state. Give {_NEXT_EXAMPLE}.")
    with errors_in(place):
        for state in chances:
            if state not in numbers:
                raise unknown("state", state, numbers)
        return {state: payoff_text(chance, f"The chance of {state}") for state, chance in chances.items()}


def _outcomes_shape(nested: Any) -> list[int]:
    """The first branch's payoffs tell how many of the levels of lists belong to players."""
    lengths = []
    while isinstance(nested, list | tuple) and nested:
        lengths.append(len(nested))
        nested = nested[0]
    payoffs = nested.get("payoffs") if isinstance(nested, Mapping) else None
    if not isinstance(payoffs, list | tuple) or len(lengths) - len(payoffs) not in (0, 1):
        raise InputError(
            "outcomes nests once for each player. Each entry is a table with a payoff for each player, as in "
            '{ payoffs = [1, 0], next = "rich" }, or a list of such tables, each with its chance.'
        )
    return lengths[: len(payoffs)]


def _lottery(cell: Any, place: str, players: int, numbers: Mapping[str, int]) -> list[_Draft]:
    drafts = []
    with errors_in(place):
        for branch in cell if isinstance(cell, list | tuple) and cell else [cell]:
            if not isinstance(branch, Mapping) or not {"payoffs", "next"} <= branch.keys():
                raise InputError(f"Expected a table with payoffs and next, but got {excerpt(str(branch))}.")
            if extra := [key for key in branch if key not in _BRANCH_KEYS]:
                raise unknown("key", extra[0], _BRANCH_KEYS)
            shape, payoffs = flatten(branch["payoffs"], "payoffs")
            if shape != [players]:
                raise InputError(f"payoffs should list one payoff for each of the {players} players.")
            chance = payoff_text(branch.get("chance", 1), "chance")
            onward = _chances(branch["next"], "next", numbers)
            drafts += [_Draft((chance, further), payoffs, state) for state, further in onward.items()]
    return drafts


def _table(key: str, state: _State, labels: Sequence[Sequence[str]], ring: Ring, numbers: Mapping[str, int]) -> Table:
    polynomial = cache(lambda text: to_polynomial(text, ring))

    def lottery(cell: list[_Draft]) -> Lottery:
        chances = [prod(map(polynomial, draft.chances), start=ring.constant(1)) for draft in cell]
        check_probabilities(chances)
        return tuple(
            Branch(chance, tuple(map(polynomial, draft.payoffs)), numbers[draft.successor])
            for chance, draft in zip(chances, cell, strict=True)
            if chance
        )

    lotteries = []
    for outcome, cell in zip(product(*state.actions), state.cells, strict=True):
        with errors_in(f"states.{key}, after ({', '.join(outcome)})"):
            lotteries.append(lottery(cell))
    actions = (tuple(map(known.index, own)) for known, own in zip(labels, state.actions, strict=True))
    return Table(tuple(actions), tuple(lotteries))


def _with_possible_chances(game: Game, tables: Mapping[str, Table]) -> Game:
    """No chance may be negative. That is assumed of parameters about which the game says nothing."""
    places: dict[Condition, tuple[str, Polynomial]] = {}
    for key, table in tables.items():
        for chance, _, _ in (branch for lottery in table.lotteries for branch in lottery):
            if not chance.is_constant():
                places.setdefault(Condition(game.reduce(chance), ">="), (key, chance))
    if not places:
        return game
    space, added = game.space(Budget()), []
    for condition, (key, chance) in places.items():
        needed = space.nonnegative(condition.polynomial)
        if needed is True or (needed and space.implies([], condition)):
            continue
        if set(symbols(condition.polynomial)) <= game.assumed:
            raise InputError(
                f"In states.{key}: The probability {write(chance)} can be negative under the assumptions. "
                f'Add "{write(chance)} >= 0" to assume, or correct it.'
            )
        added.append(str(condition))
    return restrict(game, added)


def _check_branches(count: int) -> None:
    if count > limits.BRANCHES:
        raise InputError(f"The states' outcomes have more next states in all than the limit of {limits.BRANCHES:,}.")
