import random
from types import SimpleNamespace

import numpy as np
import pytest

import enumerator
from enumerator import InputError

# Tit for tat tells the two players apart, so a state read the wrong way round shows.
TFT = ("0101", "0101")
GENEROUS = [[1 / 3, 2 / 3], [0, 1], [1 / 3, 2 / 3], [0, 1]]


def q_table(header="state,C,D", states=("CC", "CD", "DC", "DD")):
    rows = (f"{state},{values}" for state, values in zip(states, ["30,14", "9,10"] * 2, strict=True))
    return "\n".join([header, *rows])


def spelt(form, c="C", d="D"):
    return [form.format(own, other) for own in (c, d) for other in (c, d)]


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (path := tmp_path / "policy.csv").write_text(text, encoding="utf-8")
        return path

    return save


@pytest.mark.parametrize(
    "text",
    [
        *(q_table(f"state,{h}") for h in ["Cooperate,Defect", "c,d", "Q_C,Q_D", "Q(s|C),Q(s|D)", "QC,QD", "a1,a0"]),
        *(q_table(states=spelt(form)) for form in ["{}-{}", "{}/{}", "{} {}", "{}_{}", "({}, {})", "\"('{}', '{}')\""]),
        q_table(states=spelt("{}{}", "c", "d")),
        q_table(states=spelt("{}/{}", "Cooperate", "Defect")),
        q_table(states=spelt('"({}, {})"', "1", "0")),
        q_table(states=spelt("{}{}", "1", "0")),
        q_table(states="3210"),
        q_table("own,other,C,D", spelt("{},{}")),
        q_table("opponent,me,C,D", spelt("{1},{0}")),
        q_table(",state,C,D", ["0,CC", "1,CD", "2,DC", "3,DD"]),
        q_table().replace(",", " "),
        "# C,D\n9,10\n30,14\n9,10\n30,14\n",
        "Run 1, seed 3\n" + q_table(),
        ",action\n0,0\n1,1\n2,0\n3,1\n",
        "state,action,q\nCC,C,2\nCC,D,1\nCD,C,1\nCD,D,2\nDC,C,2\nDC,D,1\nDD,C,1\nDD,D,2\n",
        "Our run\n" + q_table(",C,D\n"),
        "Our run\n" + q_table("C,D\n"),
        "Our run\n" + q_table(",,C,D\n", spelt("{},{}")),
        "# C D\n9 10\n30 14\n9 10\n30 14\n",
        "Our first run\n\naction\nd\nc\nd\nc\n",
        ",CC,CD,DC,DD\nC,30,9,30,9\nD,14,10,14,10\n",
        "CC,CD,DC,DD\nC,D,C,D\n",
        ",C,D\nC,C,D\nD,C,D\n",
        "other\\own,C,D\nC,C,C\nD,D,D\n",
        "own,other,action\nC,C,cooperate\nC,D,defect\nD,C,cooperate\nD,D,defect\n",
        "state,Q_C,Q_D\nCC,0.6,0.4\nCD,1/3,2/3\nDC,0.6,0.4\nDD,0.4,0.6\n",
    ],
)
def test_states_and_actions_are_read_as_people_label_them(saved, text):
    assert enumerator.check("pd", saved(text)).strategies == TFT


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (q_table("state,Confess,Deny"), "Confess, Deny does not name player 1's actions, which are: D, C"),
        (q_table("state,left,right"), "does not name"),
        ("# left,right\n9,10\n30,14\n9,10\n30,14\n", "does not name"),
        (q_table(states=["CC", "CX", "DC", "DD"]), "Unknown state 'CX'. The states are: DD, DC, CD, CC"),
        (q_table(states=["CC", "CC", "DC", "DD"]), "every state once"),
        ("P(C)\n1\n0.3\n1\n0.3\n", "Add a column with the states"),
        ("state,probability\nCC,1\nCD,0\nDC,1\nDD,0\n", "actions, or the probability"),
        ("state,P(C)\nCC,1\nCD,0\nDC,2\nDD,0\n", "must lie in [0, 1]"),
        ("0,0\n1,1\n2,0\n3,1\n", "Q-values, or a state and an action"),
        ("state,C,D\nCC,1,0\nCD,0.33,0.66\nDC,1,0\nDD,0.33,0.66\n", "mixed strategy, or Q-values"),
        (q_table() + "\nTotal,78,48", "6 rows, which start with state, CC, CD, DC, DD, Total"),
        ("D\nC\nX\nC\n", "'X' is no action"),
    ],
)
def test_what_cannot_be_matched_is_refused(saved, refusal, text, message):
    assert message in " ".join(refusal("check", "pd", saved(text)).split())


