from fractions import Fraction
from itertools import product
from math import exp

import numpy as np
import pytest

import enumerator
from enumerator.game.sources.pricing import profit_scale

COMMONS = """
name = "Commons"
actions = ["D", "C"]
assume = ["b > c > 0", "0 < q < 1", "0 < r < 1"]

[states.rich]
payoffs = [[0, "b"], ["-c", "b - c"]]
next = [["poor", { rich = "q", poor = "1 - q" }],
        [{ rich = "q", poor = "1 - q" }, "rich"]]

[states.poor]
payoffs = [[0, 0], [0, 0]]
next = { rich = "r", poor = "1 - r" }
"""
AT = "b=3,c=1,q=1/4,r=1/10,delta=0.9"
RECOVERY = 'next = { rich = "r", poor = "1 - r" }'


def commons(tmp_path, old="", new=""):
    assert old in COMMONS
    path = tmp_path / "commons.toml"
    path.write_text(COMMONS.replace(old, new))
    return path


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"1 - r"', '"1 - 2*r"', r"states.poor, after \(D, D\): The probabilities add up to 1 - r, not 1"),
        (RECOVERY, "next = { rich = 1.5, poor = -0.5 }", "states.poor.*-1/2 is negative"),
        (RECOVERY, 'next = { rich = "2*r", poor = "1 - 2*r" }', 'states.poor.*can be negative.*Add "1 - 2.r >= 0"'),
        ('"rich"]]', '"rihc"]]', r"states.rich: In next\[1\]\[1\]: .*rihc.*rich"),
        (RECOVERY, "", "states.poor: The key next is missing"),
        (RECOVERY, "next = {}", "names no state"),
        (', "rich"]]', "]]", r"states.rich: next\[1\] should list 2 entries"),
        (RECOVERY, 'next = ["rich", "poor"]', r"next\[0\] should list 2 entries"),
        (RECOVERY, 'nxt = "rich"', "nxt"),
        ("payoffs = [[0, 0], [0, 0]]", "", "states.poor: The key payoffs is missing"),
        ("[[0, 0], [0, 0]]", "[[[[0, 0, 0]]]]", "3 players here, and 2"),
        ("[[0, 0], [0, 0]]", "[[0, 0, 0], [0, 0, 0], [0, 0, 0]]", "states.poor: actions gives"),
        ('name = "Commons"', "payoffs = [[1]]", "Remove the key payoffs"),
        (RECOVERY, "outcomes = [[{ payoffs = [0, 0] }]]", "Remove the key payoffs or outcomes"),
        ('"1 - r" }', '"1 - r - delta" }', "delta"),
    ],
)
def test_a_faulty_state_is_reported_with_its_place(tmp_path, old, new, message):
    with pytest.raises(enumerator.InputError, match=message):
        enumerator.load(commons(tmp_path, old, new))


def test_a_chance_about_which_nothing_is_said_is_assumed_to_be_one(tmp_path):
    path = commons(tmp_path, ', "0 < r < 1"', "")
    assert {"r >= 0", "1 >= r"} <= {str(assumption.condition) for assumption in enumerator.load(path).assumptions}
    with pytest.raises(enumerator.InputError, match="is false"):
        enumerator.load(path, at="r=2")


def test_digits_keep_their_meaning_where_a_chance_is_zero(tmp_path):
    path = commons(tmp_path, ', "0 < q < 1"', "")
    free, fixed = (enumerator.check(path, "all-d", memory=1, at=at).repeated for at in ("", "q=0"))
    assert free.state_labels() == fixed.state_labels()


