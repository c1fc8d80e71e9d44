"""Rules are right, as short as any, and can be typed back."""

import random
import re
from fnmatch import fnmatchcase
from itertools import combinations, product

import pytest

from enumerator.api.options import prepare_repeated
from enumerator.errors import InputError
from enumerator.repeated.notation.strategies import parse_strategy
from enumerator.repeated.notation.words.cover import cover
from enumerator.repeated.notation.words.patterns import Patterns
from enumerator.repeated.notation.words.reading import read_words
from enumerator.repeated.notation.words.rules import (
    family_pattern,
    family_rule,
    readable_rule,
    shortest_rule,
    strategy_rule,
)


def game(name="pd", memory=1, **options):
    return prepare_repeated(name, memory=memory, **options)[0]


def matches(outcome, pattern):
    return fnmatchcase(outcome, pattern if "/" in pattern or pattern == "*" else pattern.replace("*", "?"))


def chosen_by(rule, label):
    """The rule's choice in a state, read as shell patterns."""
    *clauses, default = rule.split("; ")
    found = {
        choice
        for choice, patterns in (clause.split(" after ") for clause in clauses)
        for pattern in patterns.split(" or ")
        if all(map(matches, label.split(","), pattern.split(",")))
    }
    assert len(found) <= 1
    return found.pop() if found else default.split(" ", 1)[1]


def fewest_patterns(target, alphabet, length):
    """By trying every set of patterns, the smallest sets first."""
    words = ["".join(word) for word in product(alphabet, repeat=length)]
    matched = ({w for w in words if fnmatchcase(w, "".join(p))} for p in product(alphabet + "?", repeat=length))
    inside = [found for found in matched if found <= target]
    inside = [found for found in inside if not any(found < other for other in inside)]
    return next(n for n in range(len(words) + 1) if any(set().union(*c) == target for c in combinations(inside, n)))


@pytest.mark.parametrize(("name", "memory", "alphabet", "length"), [("pd", 2, "01", 4), ("three-prices", 1, "012", 2)])
def test_no_rule_has_fewer_patterns(name, memory, alphabet, length):
    repeated, draw = game(name, memory), random.Random(0)
    words = ["".join(word) for word in product(alphabet, repeat=length)]
    for _ in range(60):
        strategy = [draw.randrange(len(alphabet)) for _ in words]
        targets = ({w for w, a in zip(words, strategy, strict=True) if a == action} for action in set(strategy))
        sizes = [fewest_patterns(target, alphabet, length) for target in targets]
        rule = strategy_rule(repeated, 0, strategy)
        assert (len(re.findall(" after | or ", rule.text)), rule.shortest) == (sum(sizes) - max(sizes), True)


def test_a_cover_is_the_smallest_where_the_greedy_one_is_not():
    labels = [",".join(word) for word in product("01", repeat=5)]
    patterns, draw = Patterns(labels), random.Random(1)
    for _ in range(25):
        target = draw.getrandbits(32)
        words = {label.replace(",", "") for label in patterns.names(target)}
        assert len(cover(patterns, target).patterns) == fewest_patterns(words, "01", 5)


@pytest.mark.parametrize(
    ("name", "memory"),
    [("pd", 0), ("pd", 3), ("public-goods", 2), ("three-prices", 2), ("calvano", 1)],
)
def test_a_rule_plays_its_strategy_and_can_be_typed_back(name, memory):
    repeated, draw = game(name, memory), random.Random(2)
    for player in repeated.game.players:
        actions, labels = repeated.game.actions[player], repeated.state_labels(player)
        for bias in (0, 0.5, 0.9):
            strategy = tuple(0 if draw.random() < bias else draw.randrange(len(actions)) for _ in labels)
            rule = strategy_rule(repeated, player, strategy).text
            assert [chosen_by(rule, label) for label in labels] == [actions[action] for action in strategy]
            assert read_words(rule, repeated, player) == strategy


@pytest.mark.parametrize(
    ("name", "memory", "options"),
    [
        ("pd", 3, {"turns": True}),
        ("pd", "2,1", {}),
        ("public-goods", 2, {"view": "count"}),
        ("two-state", 2, {}),
        ("ecological", 1, {}),
        ("cournot", 0, {}),
    ],
)
def test_rules_can_be_typed_back_with_states_turns_and_views(name, memory, options):
    repeated, draw = game(name, memory, **options), random.Random(5)
    for player, _ in product(repeated.game.players, range(10)):
        strategy = tuple(map(draw.randrange, repeated.action_counts(player)))
        assert read_words(strategy_rule(repeated, player, strategy).text, repeated, player) == strategy


def test_a_games_own_state_is_one_more_field_and_a_state_without_a_choice_needs_no_action():
    repeated = game("two-state")
    strategy = read_words("rich:*C=C, otherwise D", repeated, 0)
    assert strategy == tuple(int(label in ("rich: DC", "rich: CC")) for label in repeated.state_labels())
    assert strategy_rule(repeated, 0, strategy).text == "C in state rich: *C; otherwise D"
    assert read_words("prosperous=C", game("ecological", 0), 0) == (1, 0)


def test_known_strategies_have_their_known_rules():
    repeated = game(memory=2)
    rules = {
        name: strategy_rule(repeated, 0, parse_strategy(name, repeated, 0)).text
        for name in ("grim", "tf2t", "all-d", "1000000000000001")
    }
    assert rules == {
        "grim": "C after *,CC; otherwise D",
        "tf2t": "D after *D,*D; otherwise C",
        "all-d": "always D",
        "1000000000000001": "C after CC,CC or DD,DD; otherwise D",
    }


