"""The session that a run starts from: its learners, their first Q-values and strategies, and its first state."""

from collections.abc import Sequence
from functools import cached_property
from math import exp, sqrt

import numpy as np

from enumerator.algebra.polynomials import value_of
from enumerator.learning.arena import Arena
from enumerator.learning.curves import window_ends
from enumerator.learning.records import LEARNER, Features, Floats, Records, Session
from enumerator.learning.settings import Settings
from enumerator.repeated.game import Integers
from enumerator.repeated.values.q_values import q_values


class Starter:
    """Makes the sessions of one experiment.

    `start` is the first play, if it is not left to the Q-values. `saved` has a table for each player who brings one.
    """

    def __init__(
        self,
        arena: Arena,
        learners: Sequence[Settings],
        start: Sequence[int] | None = None,
        saved: Sequence[Floats | None] = (),
    ) -> None:
        self.arena, self.learners, self._start, self._saved = arena, learners, start, saved
        self._batch = learners[0].algorithm == "batch"
        self.window_ends = list(window_ends(learners))
        self._records = self._learner_records()
        self._values = [
            [payoffs / (1 - discount) for payoffs in arena.expected_payoffs(player)]
            for player, discount in enumerate(arena.discounts)
        ]
        self._fixed = list(map(self._fixed_table, range(len(learners))))

    @cached_property
    def step_cost(self) -> int:
        """The most values that one step reads."""
        actions = sum(self.arena.repeated.most_actions)
        branches = int(self.arena.lotteries["branches"].max()) - 1
        if self._records["synchronous"].any():
            return actions * (1 + branches + actions * bool(self.features.sarsa))
        return actions + branches

    @cached_property
    def features(self) -> Features:
        arena, records = self.arena, self._records
        waits = (arena.branches["row"] == arena.waiting_row).any()
        ties, synchronous = records["random_ties"].any() and not self._batch, records["synchronous"].any()
        needed = (
            self.learners[0].algorithm == "boltzmann",
            self._batch,
            any(settings.decay for settings in self.learners),
            records["expects"].any(),
            waits,
            len(arena.lotteries) < len(arena.bounds),
            (arena.rows["actions"][: arena.waiting_row] == 2).all() and not (waits or ties),
            ties,
            records["error"].any(),
            synchronous,
        )
        return Features(*(bool(flag) or None for flag in needed))

    def session(self, random: np.random.Generator) -> Session:
        """From a uniformly random state."""
        arena = self.arena
        tables = [
            np.where(offered, self._drawn_table(player, random) if fixed is None else fixed, -np.inf)
            for player, (offered, fixed) in enumerate(zip(arena.offered, self._fixed, strict=True))
        ]
        strategies = [self._first_strategy(player, table, random) for player, table in enumerate(tables)]
        rows = arena.rows.copy()
        owned, ordered = rows[: arena.waiting_row], [np.sort(table, axis=1) for table in tables]
        owned["best"] = np.concatenate([values[:, -1] for values in ordered])
        owned["rival"] = np.concatenate([values[:, :-1].max(axis=1, initial=-np.inf) for values in ordered])
        owned["greedy"] = np.concatenate([table.argmax(axis=1) for table in tables])
        owned["acting"] = np.concatenate(strategies)
        q = np.concatenate([*(table.ravel() for table in tables), [0.0]])
        position = random.integers(2**64, size=5, dtype=np.uint64)
        position[0] = (len(arena.kinds) + random.integers(arena.repeated.states)) * len(tables)
        return Session(
            tuple(arena.repeated.most_actions),
            self._records.copy(),
            rows,
            q,
            arena.branches.copy(),
            position,
            arena.lotteries,
            arena.bounds,
            visits=np.zeros_like(q),
            acting_q=q.copy(),
            previous=rows["acting"].copy(),
        )

    def _learner_records(self) -> Records:
        records = np.zeros(len(self.learners), LEARNER)
        for player, (record, settings) in enumerate(zip(records, self.learners, strict=True)):
            record["alpha"], record["tau"], record["inertia"] = settings.alpha, settings.tau, settings.inertia
            record["rate"] = 0 if self._batch else settings.alpha
            # Without a cap on α/x, one lucky reward for a rare action would throw the learner far from the flow.
            record["fastest"] = sqrt(settings.alpha) if settings.update == "adjusted" else settings.alpha
            record["cooling"] = exp(-settings.decay)
            record["error"] = float(value_of(self.arena.repeated.players[player].error))
            record["expects"] = settings.learner == "sarsa"
            record["random_ties"] = settings.ties == "random"
            record["synchronous"] = settings.update == "synchronous"
            record["rows"], record["row"] = self.arena.row_starts[player : player + 2], self.arena.waiting_row
        return records

    def _fixed_table(self, player: int) -> Floats | None:
        """The first Q-values, if every run has the same."""
        repeated, values = self.arena.repeated, self._values[player]
        states, table = repeated.players[player].representatives.tolist(), np.zeros(self.arena.offered[player].shape)
        match self.learners[player].init:
            case "zero":
                return table
            case "optimistic":
                return np.full_like(table, max(own.max() for own in values))
            case "saved":
                return self._saved[player]
            case "uniform":
                means = [np.moveaxis(own, player, 0).reshape(own.shape[player], -1).mean(axis=1) for own in values]
                rows = [means[repeated.environment.faced[state]] for state in states]
            case "values":
                assert self._start is not None
                exact = q_values(repeated, self._start, player)
                rows = [list(map(float, exact.numbers(state))) for state in states]
            case _:
                return None
        for row, own in zip(table, rows, strict=True):
            row[: len(own)] = own
        return table

    def _drawn_table(self, player: int, random: np.random.Generator) -> Floats:
        settings, size = self.learners[player], self.arena.offered[player].shape
        values = np.concatenate([own.ravel() for own in self._values[player]])
        if settings.init != "random":
            low, _, high = settings.init.partition(":")
            drawn = random.uniform(float(low), float(high or low), size)
        elif settings.tau:
            # Random values would put nearly every softmax in a corner, so the mixed strategy is what is drawn.
            logits = np.log(random.dirichlet(np.ones(size[1]), size[0]))
            drawn = values.mean() + (logits - logits.mean(axis=1, keepdims=True)) / settings.tau
        else:
            drawn = random.uniform(values.min(), values.max(), size)
        return self._by_digit(player, drawn)

    def _first_strategy(self, player: int, table: Floats, random: np.random.Generator) -> Integers:
        """A given strategy's actions change values with the best ones, so that `table` favours them."""
        best = table.argmax(axis=1)
        if self._start is None and self._batch:
            # Ties are broken at random, so that equal values give uniformly random strategies.
            tied = table == table.max(axis=1, keepdims=True)
            return np.asarray((tied + self._by_digit(player, random.random(table.shape))).argmax(axis=1))
        if self._start is None:
            return np.asarray(best)
        digits, actions = np.arange(len(table)), self.arena.repeated.strategies(np.array(self._start), player)
        table[digits, actions], table[digits, best] = table[digits, best], table[digits, actions]
        if not self._batch:
            # These learners act on the table itself, so the strategy must win its ties.
            table[digits, actions] = np.nextafter(table[digits, actions], np.inf)
        return actions

    def _by_digit(self, player: int, drawn: Floats) -> Floats:
        """Random rows are drawn in the order of the states, on which stored sweeps rely."""
        return drawn[self.arena.repeated.players[player].representatives.argsort().argsort()]