def test_prices_are_not_taken_for_action_numbers(saved):
    def strategy(text):
        return enumerator.check("bertrand", saved(text), at="delta=0.9").strategies[0]

    rows = "".join(f"{a}/{b},{1 + (a == b == 2)}\n" for a in (1, 2, 3) for b in (1, 2, 3))
    assert strategy("state,price\n" + rows) == strategy("# labels\n" + rows) == "000010000"
    assert strategy("# numbers\nstate,action\n" + rows) == "111121111"
    assert strategy("1,1,1\n1,3,1\n1,1,1\n") == strategy("0,0,0\n0,2,0\n0,0,0\n") == "000020000"
    with pytest.raises(InputError, match=r"labels .* or their numbers"):
        strategy("state,action\n" + rows)


def test_probabilities_are_rounded_only_on_request(tmp_path, run_json):
    assert enumerator.check("donation", GENEROUS).mixed
    assert enumerator.check("donation", GENEROUS, greedy=True).strategies == ("1111", "1111")
    np.save(tmp_path / "q.npy", GENEROUS)
    assert run_json("check", "donation", tmp_path / "q.npy", "--greedy")["strategies"] == ["1111", "1111"]


def test_one_file_may_hold_a_table_for_each_player(saved, tmp_path):
    np.save(tmp_path / "q.npy", 7 * np.eye(2)[[[0, 1, 0, 1], [0, 0, 0, 1]]])
    titled = f"Player 1\n{q_table()}\n\nPlayer 2\nstate,C,D\nCC,2,1\nCD,1,2\nDC,1,2\nDD,1,2\n"
    assert enumerator.check("pd", tmp_path / "q.npy").strategies == ("0101", "0001")
    assert enumerator.check("pd", saved(titled)).strategies == ("0101", "0001")
    columns = "state,player 2,player 1\nCC,C,C\nCD,D,D\nDC,D,C\nDD,D,D\n"
    assert enumerator.check("pd", saved(columns)).strategies == ("0101", "0001")


def test_headings_say_whose_action_comes_first(saved):
    by_player = saved(q_table("player 1,player 2,C,D", spelt("{},{}")))
    assert enumerator.check("pd", by_player).strategies == ("0101", "0011")
    assert enumerator.check("pd", saved(q_table()), state_order="player").strategies == ("0101", "0011")
    assert (
        enumerator.check("pd", saved(q_table("own,other,C,D", spelt("{},{}"))), state_order="player").strategies == TFT
    )


def test_a_data_frame_keeps_its_labels():
    assert enumerator.check("pd", SimpleNamespace(to_csv=q_table)).strategies == TFT


@pytest.mark.parametrize("seed", range(6))
def test_shuffled_rows_of_a_longer_memory_give_the_array_s_policy(saved, seed):
    generator, labels = random.Random(seed), [["up", "down"], ["l", "m", "r"]]
    game = enumerator.from_arrays(np.zeros((2, 3)), np.ones((2, 3)), actions=labels)
    values = np.array([generator.sample(range(9), 3) for _ in range(36)])
    rounds = [(own, other) for own in labels[1] for other in labels[0]]
    states = [generator.choice("/-").join(first + second) for first in rounds for second in rounds]
    rows = [f"{state},{r},{m},{left}" for state, (left, m, r) in zip(states, values, strict=True)]
    generator.shuffle(rows)
    found = enumerator.check(game, "0", saved("\n".join(["state,R,M,L", *rows])), memory=2, at="delta=0.5")
    assert found.strategies[1] == "".join(map(str, values.argmax(axis=1)))


@pytest.mark.parametrize("start", ["C-D", "c/d", "('C', 'D')", "C D"])
def test_a_start_is_typed_as_in_a_file(start, run_json):
    arguments = ("check", "pd", "tft", "--at", "T=5,R=3,P=1,S=0,delta=0.9", "--start")
    assert run_json(*arguments, start)["paths"] == run_json(*arguments, "CD")["paths"]


def test_a_state_label_that_is_written_once_holds_for_the_rows_below(saved):
    merged = "own,other,C,D\nC,C,30,14\n,D,9,10\nD,C,30,14\n,D,9,10"
    assert enumerator.check("pd", saved(merged)).strategies == TFT


def test_a_report_on_probabilities_says_how_to_read_them_as_q_values():
    assert "add --greedy" in str(enumerator.check("donation", GENEROUS, at="b=3,c=1,delta=0.9"))