def test_a_search_that_was_cut_short_says_so():
    draw = random.Random(3)
    assert not strategy_rule(game(memory=4), 0, [draw.randrange(2) for _ in range(256)]).shortest


def test_states_that_cannot_occur_cost_no_pattern_and_words_stay_whole():
    states = Patterns(["rich,D0", "rich,D1", "rich,C0", "rich,C1", "poor,D0", "poor,C1"])
    assert shortest_rule(states, "DDCCDC").text == "C after *,C*; otherwise D"
    assert shortest_rule(states, "CCCCDD").text == "D after poor,*; otherwise C"


def test_a_rule_is_shown_only_where_it_is_easier_than_digits():
    assert readable_rule(game(), 0, "1001") == ""
    parity = "".join(str(state.bit_count() % 2) for state in range(64))
    assert readable_rule(game(memory=3), 0, parity) == ""
    assert readable_rule(game(memory=3), 0, "01" * 32) == "C after *,*,*C; otherwise D"


@pytest.mark.parametrize("label", ["*", "this or that", "a=b"])
def test_labels_that_would_read_as_part_of_a_rule_get_none(label, tmp_path):
    (path := tmp_path / "game.toml").write_text(f'actions = ["{label}", "x"]\npayoffs = [[1, 5], [0, 3]]')
    assert strategy_rule(game(path, 2), 0, [0, 1] * 8) is None


def test_a_familys_pattern_matches_its_members_and_no_other_strategy():
    repeated, draw = game("three-prices"), random.Random(4)
    everyone = ["".join(digits) for digits in product("012", repeat=9)]
    for _ in range(5):
        family = [draw.sample(range(3), draw.randint(1, 3)) for _ in range(9)]
        pattern = family_pattern(repeated, 0, family).replace("*", ".")
        members = {"".join(map(str, strategy)) for strategy in product(*family)}
        assert {digits for digits in everyone if re.fullmatch(pattern, digits)} == members


def test_a_family_reads_as_one_rule():
    family = [[0]] * 12 + [[0, 1]] * 3 + [[1]]
    assert family_pattern(game(memory=2), 0, family) == "000000000000***1"
    assert family_rule(game(memory=2), 0, family).text == "any after CC,*D or CC,D*; C after CC,CC; otherwise D"


@pytest.mark.parametrize(
    "text",
    [
        "DDDC",
        "dddc",
        "D, D, D, C",
        "CC=C,CD=D,DC=D,DD=D",
        " cc = c; cd = d\ndc = d; dd = d; ",
        "CC=1 CD=0 D*=0",
        "CC=C, otherwise D",
        "CC=C,otherwise=D",
        "D* or *D = D, CC = C",
        "C after CC; otherwise D",
        "C after CC, otherwise D",
    ],
)
def test_grim_can_be_typed_in_many_ways(text):
    assert read_words(text, game(), 1) == (0, 0, 0, 1)


def test_pairs_take_states_of_several_rounds_and_long_labels():
    assert read_words("DD,DD=C, CC,CC=C, otherwise=D", game(memory=2), 0) == (1, *[0] * 14, 1)
    assert read_words("*/high=high, otherwise low", game("three-prices"), 0) == (0, 0, 2) * 3


@pytest.mark.parametrize("text", ["tft", "all-d", "win-stay, lose-shift", "DDXC", ""])
def test_other_text_is_left_to_be_read_as_a_name(text):
    assert read_words(text, game(), 0) is None


@pytest.mark.parametrize(
    ("text", "memory", "message"),
    [
        ("CC=C, CD=D", 1, "no action for DD or DC"),
        ("CC=C, CC=C, otherwise D", 1, "names the state CC twice"),
        ("C*=C, *D=D, otherwise D", 1, "gives the state CD both C and D"),
        ("CX=C, otherwise D", 1, "Unknown state 'CX'"),
        ("CC,CC=C, otherwise D", 1, "set --memory"),
        ("CC=C, otherwise D", 2, r"write '\*,CC'"),
        ("CC=X, otherwise D", 1, "Unknown action 'X'"),
        ("*=C, otherwise X", 1, "Unknown action 'X'"),
        ("CC=C, DD", 1, "Cannot read 'DD'"),
        ("otherwise D; CC=C", 1, "Cannot read 'otherwise D'"),
    ],
)
def test_a_faulty_strategy_is_refused_with_its_cause(text, memory, message):
    with pytest.raises(InputError, match=message):
        read_words(text, game(memory=memory), 0)


def test_letters_follow_the_rules_of_digits():
    assert parse_strategy("DDDC", game(memory=2), 0) == (0, 0, 0, 1) * 4
    with pytest.raises(InputError, match="'DDC' has 3 actions"):
        parse_strategy("DDC", game(), 0)


def test_a_name_that_could_be_letters_stays_a_name(tmp_path):
    (path := tmp_path / "game.toml").write_text('actions = ["F", "T"]\npayoffs = [[1, 5], [0, 3]]')
    assert parse_strategy("TFT", game(path), 0) == parse_strategy("FTFT", game(path), 0) == (0, 1, 0, 1)


def test_a_table_of_profiles_shows_the_rule_below_long_digits(run):
    out = run("absorbing", "pd", "--memory", 2, "--at", "T=4,R=3,P=1,S=0,delta=0.4", "--format", "markdown").out
    assert "0000000000000001<br>C after CC,CC; otherwise D" in out
