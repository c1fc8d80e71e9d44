"""Noise with one free parameter."""

from fractions import Fraction

import pytest

import enumerator
from enumerator.census.search.screen import Screen

CASES = [
    ("sh", {"at": "T=3,R=4,P=2,S=0", "error": 0.05}),
    ("sh", {"at": "T=3,R=4,P=2,S=0,delta=0.7", "explore": True, "learner": "sarsa"}),
    ("hd", {"at": "T=5,R=3,S=1,P=0,delta=0.9", "error": "e"}),
    ("hd", {"at": "T=5,R=3,S=1,P=0,delta=0.9", "error": "e", "assume": "e < 1/2", "weak": True}),
    ("sh", {"at": "T=3,R=4,P=2,S=0", "error": 0.9}),
    ("sh", {"at": "T=3,R=4,P=2,delta=0.8,epsilon=0.1"}),
    ("sh", {"at": "T=3,P=2,S=0,delta=1", "error": 0.01}),
    ("sh", {"at": "T=3,R=4,P=2,S=0,delta=1", "error": 0.01}),
    ("sh", {"at": "T=3,R=4,P=2,S=0,delta1=0.9", "error": 0.01}),
    ("ecological", {"at": "f=1.2,c=5,m=-3,r=0.1,delta=0.9"}),
]


@pytest.mark.parametrize(("game", "options"), CASES)
def test_the_screen_drops_candidates_and_no_profile(game, options, monkeypatch):
    screened, kept = Screen.survivors, []
    monkeypatch.setattr(Screen, "survivors", lambda *given: kept.append(screened(*given)) or kept[-1])
    quick = enumerator.absorbing(game, **options)
    monkeypatch.setattr("enumerator.census.search.judge.can_screen", lambda *_: False)
    exact = enumerator.absorbing(game, **options)
    assert [(p.strategies, p.conditions) for p in quick.profiles] == [
        (p.strategies, p.conditions) for p in exact.profiles
    ]
    assert quick.count
    assert not all(flags.all() for flags in kept)


def test_53_strategies_of_memory_two_resist_errors():
    options = {"memory": 2, "symmetric": True, "error": 0.01}
    assert enumerator.absorbing("donation", at="c=1,delta=0.99", **options).count == 53
    patient = enumerator.absorbing("donation", at="c=1,delta=1", **options).profiles
    holding = [sum(all(c.holds({"b": b}) for c in p.conditions) for p in patient) for b in (Fraction(6, 5), 3)]
    assert (len(patient), holding) == (53, [15, 29])


@pytest.mark.parametrize(("free", "value"), [("delta", Fraction(9, 10)), ("epsilon", Fraction(1, 20))])
def test_three_actions_with_exploration_agree_with_the_search_at_a_point(free, value):
    point = {"delta": Fraction(9, 10), "epsilon": Fraction(1, 20)}
    fixed = {name: number for name, number in point.items() if name != free}
    census = enumerator.absorbing("bertrand", at=fixed, explore=True).profiles
    holding = [p.strategies for p in census if all(c.holds({free: value}) for c in p.conditions)]
    assert holding == [p.strategies for p in enumerator.absorbing("bertrand", at=point).profiles] != []
