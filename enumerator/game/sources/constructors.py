"""Games from Python arrays and functions."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any, TypedDict, Unpack

from enumerator.errors import InputError
from enumerator.game.build import check_shape, make_game
from enumerator.game.game import Game
from enumerator.game.readers.nested import (
    flatten,
    plain_lists,
    read_actions,
    read_cooperate,
    read_payoffs,
    shape_text,
    texts,
)
from enumerator.game.readers.state_tables import read_states


class Details(TypedDict, total=False):
    """These mean what the keys of the same names mean in a TOML file."""

    name: str
    assume: str | Sequence[str]
    cooperate: str | int | Sequence[str | int]
    pricing: bool


def from_arrays(*arrays: Any, actions: Sequence[Any] | None = None, **details: Unpack[Details]) -> Game:
    """A game from one payoff array for each player, each indexed by player 1's action, then player 2's, and so on.

    A single array is read like `payoffs` in a TOML file: a square matrix is the row player's in a symmetric game.
    Entries are numbers or expressions, and a float counts as the decimal that it prints as.
    """
    if len(arrays) == 1:
        shape, payoffs, mirrored = read_payoffs(plain_lists(arrays[0]))
    else:
        mirrored = False
        flat = [flatten(plain_lists(array), f"player {number}'s array") for number, array in enumerate(arrays, start=1)]
        shape = flat[0][0] if flat else []
        if len(shape) != len(arrays) or any(own != shape for own, _ in flat):
            raise InputError(
                f"{len(arrays)} players need arrays of one shape with {len(arrays)} axes, but the shapes are "
                f"{', '.join(shape_text(own) for own, _ in flat)}. Index every array by player 1's action first."
            )
        payoffs = [list(row) for row in zip(*(cells for _, cells in flat), strict=True)]
    return replace(_game(read_actions(plain_lists(actions), shape), payoffs, **details), mirrored=mirrored)


def from_function(payoff: Callable[..., Any], *actions: Iterable[Any], **details: Unpack[Details]) -> Game:
    """A game from each player's actions, and a function that takes one action each and returns a payoff each."""
    if not all(isinstance(own, Iterable) for own in actions):
        raise InputError(
            "Give each player's actions as a list or a range, as in from_function(payoff, range(3), range(3))."
        )
    choices = [list(own) for own in actions]
    check_shape(list(map(len, choices)))
    payoffs = []
    for outcome in product(*choices):
        call = f"payoff({', '.join(map(str, outcome))})"
        shape, row = flatten(plain_lists(payoff(*outcome)), call)
        if shape != [len(choices)]:
            raise InputError(f"{call} should return {len(choices)} payoffs, but its shape is {shape_text(shape)}.")
        payoffs.append(row)
    return _game([texts(list(map(str, own)), "actions") for own in choices], payoffs, **details)


def from_states(
    states: Mapping[Any, Mapping[str, Any]], actions: Sequence[Any] | None = None, **details: Unpack[Details]
) -> Game:
    """A game with states, from a dictionary for each that has the keys of a state in a TOML file.

    `payoffs`, `next` and `outcomes` are nested lists, arrays, or functions that take one action for each player. An
    array for `next` has a last axis with the chance of each state. For a function, one list of `actions` serves two
    players.
    """
    if isinstance(states, Mapping):
        states = {state: _tabulated(entry, plain_lists(actions), f"states.{state}") for state, entry in states.items()}
    assume = texts(details.get("assume", ()), "assume")
    game = read_states(details.get("name", "Game"), states, plain_lists(actions), assume)
    cooperate = read_cooperate(details.get("cooperate"), list(map(list, game.actions)))
    return replace(game, cooperate=cooperate, pricing=details.get("pricing", False))


def _tabulated(entry: Any, shared_actions: Any, place: str) -> Any:
    """A state with nested lists in place of its arrays and functions."""
    if not isinstance(entry, Mapping):
        return entry
    labels = plain_lists(entry.get("actions", shared_actions))
    if any(map(callable, entry.values())) and not (isinstance(labels, list) and labels):
        raise InputError(f"In {place}: A function needs a list of the actions that it takes. Give actions.")

    def nested(function: Callable[..., Any], chosen: tuple[Any, ...] = ()) -> Any:
        choices = labels if isinstance(labels[0], list) else [labels] * 2
        if len(chosen) == len(choices):
            return plain_lists(function(*chosen))
        return [nested(function, (*chosen, action)) for action in choices[len(chosen)]]

    return {key: nested(value) if callable(value) else plain_lists(value) for key, value in entry.items()}


def _game(
    actions: list[list[str]],
    payoffs: list[list[str]],
    name: str = "Game",
    assume: Any = (),
    cooperate: Any = None,
    pricing: bool = False,
) -> Game:
    game = make_game(
        name, actions, payoffs, assume=texts(assume, "assume"), cooperate=read_cooperate(cooperate, actions)
    )
    return replace(game, pricing=pricing)
