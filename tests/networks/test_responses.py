import random
from fractions import Fraction

import pytest

import enumerator
from tests.brute_force import BruteForce, digits, two_by_two
from tests.random_games import random_discount, random_payoffs, write_game


@pytest.mark.parametrize(
    ("game", "edges"),
    [("pd", 25), ("sh", 25), ("hd", 25), ("concord", 25), ("battle", 20), ("assurance", 20), ("harmony", 20)],
)
def test_the_edge_counts_are_the_published_ones(game, edges, run_json):
    assert len(run_json("responses", game)["edges"]) == edges


@pytest.mark.parametrize("order", ["TRPS", "RTPS", "TRSP"])
def test_one_edge_holds_at_a_point_and_it_is_the_best_response(order):
    rng, edges = random.Random(order), enumerator.responses(">".join(order)).edges
    for _ in range(5):
        point = dict(zip(order, sorted(rng.sample(range(10**6), 4), reverse=True), strict=True))
        point["delta"] = random_discount(rng)
        brute = BruteForce(two_by_two(*(point[name] for name in "TRPS")), point["delta"])
        found = [digits((*e.opponents, e.response)) for e in edges if all(c.holds(point) for c in e.domain.conditions)]
        assert found == [(other, brute.best_response([None, other], 0)) for other in brute.strategies(1)]


def test_one_opponent_is_answered_in_a_game_too_large_to_list(tmp_path):
    rng = random.Random(0)
    payoffs, opponent = random_payoffs(rng, (3, 4)), tuple(rng.randrange(3) for _ in range(12))
    game = write_game(tmp_path / "game.toml", payoffs)
    edges = enumerator.responses(game, opponent="".join(map(str, opponent)), player=2).edges
    assert len(edges) > 1
    for edge in edges:
        brute = BruteForce(payoffs, edge.domain.witness["delta"])
        assert digits([edge.response]) == (brute.best_response([opponent, None], 1),)


def test_the_lowest_action_wins_a_tie_and_the_edge_says_so():
    (edge,) = enumerator.responses("T>R>P=S", opponent="all-d", at={"delta": Fraction(1, 2)}).edges
    assert (edge.response, edge.tied) == ("0000", True)


def test_too_many_opponents_are_refused_with_the_way_out(refusal):
    assert "--opponent" in refusal("responses", "pd", "--memory", 2)
