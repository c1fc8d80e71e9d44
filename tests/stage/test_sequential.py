import random
from fractions import Fraction
from itertools import product
from math import prod

import pytest

import enumerator
from enumerator.algebra.polynomials import value_of
from enumerator.game.readers.efg_file import parse_efg
from enumerator.game.readers.toml_file import parse_toml
from enumerator.game.tree import Chance, decisions, expected_payoffs

F = Fraction


def test_beliefs_in_the_horse_support_the_third_player(run_json):
    left, right = run_json("equilibria", "horse", "--at", "p=5")["pure"]
    assert (left["sequential"], left["beliefs"]) == (False, None)
    third = next(beliefs for beliefs in right["beliefs"] if beliefs["player"] == 3)
    assert third["histories"] == [["l"], ["r", "l"]]
    after_l, after_r = map(F, third["probabilities"])
    assert after_l + after_r == 1
    assert after_l + 2 * after_r >= 4 * after_l


def watchers(bounds):
    """Player 1 stays out, or plays a or b unseen. Each watcher stops only at a belief in a within its bounds."""
    text = '[tree.start]\nplayer = 1\nmoves = { out = [9, 0, 0], a = "a2", b = "b2" }\n'
    for side, (player, (low, high)) in product("ab", zip((2, 3), bounds, strict=True)):
        hit = F(side == "a")
        leaves = [f'[0, "{gain * (player == 2)}", "{gain * (player == 3)}"]' for gain in (low - hit, hit - high)]
        stop = f'"{side}3"' if player == 2 else "[0, 0, 0]"
        text += f'[tree.{side}{player}]\nplayer = {player}\ninformation = "unseen"\n'
        text += f"moves = {{ stop = {stop}, low = {leaves[0]}, high = {leaves[1]} }}\n"
    return enumerator.equilibria(parse_toml(text, "watchers"), pure=True).pure[0]


def test_two_players_must_share_one_belief_about_a_tremble():
    assert watchers([(F(0), F(1, 3)), (F(1, 2), F(1))]).sequential is False
    touching = watchers([(F(0), F(1, 3)), (F(1, 3), F(1))])
    assert [list(b.values()) for b in touching.beliefs.values()][1:] == [[F(1, 3), F(2, 3)]] * 2


def test_imperfect_recall_keeps_the_normal_form_and_declines_sequential(run, run_json, tmp_path):
    path = tmp_path / "driver.efg"
    path.write_text('EFG 2 R "" {"a"} p "" 1 1 "road" {"exit" "on"} 0 t "" 0 p "" 1 1 0 t "" 1 "" {4} t "" 2 "" {1}')
    found = run_json("equilibria", path)
    assert [(e["labels"], e["sequential"]) for e in found["pure"]] == [(["on"], None)]
    assert "imperfect recall" in found["sequential_declined"]
    assert "imperfect recall" in run("equilibria", path).out


def random_tree(seed):
    """Three players move in turn unless the game ends, and each sees only some of the earlier moves."""
    generator = random.Random(seed)
    seen = {player: [step for step in range(player) if generator.random() < 0.25] for player in (1, 2, 3)}
    numbers, outcomes = {}, iter(range(1, 99))

    def node(history):
        player = len(history)
        if player == 4 or (player > 1 and generator.random() < 0.3):
            return f't "" {next(outcomes)} "" {{ {" ".join(str(generator.randrange(4)) for _ in range(3))} }}\n'
        number = numbers.setdefault((player, *(history[step] for step in seen[player])), len(numbers) + 1)
        return f'p "" {player} {number} "" {{ "a" "b" }} 0\n' + node([*history, 0]) + node([*history, 1])

    return parse_efg('EFG 2 R "" {"" "" ""} c "" 1 "" {"h" 1/3 "t" 2/3} 0\n' + node([0]) + node([1]), "random")


def optimal(tree, plan, beliefs, tolerance=0):
    def value(information, action):
        payoffs = {n: expected_payoffs(n.children[action], plan)[information.player] for n in beliefs[information]}
        return sum(belief * value_of(payoffs[node]) for node, belief in beliefs[information].items())

    return all(value(s, plan[s]) >= value(s, 1 - plan[s]) - tolerance for s in tree.members)


def bayes(tree, plan, trembles):
    def reach(node):
        history = tree.histories[node]
        chance = prod(value_of(at.probabilities[action]) for at, action in history if isinstance(at, Chance))
        return chance * prod(1 - trembles[s] if action == plan[s] else trembles[s] for s, action in decisions(history))

    return {s: {node: reach(node) / sum(map(reach, nodes)) for node in nodes} for s, nodes in tree.members.items()}


@pytest.mark.parametrize("seed", range(25))
def test_verdicts_agree_with_a_search_over_small_trembles(seed):
    game, generator = random_tree(seed), random.Random(seed)
    tree = game.tree
    for entry in enumerator.equilibria(game, pure=True).pure[:6]:
        plan = tree.plan(entry.actions)
        draws = (
            {s: generator.choice([1, 2, 3, 4, 6]) * 1e-7 ** generator.randint(1, 3) for s in plan} for _ in range(150)
        )
        assert entry.sequential == any(optimal(tree, plan, bayes(tree, plan, draw), 1e-4) for draw in draws)
        assert not entry.sequential or optimal(tree, plan, entry.beliefs)
