"""Where play ends when nobody explores or errs: in a cycle, or with random transitions in a recurrent class."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import compress
from typing import cast

from enumerator.algebra.polynomials import Polynomial
from enumerator.algebra.quantities import Quantity, quantity
from enumerator.algebra.ratios import Ratio
from enumerator.game.sequential import SequentialGame
from enumerator.game.sources.pricing import profit_gain, profit_scale
from enumerator.markov.chains import Successors, class_weights, reachable, recurrent_classes
from enumerator.markov.walks import cycles, lasso
from enumerator.repeated.environments.mixtures import Intention, MixedPlay, is_mixed, lottery_of, outcomes_of
from enumerator.repeated.game import Play, RepeatedGame
from enumerator.repeated.process import expected
from enumerator.repeated.values.state_values import check_chain_size

PartialPlay = MixedPlay | Mapping[int, int]
"""The intention in each state that is asked about, and in all that it leads to."""


@dataclass(frozen=True, eq=False)
class Cycle:
    outcomes: tuple[int, ...]
    """The actions in force, as places in the game's `outcomes`, or a tree's leaves. Equal cycles start alike."""
    labels: tuple[str, ...]
    payoffs: tuple[Quantity, ...]
    """Each player's long-run average."""
    profit_gain: Fraction | None
    """Δ, in a pricing game."""
    shares: tuple[Quantity, ...] | None = None
    """Where play is random, the rounds follow in no fixed order, and each has this share of the time."""


def walk(repeated: RepeatedGame, play: Play | Mapping[int, int], state: int) -> tuple[list[int], int]:
    """Where transitions are certain: the states that play visits, and the position at which their cycle begins."""
    return lasso(lambda visited: repeated.successor(visited, play[visited]), state)


def visited(repeated: RepeatedGame, play: PartialPlay, state: int) -> list[int]:
    """The states that play can visit from `state`, nearest first."""
    return reachable(_successors(repeated, play), [state])


def state_cycles(repeated: RepeatedGame, play: PartialPlay, starts: Iterable[int]) -> list[list[int]]:
    """The cycles of states, or the recurrent classes, that are reached from `starts`."""
    if not repeated.environment.deterministic:
        return recurrent_classes(_successors(repeated, play), starts)
    if isinstance(play, Sequence) and is_mixed(play):
        # A class in which nobody mixes is a cycle, whose states come in their order.
        return [visited(repeated, play, first) for first, *_ in recurrent_classes(_successors(repeated, play), starts)]
    pure = cast(Play, play)
    return cycles(lambda state: repeated.successor(state, pure[state]), starts)


class CycleTable:
    """Finds the cycles of plays. Profiles share few cycles, so each is built once."""

    def __init__(self, repeated: RepeatedGame) -> None:
        self._repeated = repeated
        self._by_moves: dict[tuple[tuple[int, Intention], ...], Cycle] = {}
        self._distinct: dict[object, Cycle] = {}

    def of(self, play: PartialPlay, starts: Iterable[int] | None = None) -> tuple[Cycle, ...]:
        """Those that are reached from `starts`, by default from anywhere. The shortest come first."""
        found = state_cycles(self._repeated, play, range(len(play)) if starts is None else starts)
        distinct = {self.through(states, play) for states in found}
        return tuple(sorted(distinct, key=lambda cycle: (len(cycle.outcomes), cycle.outcomes, cycle.labels)))

    def through(self, states: Sequence[int], play: PartialPlay) -> Cycle:
        """For one of `state_cycles`."""
        start = states.index(min(states))
        moves = tuple((state, play[state]) for state in (*states[start:], *states[:start]))
        if moves not in self._by_moves:
            if self._repeated.environment.deterministic and not is_mixed([intention for _, intention in moves]):
                cycle = _cycle(self._repeated, cast(Sequence[tuple[int, int]], moves))
            else:
                cycle = _recurrent_class(self._repeated, moves)
            key = cycle.outcomes, cycle.labels, cycle.payoffs, cycle.shares
            self._by_moves[moves] = self._distinct.setdefault(key, cycle)
        return self._by_moves[moves]


