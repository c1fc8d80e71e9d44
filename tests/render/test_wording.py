import re
from collections import Counter

import pytest

import enumerator
from enumerator.render.figures.count import count_figure


def test_full_and_partial_cooperation_are_counted_apart():
    census = enumerator.absorbing("sh")
    shares = Counter(profile.cooperation for profile in census.profiles)
    full, partial = shares[1], census.count - shares[1] - shares[0]
    assert full > 0 < partial
    assert f"{full} CC, {partial} partial CC, {shares[0]} NCC." in enumerator.show(census)
    groups = enumerator.show(census, "markdown", group="play")
    for name, count in (("CC", full), ("partial CC", partial)):
        tallies = re.findall(rf"\| (\d+)[^|]*?<br>(?:all |(\d+) )?{name}\b", groups)
        assert sum(int(own or size) for size, own in tallies) == count


def test_a_long_threshold_has_its_decimal_beside_it(run):
    at = "T=5.000000000001,R=3,P=1,S=0"
    assert "2000000000001/4000000000001 (≈0.500000) < δ < 1" in run("check", "pd", "grim", "--at", at).out
    assert "(≈0.500000)" in run("absorbing", "pd", "--at", at).out
    assert "(≈0.500000)" in run("check", "pd", "grim", "--at", at.removesuffix(",S=0")).out


def test_basins_of_full_and_partial_cooperation_are_counted_apart():
    network = enumerator.network("sh", at="T=0.5,R=1,P=0.1,S=0,delta=0.65")
    basins = [(256 * point.basin, share) for point, share in zip(network.absorbing, network.cooperation, strict=True)]
    report = " ".join(enumerator.show(network).split())
    assert f"In CC {sum(basin for basin, share in basins if share == 1)} (" in report
    assert f"In partial CC {sum(basin for basin, share in basins if 0 < share < 1)} (" in report


@pytest.mark.parametrize("memory", [1, 2])
def test_a_punishment_ends_when_the_outcomes_are_back_on_their_cycle(memory):
    result = enumerator.check("pd", "wsls", memory=memory, at="T=5,R=3,P=1,S=0,delta=0.9", deviate=True)
    report = enumerator.show(result)
    assert "DC → DD → CC" in report
    assert "returns after 2 rounds" in report


def test_the_figure_of_counts_labels_its_axis_with_counts():
    figure = count_figure(enumerator.count("pd", at="T=5,R=3,P=1,S=0", vary="delta=0.1:0.9:2"))
    figure.draw_without_rendering()
    counts = figure.axes[0]
    low, high = counts.get_ylim()
    assert [tick.get_text() for tick in counts.get_yticklabels() if low <= tick.get_position()[1] <= high] == [
        "1",
        "10¹",
    ]
