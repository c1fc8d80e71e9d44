"""The definitions, computed plainly in fractions. It shares no code with the product.

`payoffs` maps each tuple of actions to a tuple of payoffs. A strategy is a tuple of actions, one for each state
in its owner's view.
"""

from copy import copy
from fractions import Fraction
from itertools import product
from math import prod
from operator import mul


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


class World:
    """Any environment. `rules[state]` maps each tuple of actions to a list of (chance, payoffs, next state).

    `sees(player, state)` is what a strategy tells states apart by, or None where it has no digit. Digits are in the
    order of those keys.
    """

    within_round = ()
    """The states that are entered without any time passing."""

    def __init__(self, rules, sees, deltas, epsilons=None, error=0, learner="q"):
        self.rules, self.states, self.sees = rules, list(rules), sees
        self.deltas, self.players = list(map(Fraction, deltas)), range(len(deltas))
        self.epsilons, self.error, self.learner = epsilons or [0] * len(deltas), Fraction(error), learner
        self.digits = [sorted({sees(i, s) for s in rules} - {None}) for i in self.players]

    def count(self, player, state):
        return max(outcome[player] for outcome in self.rules[state]) + 1

    def strategies(self, player):
        counts = {self.sees(player, state): self.count(player, state) for state in self.states}
        return product(*(range(counts[key]) for key in self.digits[player]))

    def intended(self, profile, player, state):
        key = self.sees(player, state)
        return 0 if key is None else profile[player][self.digits[player].index(key)]

    def taken(self, player, state, action, explores):
        """The chance of each action, when exploration comes first and an error after it. `action` may be chances."""
        count, epsilon = self.count(player, state), Fraction(self.epsilons[player]) * explores
        if count == 1:
            return [1]
        drawn = action if isinstance(action, tuple) else [a == action for a in range(count)]
        meant = [(1 - epsilon) * chance + epsilon / count for chance in drawn]
        return [p * (1 - self.error) + (1 - p) * self.error / (count - 1) for p in meant]

    def step(self, profile, state, player=None, action=None):
        """The branches from a state. All explore, except that `player` intends `action`."""
        chances = [
            self.taken(i, state, action if i == player else self.intended(profile, i, state), explores=i != player)
            for i in self.players
        ]
        return [
            (weight * chance, payoffs, following)
            for outcome, branches in self.rules[state].items()
            if (weight := prod(own[a] for own, a in zip(chances, outcome, strict=True)))
            for chance, payoffs, following in branches
        ]

    def discount(self, player, following):
        return 1 if following in self.within_round else self.deltas[player]

    def q_values(self, profile, player):
        """A list of Q-values for each state."""
        matrix = [[int(a == b) for b in self.states] for a in self.states]
        rewards = [0] * len(self.states)
        for s, state in enumerate(self.states):
            greedy = (player, self.intended(profile, player, state)) if self.learner == "q" else ()
            for chance, payoffs, following in self.step(profile, state, *greedy):
                matrix[s][self.states.index(following)] -= self.discount(player, following) * chance
                rewards[s] += chance * payoffs[player]
        value = dict(zip(self.states, solve(matrix, rewards), strict=True))
        return {
            state: [
                sum(
                    chance * (payoffs[player] + self.discount(player, following) * value[following])
                    for chance, payoffs, following in self.step(profile, state, player, action)
                )
                for action in range(self.count(player, state))
            ]
            for state in self.states
        }

    def responds(self, profile, player, weak=False):
        return all(
            row[own] > value or (weak and row[own] == value)
            for state, row in self.q_values(profile, player).items()
            for own in [self.intended(profile, player, state)]
            for action, value in enumerate(row)
            if action != own
        )

    def gains(self, profile, player):
        """For each state, the most that one deviation gains, and the most that any strategy does."""
        whole = copy(self)
        whole.sees = lambda i, state: state if i == player else self.sees(i, state)
        whole.digits = [self.states if i == player else digits for i, digits in enumerate(self.digits)]
        own = better = [self.intended(profile, player, state) for state in self.states]
        tables = []
        while not tables or better != own:
            own = better
            tables.append(whole.q_values((*profile[:player], own, *profile[player + 1 :]), player))
            better = [row.index(max(row)) for row in tables[-1].values()]
        found = {}
        for state, row in tables[0].items():
            choice = self.intended(profile, player, state)
            kept = sum(map(mul, choice, row)) if isinstance(choice, tuple) else row[choice]
            found[state] = max(row) - kept, max(tables[-1][state]) - kept
        return found

    def is_absorbing(self, profile, weak=False):
        return all(self.responds(profile, player, weak) for player in self.players)

    def absorbing(self, weak=False):
        return {p for p in product(*map(self.strategies, self.players)) if self.is_absorbing(p, weak)}

    def shares(self, profile, restart):
        """Each state's share of the time, if play returns to the first state with a small chance in each round."""
        balance = [[int(a == b) for b in self.states] for a in self.states]
        for s, state in enumerate(self.states):
            for chance, _, following in self.step(profile, state):
                balance[self.states.index(following)][s] -= (1 - restart) * chance
        return solve(balance, [restart] + [0] * (len(self.states) - 1))


def with_memory(rules, memories, view="joint"):
    """`World`'s rules and sight, when rounds are remembered. A player's action a is the same in every state.

    Action 1 is the one that the `count` view counts.
    """
    states = {(state, ()) for state in rules}
    for _ in range(max(memories)):
        states = {(to, (*past, o)) for s, past in states for o, branches in rules[s].items() for _, _, to in branches}
    extended = {
        (state, past): {
            outcome: [(chance, paid, (to, (*past, outcome)[1:])) for chance, paid, to in branches]
            for outcome, branches in rules[state].items()
        }
        for state, past in sorted(states)
    }

    def sees(player, state):
        recalled = state[1][max(memories) - memories[player] :]
        pairs = [(o[player], o[:player] + o[player + 1 :]) for o in recalled]
        shown = [{"joint": (a, b), "own": a, "others": b, "count": (a, b.count(1))}[view] for a, b in pairs]
        return state[0], tuple(shown)

    return extended, sees


def one_state(payoffs):
    return {0: {outcome: [(1, paid, 0)] for outcome, paid in payoffs.items()}}


def in_turns(payoffs, memories):
    """`World`'s rules and sight, for two players who move in turn. A state is the mover and the last moves."""
    counts, length, rules = [max(column) + 1 for column in zip(*payoffs, strict=True)], max(*memories, 1), {}
    for mover in (0, 1):
        owners = [(mover + 1 + age) % 2 for age in range(length)][::-1]
        for moves in product(*(range(counts[owner]) for owner in owners)):
            rules[mover, moves] = {
                (0, a) if mover else (a, 0): [
                    (1, payoffs[(moves[-1], a) if mover else (a, moves[-1])], (1 - mover, (*moves[1:], a)))
                ]
                for a in range(counts[mover])
            }
    return rules, lambda player, state: state[1][length - memories[player] :] if state[0] == player else None
