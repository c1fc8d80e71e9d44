"""Three notions of equilibrium for one profile, which learned policies often tell apart.

- absorbing: in every state, every deviation is strictly worse.
- Nash on the path: from the states that play visits, no other strategy gains.
- one-shot on the path: in the states that play visits, no single deviation gains.

Each implies the next. Gains are in discounted payoff, and a tie fails only the first.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from flint import fmpq

from enumerator import limits
from enumerator.algebra.conditions import Condition, Relation
from enumerator.algebra.intervals import Interval, solve
from enumerator.algebra.polynomials import DELTA, fraction, variable
from enumerator.algebra.ratios import Ratio
from enumerator.repeated.best_response import best_response
from enumerator.repeated.cycles import walk
from enumerator.repeated.game import Play, RepeatedGame
from enumerator.repeated.q_values import Deviation, QTable, deviations, q_values

NOTIONS = ("absorbing", "nash_on_path", "one_shot_on_path")


class Violation(NamedTuple):
    """An action that is no worse than the profile's own. `state` is in player 1's view; players count from 0."""

    player: int
    state: int
    action: int
    gain: Fraction | Ratio


@dataclass(frozen=True)
class Verdict:
    holds: bool | None
    """None while δ is free."""
    largest_gain: Fraction | None = None
    """Over all deviations, so it is negative where each one loses."""
    violations: tuple[Violation, ...] = ()
    discounts: tuple[Interval, ...] | None = None
    """Every δ at which it holds, where that was computed."""


class Verdicts(NamedTuple):
    absorbing: Verdict
    nash_on_path: Verdict
    one_shot_on_path: Verdict


def judge(repeated: RepeatedGame, play: Play, start: int) -> Verdicts:
    """At a point, along the path from `start`."""
    return Judge(repeated, play).verdicts(walk(repeated, play, start)[0])


class Judge:
    """Judges one profile at numeric payoffs and ε. Its paths share the work."""

    def __init__(self, repeated: RepeatedGame, play: Play) -> None:
        self.repeated, self.play = repeated, play

    def verdicts(self, path: Sequence[int]) -> Verdicts:
        if not self.repeated.discount.is_constant():
            return Verdicts(Verdict(None), Verdict(None), Verdict(None))
        one_shot = self._verdict(self._gains(path), ties_fail=False)
        return Verdicts(self._absorbing, self._verdict(self._best_gains(path), ties_fail=False), one_shot)

    def with_discounts(self, path: Sequence[int]) -> Verdicts:
        """The verdicts, the first and third with their sets of δ unless exploration makes those too large."""
        absorbing, nash, one_shot = self.verdicts(path)
        if self.repeated.exploration.is_zero() or self.repeated.states <= limits.EXPLORING_STATES:
            absorbing = replace(absorbing, discounts=self._absorbing_discounts)
            one_shot = replace(one_shot, discounts=self._discounts(path, ">="))
        return Verdicts(absorbing, nash, one_shot)

    @cached_property
    def tables(self) -> list[QTable]:
        return [q_values(self.repeated, self.play, player) for player in self.repeated.game.players]

    @cached_property
    def _absorbing(self) -> Verdict:
        return self._verdict(self._gains(None), ties_fail=True)

    def _gains(self, states: Sequence[int] | None) -> Iterator[tuple[int, int, int, fmpq]]:
        for d in _all_deviations(self.repeated, self.play, self.tables, states):
            yield d.player, d.state, d.action, d.taken.number - d.kept.number

    @cached_property
    def _best_tables(self) -> list[QTable]:
        if self._absorbing.holds:
            return self.tables
        return [best_response(self.repeated, self.play, player)[1] for player in self.repeated.game.players]

    def _best_gains(self, path: Sequence[int]) -> Iterator[tuple[int, int, int, fmpq]]:
        """What a best response gains from each state, and the action that it opens with."""
        for player, (table, best) in enumerate(zip(self.tables, self._best_tables, strict=True)):
            for state in path:
                row = [value.number for value in best[state]]
                own = self.repeated.game.outcomes[self.play[state]][player]
                yield player, state, row.index(max(row)), max(row) - table[state][own].number

    def _verdict(self, gains: Iterable[tuple[int, int, int, fmpq]], ties_fail: bool) -> Verdict:
        found, horizon = list(gains), 1 / (1 - self.repeated.discount.leading_coefficient())
        violations = tuple(
            Violation(player, state, action, fraction(gain * horizon))
            for player, state, action, gain in found
            if gain > 0 or (ties_fail and gain == 0)
        )
        largest = fraction(max(gain for *_, gain in found) * horizon) if found else None
        return Verdict(not violations, largest, violations)

    @cached_property
    def _any_discount(self) -> "Judge":
        game = self.repeated.game
        freed = replace(game, bound={name: image for name, image in game.bound.items() if name != DELTA})
        return Judge(replace(self.repeated, game=freed), self.play)

    @cached_property
    def _absorbing_discounts(self) -> tuple[Interval, ...]:
        return self._discounts(None, ">")

    def _discounts(self, states: Sequence[int] | None, relation: Relation) -> tuple[Interval, ...]:
        free, delta = self._any_discount, variable(self.repeated.game.ring, DELTA)

        def conditions() -> Iterator[Condition]:
            yield from (Condition(delta), Condition(1 - delta))
            for deviation in _all_deviations(free.repeated, self.play, free.tables, states):
                yield Condition(deviation.loss, relation)

        return tuple(solve(DELTA, conditions()))


def _all_deviations(
    repeated: RepeatedGame, play: Play, tables: Sequence[QTable], states: Sequence[int] | None
) -> Iterator[Deviation]:
    for player, table in enumerate(tables):
        yield from deviations(repeated, play, player, table, states)