def _successors(repeated: RepeatedGame, play: PartialPlay) -> Successors:
    return lambda state: [branch.successor for branch in lottery_of(repeated.environment.subgame(state), play[state])]


def _cycle(repeated: RepeatedGame, moves: Sequence[tuple[int, int]]) -> Cycle:
    rounds = [_round(repeated, *move) for move in moves if repeated.starts_round[move[0]]]
    rotations = {(*rounds[shift:], *rounds[:shift]) for shift in range(len(rounds))}
    # When players move in turn, the rounds can repeat sooner than the states do.
    _, outcomes, labels = zip(*min(rotations)[: len(rotations)], strict=True)
    payoffs = _average(repeated, moves, [repeated.game.ring.constant(1)] * len(moves))
    return Cycle(outcomes, labels, payoffs, _profit_gain(repeated, payoffs))


def _recurrent_class(repeated: RepeatedGame, intentions: Sequence[tuple[int, Intention]]) -> Cycle:
    environment = repeated.environment
    if not environment.numeric:
        check_chain_size(len(intentions), numeric=False)
    chain = {state: expected(lottery_of(environment.subgame(state), own), 0).chances for state, own in intentions}
    by_move = {
        (state, outcome): weight * chance
        for (state, intention), weight in zip(intentions, class_weights(chain, list(chain)), strict=True)
        for outcome, chance in outcomes_of(environment.subgame(state), intention).items()
    }
    moves, weights = list(by_move), list(by_move.values())
    by_round: dict[tuple[int, int, str], Polynomial] = {}
    for move, weight in zip(moves, weights, strict=True):
        if repeated.starts_round[move[0]]:
            played = _round(repeated, *move)
            by_round[played] = by_round.get(played, 0) + weight
    total, rounds = sum(by_round.values(), weights[0] * 0), sorted(by_round)
    shares = tuple(quantity(Ratio(by_round[played], total), environment.numeric) for played in rounds)
    _, outcomes, labels = zip(*rounds, strict=True)
    payoffs = _average(repeated, moves, weights)
    return Cycle(outcomes, labels, payoffs, _profit_gain(repeated, payoffs), shares)


def _round(repeated: RepeatedGame, state: int, outcome: int) -> tuple[int, int, str]:
    """What tells rounds apart, and orders them: the game's own state, the actions in force, and the label."""
    if isinstance(repeated.game, SequentialGame):
        (leaf,) = repeated.layout.positions[state].rounds[-1]
        return 0, leaf, repeated.game.leaves[leaf]
    stage = 0 if repeated.turns else repeated.layout.positions[state].stage
    actions = repeated.environment.subgame(state).rounds[outcome]
    return stage, repeated.game.index(actions), repeated.play_label(state, outcome)


def _average(
    repeated: RepeatedGame, moves: Sequence[tuple[int, int]], weights: Sequence[Polynomial]
) -> tuple[Quantity, ...]:
    lotteries = [repeated.environment.subgame(state).lotteries[outcome] for state, outcome in moves]
    zero, averages = weights[0] * 0, []
    rounds = sum(compress(weights, repeated.starts_round[[state for state, _ in moves]]), zero)
    for player in repeated.game.players:
        earned = (weight * expected(lottery, player).reward for weight, lottery in zip(weights, lotteries, strict=True))
        averages.append(quantity(Ratio(sum(earned, zero), rounds), repeated.numeric))
    return tuple(averages)


def _profit_gain(repeated: RepeatedGame, payoffs: Sequence[Quantity]) -> Fraction | None:
    numbers = [payoff for payoff in payoffs if isinstance(payoff, Fraction)]
    return profit_gain(repeated.game, numbers) if numbers and profit_scale(repeated.game) else None
