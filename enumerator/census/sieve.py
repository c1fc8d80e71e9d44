"""Pairs each candidate with its inequalities, and discards those that one inequality rules out.

Fix a matching for each suffix. The states that they lead to form the *core*, which play never leaves, so the
choices in the core fix every value in it. A deviation always lands outside the core and returns in one step.
Each inequality therefore belongs to the choice at one outer state, and those choices are independent.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product

from enumerator import limits
from enumerator.algebra.conditions import Condition
from enumerator.census.candidates import Matching, matchings
from enumerator.errors import InputError
from enumerator.markov.walks import lasso
from enumerator.repeated.game import RepeatedGame
from enumerator.repeated.q_values import deviations, q_values
from enumerator.repeated.streams import Streams, Value
from enumerator.smt.space import Space, System

ADVICE = "Fix some parameters with --at, order them with --assume, or raise --max-time."


@dataclass
class Survivors:
    """Candidates in parallel lists. A set of conditions is an integer with one bit for each."""

    plays: list[tuple[int, ...]] = field(default_factory=list)
    systems: list[int] = field(default_factory=list)
    cores: list[int] = field(default_factory=list)
    """Candidates with the same number have the same cycles."""
    bits: dict[Condition, int] = field(default_factory=dict)

    def encode(self, condition: Condition) -> int:
        return 1 << self.bits.setdefault(condition, len(self.bits))

    def decoded(self) -> dict[int, System]:
        conditions = list(self.bits)
        return {bits: frozenset(conditions[i] for i in _ones(bits)) for bits in dict.fromkeys(self.systems)}


def sieve(repeated: RepeatedGame, space: Space) -> Survivors:
    """Exact for ε = 0 and a memory of one or more."""
    return _Sieve(repeated, space).run()


def solve_each(repeated: RepeatedGame, space: Space) -> Survivors:
    """The general way, with exploration or without memory: one set of Q-values for each candidate."""
    survivors = Survivors()
    for play in space.budget.track("Solving candidates", _all_candidates(repeated), ADVICE):
        system = space.system(
            deviation.loss
            for player in repeated.game.players
            for deviation in deviations(repeated, play, player, q_values(repeated, play, player))
        )
        if system is not None:
            survivors.cores.append(len(survivors.plays))
            survivors.plays.append(play)
            survivors.systems.append(sum(map(survivors.encode, sorted(system))))
    return survivors


def _all_candidates(repeated: RepeatedGame) -> list[tuple[int, ...]]:
    if repeated.memory == 0:
        return [(outcome,) for outcome in range(repeated.width)]
    onto = [
        choice
        for matching in matchings(repeated)
        for choice in product(matching, repeat=repeated.width)
        if len(set(choice)) == len(matching)
    ]
    by_suffix = product(onto, repeat=repeated.states // repeated.width)
    return [tuple(outcome for row in zip(*choices, strict=True) for outcome in row) for choices in by_suffix]


_Rival = tuple[int, int]
"""A player, and the core state from which that player's deviation leads to a given outer state."""


class _Shared:
    def __init__(self, repeated: RepeatedGame) -> None:
        self.repeated = repeated
        self.own = [Streams(repeated.discount, payoffs) for payoffs in zip(*repeated.game.payoffs, strict=True)]

    def after(self, outcome: int, rest: int) -> int:
        return max(own.after(outcome, rest) for own in self.own)

    def value(self, stream: int, player: int) -> Value:
        return self.own[player].value(stream)

    def of(self, play: dict[int, int]) -> dict[int, int]:
        found = {}
        for start in play:
            path, loop = lasso(lambda state: self.repeated.successor(state, play[state]), start)
            outcomes = [play[state] for state in path]
            found[start] = max(own.lasso(outcomes[:loop], outcomes[loop:]) for own in self.own)
        return found


