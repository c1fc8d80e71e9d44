"""A repeated game at a point as the learners see it: its environment and their views, in arrays of floats."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from enumerator import limits
from enumerator.algebra.polynomials import value_of
from enumerator.errors import InputError
from enumerator.game.game import Game, Outcome
from enumerator.game.sequential import SequentialGame
from enumerator.game.states import tables_of
from enumerator.learning.chance_moves import PayoffLotteries
from enumerator.learning.records import BRANCH, LOTTERY, ROW, Floats, Records
from enumerator.repeated.environments.environment import Flags
from enumerator.repeated.environments.player import WAITS
from enumerator.repeated.game import Integers, RepeatedGame


def check_floats(game: Game, discount: Fraction, lotteries: PayoffLotteries | None) -> None:
    branches = (branch for table in set(tables_of(game)) for lottery in table.lotteries for branch in lottery)
    exact = [[value_of(game.reduce(paid)) for paid in branch.payoffs] for branch in branches]
    exact += [list(map(Fraction, payoffs)) for lottery in lotteries or () for _, *payoffs in lottery]
    if max(abs(payoff) for row in exact for payoff in row) / (1 - discount) > limits.MAGNITUDE or float(discount) == 1:
        raise InputError(
            f"Learners compute in floating point, so discounted payoffs must stay below {limits.MAGNITUDE:g} and delta "
            "below 1 − 1e-16. Rescale the game, or lower delta."
        )
    if any(len(set(own)) > len(set(map(float, own))) == 1 for own in zip(*exact, strict=True)):
        raise InputError("Learners compute in floating point, where a player's payoffs are all equal. Rescale them.")


def offered_actions(repeated: RepeatedGame, player: int) -> Flags:
    """`[digit, action]`."""
    return np.arange(repeated.most_actions[player]) < np.array(repeated.action_counts(player))[:, None]


class Round(NamedTuple):
    """What a step adds to a run's averages. Branches that agree in all of this are counted together."""

    stage: int
    """The game's own state, or in a tree the leaf that was last reached."""
    actions: Outcome
    ends: bool
    """False inside a tree."""
    payoffs: tuple[float, ...]


class _Branch(NamedTuple):
    move: int
    """Counted over the outcomes of all subgames."""
    chance: float
    successor: int
    cooperative: bool
    round: Round


