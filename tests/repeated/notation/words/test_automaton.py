import random
from itertools import product

import pytest

from enumerator.api.options import prepare_repeated
from enumerator.repeated.notation.strategies import parse_profile
from enumerator.repeated.notation.words.automaton import smallest_automaton


def futures(repeated, play, state):
    """What is played after every history short enough for the state to be remembered."""
    played = []
    for length in range(repeated.memory + 1):
        for history in product(range(repeated.environment.width), repeat=length):
            reached = state
            for outcome in history:
                reached = repeated.successor(reached, outcome)
            played.append(play[reached])
    return tuple(played)


@pytest.mark.parametrize(("name", "memory"), [("pd", 0), ("pd", 2), ("pd", 3), ("three-prices", 1)])
def test_two_states_share_a_mode_exactly_if_no_history_tells_them_apart(name, memory):
    repeated, draw = prepare_repeated(name, memory=memory)[0], random.Random(0)
    for rare in (0.05, 0.2, 0.9):
        play = [
            draw.randrange(repeated.environment.width) if draw.random() < rare else 0 for _ in range(repeated.states)
        ]
        alike = {}
        for state in range(repeated.states):
            alike.setdefault(futures(repeated, play, state), []).append(state)
        modes = smallest_automaton(repeated, play)
        assert sorted(list(mode.states) for mode in modes) == sorted(alike.values())
        for mode in modes:
            for state, outcome in product(mode.states, range(repeated.environment.width)):
                assert mode.outcome == play[state]
                assert repeated.successor(state, outcome) in modes[mode.successors[outcome]].states


@pytest.mark.parametrize(("name", "size"), [("all-d", 1), ("grim", 2), ("wsls", 2), ("tft", 4), ("all-or-none", 4)])
def test_known_profiles_have_their_known_sizes_at_memory_three(name, size):
    repeated = prepare_repeated("pd", memory=3)[0]
    assert len(smallest_automaton(repeated, repeated.play(parse_profile([name], repeated, [0, 1])))) == size
