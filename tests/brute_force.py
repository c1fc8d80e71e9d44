"""The definitions, computed plainly in fractions. It shares no code with the product.

`payoffs` maps each tuple of actions to a tuple of payoffs. A strategy is a tuple of actions, one for each state
in its owner's view.
"""

from fractions import Fraction
from itertools import product
from math import prod


def two_by_two(T, R, P, S):
    return {(0, 0): (P, P), (0, 1): (T, S), (1, 0): (S, T), (1, 1): (R, R)}


def solve(matrix, right):
    rows = [[Fraction(x) for x in (*row, b)] for row, b in zip(matrix, right, strict=True)]
    for k in range(len(rows)):
        swap = next(i for i in range(k, len(rows)) if rows[i][k])
        rows[k], rows[swap] = rows[swap], rows[k]
        rows[k] = [x / rows[k][k] for x in rows[k]]
        for i, row in enumerate(rows):
            if i != k and row[k]:
                rows[i] = [x - row[k] * y for x, y in zip(row, rows[k], strict=True)]
    return [row[-1] for row in rows]


class BruteForce:
    def __init__(self, payoffs, delta, memory=1, epsilon=0, learner="q"):
        self.payoffs, self.delta, self.epsilon, self.learner = (
            payoffs,
            Fraction(delta),
            Fraction(epsilon),
            learner,
        )
        self.shape = [max(column) + 1 for column in zip(*payoffs, strict=True)]
        self.players = range(len(self.shape))
        self.histories = list(product(sorted(payoffs), repeat=memory))
        self.own_order = [
            sorted(self.histories, key=lambda h, i=i: [(o[i], *o[:i], *o[i + 1 :]) for o in h]) for i in self.players
        ]

    def strategies(self, player):
        return product(range(self.shape[player]), repeat=len(self.histories))

    def chances(self, profile, history, player=None, action=None):
        """Each outcome's probability when all are ε-greedy, except that `player` takes `action`."""

        def chance(i, a):
            if i == player:
                return a == action
            greedy = profile[i][self.own_order[i].index(history)]
            return (1 - self.epsilon) * (a == greedy) + self.epsilon / self.shape[i]

        found = {outcome: prod(chance(i, a) for i, a in enumerate(outcome)) for outcome in self.payoffs}
        return {outcome: p for outcome, p in found.items() if p}

    def q_values(self, profile, player):
        """A list of Q-values for each state, in the player's own order."""
        states = self.own_order[player]
        matrix = [[int(a == b) for b in states] for a in states]
        rewards = [0] * len(states)
        for s, history in enumerate(states):
            greedy = (player, profile[player][s]) if self.learner == "q" else ()
            for outcome, p in self.chances(profile, history, *greedy).items():
                matrix[s][states.index((*history, outcome)[1:])] -= self.delta * p
                rewards[s] += p * self.payoffs[outcome][player]
        value = dict(zip(states, solve(matrix, rewards), strict=True))
        return [
            [
                sum(
                    p * (self.payoffs[outcome][player] + self.delta * value[(*history, outcome)[1:]])
                    for outcome, p in self.chances(profile, history, player, action).items()
                )
                for action in range(self.shape[player])
            ]
            for history in states
        ]

    def is_absorbing(self, profile):
        return all(
            row[own] > value
            for player in self.players
            for own, row in zip(profile[player], self.q_values(profile, player), strict=True)
            for action, value in enumerate(row)
            if action != own
        )

    def best_response(self, profile, player):
        """Policy iteration against the others in `profile`; the lowest action wins a tie."""
        profile = list(profile)
        profile[player] = (0,) * len(self.histories)
        while (better := tuple(row.index(max(row)) for row in self.q_values(profile, player))) != profile[player]:
            profile[player] = better
        return better

    def absorbing(self):
        """Every absorbing profile: the last player best-responds to each choice of the others."""
        found = set()
        for others in product(*map(self.strategies, self.players[:-1])):
            profile = (*others, self.best_response((*others, None), self.players[-1]))
            if self.is_absorbing(profile):
                found.add(profile)
        return found

    def stationary(self, profile):
        """Each history's share at this ε > 0."""
        states = self.histories
        balance = [[int(a == b) for b in states] for a in states]
        for s, history in enumerate(states):
            for outcome, p in self.chances(profile, history).items():
                balance[states.index((*history, outcome)[1:])][s] -= p
        return solve([*balance[:-1], [1] * len(states)], [0] * (len(states) - 1) + [1])


def digits(strategies):
    """From the product's strings to tuples."""
    return tuple(tuple(map(int, text.split(",") if "," in text else text)) for text in strategies)
