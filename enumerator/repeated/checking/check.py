"""Everything about one profile: its Q-values, where it is absorbing, and what breaks it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import ceil, lcm, log10
from typing import Literal

import numpy as np

from enumerator import limits
from enumerator.algebra.conditions import Condition
from enumerator.algebra.intervals import narrow
from enumerator.algebra.polynomials import EPSILON, fraction
from enumerator.algebra.quantities import Quantity, quantity
from enumerator.algebra.ratios import Ratio
from enumerator.errors import InputError, Undecided
from enumerator.game.game import RATES
from enumerator.repeated.checking.path_verdicts import PathJudge, decided
from enumerator.repeated.checking.punishment import Forced, Punishment, punishment
from enumerator.repeated.checking.verdicts import Judge, Verdict, Verdicts, Violation
from enumerator.repeated.environments.mixtures import MixedPlay, MixedStrategy, Mixture, is_mixed, outcomes_of
from enumerator.repeated.game import RepeatedGame
from enumerator.repeated.notation.strategies import write_mixed_strategy
from enumerator.repeated.play.classes import symmetry
from enumerator.repeated.play.cycles import Cycle, CycleTable, state_cycles, visited
from enumerator.repeated.play.long_run import LongRun
from enumerator.repeated.play.state_graph import Graph, state_graph
from enumerator.repeated.play.stationary import limit_distribution, stationary, stationary_in_epsilon
from enumerator.repeated.profiles import EVERYWHERE, Domain, UndecidedProfile, make_domain
from enumerator.repeated.values.q_values import Deviation, total
from enumerator.smt.space import Space

_ADVICE = "Fix some parameters with --at, or raise --max-time."


@dataclass(frozen=True)
class Path:
    """The play from one state."""

    states: tuple[int, ...]
    cycles: tuple[Cycle, ...]
    """Where it ends. Only random transitions or mixing can give more than one."""
    verdicts: Verdicts
    punishment: Punishment | None

    @property
    def cycle(self) -> Cycle:
        return self.cycles[0]


@dataclass(frozen=True)
class Check:
    judge: Judge
    strategies: tuple[str, ...]
    symmetry: str | None
    domain: Domain | None
    """Where the profile is absorbing; None if nowhere, or if that is undecided."""
    violations: tuple[Violation, ...]
    """Each gains everywhere, or ties where ties fail. If they are `joint`, at least one does at each point."""
    joint: bool
    paths: tuple[Path, ...]
    verdicts: Verdicts
    """Over all the paths."""
    undecided: tuple[UndecidedProfile, ...]

    @property
    def repeated(self) -> RepeatedGame:
        return self.judge.repeated

    @property
    def play(self) -> MixedPlay:
        return self.judge.play

    @cached_property
    def mixed(self) -> bool:
        return is_mixed(self.play)

    @property
    def complete(self) -> bool:
        return not self.undecided

    @property
    def verdict(self) -> Literal["always", "sometimes", "never"] | None:
        if self.undecided:
            return None
        return "never" if self.domain is None else "sometimes" if self.domain.conditions else "always"

    @property
    def conditions(self) -> tuple[Condition, ...] | None:
        """An empty list would mean always, so never is `0 > 0`."""
        return self.verdicts.absorbing.conditions

    @cached_property
    def q_values(self) -> tuple[dict[str, dict[str, Quantity]], ...]:
        """By player, then state in the player's own view, then action."""
        subgame = self.repeated.environment.subgame
        return tuple(
            {
                label: dict(zip(subgame(state).actions[player], self.q_row(player, state), strict=True))
                for state, label in labels.items()
            }
            for player, labels in enumerate(self.repeated.own_labels)
        )

    def to_networkx(self) -> Graph:
        """Where play goes from each state."""
        return state_graph(self.repeated, self.play)

    def q_row(self, player: int, state: int) -> Sequence[Quantity]:
        table = self.judge.tables[player]
        if self.repeated.game.free(RATES):
            return [total(value, self.repeated.players[player].discount) for value in table[state]]
        return list(map(fraction, table.numbers(state)))

    @cached_property
    def stationary_limit(self) -> dict[str, Quantity]:
        """Each state's share as the noise vanishes."""
        return dict(zip(self.repeated.layout.names, limit_distribution(self.repeated, self.play), strict=True))

    @cached_property
    def stationary_in_epsilon(self) -> dict[str, Ratio] | None:
        """In closed form, for few states, and for players who share one ε and do not err."""
        game = self.repeated.game
        if self.repeated.states > limits.EXPLORING_STATES or game.error_rate or EPSILON in game.unequal:
            return None
        return dict(zip(self.repeated.layout.names, stationary_in_epsilon(self.repeated, self.play), strict=True))

    @cached_property
    def stationary(self) -> Mapping[str, Quantity]:
        """At the game's own ε and error rate, which is the limit when those are 0."""
        repeated = self.repeated
        if not repeated.noisy:
            return self.stationary_limit
        shares = (quantity(share, repeated.numeric_noise) for share in stationary(repeated.realised[0], self.play))
        return dict(zip(repeated.layout.names, shares, strict=True))

    @cached_property
    def payoffs(self) -> tuple[Quantity, ...]:
        """Each player's average for one round in the `stationary` distribution, noise included."""
        return self._long_run.payoffs()

    @cached_property
    def cooperation_rates(self) -> tuple[Quantity, ...] | None:
        """How often each player cooperates in the `stationary` distribution, noise included."""
        return self._long_run.cooperation_rates()

    @cached_property
    def _long_run(self) -> LongRun:
        return LongRun(self.repeated, self.play, self.stationary.values())

    @cached_property
    def cooperation(self) -> Fraction | None:
        if self.repeated.cooperate is None:
            return None
        return LongRun(self.repeated, self.play, self.stationary_limit.values()).cooperation()


