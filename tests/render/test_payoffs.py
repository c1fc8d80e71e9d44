import pytest

import enumerator

POINT = "T=5,R=3,P=1,S=0"
SYMMETRIC = "taken as symmetric"


@pytest.mark.parametrize(
    "command",
    [
        "absorbing pd",
        "responses pd",
        "check pd grim",
        "equilibria pd",
        "regions pd",
        "count pd",
        "find pd",
        "network pd",
        "compare pd T>R>P>S",
        "learn pd --batch 10 --runs 1",
        "flow pd --at tau=1",
    ],
)
def test_every_report_shows_the_payoffs_that_it_read(command, run, run_json):
    arguments = [*command.split(), "--at", POINT if "flow" in command else f"{POINT},delta=0.9"]
    assert "D/C: 5, 0" in run(*arguments).out
    found = run_json(*arguments)
    assert found.get("details" if "compare" in command else "", [found])[0]["stage_payoffs"][1] == {
        "actions": ["D", "C"],
        "payoffs": ["5", "0"],
    }


def test_every_format_says_which_cell_a_parameter_is(tmp_path):
    result = enumerator.equilibria("three-prices")
    for text in (enumerator.show(result), enumerator.show(result, "markdown"), result._repr_html_()):
        assert "mid/high: i, d" in text
        assert SYMMETRIC in text
    assert "mid/high: $i$, $d$" in enumerator.show(result, "latex")
    enumerator.report("pd", output=(page := tmp_path / "page.html"))
    assert "<th>D</th><td>P, P</td><td>T, S</td>" in page.read_text("utf-8")


def test_only_a_single_matrix_is_said_to_be_taken_as_symmetric():
    matrix, large = [[1, 5], [0, 3]], [[row * column for column in range(7)] for row in range(7)]
    assert SYMMETRIC not in enumerator.show(enumerator.equilibria(enumerator.from_arrays(matrix, matrix)))
    for payoffs in (matrix, large):
        result = enumerator.check(enumerator.from_arrays(payoffs), "0", memory=0, at="delta=0.5")
        assert SYMMETRIC in enumerator.show(result)


def test_three_players_payoffs_are_in_the_players_order(run):
    assert "r/l/l: 5, p, 0" in run("equilibria", "horse").out


@pytest.mark.parametrize("command", ["network", "count", "learn --batch 10 --runs 1"])
def test_a_varied_payoff_is_shown_by_its_name(command, run):
    assert "D/C: T, 0" in run(*command.split(), "pd", "--at", "R=3,P=1,S=0,delta=0.9", "--vary", "T=4:5:2").out
