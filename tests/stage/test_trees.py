import random
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

import enumerator
from enumerator.algebra.polynomials import evaluate, value_of
from enumerator.budget import Budget
from enumerator.game.normal_form import reduced_form
from enumerator.game.tree import Chance, Decision, Leaf
from enumerator.stage.bimatrix import bimatrix_equilibria, convex_set
from enumerator.stage.equilibria import equilibria
from enumerator.stage.payoffs import integer_payoffs, reduced
from enumerator.stage.sequence_form import tree_equilibria
from tests.trees import centipede, efg, game_of, kuhn_poker, leaf, move, random_tree

F = Fraction


def solved(game, mixed=True):
    return equilibria(game, Budget(), mixed)


def within_reach(node, strategy):
    """The strategy's choices at the nodes that some play of the others leads to."""
    if isinstance(node, Leaf):
        return set()
    if isinstance(node, Decision) and node.information in strategy:
        action = strategy[node.information]
        return {(node.information, action)} | within_reach(node.children[action], strategy)
    return set().union(*(within_reach(child, strategy) for child in node.children))


@pytest.mark.parametrize("seed", range(40))
def test_reduced_strategies_are_the_full_ones_without_their_choices_out_of_reach(seed):
    full = game_of(random_tree(seed, depth=4, recall=seed % 2))
    small = reduced_form(full)
    numbers = []
    for strategies, short in zip(full.tree.strategies, small.tree.strategies, strict=True):
        expected = [dict(within_reach(full.tree.root, strategy)) for strategy in strategies]
        numbers.append(list(map(short.index, expected)))
        assert set(numbers[-1]) == set(range(len(short)))
    assert full.payoffs == tuple(small.payoffs[small.index(outcome)] for outcome in product(*numbers))


def test_a_forgetful_player_may_meet_its_information_sets_in_either_order():
    def second(name):
        return move(1, name, l=leaf(0, 0), r=leaf(1, 1))

    root = move(2, "", l=move(1, "x", l=leaf(0, 0), r=second("y")), r=move(1, "z", l=leaf(0, 0), r=second("y")))
    assert reduced_form(game_of(root)).actions[0] == ("l*l", "llr", "lrr", "rll", "rlr", "rrl", "rrr")


def test_the_centipede_of_18_moves_ends_at_once(run_json, tmp_path):
    (path := tmp_path / "centipede.efg").write_text(efg(centipede(18)))
    found = run_json("equilibria", path)
    assert (found["normal_form"], found["complete"], list(map(len, found["actions"]))) == ("reduced", True, [10, 10])
    ((pure,), (continuum,)) = found["pure"], found["mixed"]
    assert (pure["labels"], pure["sequential"], pure["isolated"]) == (["take", "take"], True, False)
    assert [entry["probabilities"] for entry in pure["completion"]] == [["1", "0"]] * 16
    assert continuum["support"] == [[0], list(range(10))]
    assert min(F(vertex[0]) for vertex in continuum["vertices"][1]) == F(2, 3)


def test_a_continuum_with_too_many_vertices_is_given_by_inequalities():
    found = solved(game := game_of(centipede(30)))
    (continuum,) = found.mixed
    assert (continuum.vertices, continuum.support) == ((), ((0,), tuple(range(16))))
    payoffs = [[value_of(game.payoffs[game.index((own, other))][0]) for other in range(16)] for own in range(16)]
    mixtures = [continuum.witness[1]] + [
        [1 - share, *(share * (a == late) for a in range(1, 16))]
        for late, share in product(range(1, 16), [F(1, 3), F(1, 10), F(1, 11), F(1, 30)])
    ]
    verdicts = []
    for mixture in mixtures:
        point = {f"x2_{action}": chance for action, chance in enumerate(mixture)}
        verdicts.append(all(c.admits(evaluate(c.polynomial, point)) for c in continuum.conditions))
        assert verdicts[-1] == all(sum(x * y for x, y in zip(row, mixture, strict=True)) <= 2 for row in payoffs)
    assert verdicts[0]
    assert not all(verdicts)