class Arena:
    """Tables here are `[digit, action]`, one for each player. An action that a state lacks has the value −∞."""

    def __init__(
        self, repeated: RepeatedGame, discounts: Sequence[Fraction], lotteries: PayoffLotteries | None = None
    ) -> None:
        self.repeated, self.discounts = repeated, np.array(discounts, dtype=float)
        self.offered = [offered_actions(repeated, player) for player in repeated.game.players]
        self.row_starts = np.cumsum([0, *map(len, self.offered)])
        self._cell_starts = np.cumsum([0, *(offered.size for offered in self.offered)])
        self._move_starts = np.cumsum([0, *(len(subgame.lotteries) for subgame in repeated.environment.subgames)])

        moves, chances, successors, cooperative, rounds = zip(*self._branches(lotteries), strict=True)
        kinds: dict[Round, int] = {}
        self.kinds = np.array([kinds.setdefault(played, len(kinds)) for played in rounds])
        """For each branch, its place in `rounds`."""
        self.rounds = list(kinds)
        _, examples = np.unique(self.kinds, return_index=True)
        self.cooperative = np.array(cooperative)[examples]
        """For each of `rounds`, whether it ends a round in which all cooperate."""
        self.earnings = np.array([(played.ends, *played.payoffs) for played in self.rounds])[self.kinds]
        """For each branch: 1 if it ends a round, and then each player's payoff."""

        self.lotteries = np.zeros(self._move_starts[-1], LOTTERY)
        _, self.lotteries["first"], self.lotteries["branches"] = np.unique(moves, return_index=True, return_counts=True)
        firsts = self.lotteries["first"].astype(np.intp)
        self.bounds = np.concatenate([np.cumsum(own) for own in np.split(np.array(chances), firsts[1:])])
        self._expected = np.add.reduceat(self.earnings[:, 1:] * np.array(chances)[:, None], firsts)

        # A run starts as if a branch had led to its first state, so each state gets one more.
        self.successors = np.array([*successors, *range(repeated.states)])
        self.rows, self.branches = self._row_records(), self._branch_records()

    @property
    def waiting_row(self) -> int:
        return int(self.row_starts[-1])

    def expected_payoffs(self, player: int) -> list[Floats]:
        """For each subgame, with an axis for each player's action."""
        by_subgame = np.split(self._expected[:, player], self._move_starts[1:-1])
        subgames = self.repeated.environment.subgames
        return [payoffs.reshape(subgame.shape) for payoffs, subgame in zip(by_subgame, subgames, strict=True)]

    def tables(self, values: Floats) -> list[Floats]:
        """A session's Q-values, which are the last axis of `values`, split among the players."""
        spans = zip(pairwise(self._cell_starts), self.offered, strict=True)
        return [values[..., low:high].reshape(*values.shape[:-1], *offered.shape) for (low, high), offered in spans]

    def play(self, actions: Integers) -> Integers:
        """The outcome in each state, from an action for each row."""
        return self.repeated.plays([actions[low:high] for low, high in pairwise(self.row_starts)])

    def _branches(self, lotteries: PayoffLotteries | None) -> Iterator[_Branch]:
        repeated, environment, positions = self.repeated, self.repeated.environment, self.repeated.layout.positions
        facing = {subgame: state for state, subgame in enumerate(environment.faced)}
        ends, cooperative = repeated.starts_round.tolist(), repeated.all_cooperating
        for place, subgame in enumerate(environment.subgames):
            for outcome, (lottery, actions) in enumerate(zip(subgame.lotteries, subgame.rounds, strict=True)):
                move = int(self._move_starts[place]) + outcome
                for chance, payoffs, successor in lottery:
                    if isinstance(repeated.game, SequentialGame):
                        # A tree's round shows only in the state that follows it.
                        (stage,), cooperates = positions[successor].rounds[-1], cooperative[successor, 0]
                    else:
                        stage, cooperates = positions[facing[place]].stage, cooperative[facing[place], outcome]
                    if lotteries:
                        draws = [list(map(Fraction, draw)) for draw in lotteries[repeated.game.index(actions)]]
                    else:
                        draws = [list(map(value_of, (chance, *payoffs)))]
                    for share, *paid in draws:
                        played = Round(stage, actions, ends[successor], tuple(map(float, paid)))
                        yield _Branch(move, float(share), successor, bool(cooperates), played)

    def _row_records(self) -> Records:
        rows = np.zeros(self.waiting_row + 1, ROW)
        for offered, row, cell in zip(self.offered, self.row_starts, self._cell_starts, strict=False):
            own = rows[row : row + len(offered)]
            own["first"], own["actions"] = cell + np.arange(len(offered)) * offered.shape[1], offered.sum(axis=1)
        # Before its first move a player has no choice to learn from. That update goes to a spare Q-value.
        rows["first"][-1], rows["rival"][-1] = self._cell_starts[-1], -np.inf
        return rows

    def _branch_records(self) -> Records:
        repeated, count = self.repeated, len(self.kinds)
        records = np.zeros((len(self.successors), len(self.offered)), BRANCH)
        records["payoff"][:count] = self.earnings[:, 1:]
        records["discount"][:count] = np.where(self.earnings[:, :1], self.discounts, 1)
        views = np.array([player.view for player in repeated.players]).T[self.successors]
        records["row"] = np.where(views == WAITS, self.waiting_row, views + self.row_starts[:-1])
        records["outcomes"] = self._move_starts[np.array(repeated.environment.faced)[self.successors], None]
        return records.ravel()