class _Sieve:
    def __init__(self, repeated: RepeatedGame, space: Space) -> None:
        self.repeated, self.space = repeated, space
        self.streams = _Shared(repeated)
        self.suffixes = repeated.states // repeated.width
        self.survivors = Survivors()
        self.comparisons: dict[tuple[int, int, int, int], int | None] = {}
        self.systems: dict[int, int] = {}
        """Each distinct system, so that the candidates that have it share one long integer."""

    def run(self) -> Survivors:
        layouts = list(product(matchings(self.repeated), repeat=self.suffixes))
        for layout in self.space.budget.track("Sieving candidates", layouts, ADVICE):
            self.sieve_layout(layout)
        return self.survivors

    def sieve_layout(self, layout: Sequence[Matching]) -> None:
        width = self.repeated.width
        core = [suffix * width + outcome for suffix, matching in enumerate(layout) for outcome in matching]
        # The core states that each state may lead to.
        targets = [
            [state % self.suffixes * width + outcome for outcome in layout[state % self.suffixes]]
            for state in range(self.repeated.states)
        ]
        rivals: dict[int, list[_Rival]] = {s: [] for s in range(self.repeated.states) if s not in core}
        for state in core:
            played = state % width
            for player, line in enumerate(self.repeated.deviations[played]):
                for outcome in line:
                    if outcome != played:
                        rivals[state - played + outcome].append((player, state))
        for chosen in product(*(targets[state] for state in core)):
            play = {state: target % width for state, target in zip(core, chosen, strict=True)}
            if options := self.options(play, targets, rivals):
                self.expand(options, core)

    def options(
        self, play: dict[int, int], targets: list[list[int]], rivals: dict[int, list[_Rival]]
    ) -> dict[int, list[tuple[int, int]]] | None:
        """For each state, the outcomes still open to it, each with its conditions. None if a state has none."""
        width, comparisons = self.repeated.width, self.comparisons
        onward = self.streams.of(play)
        # The stream that opens by arriving at a core state.
        arriving = {state: self.streams.after(state % width, stream) for state, stream in onward.items()}
        options: dict[int, list[tuple[int, int]]] = {}
        for state, contests in rivals.items():
            open_outcomes = options[state] = []
            for target in targets[state]:
                system = 0
                for player, rival in contests:
                    key = player, arriving[rival], state % width, arriving[target]
                    bit = comparisons[key] if key in comparisons else self.compare(*key)
                    if bit is None:
                        break
                    system |= bit
                else:
                    open_outcomes.append((target % width, system))
            if not open_outcomes:
                return None
        return options | {state: [(outcome, 0)] for state, outcome in play.items()}

    def compare(self, player: int, kept: int, deviation: int, rest: int) -> int | None:
        """The bit of the condition that the deviation loses: 0 if it always does, and None if it never does."""
        taken = self.streams.value(self.streams.after(deviation, rest), player)
        condition = self.space.positive(self.streams.value(kept, player).advantage(taken))
        bit = self.survivors.encode(condition) if isinstance(condition, Condition) else 0 if condition else None
        self.comparisons[player, kept, deviation, rest] = bit
        return bit

    def expand(self, options: dict[int, list[tuple[int, int]]], core: list[int]) -> None:
        """Combine the choices, keeping the plays that reach the whole core; the others have a smaller one."""
        partial: list[tuple[tuple[int, ...], int, int]] = [((), 0, 0)]
        for state in range(self.repeated.states):
            choices = [((o,), bits, 1 << self.repeated.successor(state, o)) for o, bits in options[state]]
            partial = [
                (play + outcome, system | bits, reached | target)
                for play, system, reached in partial
                for outcome, bits, target in choices
            ]
        whole, survivors = sum(1 << state for state in core), self.survivors
        number = len(survivors.plays)
        for play, system, reached in partial:
            if reached == whole:
                survivors.plays.append(play)
                survivors.systems.append(self.systems.setdefault(system, system))
                survivors.cores.append(number)
        if len(self.systems) > limits.SYSTEMS:
            raise InputError(
                f"With {', '.join(self.space.names)} free, the candidates have more than {limits.SYSTEMS:,} different "
                "sets of conditions, which is the limit. Fix some parameters with --at, or order them with --assume."
            )


def _ones(bits: int) -> Iterator[int]:
    while bits:
        yield (position := bits.bit_length() - 1)
        bits ^= 1 << position
