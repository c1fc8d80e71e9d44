"""Q-learners in plain Python, who draw the same bits as the kernel from numpy's own generator."""

from collections import Counter
from fractions import Fraction
from itertools import accumulate
from math import exp, sqrt

import numpy as np

from enumerator.algebra.polynomials import value_of
from enumerator.repeated.environments.player import WAITS


def greedy(row):
    return row.index(max(row))


class Textbook:
    def __init__(self, starter, session):
        arena = starter.arena
        self.learners, self.repeated, self.environment = starter.learners, arena.repeated, arena.repeated.environment
        self.players = range(len(self.learners))
        self.q = [[[v for v in row if v > -np.inf] for row in table.tolist()] for table in arena.tables(session.q)]
        self.acting = [session.rows["acting"][low:high].tolist() for low, high in session.learners["rows"]]
        self.state = int(arena.successors[int(session.position[0]) // len(self.players)])
        self.bits = np.random.SFC64()
        self.bits.state = self.bits.state | {"state": {"state": session.position[1:].copy()}}
        self.random = any(len(own) > 1 for subgame in self.environment.subgames for own in subgame.lotteries)
        self.steps, self.earned, self.visits = 0, [], Counter()
        self.pending = {}  # for each player: its last choice, the rate, and each step's payoff and discount since

    def strategies(self, tables=None):
        return [list(map(greedy, table)) for table in tables or self.q]

    def uniform(self):
        return (int(self.bits.random_raw()) >> 11) / 2**53

    def tied(self, row):
        best = [action for action, value in enumerate(row) if value == max(row)]
        return best[int(self.bits.random_raw()) % 2**32 * len(best) // 2**32]

    def epsilon(self, player):
        return float(self.learners[player].epsilon) * exp(-self.learners[player].decay * self.steps)

    def digit(self, player, state):
        return int(self.repeated.players[player].view[state])

    def choose(self, player, digit):
        settings, row = self.learners[player], self.q[player][digit]
        if settings.algorithm == "boltzmann":
            weights = [exp(settings.tau * (value - max(row))) for value in row]
            action = int(np.searchsorted(np.cumsum(weights), self.uniform() * sum(weights)))
            adjusted = min(settings.alpha * sum(weights) / weights[action], sqrt(settings.alpha))
            return action, adjusted if settings.update == "adjusted" else settings.alpha
        high, low = divmod(int(self.bits.random_raw()), 2**32)
        if settings.algorithm == "batch":
            action = self.acting[player][digit]
        else:
            action = self.tied(row) if settings.ties == "random" and row.count(max(row)) > 1 else greedy(row)
        return low * len(row) // 2**32 if high < int(self.epsilon(player) * 2**32) else action, settings.alpha

    def with_errors(self, player, action, count):
        if not (error := value_of(self.repeated.players[player].error)) or count == 1:
            return action
        high, low = divmod(int(self.bits.random_raw()), 2**32)
        others = [*range(action + 1, count), *range(action)]
        return others[low * len(others) // 2**32] if high < int(error * 2**32) else action

    def branch(self, actions, luck):
        subgame = self.environment.subgame(self.state)
        lottery = subgame.lotteries[subgame.outcomes.index(tuple(actions))]
        bounds = accumulate(value_of(branch.chance) for branch in lottery)
        return next(branch for branch, bound in zip(lottery, bounds, strict=True) if Fraction(luck) < bound)

    def felt(self, player, branch):
        instant = branch.successor in self.environment.within_round
        discount = 1 if instant else value_of(self.repeated.players[player].discount)
        return float(value_of(branch.payoffs[player])), float(discount)

    def target(self, player, stream, state):
        row = self.q[player][self.digit(player, state)]
        epsilon = self.epsilon(player) * (self.learners[player].learner == "sarsa")
        value = (1 - epsilon) * max(row) + epsilon / len(row) * sum(row)
        earned, weight = 0.0, 1.0
        for payoff, discount in stream:
            earned, weight = earned + weight * payoff, weight * discount
        return earned + weight * value

    def step(self):
        taken = [0] * len(self.players)
        for player in self.players:
            if (digit := self.digit(player, self.state)) != WAITS:
                action, rate = self.choose(player, digit)
                self.pending[player] = digit, action, rate, []
                taken[player] = self.with_errors(player, action, len(self.q[player][digit]))
        luck = self.uniform() if self.random else 0
        branch = self.branch(taken, luck)
        for player, (digit, action, rate, stream) in self.pending.items():
            stream.append(self.felt(player, branch))
            if self.digit(player, branch.successor) == WAITS:
                continue
            row, targets = self.q[player][digit], {action: self.target(player, stream, branch.successor)}
            if self.learners[player].update == "synchronous":
                for other in range(len(row)):
                    instead = self.branch([*taken[:player], other, *taken[player + 1 :]], luck)
                    targets[other] = self.target(player, [self.felt(player, instead)], instead.successor)
            for learned, target in targets.items():
                self.visits[player, digit, learned] += 1
                size = 1 / self.visits[player, digit, learned] if self.learners[0].algorithm == "batch" else rate
                row[learned] = (1 - size) * row[learned] + size * target
        self.earned.append([float(value_of(payoff)) for payoff in branch.payoffs])
        self.state, self.steps = branch.successor, self.steps + 1
