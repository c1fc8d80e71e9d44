from fractions import Fraction

import pytest

import enumerator
from tests.game.test_states import COMMONS


@pytest.mark.parametrize(
    ("game", "at", "options"),
    [
        ("ecological", {"f": 1.2, "c": 5, "q": 0.02, "r": 0.0001}, {}),
        ("sh", {"T": 3, "R": 4, "P": 2, "S": 0}, {"unequal": True}),
        ("hd", {"T": 4, "P": 0}, {"turns": True}),
        ("sh", {"R": 4, "S": 0, "delta": 1}, {}),
        ("pd", {"T": 5, "P": 1, "S": 1}, {"weak": True}),
        ("public-goods", {}, {"view": "count"}),
        ("donation", {"c": 1, "delta": 0.9}, {"error": 0.05}),
    ],
)
def test_each_cell_lists_the_profiles_of_the_census_at_its_witness(game, at, options):
    if options.get("weak"):
        game = enumerator.from_arrays([["P", "T"], ["S", "R"]], assume="T > R > P")
    found = enumerator.regions(game, at=at, **options)
    assert found.complete
    assert found.count > 1
    for cell in found.cells:
        profiles = enumerator.absorbing(game, at=at | dict(cell.witness), **options).profiles
        assert cell.absorbing == sorted(profile.strategies for profile in profiles)


SLICE = "b=3,c=1,delta=0.9"


@pytest.mark.parametrize(
    "command",
    [
        ["absorbing"],
        ["check", "all-c"],
        ["regions"],
        ["phase", "--at", SLICE],
        ["network", "--at", f"{SLICE},q=1/2,r=1/10"],
    ],
)
def test_a_choice_that_changes_nothing_is_named_with_both_remedies(command, run, tmp_path):
    (path := tmp_path / "commons.toml").write_text(COMMONS)
    said = " ".join(run(command[0], path, *command[1:]).out.split())
    assert all(words in said for words in ("In the state poor, player 1's actions", "--weak", "payoffs = [[0]]"))


def test_both_remedies_give_one_diagram(tmp_path):
    (tied := tmp_path / "tied.toml").write_text(COMMONS)
    (idle := tmp_path / "idle.toml").write_text(COMMONS.replace("[[0, 0], [0, 0]]", "[[0]]"))
    weak, strict = enumerator.phase(tied, at=SLICE, weak=True), enumerator.phase(idle, at=SLICE, by="equilibria")
    # Cooperation needs 18q + 9r < 17, and the ties in the poor state multiply each profile by four.
    assert [(p.share, p.label.equilibria) for p in strict.patches] == [(Fraction(11, 36), 1), (Fraction(25, 36), 2)]
    assert [(p.share, p.label.equilibria) for p in weak.patches] == [(Fraction(11, 36), 4), (Fraction(25, 36), 8)]
    assert "Subgame-perfect" in enumerator.show(weak)
    assert "Absorbing" not in enumerator.show(weak)
