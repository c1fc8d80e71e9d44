"""A profile as its smallest automaton: a Moore machine that reads each round's outcome and says what to play next."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from enumerator.errors import InputError
from enumerator.repeated.game import Play, RepeatedGame


class Mode(NamedTuple):
    """States after which the profile plays alike, whatever happens."""

    states: tuple[int, ...]
    outcome: int
    """The one that the profile intends."""
    successors: tuple[int, ...]
    """The next mode after each outcome."""


def smallest_automaton(repeated: RepeatedGame, play: Play) -> list[Mode]:
    """Moore's refinement: states start together if they play alike, and part when some outcome leads them apart.

    Play may start in any state, so none is dropped as unreachable.
    """
    environment, states = repeated.environment, range(repeated.states)
    if not environment.deterministic:
        raise InputError("An automaton needs each outcome to decide the next state, but here chance has a part.")
    subgames = list(map(environment.subgame, states))
    successors = [[environment.successor(s, outcome) for outcome in range(len(subgames[s].outcomes))] for s in states]
    offers = [tuple(repeated.play_label(s, outcome) for outcome in range(len(successors[s]))) for s in states]
    modes = _numbered(list(zip(offers, play, strict=True)))
    while True:
        refined = _numbered([(modes[state], *(modes[after] for after in successors[state])) for state in states])
        if refined == modes:
            break
        modes = refined
    members: dict[int, list[int]] = {}
    for state, mode in enumerate(modes):
        members.setdefault(mode, []).append(state)
    return [Mode(tuple(own), play[own[0]], tuple(modes[s] for s in successors[own[0]])) for own in members.values()]


def _numbered(signatures: Sequence[Hashable]) -> list[int]:
    numbers: dict[Hashable, int] = {}
    return [numbers.setdefault(signature, len(numbers)) for signature in signatures]
