"""Trees for the tests, as the text of .efg files."""

import random
from fractions import Fraction
from itertools import count, permutations

from enumerator.game.readers.efg_file import parse_efg


def leaf(*payoffs):
    return ("t", payoffs)


def move(player, information, **children):
    return ("p", player, information, children)


def chance(*children, weights=None):
    return ("c", weights or [1] * len(children), children)


def efg(root, players=2):
    numbers, sets = count(1), {}

    def lines(node):
        if node[0] == "t":
            return f't "" {next(numbers)} "" {{ {" ".join(map(str, node[1]))} }}\n'
        if node[0] == "c":
            _, weights, children = node
            moves = " ".join(f'"c{index}" {Fraction(weight, sum(weights))}' for index, weight in enumerate(weights))
            return f'c "" {next(numbers)} "" {{ {moves} }} 0\n' + "".join(map(lines, children))
        _, player, information, children = node
        number = sets.setdefault((player, information), len(sets) + 1)
        moves = " ".join(f'"{label}"' for label in children)
        return f'p "" {player} {number} "{information}" {{ {moves} }} 0\n' + "".join(map(lines, children.values()))

    return 'EFG 2 R "" { ' + '"" ' * players + "}\n" + lines(root)


def game_of(root, players=2):
    return parse_efg(efg(root, players), "tree")


def centipede(moves, players=2):
    """Whoever takes gets two more than the others, from a pile that grows by one for each at every pass."""

    def payoffs(step):
        return leaf(*(step + 2 * (player == step % players) for player in range(players)))

    node = payoffs(moves)
    for step in reversed(range(moves)):
        node = move(step % players + 1, step, take=payoffs(step), on=node)
    return node


def kuhn_poker(cards="JQK", rake=0):
    """Moves are `p`, to check or fold, and `b`, to bet or call. A winner pays the `rake` on a called bet."""

    def deal(first, second):
        sign = 1 if cards.index(first) > cards.index(second) else -1
        called = leaf(2 * sign - rake * (sign > 0), -2 * sign - rake * (sign < 0))
        raised = move(1, f"{first}pb", p=leaf(-1, 1), b=called)
        checked = move(2, f"{second}p", p=leaf(sign, -sign), b=raised)
        return move(1, first, p=checked, b=move(2, f"{second}b", p=leaf(1, -1), b=called))

    return chance(*(deal(*hands) for hands in permutations(cards, 2)))


def random_tree(seed, depth=4, players=2, top=4, sight=0.6, recall=True, stop=0.2):
    """Each move is seen by each other player with probability `sight`. Chance moves too, sometimes with weight 0."""
    generator = random.Random(seed)
    movers = [generator.choice([0, *range(1, players + 1)]) if step == 0 else 0 for step in range(depth)]
    for step in range(1, depth):
        others = [player for player in range(1, players + 1) if player != movers[step - 1]]
        movers[step] = generator.choice(others * 4 + [0, movers[step - 1]])
    sees = {
        (player, step): generator.random() < sight or (recall and mover == player)
        for step, mover in enumerate(movers)
        for player in range(1, players + 1)
    }

    def node(history):
        step = len(history)
        if step == depth or (step > 0 and generator.random() < stop):
            return leaf(*(generator.randrange(top) for _ in range(players)))
        left, right, mover = node(history + "l"), node(history + "r"), movers[step]
        if mover == 0:
            return chance(left, right, weights=[generator.randrange(4), 2])
        known = "".join(action if sees[mover, earlier] else "?" for earlier, action in enumerate(history))
        return move(mover, f"at {known}", l=left, r=right)

    return node("")
