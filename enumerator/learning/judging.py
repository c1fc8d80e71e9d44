"""What the exact methods say of one run's final strategies."""

from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from enumerator.algebra.polynomials import value_of
from enumerator.game.sources.pricing import profit_gain
from enumerator.learning.q_loss import q_loss
from enumerator.markov.chains import long_run_shares
from enumerator.repeated.checking.verdicts import NOTIONS, holds
from enumerator.repeated.game import Play, RepeatedGame
from enumerator.repeated.play.cycles import Cycle, CycleTable, state_cycles, visited, walk
from enumerator.repeated.process import expected


class FinalPlay(NamedTuple):
    """Where the final strategies lead from the last state, if nobody explores or errs."""

    cycle: Cycle
    """With random transitions a recurrent class: the likeliest, if play can end in several."""
    shares: dict[int, Fraction]
    """Of the time, for each state that has any."""
    payoffs: tuple[Fraction, ...]
    cooperation: Fraction
    profit_gain: Fraction | None


@lru_cache(maxsize=1024)
def judgement(repeated: RepeatedGame, play: tuple[int, ...], state: int) -> dict[str, Any]:
    """The three verdicts and the Q-loss, as JSON."""
    return dict(zip(NOTIONS, holds(repeated, play, state), strict=True)) | {"q_loss": q_loss(repeated, play, state)}


class FinalPlays:
    """Runs share few cycles, so each is valued once."""

    def __init__(self, repeated: RepeatedGame) -> None:
        self._repeated, self._cycles = repeated, CycleTable(repeated)
        self._known: dict[frozenset[tuple[int, int]], FinalPlay] = {}

    def of(self, play: Play, start: int) -> FinalPlay:
        classes = state_cycles(self._repeated, play, [start])
        deciding = classes[0] if len(classes) == 1 else [*visited(self._repeated, play, start)]
        key = frozenset((state, play[state]) for state in deciding)
        if len(classes) > 1 or key not in self._known:
            self._known[key] = self._valued(play, classes, self._shares(play, deciding))
        return self._known[key]

    def outcomes(self, play: Play, start: int) -> tuple[int, ...]:
        """Those of the cycle. Where a state is just the last rounds, they start where play enters it."""
        if not (self._repeated.sees_rounds and self._repeated.environment.deterministic):
            return self.of(play, start).cycle.outcomes
        states, entry = walk(self._repeated, play, start)
        return tuple(play[state] for state in states[entry:])

    def _shares(self, play: Play, states: list[int]) -> dict[int, Fraction]:
        """From the first of `states`, which cannot be left."""
        environment = self._repeated.environment
        if environment.deterministic:
            return dict.fromkeys(states, Fraction(1, len(states)))
        places = {state: place for place, state in enumerate(states)}
        rows = (expected(environment.subgame(state).lotteries[play[state]], 0).chances for state in states)
        shares = long_run_shares([{places[to]: chance for to, chance in row.items()} for row in rows], 0)
        return {state: share.at({}) for state, share in zip(states, shares, strict=True) if share.numerator}

    def _valued(self, play: Play, classes: list[list[int]], shares: dict[int, Fraction]) -> FinalPlay:
        repeated = self._repeated
        cycles = [self._cycles.through(states, play) for states in classes]
        arrivals = [sum((shares[state] for state in states), Fraction()) for states in classes]
        earned, cooperation = [Fraction()] * len(repeated.players), Fraction()
        for states, arrival in zip(classes, arrivals, strict=True):
            # Averages are for one round, and a tree's round takes several steps.
            scale = arrival / sum(shares[state] for state in states if repeated.starts_round[state])
            for state in states:
                lottery, weight = repeated.environment.subgame(state).lotteries[play[state]], scale * shares[state]
                earned = [own + weight * value_of(expected(lottery, p).reward) for p, own in enumerate(earned)]
                cooperation += weight * bool(repeated.all_cooperating[state, play[state]])
        likeliest = cycles[arrivals.index(max(arrivals))]
        return FinalPlay(likeliest, shares, tuple(earned), cooperation, profit_gain(repeated.game, earned))
