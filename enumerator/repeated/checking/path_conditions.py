"""Exactly where, among the free parameters, a profile is an equilibrium along a path.

A player cannot gain from the path exactly if some strategy keeps to the profile there, and is a best response in
every state that the player can reach. Off the path, which strategy that is depends on the parameters. Each one that
is tried gives conditions that are necessary: no deviation from the path, followed by it, may gain. They are also
sufficient wherever it is best off the path. So those parts are cut away until it is proved that nothing is left.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from time import monotonic

from enumerator.algebra.conditions import Condition
from enumerator.algebra.polynomials import DELTA, Polynomial, variable
from enumerator.budget import Budget
from enumerator.errors import Undecided
from enumerator.game.game import RATES
from enumerator.markov.chains import reachable
from enumerator.repeated.environments.mixtures import MixedPlay, alternatives
from enumerator.repeated.game import RepeatedGame
from enumerator.repeated.profiles import EVERYWHERE, Domain, make_domain
from enumerator.repeated.values.best_response import best_response
from enumerator.repeated.values.q_values import Deviation, QTable, deviations, q_values, situations
from enumerator.smt.space import Space

_TIMEOUT_SHARE = 1 / 3
_NEAR_ONE = Fraction(99, 100)
"""The patient limit is taken from conditions that are exact for every δ above this."""


def one_shot_domain(
    repeated: RepeatedGame, play: MixedPlay, tables: Sequence[QTable], path: Sequence[int], space: Space
) -> Domain | None:
    """Where no single deviation on the path gains; None if nowhere."""
    by_player = (_deviations(repeated, play, player, table, path) for player, table in enumerate(tables))
    return _domain((deviation.loss for own in by_player for deviation in own), repeated, space)


class NashSearch:
    """All the paths of a profile share a part of the solver's timeout, so that they never hold up a check for long."""

    def __init__(self, repeated: RepeatedGame, play: MixedPlay, tables: Sequence[QTable], budget: Budget) -> None:
        self._repeated, self._play, self._tables, self._whole_budget = repeated, play, tables, budget

    def domain(self, path: Sequence[int]) -> Domain | None:
        """Where no strategy gains from any state of the path; None if nowhere."""
        space = self._space
        try:
            return _domain(self._losses(path), self._repeated, space)
        except Undecided:
            if space.budget.remaining > 0:
                raise
            raise Undecided(
                "the conditions for Nash get a third of --timeout, which was too little. Raise it, name one --start, "
                "or fix more parameters with --at"
            ) from None

    @cached_property
    def _space(self) -> Space:
        whole = self._whole_budget
        seconds = min(_TIMEOUT_SHARE * whole.timeout, whole.check())
        return self._repeated.space(Budget(whole.timeout, seconds, started=monotonic()))

    @cached_property
    def _searched(self) -> tuple[RepeatedGame, Space]:
        """Finitely many conditions for each δ hold in the limit exactly if each of them does."""
        repeated = self._repeated
        if not repeated.game.patient:
            return repeated, self._space
        game = repeated.game.without_rate(DELTA)
        near_one = Condition(variable(game.ring, DELTA) * _NEAR_ONE.denominator - _NEAR_ONE.numerator)
        assumptions = [near_one, *(assumption.condition for assumption in game.constraints(RATES))]
        return replace(repeated, game=game), Space(game.ring, game.free(RATES), assumptions, self._space.budget)

    def _losses(self, path: Sequence[int]) -> Iterable[Polynomial]:
        """None of them is negative exactly where no player can gain."""
        kept = [self._kept(player, path) for player in self._repeated.game.players]
        losses = [
            deviation.loss
            for player, table in enumerate(self._tables)
            for deviation in _deviations(self._repeated, self._play, player, table, kept[player])
        ]
        off_path = [self._off_path(player, states) for player, states in enumerate(kept)]
        needed = _not_negative(losses, self._searched[1]) if any(off_path) else None
        if needed is None:
            yield from losses
            return
        for player, (own, others) in enumerate(zip(kept, off_path, strict=True)):
            needed = self._against_every_return(player, own, others, needed)
        yield from (condition.polynomial for condition in needed)

    def _kept(self, player: int, path: Sequence[int]) -> list[int]:
        """The path, and the states to which noise leads from it. A better action in any of them would gain."""
        repeated, play = self._repeated, self._play
        learner = repeated.players[player]
        if learner.learner == "sarsa" and learner.exploration.is_one():
            return list(path)  # what it intends later has no effect
        next_states = (
            later for state in path for later in repeated.acting[player].prospect(state, play[state]).chances
        )
        onward = reachable(lambda state: repeated.valued[player].prospect(state, play[state]).chances, next_states)
        return list(dict.fromkeys([*path, *onward]))

    def _off_path(self, player: int, kept: Sequence[int]) -> list[int]:
        """The other states that the player can reach."""
        environment, process = self._repeated.environment, self._repeated.valued[player]

        def successors(state: int) -> Iterable[int]:
            for intention in alternatives(environment.subgame(state), self._play[state], player):
                yield from process.prospect(state, intention).chances

        return reachable(successors, kept)[len(kept) :]

    def _against_every_return(
        self, player: int, kept: Sequence[int], off_path: Sequence[int], needed: set[Condition]
    ) -> set[Condition]:
        """`needed`, with the conditions that the player gains by nothing that it can do off the path."""
        repeated, space = self._searched
        pending: list[tuple[tuple[Condition, ...], MixedPlay]] = [((), self._play)]
        while pending and off_path:
            piece, play = pending.pop()
            space.budget.check()
            if not space.feasible(inside := {*piece, *needed}):
                continue
            # Without a rational point, the one improvement that came with the piece is progress enough.
            if piece and (point := _rational_point(inside, space)):
                play, _ = best_response(repeated.at(point), play, player, off_path)
            table = q_values(repeated, play, player)
            more = _not_negative((d.loss for d in _deviations(repeated, play, player, table, kept)), space)
            if more is None:
                return {Condition(space.ring.constant(-1), ">=")}
            needed = needed | more
            improvements = {space.positive(-d.loss): d for d in _deviations(repeated, play, player, table, off_path)}
            if True in improvements:
                improvements = {Condition(space.ring.constant(1)): improvements[True]}
            for gains in sorted(gains for gains in improvements if isinstance(gains, Condition)):
                space.budget.check()
                if space.feasible([*piece, *needed, gains]):
                    pending.append(((*piece, gains), self._improved(play, improvements[gains], off_path)))
                    piece = (*piece, gains.negation)
        return needed

    def _improved(self, play: MixedPlay, deviation: Deviation, off_path: Sequence[int]) -> MixedPlay:
        """The play that takes the deviation in every state off the path that has the same move."""
        player, state, action, *_ = deviation
        by_state, improved = situations(self._repeated, play, player), list(play)
        better = alternatives(self._repeated.environment.subgame(state), play[state], player)[action]
        for other in off_path:
            if (by_state[other], play[other]) == (by_state[state], play[state]):
                improved[other] = better
        return improved


