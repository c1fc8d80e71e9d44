import pytest

import enumerator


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