def test_arrays_functions_and_lotteries_give_the_game_of_the_file(tmp_path):
    def collapse(one, other):
        stays = ["0", "q", "1"][(one + other).count("C")]
        return {"rich": stays, "poor": f"1 - {stays}"}

    def donation(one, other):
        return [f"{int(b == 'C')}*b - {int(a == 'C')}*c" for a, b in ((one, other), (other, one))]

    def lottery(one, other):
        return [{"chance": p, "payoffs": donation(one, other), "next": to} for to, p in collapse(one, other).items()]

    poor = {"payoffs": np.zeros((2, 2)), "next": ["r", "1 - r"]}
    rich = {"payoffs": np.array([[0, 3], [-1, 2]]), "next": np.array([[[0, 1], [0.25, 0.75]], [[0.25, 0.75], [1, 0]]])}
    expected = enumerator.check(commons(tmp_path), "10", "11", at=AT).q_values
    for state in ({"payoffs": donation, "next": collapse}, {"outcomes": lottery}, rich):
        game = enumerator.from_states({"rich": state, "poor": poor}, actions=["D", "C"])
        at = "r=1/10,delta=0.9" if state is rich else AT
        assert enumerator.check(game, "10", "11", at=at).q_values == expected


def test_random_transitions_give_recurrent_classes_with_their_shares(tmp_path):
    (path,) = enumerator.check(commons(tmp_path), "10", "00").paths
    assert path.cycle.labels == ("rich: CD", "poor: DD")
    shares = [share.at({"q": Fraction(1, 4), "r": Fraction(1, 10)}) for share in path.cycle.shares]
    assert shares == [Fraction(2, 17), Fraction(15, 17)]


def test_commas_depend_on_the_actions_of_one_state_and_not_on_all_the_labels():
    def state(labels, onward):
        return {"actions": [list(labels), ["-"]], "payoffs": [[[a, 0]] for a in range(6)], "next": onward}

    game = enumerator.from_states({"one": state("abcdef", "two"), "two": state("uvwxyz", "one")})
    assert [edge.response for edge in enumerator.responses(game, player=1, at="delta=0.5").edges] == ["55"]
    assert enumerator.check(game, "55", "00", at="delta=0.5").verdict == "always"


def test_cournot_remembers_the_price_and_pays_it():
    result = enumerator.check("cournot", "all-75", at="delta=0.95")
    assert (result.repeated.states, profit_scale(result.repeated.game)) == (37, (10_000, 11_250))
    cycle = result.paths[0].cycle
    assert (cycle.labels, cycle.payoffs, cycle.profit_gain) == (("140: 75/75", "160: 75/75"), (11_250, 11_250), 1)
    assert len(enumerator.load("cournot", at="shock=0").states) == 29


@pytest.mark.parametrize(("players", "at"), [(2, {"c2": 0.75}), (2, {"mu": 0.5}), (3, {})])
def test_calvanos_prices_run_from_nash_to_monopoly(players, at):
    game = enumerator.load("calvano", actions=2, players=players, at=at | {"xi": 0})
    mu, costs = at.get("mu", 0.25), [1, at.get("c2", 1), 1][:players]

    def profits(prices):
        weights = [exp((2 - price) / mu) for price in prices]
        return [(p - c) * w / (1 + sum(weights)) for p, c, w in zip(prices, costs, weights, strict=True)]

    nash, monopoly = ([float(own[action]) for own in game.actions] for action in (0, 1))
    assert list(map(float, game.numeric_payoffs("")[0])) == pytest.approx(profits(nash), abs=1e-4)
    for firm, step in product(range(players), (-0.002, 0.002)):
        low, high = ([p + step * (i == firm) for i, p in enumerate(prices)] for prices in (nash, monopoly))
        assert profits(low)[firm] < profits(nash)[firm]
        assert sum(profits(high)) < sum(profits(monopoly))


def test_more_players_share_the_market_and_the_public_good():
    bertrand = enumerator.load("bertrand", players=3)
    assert bertrand.numeric_payoffs("")[bertrand.index((1, 2, 1))] == (4, 0, 4)
    goods = enumerator.load("public-goods", players=5, at="r=4")
    assert goods.numeric_payoffs("")[1] == (*[Fraction(4, 5)] * 4, Fraction(-1, 5))