def _deviations(
    repeated: RepeatedGame, play: MixedPlay, player: int, table: QTable, states: Iterable[int]
) -> Iterable[Deviation]:
    """States in which the same move is played share theirs."""
    one_for_each = {(repeated.environment.faced[state], play[state]): state for state in states}
    return deviations(repeated, player, table, one_for_each.values())


def _domain(losses: Iterable[Polynomial], repeated: RepeatedGame, space: Space) -> Domain | None:
    conditions = _not_negative(losses, space)
    if conditions is None or (region := space.region(conditions)) is None:
        return None
    return make_domain(region, repeated.game, space) if space.names else EVERYWHERE


def _not_negative(losses: Iterable[Polynomial], space: Space) -> set[Condition] | None:
    """None if one of them plainly always is."""
    conditions = set()
    for loss in losses:
        space.budget.check()
        if isinstance(condition := space.nonnegative(loss), Condition):
            conditions.add(condition)
        elif not condition:
            return None
    return conditions


def _rational_point(conditions: set[Condition], space: Space) -> dict[str, Fraction] | None:
    if samples := space.cloud.satisfying(conditions):
        return space.cloud.first(samples)
    point = {name: value for name, value in space.witness(conditions).items() if isinstance(value, Fraction)}
    return point if len(point) == len(space.names) else None
