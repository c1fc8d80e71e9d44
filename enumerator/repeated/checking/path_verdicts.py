"""The three verdicts on a path, each with all that can be said of it: its gains, its conditions and its set of δ."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial

from enumerator import limits
from enumerator.algebra.conditions import Condition, Relation
from enumerator.algebra.intervals import Interval, solve
from enumerator.algebra.polynomials import DELTA, variable
from enumerator.errors import Undecided
from enumerator.game.game import RATES
from enumerator.repeated.checking.path_conditions import NashSearch, one_shot_domain
from enumerator.repeated.checking.verdicts import Judge, Verdict, Verdicts
from enumerator.repeated.environments.mixtures import is_mixed
from enumerator.repeated.game import RepeatedGame
from enumerator.repeated.profiles import EVERYWHERE, Domain
from enumerator.smt.space import Space

_Question = Callable[[Sequence[int]], Domain | None]


def decided(domain: Domain | None, repeated: RepeatedGame) -> Verdict:
    """The verdict that holds on this domain, or nowhere."""
    conditions = domain.conditions if domain else (Condition(repeated.game.ring.constant(0)),)
    return Verdict(None if repeated.free else bool(domain), domain=domain, conditions=conditions)


class PathJudge:
    def __init__(self, judge: Judge, absorbing: Verdict, space: Space) -> None:
        """`absorbing` has been decided, and is the same for every path."""
        self.judge, self._repeated, self._absorbing, self._space = judge, judge.repeated, absorbing, space

    def verdicts(self, path: Sequence[int]) -> Verdicts:
        repeated = self._repeated
        if repeated.game.free(RATES):
            once = partial(one_shot_domain, repeated, self.judge.play, self.judge.tables, space=self._space)
            absorbing, one_shot = self._absorbing, self._asked(once, path)
            nash = self._asked(self._search.domain, path) if one_shot.domain or one_shot.undecided else one_shot
        else:
            absorbing, nash, one_shot = map(self._at_a_point, self.judge.verdicts(path))
        if self._only_discount and (repeated.states <= limits.EXPLORING_STATES or self._certain):
            absorbing = replace(absorbing, discounts=self._absorbing_discounts)
            one_shot = replace(one_shot, discounts=self._discounts(path, ">="))
            nash = replace(nash, discounts=self._nash_discounts(path, nash))
        return Verdicts(absorbing, nash, one_shot)

    def _at_a_point(self, verdict: Verdict) -> Verdict:
        domain = EVERYWHERE if verdict.holds else None
        return replace(verdict, domain=domain, conditions=decided(domain, self._repeated).conditions)

    def _asked(self, question: _Question, path: Sequence[int]) -> Verdict:
        try:
            return decided(question(path), self._repeated)
        except Undecided as reason:
            return Verdict(None, undecided=str(reason))

    @cached_property
    def _search(self) -> NashSearch:
        return NashSearch(self._repeated, self.judge.play, self.judge.tables, self._space.budget)

    @cached_property
    def _only_discount(self) -> bool:
        game = self._repeated.game
        return set(game.free(RATES)) <= {DELTA} and DELTA not in game.unequal

    @cached_property
    def _certain(self) -> bool:
        return self._repeated.valued[0].deterministic and not is_mixed(self.judge.play)

    @cached_property
    def _any_discount(self) -> Judge:
        game = self._repeated.game
        if DELTA in self._repeated.free and not game.assumptions:
            return self.judge
        return Judge(replace(self._repeated, game=replace(game.without_rate(DELTA), assumptions=())), self.judge.play)

    @cached_property
    def _search_on_discount(self) -> NashSearch:
        judge = self._any_discount
        return NashSearch(judge.repeated, judge.play, judge.tables, self._space.budget)

    @cached_property
    def _absorbing_discounts(self) -> tuple[Interval, ...]:
        return self._discounts(None, ">=" if self._repeated.weak else ">")

    def _nash_discounts(self, path: Sequence[int], nash: Verdict) -> tuple[Interval, ...] | None:
        """A search over δ is too long to add to a check at one δ, unless the states are few."""
        if DELTA not in self._repeated.free and self._repeated.states > limits.EXPLORING_STATES:
            return None
        if self._any_discount is not self.judge:
            nash = self._asked(self._search_on_discount.domain, path)
        return None if nash.undecided else nash.domain.solved.intervals if nash.domain else ()

    def _discounts(self, states: Sequence[int] | None, relation: Relation) -> tuple[Interval, ...]:
        delta = variable(self._repeated.game.ring, DELTA)

        def conditions() -> Iterator[Condition]:
            yield from (Condition(delta), Condition(1 - delta))
            for deviation in self._any_discount.deviations(states):
                yield Condition(deviation.loss, relation)

        return tuple(solve(DELTA, conditions()))
