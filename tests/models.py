"""Seeded random models of every kind, each for the product and for the brute force."""

import random
from fractions import Fraction
from typing import NamedTuple

from enumerator.api.options import prepare_repeated
from tests.brute_force import World, in_turns, one_state, with_memory
from tests.random_games import as_game, as_stochastic_game, random_discount, random_payoffs, random_rules, symmetrised

KINDS = ("states", "certain", "symmetric", "remembered", "turns", "view", "memories", "three")


class Model(NamedTuple):
    game: object
    options: dict
    world: World
    rng: random.Random

    def repeated(self, **more):
        return prepare_repeated(self.game, **self.options, **more)[0]

    def random_profile(self):
        world = self.world
        counts = [{world.sees(i, s): world.count(i, s) for s in world.states} for i in world.players]
        return tuple(tuple(self.rng.randrange(counts[i][key]) for key in world.digits[i]) for i in world.players)


def random_model(kind, seed):
    """Odd seeds have noise, and two in three have unequal players."""
    rng = random.Random(f"{kind}{seed}")
    game, options, (rules, sees) = _environment(kind, rng)
    players = range(len(game.shape))
    unequal = seed % 3 and kind != "symmetric"
    deltas = [random_discount(rng) for _ in players] if unequal else [random_discount(rng)] * len(players)
    at = {f"delta{i + 1}": deltas[i] for i in players} if unequal else {"delta": deltas[0]}
    epsilons, error, learner = None, 0, "q"
    if seed % 2:
        error, learner = rng.choice([0, Fraction(1, 10)]), rng.choice(["q", "sarsa"])
        epsilons = [Fraction(rng.randint(0, 2) if unequal else 1, 7) for _ in players]
        at |= {f"epsilon{i + 1}": epsilons[i] for i in players} if unequal else {"epsilon": epsilons[0]}
    options |= {"at": at, "learner": learner, "error": error or None}
    return Model(game, options, World(rules, sees, deltas, epsilons, error, learner), rng)


def _environment(kind, rng):
    if kind in ("turns", "view", "memories"):
        payoffs = random_payoffs(rng, (2, 2) if kind == "memories" else (2, rng.randint(2, 3)), spread=3)
        if kind == "turns":
            memories = rng.choice([(1, 1), (1, 1), (2, 1), (0, 0), (1, 2)])
            return as_game(payoffs), {"turns": True, "memory": memories}, in_turns(payoffs, memories)
        memories, view = ((1, 1), rng.choice(["own", "others"])) if kind == "view" else ((0, 1), "joint")
        options = {"memory": memories, "view": view}
        return as_game(payoffs), options, with_memory(one_state(payoffs), memories, view)
    shapes = {
        "symmetric": [(2, 2), (1, 1), (2, 2)],
        "remembered": [(2, 1), (2, 1)],
        "three": [(2, 1, 2), (1, 2, 2)],
    }.get(kind, [(2, 2), (3, 1), (1, 2)])
    rules = random_rules(rng, shapes, certain=kind == "certain")
    rules = symmetrised(rules) if kind == "symmetric" else rules
    memory = int(kind == "remembered")
    game = as_stochastic_game(rules, cooperate=0)
    return game, {"memory": memory}, with_memory(rules, [memory] * len(shapes[0]))
