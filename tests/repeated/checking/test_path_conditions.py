import random
from fractions import Fraction
from itertools import product

import pytest

import enumerator
from enumerator.algebra.intervals import Interval
from tests.brute_force import World, one_state, two_by_two, with_memory
from tests.models import KINDS, random_model

DISCOUNTS = [Fraction(k, 6) for k in range(1, 6)]


def meets(verdict, point):
    return all(condition.holds(point) for condition in verdict.conditions)


def by_brute_force(world, profile, path):
    """Nash, and one-shot."""
    tables = [world.gains(profile, player) for player in world.players]
    gains = [table[world.states[state]] for table in tables for state in path.states]
    return [all(best <= 0 for _, best in gains), all(once <= 0 for once, _ in gains)]


def dilemma(point, memory):
    payoffs = two_by_two(point["T"], point["R"], point["P"], point["S"])
    return World(*with_memory(one_state(payoffs), [memory] * 2), [point["delta"]] * 2)


def test_tit_for_tat_has_axelrods_two_thresholds(run_json):
    (path,) = enumerator.check("pd", "tft", start="CC").paths
    thresholds = set(map(str, path.verdicts.nash_on_path.domain.solved.thresholds))
    assert thresholds == {"delta >= (T - R)/(T - P)", "delta >= (T - R)/(R - S)"}
    found = run_json("check", "pd", "tft", "--at", "T=5,R=3,P=2.5,S=0", "--start", "CC")
    assert (found["nash_on_path"]["conditions"], found["nash_on_path"]["delta"][0]["low"]) == (["5*delta >= 4"], "4/5")
    assert found["one_shot_on_path"]["conditions"] == ["3*delta >= 2"]


def test_a_check_at_one_discount_gives_the_whole_set():
    nash = enumerator.check("pd", "tft", at="T=5,R=3,P=2.5,S=0,delta=0.7", start="CC").verdicts.nash_on_path
    assert (nash.holds, nash.discounts) == (False, (Interval(Fraction(4, 5), Fraction(1), includes_low=True),))


@pytest.mark.parametrize(("memory", "profiles"), [(1, 30), (2, 4)])
def test_the_conditions_hold_exactly_where_the_brute_force_does(memory, profiles):
    """Small whole payoffs put many of the points on boundaries."""
    rng, seen = random.Random(memory), set()
    for _ in range(profiles):
        profile = [(*(rng.randrange(2) for _ in range(4**memory - 1)), 1) for _ in range(2)]
        profile = profile if rng.random() < 0.3 else profile[:1] * 2
        (path,) = enumerator.check("pd", *profile, memory=memory, start="CC").paths
        witnesses = [verdict.domain.witness for verdict in path.verdicts[1:] if verdict.domain]
        samples = ([*sorted(rng.sample(range(7), 4)), rng.choice(DISCOUNTS)] for _ in range(12 // memory**2))
        for point in [*witnesses, *(dict(zip(["S", "P", "R", "T", "delta"], s, strict=True)) for s in samples)]:
            truth = by_brute_force(dilemma(point, memory), profile, path)
            assert [meets(verdict, point) for verdict in path.verdicts[1:]] == truth
            seen.add(tuple(truth))
    assert len(seen) == 3 or memory > 1


@pytest.mark.parametrize(("kind", "seed"), list(product(KINDS, (0, 3))))
def test_every_model_has_the_brute_forces_set_of_discounts(kind, seed):
    model = random_model(kind, seed)
    options = model.options | {"at": {name: x for name, x in model.options["at"].items() if name != "delta"}}
    for _ in range(3):
        profile = model.random_profile()
        paths = enumerator.check(model.game, *profile, **options).paths
        for delta in DISCOUNTS[::2]:
            model.world.deltas = [delta] * len(profile)
            for path in paths:
                truth = by_brute_force(model.world, profile, path)
                assert [meets(verdict, {"delta": delta}) for verdict in path.verdicts[1:]] == truth


def test_the_patient_limit_keeps_or_drops_each_boundary():
    def in_the_limit(strategy, at):
        return enumerator.check("pd", strategy, at=f"{at},delta=1", start="CC").verdicts.nash_on_path

    # At 2R = T + S, alternating ties on average, and gains by taking T first.
    assert list(map(str, in_the_limit("tft", "R=3,P=1,S=0").conditions)) == ["6 > T"]
    assert [in_the_limit("tft", f"T={t},R=3,P=1,S=0").holds for t in (5, 6)] == [True, False]


def test_running_out_of_time_leaves_only_the_paths_undecided(run_json):
    found = run_json("check", "pd", "tft", "--start", "CC", "--at", "T=5,R=3,P=1,S=0", "--timeout", "1e-9")
    assert (found["verdict"], found["nash_on_path"]["conditions"]) == ("never", None)
    assert "--timeout" in found["nash_on_path"]["undecided"]
