"""`learn` beyond equal learners in one matrix: other environments, settings for each player, and first values."""

from fractions import Fraction

import numpy as np
import pytest

import enumerator
from enumerator import learn
from enumerator.learning.judging import FinalPlays
from enumerator.repeated.values.q_values import q_values
from tests.brute_force import digits
from tests.learning.test_algorithms import ENTRY, LAKE

PAYOFFS = "T=1,R=0.9,P=0.1,S=0"
POINT = ("learn", "pd", "--at", f"{PAYOFFS},delta=0.65")
SHORT = ("--algorithm", "online", "--steps", "2000", "--runs", "3")
ONLINE = {"algorithm": "online", "steps": 2000, "runs": 3}
GAMBLE = """EFG 2 R "Gamble" { "1" }
""
p "" 1 1 "" { "safe" "risky" } 0
t "" 1 "" { 1 }
c "" 1 "" { "lose" 3/4 "win" 1/4 } 0
t "" 2 "" { %s }
t "" 3 "" { %s }
"""


def endings(result):
    return [(run.strategies, run.shares.tolist()) for run in result.details]


@pytest.mark.parametrize(
    ("game", "model"),
    [
        ("klein", {"actions": 4, "at": "delta=0.8"}),
        ("cournot", {"actions": 3, "at": "delta=0.8"}),
        ("two-state", {"memory": 1, "at": "b1=2,b2=1.2,c=1,delta=0.9"}),
        ("ecological", {"at": "f=1.2,c=5,q=0.2,r=0.1,m=-5,delta=0.9"}),
        ("donation", {"at": "b=3,c=1,delta=0.9", "error": 0.05}),
        ("donation", {"at": "b=3,c=1,delta1=0.9,delta2=0.5", "memory": "2,1"}),
        ("public-goods", {"at": "r=2,delta=0.9", "view": "count"}),
        ("entry.efg", {"at": "delta=0.9"}),
    ],
    ids=str,
)
def test_check_reads_the_saved_tables_of_every_model_and_gives_the_same_verdicts(tmp_path, monkeypatch, game, model):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "entry.efg").write_text(ENTRY)
    result = learn(game, **ONLINE, decay=0.002, save_q="q", **model)
    repeated = result.plan.repeated
    for run in result.details:
        files = [f"q/run-{run.number}-player-{player + 1}.npy" for player in repeated.game.players]
        checked = enumerator.check(game, *files, start=repeated.layout.names[run.state], **model)
        assert checked.strategies == run.strategies
        assert [v.holds for v in checked.verdicts] == [run.absorbing, run.nash_on_path, run.one_shot_on_path]
    assert ("see only part of the state" in enumerator.show(result)) == repeated.restricted
    assert all(enumerator.show(result, format) for format in ("json", "csv", "latex"))


def test_values_learned_under_chance_and_errors_tend_to_the_exact_ones(tmp_path):
    """With ε = 1 the rival is uniformly random, so the values are those of the best response to that."""
    game, at = enumerator.from_states(LAKE, actions=["rest", "fish"]), {"delta": 0.5, "epsilon": 1}
    result = learn(game, at=at, error=0.2, batch=400_000, batches=2, runs=1, save_q=tmp_path)
    (run,), repeated = result.details, result.plan.repeated
    for player, table in enumerate(run.q_tables):
        exact = q_values(repeated, repeated.play(digits(run.strategies)), player)
        np.testing.assert_allclose(
            table[np.isfinite(table)], list(map(float, exact.numbers(0) + exact.numbers(1))), atol=0.04
        )


def test_learners_draw_the_chance_moves_of_a_tree(tmp_path):
    def gamble(lose, win):
        (tree := tmp_path / "gamble.efg").write_text(GAMBLE % (lose, win))
        return learn(tree, memory=0, algorithm="online", epsilon=0.1, alpha=0.5, steps=2000, runs=40)

    certain, noisy = gamble(2, 2), gamble(-8, 32)
    assert [(outcome.strategies, outcome.runs) for outcome in certain.outcomes] == [(("1",), 40)]
    # One loss drives a learner to the safe action, where it then stays: the hot-stove effect.
    assert (noisy.outcomes[0].strategies, noisy.outcomes[0].absorbing) == (("0",), False)
    _, lost, won = np.mean([run.shares for run in noisy.details], axis=0)
    assert won / (won + lost) == pytest.approx(1 / 4, abs=0.02)