def bets(game, player, mixture):
    """The probability of betting or calling at each information set, given that it is reached."""
    strategies, chances = game.tree.strategies[player], {}
    for information in game.tree.information_sets(player):
        reaching = [dict(within_reach(game.tree.root, strategy)).get(information) for strategy in strategies]
        weights = [sum(x for x, at in zip(mixture, reaching, strict=True) if at == action) for action in (0, 1)]
        chances[information.name] = weights[1] / sum(weights) if any(weights) else None
    return chances


@pytest.mark.parametrize("form", [lambda game: game, reduced_form], ids=["full", "reduced"])
def test_kuhn_poker_has_kuhns_family_of_equilibria(form):
    found = solved(game := form(game_of(kuhn_poker())))
    (family,) = found.mixed
    assert (found.complete, found.pure, found.value) == (True, (), (F(-1, 18), F(1, 18)))
    first, second = ([bets(game, player, vertex) for vertex in family.vertices[player]] for player in (0, 1))
    for own in first:
        bluff = own["J"]
        last = None if own["K"] == 1 else 1
        assert own == {"J": bluff, "Jpb": 0, "Q": 0, "Qpb": bluff + F(1, 3), "K": 3 * bluff, "Kpb": last}
    assert (min(own["J"] for own in first), max(own["J"] for own in first)) == (0, F(1, 3))
    assert all(own == {"Jp": F(1, 3), "Jb": 0, "Qp": 0, "Qb": F(1, 3), "Kp": 1, "Kb": 1} for own in second)


@pytest.mark.parametrize("seed", range(60))
def test_the_sequence_form_finds_what_the_polytopes_of_the_normal_form_find(seed):
    game = game_of(random_tree(seed, top=[2, 3, 5, 50][seed % 4], sight=[0.3, 0.6, 0.9][seed % 3]))
    small = reduced(integer_payoffs(game, "The test"))
    found, expected = tree_equilibria(game, game.tree, small, Budget()), bimatrix_equilibria(small, Budget())
    assert (len(found), set(found)) == (len(expected), set(expected))
    for entry in expected:
        assert convex_set(small, entry.support, 0, Budget()).support == entry.support


def expected_payoff(node, behaviour, player):
    if isinstance(node, Leaf):
        return value_of(node.payoffs[player])
    chances = map(value_of, node.probabilities) if isinstance(node, Chance) else behaviour[node.information]
    return sum(x * expected_payoff(child, behaviour, player) for x, child in zip(chances, node.children, strict=True))


def no_move_gains(tree, entry):
    behaviour = {at: (1 - action, action) for at, action in tree.plan(entry.actions).items()} | entry.completion
    return all(
        sum(x * expected_payoff(node.children[action], behaviour, at.player) for node, x in beliefs.items())
        <= sum(x * expected_payoff(node, behaviour, at.player) for node, x in beliefs.items())
        for at, beliefs in entry.beliefs.items()
        for action in (0, 1)
    )


@pytest.mark.parametrize("seed", range(40))
def test_reduced_strategies_are_sequential_when_full_ones_that_extend_them_are(seed):
    players = 2 + seed % 2
    full = game_of(random_tree(seed, players=players, top=3 + seed % 5, stop=0.3), players)
    small = reduced_form(full)
    sequential = [full.tree.plan(entry.actions) for entry in solved(full, mixed=False).pure if entry.sequential]
    for entry in solved(small, mixed=False).pure:
        plan = small.tree.plan(entry.actions)
        assert entry.sequential == any(plan.items() <= whole.items() for whole in sequential)
        assert not entry.sequential or no_move_gains(small.tree, entry)


@pytest.mark.parametrize(("outside", "sequential"), [(F(3, 4), True), (F(74, 100), False)])
def test_play_out_of_reach_may_have_to_be_mixed(outside, sequential):
    """Both must opt in to a guessing game, whose only equilibrium is mixed and pays player 2 exactly 3/4."""
    guess = move(
        1,
        "hide",
        l=move(2, "seek", l=leaf(0, 3), r=leaf(1, 0)),
        r=move(2, "seek", l=leaf(1, 0), r=leaf(0, 1)),
    )
    game = reduced_form(game_of(move(1, "first", o=leaf(5, 5), i=move(2, "second", o=leaf(0, outside), i=guess))))
    entry = solved(game, mixed=False).pure[0]
    assert (entry.actions, entry.sequential) == ((0, 0), sequential)
    if sequential:
        assert list(entry.completion.values()) == [(F(1, 4), F(3, 4)), (F(1, 2), F(1, 2))]
        assert no_move_gains(game.tree, entry)


