from fractions import Fraction

import pytest

import enumerator
from tests.brute_force import World, digits

TRUST = """
[tree.root]
player = 1
moves = { out = [1, 1], in = "trusted" }

[tree.trusted]
player = 2
moves = { keep = [0, 5], share = [3, 3] }
"""


@pytest.mark.parametrize(("game", "at"), [("pd", "T=5,R=3,P=1,S=0"), ("pd", "T=6,R=3,P=1,S=0"), ("klein", "")])
def test_the_patient_network_is_that_of_a_discount_near_one(game, at):
    options = {"actions": 3} if game == "klein" else {}
    limit, near = (
        enumerator.network(game, at=f"delta={delta},{at}".strip(","), **options) for delta in (1, "0.999999")
    )
    assert limit.responses.edges(0) == near.responses.edges(0)
    assert (limit.basins, limit.named_ties) == (near.basins, near.named_ties)


def test_a_trees_network_has_the_best_responses_of_the_brute_force(tmp_path):
    rules = {(0, leaf): {(0, 0): [(1, (1, 1), (0, 0))], (1, 0): [(1, (0, 0), (1, leaf))]} for leaf in range(3)}
    rules |= {(1, leaf): {(0, 0): [(1, (0, 5), (0, 1))], (0, 1): [(1, (3, 3), (0, 2))]} for leaf in range(3)}
    world = World(rules, lambda player, state: state if state[0] == player else None, [Fraction(9, 10)] * 2)
    world.within_round = {state for state in rules if state[0]}
    (path := tmp_path / "trust.toml").write_text(TRUST)
    network = enumerator.network(path, at="delta=0.9")
    assert {digits(point.strategies) for point in network.absorbing} == world.absorbing()
    for player in (0, 1):
        for edge in network.responses.edges(player):
            profile = digits((*edge.opponents[:player], edge.response, *edge.opponents[player:]))
            assert world.responds(profile, player, weak=True)
            assert world.responds(profile, player) != edge.tied


def test_a_patient_network_past_the_limit_says_what_to_change(refusal):
    assert "delta below 1" in " ".join(
        refusal("network", "pd", "--memory", 2, "--at", "T=5,R=3,P=1,S=0,delta=1").split()
    )