def test_final_play_weighs_the_classes_in_which_it_can_end():
    states = {
        "fork": {"payoffs": [[0]], "next": {"low": "1/4", "high": "3/4"}},
        "low": {"payoffs": [[4]], "next": "low"},
        "high": {"payoffs": [[8, 8], [8, 8]], "next": "high"},
    }
    repeated = learn(enumerator.from_states(states, actions=["a", "b"]), at="delta=0.5", **ONLINE).plan.repeated
    final = FinalPlays(repeated).of([0, 0, 0], 0)
    assert (final.payoffs, final.cycle.payoffs) == ((7, 7), (8, 8))


@pytest.mark.parametrize(
    "spelling",
    [
        "--alpha 0.15 --alpha 0.05 --decay 1e-3",
        "--at alpha1=0.15,α2=0.05,beta=1e-3",
        "--alpha 0.05 --at alpha1=0.15 --beta 1e-3,1e-3",
        "--at alpha2=0.05,decay=1e-3",
    ],
)
def test_each_players_setting_has_several_spellings(run_json, spelling):
    listed = run_json(*POINT, *SHORT, "--alpha", "0.15,0.05", "--decay", "1e-3")
    assert listed["settings"]["alpha"] == [0.15, 0.05]
    assert run_json(*POINT, *SHORT, *spelling.split()) == listed
    assert run_json(*POINT, *SHORT, "--alpha", "0.05", "--decay", "1e-3")["learning"] != listed["learning"]


def test_unequal_exploration_is_judged_at_each_players_own_rate(run_json):
    result = run_json(*POINT, *SHORT, "--epsilon", "0.1,0.3")
    assert result["verdict_epsilon"] == ["1/10", "3/10"]
    assert run_json(*POINT, *SHORT, "--at", "epsilon1=0.1,epsilon2=0.3") == result
    assert run_json(*POINT, *SHORT, "--epsilon", "0.1,0.3", "--learner", "q,sarsa")["verdict_epsilon"] == "0"


@pytest.mark.parametrize(
    ("game", "fixed", "name", "values"),
    [
        ("pd", f"{PAYOFFS},delta=0.65", "beta", ("1e-4", "1e-3", "0.1")),
        ("pd", f"{PAYOFFS},delta=0.65", "alpha2", ("0.05", "0.3")),
        ("pd", f"{PAYOFFS},delta=0.65", "epsilon1", ("0.05", "0.3")),
        ("pd", PAYOFFS, "delta", ("0", "0.9")),
        ("pd", f"{PAYOFFS},delta1=0.5", "delta2", ("0", "0.9")),
        ("calvano", "c2=0.9", "mu", ("0.25", "0.5")),
        ("cournot", "", "shock", ("0", "5")),
    ],
)
def test_a_grid_over_a_list_gives_the_runs_at_each_value(game, fixed, name, values):
    options = ONLINE | ({} if game == "pd" else {"actions": 3})
    grid = learn(game, at=fixed, vary=f"{name}={','.join(values)}", **options)
    assert [point.plan.varied for point in grid.points] == [{name: Fraction(value)} for value in values]
    for point, value in zip(grid.points, values, strict=True):
        assert endings(point) == endings(learn(game, at=f"{fixed},{name}={value}", **options))
    assert endings(grid.points[0]) != endings(grid.points[1])


def test_without_a_future_only_the_stage_equilibrium_is_absorbing():
    result = learn("pd", at=f"{PAYOFFS},delta=0", epsilon=0.5, batch=50_000, batches=2, runs=10)
    assert [(o.strategies, o.absorbing) for o in result.outcomes] == [(("0000", "0000"), True)]
    assert result.basins.absorbing == {("0000", "0000"): 1}
    assert not learn("pd", at=f"{PAYOFFS},delta=0", start_from="wsls", inertia=1, batch=9, runs=1).details[0].absorbing


