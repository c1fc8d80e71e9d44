"""A plain z3 encoding of `find --recovers` in the prisoner's dilemma, with a value for every state.

`plain_find.py T R P S DELTA MEMORY CYCLE SECONDS` gives up after SECONDS.
"""

import sys
from itertools import product

import z3

T, R, P, S, DELTA = map(z3.RealVal, sys.argv[1:6])
MEMORY, CYCLE, SECONDS = int(sys.argv[6]), sys.argv[7].split(","), int(sys.argv[8])
PAYOFF = {"DD": (P, P), "DC": (T, S), "CD": (S, T), "CC": (R, R)}
STATES = list(product(PAYOFF, repeat=MEMORY))

cooperates = {state: z3.BoolVector(f"c{state}", 2) for state in STATES}
value = {state: z3.RealVector(f"v{state}", 2) for state in STATES}
height = {state: z3.Real(f"h{state}") for state in STATES}
rounds = CYCLE * (MEMORY + 1)
on_cycle = {tuple(rounds[i : i + MEMORY]): rounds[i + MEMORY] for i in range(len(CYCLE))}


def plays(state, outcome):
    return z3.And([flag == (action == "C") for flag, action in zip(cooperates[state], outcome, strict=True)])


def q_value(state, outcome, player):
    return PAYOFF[outcome][player] + DELTA * value[(*state[1:], outcome)][player]


solver = z3.Solver()
solver.set(timeout=1000 * SECONDS)
solver.add([plays(state, outcome) for state, outcome in on_cycle.items()])
for state, outcome in product(STATES, PAYOFF):
    for player in (0, 1):
        deviation = outcome[:player] + "CD"[outcome[player] == "C"] + outcome[player + 1 :]
        kept, taken = q_value(state, outcome, player), q_value(state, deviation, player)
        solver.add(z3.Implies(plays(state, outcome), z3.And(value[state][player] == kept, kept > taken)))
    if state not in on_cycle:
        solver.add(z3.Implies(plays(state, outcome), height[state] > height[(*state[1:], outcome)]))
print(solver.check())
