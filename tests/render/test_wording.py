import re
from collections import Counter

import enumerator


def test_full_and_partial_cooperation_are_counted_apart():
    census = enumerator.absorbing("sh")
    shares = Counter(profile.cooperation for profile in census.profiles)
    full, partial = shares[1], census.count - shares[1] - shares[0]
    assert full > 0 < partial
    assert f"{full} CC, {partial} partial CC, {shares[0]} NCC." in enumerator.show(census)
    groups = enumerator.show(census, group="play").rsplit("─", 1)[0]
    assert sum(map(int, re.findall(r"(\d+) CC\b", groups))) == full
    assert sum(map(int, re.findall(r"(\d+) partial CC", groups))) == partial


def test_a_long_threshold_has_its_decimal_beside_it(run):
    at = "T=5.000000000001,R=3,P=1,S=0"
    assert "2000000000001/4000000000001 (≈0.500000) < δ < 1" in run("check", "pd", "grim", "--at", at).out
    assert "(≈0.500000)" in run("absorbing", "pd", "--at", at).out
    assert "(≈0.500000)" in run("check", "pd", "grim", "--at", at.removesuffix(",S=0")).out
