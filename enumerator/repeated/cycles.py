"""The cycles of outcomes that play ends in when nobody explores."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction

from enumerator.algebra.polynomials import value_of
from enumerator.algebra.quantities import Quantity, quantity
from enumerator.algebra.ratios import Ratio
from enumerator.game.sources.pricing import profit_gain, profit_scale
from enumerator.repeated.game import Play, RepeatedGame


@dataclass(frozen=True, eq=False)
class Cycle:
    outcomes: tuple[int, ...]
    """Rotated to the smallest sequence, so that equal cycles have equal outcomes."""
    labels: tuple[str, ...]
    payoffs: tuple[Quantity, ...]
    """Each player's long-run average."""
    profit_gain: Fraction | None
    """Δ, in a pricing game."""


def walk(repeated: RepeatedGame, play: Play, state: int) -> tuple[list[int], int]:
    """The states that play visits from `state`, and the position at which their cycle begins."""
    positions: dict[int, int] = {}
    while state not in positions:
        positions[state] = len(positions)
        state = repeated.successor(state, play[state])
    return list(positions), positions[state]


def state_cycles(repeated: RepeatedGame, play: Play | Mapping[int, int], starts: Iterable[int]) -> list[list[int]]:
    """The cycles of states that are reached from `starts`."""
    visited_from: dict[int, int] = {}
    cycles = []
    for start in starts:
        state, path = start, []
        while state not in visited_from:
            visited_from[state] = start
            path.append(state)
            state = repeated.successor(state, play[state])
        if path and visited_from[state] == start:
            cycles.append(path[path.index(state) :])
    return cycles


def make_cycle(repeated: RepeatedGame, outcomes: Iterable[int]) -> Cycle:
    given = tuple(outcomes)
    first = min(given[shift:] + given[:shift] for shift in range(len(given)))
    game = repeated.game
    totals = (sum((game.payoffs[o][player] for o in first), game.ring.constant(0)) for player in game.players)
    averages = tuple(total / len(first) for total in totals)
    gain = profit_gain(game, list(map(value_of, averages))) if profit_scale(game) else None
    payoffs = tuple(quantity(Ratio(average, game.ring.constant(1)), repeated.numeric) for average in averages)
    return Cycle(first, tuple(map(repeated.outcome_label, first)), payoffs, gain)


class CycleTable:
    """Finds the cycles of plays. Profiles share few cycles, so each is built once."""

    def __init__(self, repeated: RepeatedGame) -> None:
        self._repeated = repeated
        self._cycles: dict[tuple[int, ...], Cycle] = {}

    def of(self, play: Play) -> tuple[Cycle, ...]:
        found = []
        for states in state_cycles(self._repeated, play, range(len(play))):
            start = states.index(min(states))
            outcomes = tuple(play[state] for state in states[start:] + states[:start])
            if outcomes not in self._cycles:
                self._cycles[outcomes] = make_cycle(self._repeated, outcomes)
            found.append(self._cycles[outcomes])
        return tuple(sorted(found, key=lambda cycle: (len(cycle.outcomes), cycle.outcomes)))