def check(
    repeated: RepeatedGame,
    space: Space,
    profile: Sequence[MixedStrategy],
    start: int | None = None,
    forced: Forced | None = None,
) -> Check:
    """Judge the path from `start`, or else every cycle; `forced` adds the play after a deviation on each."""
    if repeated.states > limits.CHECKED_STATES:
        raise InputError(
            f"There are {repeated.states:,} states, and `check` takes {limits.CHECKED_STATES:,}. Lower --memory."
        )
    play = repeated.mixed_play(profile)
    _check_mixing(repeated, play)
    judge = Judge(repeated, play)
    strategies = tuple(write_mixed_strategy(strategy, repeated, player) for player, strategy in enumerate(profile))
    undecided = []
    try:
        domain, violations, joint = _decide(judge, space)
    except Undecided as reason:
        domain, violations, joint = None, (), False
        undecided.append(UndecidedProfile(strategies, str(reason)))
    starts = [start] if start is not None else sorted(map(min, state_cycles(repeated, play, range(len(play)))))
    absorbing = Verdict(None, undecided=undecided[0].reason) if undecided else decided(domain, repeated)
    on_paths = PathJudge(judge, absorbing, space)
    paths = tuple(_path(on_paths, state, forced) for state in space.budget.track("Judging paths", starts))
    return Check(
        judge,
        strategies,
        _symmetry(repeated, play, profile),
        domain,
        violations,
        joint,
        paths,
        _over_all(paths, on_paths),
        tuple(undecided),
    )


def _check_mixing(repeated: RepeatedGame, play: MixedPlay) -> None:
    """An exact value has about as many digits as the denominators of all the states together."""
    outcomes = digits = 0
    for state, intention in enumerate(play):
        if isinstance(intention, Mixture):
            chances = outcomes_of(repeated.environment.subgame(state), intention).values()
            outcomes += len(chances)
            digits += ceil(log10(lcm(*(int(chance.q) for chance in chances))))
        if outcomes * digits > limits.MIXED_WORK:
            raise InputError(
                "This mixed profile is too large to judge exactly: the outcomes that it draws, times the digits of "
                f"their denominators, pass the limit of {limits.MIXED_WORK:,}. Give shorter fractions and fewer "
                "actions in each state, or add --greedy to judge the likeliest action of each row."
            )


def _symmetry(repeated: RepeatedGame, play: MixedPlay, profile: Sequence[MixedStrategy]) -> str | None:
    if repeated.symmetric and is_mixed(play):
        return "Sym" if len(set(profile)) == 1 else "Asym"
    classes, places = symmetry(repeated, np.array([play]))
    return classes[int(places[0])]


def _decide(judge: Judge, space: Space) -> tuple[Domain | None, tuple[Violation, ...], bool]:
    """The domain, or else the deviations that rule it out and whether they do so only together."""
    if not judge.repeated.game.free(RATES):
        return EVERYWHERE if judge.absorbing.holds else None, judge.absorbing.violations, False
    sources: dict[Condition, Deviation] = {}
    broken = []
    holds_where = space.nonnegative if judge.repeated.weak else space.positive
    for deviation in space.budget.track("Comparing Q-values", list(judge.deviations()), _ADVICE):
        condition = holds_where(deviation.loss)
        if isinstance(condition, Condition) and space.feasible([condition]):
            sources.setdefault(condition, deviation)
        elif condition is not True:
            broken.append(deviation)
    if broken:
        return None, _violations(broken, judge.repeated), False
    conditions = sorted(sources)
    if len(space.names) == 1 and not judge.repeated.game.patient:
        # Root isolation discards most conditions far sooner than the solver would.
        conditions = [c for c in narrow(space.names[0], [*space.assumptions, *conditions])[1] if c in sources]
    if region := space.region(conditions):
        return make_domain(region, judge.repeated.game, space), (), False
    return None, _violations([sources[c] for c in sorted(space.conflict(conditions) or ())], judge.repeated), True


def _violations(deviations: list[Deviation], repeated: RepeatedGame) -> tuple[Violation, ...]:
    return tuple(Violation(d.player, d.state, d.action, d.gain(repeated)) for d in deviations)


def _over_all(paths: Sequence[Path], on_paths: PathJudge) -> Verdicts:
    if len(paths) == 1:
        return paths[0].verdicts
    together = on_paths.verdicts([state for path in paths for state in path.states])
    if not together.nash_on_path.undecided:
        return together
    # One path on which it is proved never to hold settles what the search left open.
    own = (path.verdicts.nash_on_path for path in paths)
    return together._replace(
        nash_on_path=next((v for v in own if v.conditions and not v.domain), together.nash_on_path)
    )


def _path(on_paths: PathJudge, start: int, forced: Forced | None) -> Path:
    judge = on_paths.judge
    repeated, play = judge.repeated, judge.play
    states = visited(repeated, play, start)
    return Path(
        tuple(states),
        CycleTable(repeated).of(play, [start]),
        on_paths.verdicts(states),
        forced and punishment(repeated, play, start, forced, judge.tables[forced.player]),
    )