def test_a_tie_out_of_reach_is_broken_in_the_way_that_deters():
    tied = move(1, "last", l=leaf(0, 9), r=leaf(0, 0))
    game = reduced_form(game_of(move(1, "first", o=leaf(5, 5), i=move(2, "second", o=leaf(1, 0), i=tied))))
    entry = solved(game, mixed=False).pure[0]
    assert (entry.actions, list(entry.completion.values())) == ((0, 0), [(0, 1)])


def test_reports_name_the_form_where_the_two_differ(run, run_json, tmp_path):
    (short := tmp_path / "short.efg").write_text(efg(centipede(3)))
    (long := tmp_path / "long.efg").write_text(efg(centipede(18)))
    assert "full normal form" in run("absorbing", short, "--memory", "0").out
    assert "reduced normal form" in run("absorbing", long, "--memory", "0").out
    assert "reduced normal form" in enumerator.export(long)
    assert '{ "take" "on-take" "on-on" }' in run("export", short, "--reduced").out
    assert "normal_form" not in run_json("equilibria", "horse")


def perfect_information(depth, history=""):
    if len(history) == depth:
        return leaf(*random.Random(history).sample(range(10**6), 2))
    children = {action: perfect_information(depth, history + action) for action in "lr"}
    return move(len(history) % 2 + 1, history, **children)


def backward_induction(node):
    if isinstance(node, Leaf):
        return node.payoffs
    return max(map(backward_induction, node.children), key=lambda paid: value_of(paid[node.information.player]))


def test_five_moves_with_perfect_information_are_solved_whole():
    found = solved(game := game_of(perfect_information(5)))
    assert (game.shape, found.complete) == ((128, 64), True)
    (sequential,) = (entry for entry in found.pure if entry.sequential)
    assert game.payoffs[game.index(sequential.actions)] == backward_induction(game.tree.root)
    payoffs = np.array(game.numeric_payoffs("The test"), dtype=float).reshape(128, 64, 2)
    for entry in found.mixed:
        x, y = (np.array(own, dtype=float) for own in entry.witness)
        assert x @ payoffs[..., 0] @ y == pytest.approx(max(payoffs[..., 0] @ y), rel=1e-12)
        assert x @ payoffs[..., 1] @ y == pytest.approx(max(x @ payoffs[..., 1]), rel=1e-12)


def test_reduced_forms_match_gambits(gambit_games):
    def reduced_equilibria(name):
        return enumerator.equilibria(gambit_games / name, reduced=True)

    assert [e.actions for e in reduced_equilibria("two_player_perfect_info_win_lose.efg").pure] == [
        (2, 0),
        (2, 1),
        (2, 2),
    ]
    (poker,) = reduced_equilibria("stripped_down_poker.efg").mixed
    assert poker.witness == ((F(1, 3), F(2, 3), 0, 0), (F(2, 3), F(1, 3)))
    found = reduced_equilibria("vonstengel2022_fig10.5.efg")
    assert [entry.actions for entry in found.pure] == [(0, 0)]
    assert {entry.witness for entry in found.mixed} == {
        ((F(1, 2), F(1, 2)), (0, F(2, 5), F(3, 5), 0)),
        ((F(1, 4), F(3, 4)), (0, 0, F(1, 3), F(2, 3))),
    }


def test_a_reduced_form_past_the_limit_is_refused_with_its_size():
    with pytest.raises(enumerator.InputError, match="reduced normal form has 2,097,152 outcomes"):
        game_of(perfect_information(6))
    with pytest.raises(enumerator.InputError, match="--reduced needs a tree"):
        enumerator.equilibria("T>R>P>S", reduced=True)
