"""A repeated game at a point as the learners see it: floats, and the session that a run starts from."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

import numpy as np

from enumerator import limits
from enumerator.errors import InputError
from enumerator.learning.records import CELL, MOVE, ROW, Floats, Session
from enumerator.learning.settings import Settings
from enumerator.repeated.game import Integers, RepeatedGame


def float_payoffs(repeated: RepeatedGame, discount: Fraction) -> Floats:
    """`[outcome, player]`."""
    repeated.require_plain("Learning")
    exact = repeated.game.numeric_payoffs("Learning")
    if max(abs(payoff) for row in exact for payoff in row) / (1 - discount) > limits.MAGNITUDE or float(discount) == 1:
        raise InputError(
            f"Learners compute in floating point, so discounted payoffs must stay below {limits.MAGNITUDE:g} and delta "
            "below 1 − 1e-16. Rescale the game, or lower delta."
        )
    payoffs = np.array(exact, dtype=float)
    if any(len({row[player] for row in exact}) > 1 for player in np.flatnonzero(np.ptp(payoffs, axis=0) == 0)):
        raise InputError("Learners compute in floating point, where a player's payoffs are all equal. Rescale them.")
    return payoffs


class Arena:
    """Tables here are `[state, action]`, one for each player, with states in player 1's view."""

    def __init__(self, repeated: RepeatedGame, discount: Fraction) -> None:
        self.repeated, self.discount = repeated, float(discount)
        self.payoffs = float_payoffs(repeated, discount)
        self.shape, players = repeated.game.shape, len(repeated.game.shape)
        states, self._offsets = np.arange(repeated.states)[:, None], np.cumsum((0, *self.shape))
        self._rows = np.zeros((repeated.states, players), ROW)
        self._rows["first"] = states * self._offsets[-1] + self._offsets[:-1]
        self._rows["shifted"] = repeated.environment.successors[:, :1] * players
        self._moves = np.zeros(self.payoffs.shape, MOVE)
        self._moves["payoff"], self._moves["action"] = self.payoffs, repeated.environment.actions[0]

    def session(self, settings: Settings, random: np.random.Generator, start: Integers | None = None) -> Session:
        """From a uniformly random state. `start[state, player]` gives the first batch's strategies."""
        tables = [self._initial(player, settings, random) for player in self.repeated.game.players]
        if start is None and settings.algorithm == "batch":
            # Ties are broken at random, so that equal values give uniformly random strategies.
            start = _greedy([(q == q.max(axis=1, keepdims=True)) + random.random(q.shape) for q in tables])
        elif start is not None:
            for q, actions in zip(tables, start.T, strict=True):
                states, best = np.arange(len(q)), q.argmax(axis=1)
                q[states, actions], q[states, best] = q[states, best], q[states, actions]
        rows, cells = self._rows.copy(), np.zeros(self.repeated.states * self._offsets[-1], CELL)
        cells["q"] = cells["acting_q"] = np.hstack(tables).ravel()
        rows["best"] = rows["rival"] = np.array([q.max(axis=1) for q in tables]).T
        rows["greedy"] = _greedy(tables)
        rows["acting"] = rows["greedy"] if start is None else start
        position = random.integers(2**64, size=5, dtype=np.uint64)
        position[0] = random.integers(self.repeated.states) * len(self.shape)
        remembers = np.uint64(self.repeated.memory > 0)
        return Session(self.shape, self.discount, remembers, rows.ravel(), cells, self._moves.flatten(), position)

    def tables(self, values: Floats) -> list[Floats]:
        """One field of a session's cells, split among the players. The cells are the last axis of `values`."""
        by_state = values.reshape(*values.shape[:-1], self.repeated.states, -1)
        return [by_state[..., low:high] for low, high in pairwise(self._offsets)]

    def play(self, actions: Integers) -> Integers:
        """The outcome in each state, from an action for each row."""
        return np.asarray(np.ravel_multi_index(tuple(actions.reshape(-1, len(self.shape)).T), self.shape))

    def greedy_play(self, values: Floats) -> Integers:
        return self.play(_greedy(self.tables(values)))

    def _initial(self, player: int, settings: Settings, random: np.random.Generator) -> Floats:
        values = self.payoffs[:, player] / (1 - self.discount)
        size = self.repeated.states, self.shape[player]
        match settings.init:
            case "zero":
                return np.zeros(size)
            case "optimistic":
                return np.full(size, values.max())
            case "uniform":
                by_action = np.moveaxis(values.reshape(self.shape), player, 0).reshape(size[1], -1)
                return np.tile(by_action.mean(axis=1), (size[0], 1))
        if settings.tau:
            # Random values would put nearly every softmax in a corner, so the mixed strategy is what is drawn.
            logits = np.log(random.dirichlet(np.ones(size[1]), size[0]))
            return np.asarray(values.mean() + (logits - logits.mean(axis=1, keepdims=True)) / settings.tau)
        return random.uniform(values.min(), values.max(), size)


def _greedy(tables: Sequence[Floats]) -> Integers:
    """`[state, player]`."""
    return np.array([q.argmax(axis=1) for q in tables]).T
