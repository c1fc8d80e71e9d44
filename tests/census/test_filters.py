"""Filters on the play of a census, and the tables that fold or summarise it."""

import re
from functools import cache

import pytest

import enumerator
from enumerator import limits
from enumerator.render.views.absorbing import CensusView
from enumerator.render.writers.console import to_text

census = cache(enumerator.absorbing)
POINT = "T=4,R=3,P=1,S=0,delta=0.9"


def rows(result):
    return [(profile.strategies, profile.conditions) for profile in result.profiles]


@pytest.mark.parametrize(
    ("game", "options", "play", "labels"),
    [
        ("hd", {}, "CD", ("CD",)),
        ("pd", {"memory": 2, "at": "T=4,R=3,P=1,S=0"}, "CC,DD,CC", ("DD", "CC", "CC")),
        ("sh", {"memory": 2, "at": "T=3,R=4,P=2,S=0,delta=0.7", "symmetric": True}, "CC", ("CC",)),
        ("sh", {"turns": True, "weak": True}, "CC", ("CC",)),
        ("bertrand", {"actions": 3, "at": "delta=0.95"}, "2/2", ("2/2",)),
    ],
)
def test_filters_keep_the_profiles_that_the_whole_census_shows_to_pass(game, options, play, labels):
    whole = list(census(game, **options).profiles)
    having = [p for p in whole if labels in [cycle.labels for cycle in p.cycles]]
    assert 0 < len(having) < len(whole)
    for filters, expected in [
        ({"play": play}, having),
        ({"play": play, "recovers": True}, [p for p in having if len(p.cycles) == 1]),
        ({"recovers": True}, [p for p in whole if len(p.cycles) == 1]),
    ]:
        assert rows(enumerator.absorbing(game, **options, **filters)) == [
            (p.strategies, p.conditions) for p in expected
        ]


def test_a_filter_brings_a_long_list_within_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "LISTED_DIGITS", 16 * 100)
    with pytest.raises(enumerator.InputError, match="limit for a list"):
        enumerator.absorbing("pd", memory=2, at=POINT)
    assert enumerator.absorbing("pd", memory=2, at=POINT, play="DD,CC,CC", recovers=True).count == 8


def test_mirror_images_share_a_row_unless_every_profile_is_asked_for():
    result = census("sh")
    assert len(CensusView(result).document(12).tables[0].rows) == 12
    assert enumerator.show(result).count("and its mirror image") == 4
    assert len(CensusView(result, "none").document(40).tables[0].rows) == 16
    assert "mirror" not in enumerator.show(enumerator.absorbing("hd", play="CD", recovers=True))


def test_a_paper_has_each_condition_once():
    text = to_text(CensusView(census("pd")).for_paper(40))
    assert (text.count("R + δT > T + δP"), text.count("that is")) == (1, 0)


def test_a_table_that_does_not_fit_opens_with_the_plays():
    result = census("pd", memory=2, at=POINT)
    table = CensusView(result).document(40).tables[0]
    cooperating = [p for p in result.profiles if ("CC",) in [cycle.labels for cycle in p.cycles]]
    assert table.rows[1][1:3] == [str(len(cooperating)), str(sum(len(p.cycles) == 1 for p in cooperating))]
    assert len(table.rows) == len({cycle.labels for p in result.profiles for cycle in p.cycles}) - 1


def test_what_a_row_has_in_common_matches_all_of_its_profiles():
    result = census("pd", memory=2, at=POINT)
    (pattern,) = CensusView(result).document(40).tables[0].rows[2][3]
    having = [p for p in result.profiles if ("DD", "CC") in [cycle.labels for cycle in p.cycles]]
    assert 0 < pattern.count("*") < 16
    assert all(re.fullmatch(pattern.replace("*", "."), digits) for p in having for digits in p.strategies)


def test_memory_three_is_shown_in_rules():
    text = enumerator.show(enumerator.absorbing("pd", memory=3, symmetric=True, at="T=5,R=3,P=1,S=0,delta=0.52"))
    assert "Grim" in text
    assert not re.search("[01]{20}|2,459 Sym,", text)


def test_a_pricing_game_shows_the_profit_gain_and_no_class_of_cooperation(run):
    for command in ("absorbing", "find"):
        text = run(command, "bertrand", "--actions", 3, "--at", "delta=0.95", "--play", "2/2").out
        assert ("Δ = 3/4" in text, "NCC" in text) == (True, False)
