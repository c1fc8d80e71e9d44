"""The paper's method, written plainly: sympy.solve for each pair of strategies, then z3.

It lists the absorbing pairs of the prisoner's dilemma. With --explore, ε is a symbol too.
"""

import sys
from itertools import product

import sympy
import z3

NAMES = ("T", "R", "P", "S", "delta", "epsilon")
T, R, P, S, delta, epsilon = SYMBOLS = sympy.symbols(NAMES)
REALS = [z3.Real(name) for name in NAMES]
PAYOFF = {(0, 0): P, (0, 1): T, (1, 0): S, (1, 1): R}
STATES = list(PAYOFF)


def advantages(own, other, exploration):
    """In each state, the Q-value of the player's own action less that of the other action."""
    q = {(state, action): sympy.Symbol(f"q{state[0]}{state[1]}{action}") for state in STATES for action in (0, 1)}
    equations = []
    for (state, action), value in q.items():
        intended = other[state[::-1]]
        replies = {intended: 1 - exploration / 2, 1 - intended: exploration / 2}
        expected = sum(p * (PAYOFF[action, b] + delta * q[(action, b), own[action, b]]) for b, p in replies.items())
        equations.append(value - expected)
    solution = sympy.solve(equations, list(q.values()))
    return [solution[q[state, own[state]]] - solution[q[state, 1 - own[state]]] for state in STATES]


def to_z3(polynomial):
    total = z3.RealVal(0)
    for powers, coefficient in sympy.Poly(polynomial, *SYMBOLS).terms():
        factors = [real for real, power in zip(REALS, powers, strict=True) for _ in range(power)]
        total += z3.Product(z3.RealVal(str(coefficient)), *factors)
    return total


def positive(expression):
    numerator, denominator = sympy.fraction(sympy.cancel(expression))
    return to_z3(numerator) * to_z3(denominator) > 0


def main(exploration):
    strategies = [dict(zip(STATES, actions, strict=True)) for actions in product((0, 1), repeat=4)]
    pairs = list(product(range(16), repeat=2))
    best = {(i, j): list(map(positive, advantages(strategies[i], strategies[j], exploration))) for i, j in pairs}
    t, r, p, s, d, e = REALS
    for i, j in pairs:
        solver = z3.SolverFor("QF_NRA")
        solver.set("timeout", 30_000)
        solver.add(t > r, r > p, p > s, d > 0, d < 1, e > 0, e < 1, *best[i, j], *best[j, i])
        if (answer := solver.check()) != z3.unsat:
            print(16 * i + j, answer)


if __name__ == "__main__":
    main(epsilon if "--explore" in sys.argv else sympy.Integer(0))
