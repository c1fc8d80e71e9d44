"""OpenSpiel's tabular Q-learners, with memory one and ε = 0.1: `open_spiel_learner.py GAME STEPS`.

The time steps are made here, which spares OpenSpiel the cost of its own environment.
"""

import sys

from duopoly import game
from open_spiel.python.algorithms.tabular_qlearner import QLearner
from open_spiel.python.rl_environment import StepType, TimeStep
from open_spiel.python.rl_tools import ConstantSchedule

payoffs, delta = game(sys.argv[1])
actions, a, b = list(range(len(payoffs))), 0, 0
agents = [QLearner(player, len(actions), 0.15, ConstantSchedule(0.1), delta) for player in (0, 1)]
for _ in range(int(sys.argv[2])):
    seen = {"info_state": [(a, b), (b, a)], "legal_actions": [actions, actions]}
    step = TimeStep(seen, [payoffs[a, b], payoffs[b, a]], [delta, delta], StepType.MID)
    a, b = (int(agent.step(step).action) for agent in agents)