def test_first_values_come_from_a_number_a_range_or_a_saved_table(tmp_path, run_json):
    def first_tables(init):
        # A batch that inertia always undoes leaves the acting tables as they began.
        result = learn("pd", at=POINT[-1], init=init, inertia=1, batch=9, runs=1, save_q=tmp_path / "q")
        return result.details[0].q_tables

    number, drawn = first_tables("-2.5,10:20")
    assert (number == -2.5).all()
    assert ((drawn >= 10) & (drawn <= 20)).all() and len(set(drawn.flat)) == 8
    np.save(saved := tmp_path / "trained.npy", drawn)
    for init in (saved, drawn, [drawn, str(saved)], f"{saved},{saved}"):
        np.testing.assert_array_equal(first_tables(init), [drawn, drawn])
    assert run_json(*POINT, *SHORT, "--init", saved, "--init", "zero")["settings"]["init"] == ["saved", "zero"]


@pytest.mark.parametrize("init", [None, "zero", "random"])
def test_online_learners_start_from_given_strategies(init):
    result = learn("pd", at=POINT[-1], start_from=["grim", "wsls"], init=init, **ONLINE)
    assert {run.initial for run in result.details} == {("0001", "1001")}


def test_online_learners_who_start_at_an_absorbing_profile_and_do_not_explore_stay():
    result = learn("pd", at=POINT[-1], start_from="wsls", epsilon=0, **ONLINE)
    assert [(o.strategies, o.runs) for o in result.outcomes] == [(("1001", "1001"), 3)]


def test_greedy_reads_rows_that_add_up_to_one_as_q_values(tmp_path, run_json, refusal):
    np.save(table := tmp_path / "table.npy", [[0.7, 0.3]] * 3 + [[0.4, 0.6]])
    assert "mixed" in refusal(*POINT, *SHORT, "--from", table)
    assert run_json(*POINT, *SHORT, "--from", table, "--greedy")["details"][0]["initial"] == ["0001", "0001"]


def test_inertia_frees_batch_learners_from_a_limit_cycle():
    start = {"at": POINT[-1], "epsilon": 0.3, "batch": 20_000, "runs": 10, "start_from": ["all-d", "wsls"]}
    assert learn("pd", batches=12, **start).verdicts["absorbing"].runs == 0
    assert learn("pd", batches=12, inertia=0.5, **start).verdicts["absorbing"].runs == 10


def test_basins_are_computed_only_where_they_apply_and_are_cheap(monkeypatch):
    monkeypatch.setattr("enumerator.learning.jobs.exact_basins", lambda *_: pytest.fail("Basins were computed."))
    for options in (ONLINE, {"batch": 9, "inertia": 0.5}, {"batch": 9, "epsilon": (0.1, 0.2)}):
        assert learn("pd", at=POINT[-1], **{"runs": 1} | options).greedy_basins is None
    assert "basins are left out" in enumerator.show(learn("bertrand", actions=33, memory=0, batch=9, runs=1))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--alpha 0.1,0.2,0.3", "gives 3 values for 2 players"),
        ("--init zero,zero,zero", "gives 3 values for 2 players"),
        ("--memory 1,1,1", "3 numbers for 2 players"),
        ("--at alpha3=0.1", "numbered from 1 to 2"),
        ("--alpha 0.1,0.2 --vary alpha=0.1,0.2", "more than once"),
        ("--at beta=0.1 --decay 0.2", "more than once"),
        ("--at delta=0", "more than once"),
        ("--alpha 0.1,", "--alpha"),
        ("--init wrong.npy", "a Q-table has shape (4, 2)"),
        ("--init missing.npy", "missing.npy"),
        ("--init nan.npy", "must hold numbers"),
        ("--init zeros", "Did you mean 'zero'"),
        ("--init 3:1", "lower end first"),
        ("--init values", "Add --from"),
        ("--ties last", "first, random"),
        ("--inertia 0.5", "--algorithm batch"),
        ("--update adjusted", "--algorithm boltzmann"),
        ("--update synchronous --turns", "replies that were never made"),
        ("--update synchronous --error 0.1", "does not cover --error"),
        ("--error e", "needs a number for e"),
        ("--error 0.1 --memory 5", "past the limit"),
        ("--vary alpha=0.1", "a list such as"),
        ("--greedy", "add --from"),
        ("--deviator 3", "no player 3"),
        ("--deviate-to X", "Unknown action"),
    ],
)
def test_bad_input_is_refused_with_what_was_expected(refusal, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    np.save("wrong.npy", np.zeros((2, 4)))
    np.save("nan.npy", np.full((4, 2), np.nan))
    assert cause in refusal(*POINT, *SHORT, *arguments.split())
