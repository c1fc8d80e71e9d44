"""Three notions of equilibrium for one profile, which learned policies often tell apart.

- absorbing: in every state, every deviation is strictly worse.
- Nash on the path: from the states that play visits, no other strategy gains.
- one-shot on the path: in the states that play visits, no single deviation gains.

Each implies the next. Gains are in discounted payoff, and a tie fails only the first, unless the game is
`weak`.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from flint import fmpq

from enumerator.algebra.conditions import Condition
from enumerator.algebra.intervals import Interval
from enumerator.algebra.polynomials import fraction
from enumerator.algebra.quantities import Quantity
from enumerator.game.game import RATES
from enumerator.repeated.environments.mixtures import MixedPlay
from enumerator.repeated.game import Play, RepeatedGame
from enumerator.repeated.play.cycles import visited
from enumerator.repeated.profiles import Domain
from enumerator.repeated.values.best_response import best_response
from enumerator.repeated.values.q_values import Deviation, QTable, deviations, q_values

NOTIONS = ("absorbing", "nash_on_path", "one_shot_on_path")


class Violation(NamedTuple):
    """An action that is no worse than the profile's own. `state` is in player 1's view; players count from 0."""

    player: int
    state: int
    action: int
    gain: Quantity


@dataclass(frozen=True)
class Verdict:
    holds: bool | None
    """None while a parameter is free."""
    largest_gain: Fraction | None = None
    """Over all deviations, so it is negative where each one loses."""
    violations: tuple[Violation, ...] = ()
    """The largest gain first."""
    discounts: tuple[Interval, ...] | None = None
    """Every δ at which it holds, where that was computed."""
    domain: Domain | None = None
    """Where it holds; None if nowhere, or if that is undecided."""
    conditions: tuple[Condition, ...] | None = None
    """Those of the domain. An empty list means always, so never is `0 > 0`. None if undecided."""
    undecided: str | None = None
    """Why the conditions are missing."""


class Verdicts(NamedTuple):
    absorbing: Verdict
    nash_on_path: Verdict
    one_shot_on_path: Verdict


def holds(repeated: RepeatedGame, play: Play, start: int) -> tuple[bool, bool, bool]:
    """Whether each of `NOTIONS` holds at a point, along the path from `start`."""
    return Judge(repeated, play).holds(visited(repeated, play, start))


class Judge:
    """Judges one profile, sharing the work among its paths."""

    def __init__(self, repeated: RepeatedGame, play: MixedPlay) -> None:
        self.repeated, self.play = repeated, play

    def verdicts(self, path: Sequence[int]) -> Verdicts:
        """What needs a point: whether each holds, and the gains."""
        if self.repeated.game.free(RATES):
            return Verdicts(Verdict(None), Verdict(None), Verdict(None))
        one_shot = self._verdict(self._gains(path), ties_fail=False)
        return Verdicts(self.absorbing, self._verdict(self._best_gains(path), ties_fail=False), one_shot)

    def holds(self, path: Sequence[int]) -> tuple[bool, bool, bool]:
        """Only yes or no, which the first gain settles."""
        one_shot = all(gain <= 0 for *_, gain in self._gains(path))
        nash = one_shot and (self._strict or all(gain <= 0 for *_, gain in self._best_gains(path)))
        absorbing = bool(self.absorbing.holds) if self.repeated.weak else nash and self._strict
        return absorbing, nash, one_shot

    @cached_property
    def tables(self) -> list[QTable]:
        return [q_values(self.repeated, self.play, player) for player in self.repeated.game.players]

    def deviations(self, states: Sequence[int] | None = None) -> Iterator[Deviation]:
        for player, table in enumerate(self.tables):
            yield from deviations(self.repeated, player, table, states)

    @cached_property
    def absorbing(self) -> Verdict:
        return self._verdict(self._gains(None), ties_fail=not self.repeated.weak)

    @cached_property
    def _strict(self) -> bool:
        return all(gain < 0 for *_, gain in self._gains(None))

    def _gains(self, states: Sequence[int] | None) -> Iterator[tuple[int, int, int, fmpq]]:
        for player, table in enumerate(self.tables):
            for state in self.repeated.states_in_order(player) if states is None else states:
                row, own, kept = table.numbers(state), table.choice(state), table.kept_number(state)
                yield from ((player, state, a, value - kept) for a, value in enumerate(row) if a != own)

    @cached_property
    def _best_tables(self) -> list[QTable]:
        if self._strict:
            return self.tables
        return [best_response(self.repeated, self.play, player)[1] for player in self.repeated.game.players]

    def _best_gains(self, path: Sequence[int]) -> Iterator[tuple[int, int, int, fmpq]]:
        """What a best response gains from each state, and the action that it opens with."""
        for player, (table, best) in enumerate(zip(self.tables, self._best_tables, strict=True)):
            for state in path:
                # Where the player waits, only noise can lead to a gain that no later state of the path shows.
                if self.repeated.noisy or state in self.repeated.own_labels[player]:
                    row = best.numbers(state)
                    yield player, state, row.index(max(row)), max(row) - table.kept_number(state)

    def _verdict(self, gains: Iterable[tuple[int, int, int, fmpq]], ties_fail: bool) -> Verdict:
        found = list(gains)
        failing = [Violation(p, s, a, fraction(g)) for p, s, a, g in found if g > 0 or (ties_fail and g == 0)]
        failing.sort(key=attrgetter("gain"), reverse=True)
        return Verdict(not failing, fraction(max(g for *_, g in found)) if found else None, tuple(failing))
