import csv
import io
import random
from fractions import Fraction

import numpy as np
import pytest

import enumerator
from enumerator import InputError
from enumerator.algebra.polynomials import write


@pytest.fixture
def saved(tmp_path):
    def save(suffix, text):
        path = tmp_path / f"game.{suffix}"
        path.write_bytes(text.encode())
        return path

    return save


@pytest.fixture
def read(saved):
    return lambda suffix, text: enumerator.load(saved(suffix, text))


def table(game):
    return [tuple(map(write, row)) for row in game.payoffs]


PD = [("3", "3"), ("0", "11/2"), ("11/2", "0"), ("1", "1")]


def test_cooperation_follows_the_payoffs_not_the_position(saved, run_json):
    found = run_json("absorbing", saved("csv", "9,0\n10,1\n"))
    assert {p["strategies"][0]: p["behaviour"] for p in found["profiles"]} == {
        "1111": "NCC",
        "0111": "NCC",
        "0110": "CC",
    }


@pytest.mark.parametrize(
    ("label", "in_csv", "in_latex", "in_html"),
    [
        ("[red]", "[red]", "red", "[red]"),
        ("=1+1", "'=1+1", "=1+1", "=1+1"),
        ("a_b & 50%", "a_b & 50%", r"a\_b \& 50\%", "a_b &amp; 50%"),
        ("<b>", "<b>", "$<$b$>$", "&lt;b&gt;"),
    ],
)
def test_labels_are_shown_as_typed(read, label, in_csv, in_latex, in_html):
    found = enumerator.equilibria(read("toml", f'actions = ["{label}", "x"]\npayoffs = [[1, 5], [0, 3]]'))
    assert label in enumerator.show(found)
    assert list(csv.reader(io.StringIO(enumerator.show(found, "csv"))))[1][1] == in_csv
    assert in_latex in enumerator.show(found, "latex")
    assert in_html in found._repr_html_()


@pytest.mark.parametrize(
    "text",
    [
        "3,0\n5.5,1",
        "\ufeff3,0\r\n5.5,1\r\n",
        "My game,,\n\n,,\n,3,0\n\n,11/2,1\nSource: our notes\n",
        "3;0\n5,5;1\n",
        "3,00;0,00\n5,50;1,00\n",
        'sep=,\n3,0\n"5,5",1\n',
        "3\t0\n5.5\t1\n",
        "3;3,0;5.5\n5.5;0,1;1\n",
        '"(3, 3)","(0, 5.5)"\n"(5.5, 0)","(1, 1)"\n',
        "(3, 3), (0, 5.5)\n(5.5, 0), (1, 1)\n",
        '"3;3";"0;5,5"\n"5,5;0";"1;1"\n',
        "3,3;0,11/2\n5.5,0;1,1\n",
        "3, 3;0, 5.5\n5.5, 0;1, 1\n",
    ],
)
def test_csv_without_labels_reads_alike_however_it_is_saved(read, text):
    game = read("csv", text)
    assert (table(game), game.actions) == (PD, (("0", "1"),) * 2)


@pytest.mark.parametrize(
    "text",
    [
        ",C,D\nC,3,0\nD,5.5,1\n",
        "Prisoner's dilemma, 2024;;\n;C;D\nC;3;0\n;;\nD;5,5;1\n",
        "Prisoner's dilemma, version 2\n,C,D\nC,3,0\nD,5.5,1\n",
        "action,C,D\nC,3,0\nD,5.5,1\n",
        ",d,c\nC,0,3\nD,1,5.5\n",
        '"C","D"\n"C",3,0\n"D",5.5,1\n',
        "C,D\n3,0\n5.5,1\n",
        "C,3,0\nD,5.5,1\n",
        "Row\\Column,C,D\nC,3;3,0;5.5\nD,5.5;0,1;1\n",
        ",,Player 2,\n,,C,D\nPlayer 1,C,3;3,0;5.5\n,D,5.5;0,1;1\n",
    ],
)
def test_csv_with_labels_reads_alike_however_it_is_saved(read, text):
    game = read("csv", text)
    assert (table(game), game.actions) == (PD, (("C", "D"),) * 2)


def test_csv_cells_may_be_parameters_and_labels_numbers(read):
    assert read("csv", "R,S\nT,P").parameters == read("csv", ",C,D\nC,R,S\nD,T,P").parameters == tuple("TRPS")
    assert read("csv", "price,1,2\n1,3,0\n2,5.5,1").actions == (("1", "2"),) * 2
    assert table(read("csv", '"","V1","V2"\n"1",3,0\n"2",5.5,1')) == PD


NFG = 'NFG 1 R "" { "a" "b" } '
EFG = 'EFG 2 R "" { "a" "b" }\n'
TREE = '[tree.a]\nplayer = 1\nmoves = { l = [1, 1], r = "b" }\n[tree.b]\n'


@pytest.mark.parametrize(
    ("suffix", "text", "message"),
    [
        ("toml", "payofs = [[1, 2], [3, 4]]", "'payofs'. Did you mean 'payoffs'"),
        ("toml", "payoffs = [[1, 2], [3]]", r"payoffs\[1\] should list 2 entries"),
        ("toml", "payoffs = [[1, 2], [3, nan]]", r"payoffs\[1\]\[1\] is nan"),
        ("toml", "format = 2\npayoffs = [[1]]", "format 2"),
        ("toml", TREE + "player = 3\nmoves = { l = [0, 0] }", "tree.b: .*from 1 to 2"),
        ("toml", TREE + "player = 2\nmoves = { l = [0] }", "tree.b: .*2 payoffs"),
        ("toml", TREE + 'player = 2\nmoves = { l = "c" }', "Unknown node 'c'"),
        ("toml", TREE + 'player = 2\nmoves = { l = "a" }', "root"),
        ("toml", TREE + 'player = 2\ninformation = "x"\nmoves = { l = [0, 0] }', "Only one node"),
        ("toml", TREE + 'player = 1\ninformation = "a"\nmoves = { l = [0, 0] }', "needs the moves l, r"),
        ("toml", TREE + "chance = { l = 0.333, r = 0.666 }\nmoves = { l = [0, 0], r = [0, 0] }", "999/1000"),
        ("csv", "1,2\n3\n", "Row 2, column 2 .* empty"),
        ("csv", "1,2\n3,NaN\n", "Row 2, column 2 .* not a finite number"),
        ("csv", "1,2\n3,2-Jan\n", "date"),
        ("csv", "1,2\n3,(4)\n", "minus"),
        ("csv", "1,2,3\n4,5,6\n", "2 rows and 3 columns"),
        ("csv", ",C,D\nC,3,0\nD,5,1\nTotal,8,1\n", "rows are labelled C, D, Total"),
        ("csv", ",C,D\nC,3,0\nE,5,1\n", "must match"),
        ("csv", "a,b,c\nb,d,e\nc,e,f\n", "labels or payoffs"),
        ("csv", "3,3;0,5\n5,0;1,1\n", "two payoffs or one number"),
        ("csv", '"3,2","0,0"\n"0,0","2,3"\n', "two payoffs or one number"),
        ("csv", ";L;R\nU;2,1;0,0\nD;0,0;1,3\n", "two payoffs or one number"),
        ("csv", "3,2\t0,0\n0,0\t2,3\n", "two payoffs or one number"),
        ("csv", ",C,D\nC,3/3,1/4\nD,4/1,2/2\n", "3/3 could be two payoffs"),
        ("csv", "-1 -1,-3 -2\n-2 -3,-2 -2\n", "-1 -1 could be two payoffs"),
        ("csv", ",Defect,Cooperate\nC,0,3\nD,1,5\n", "must match"),
        ("csv", ",they defect,they cooperate\nI cooperate,0,3\nI defect,1,5\n", "must match"),
        ("csv", '"1,000",2\n3,4\n', "decimals or thousands"),
        ("csv", "1.000;2\n3;4\n", "decimals or thousands"),
        ("csv", "1;2,3;4\n5;6,7;8\n9;1,2;3\n", "semicolons or by commas"),
        ("csv", '"(1, 1)",2\n"(1, 1)","(1, 1)"\n', "two payoffs"),
        ("csv", '1,"2\n3,4\n', "quote"),
        ("nfg", NFG + "{ 2 2 }\n1 2 3", "Line 2: Expected 8 payoffs"),
        ("nfg", NFG + "{ 1 1 }\n1 2\nmore", "Line 3: .*'more' follows"),
        ("nfg", NFG + '{ 1 1 } { { "" 1, 2 } } 2', "no outcome 2"),
        ("nfg", NFG + "{ 999999999 999999999 }", "limit"),
        ("efg", EFG + 'p "" 1 1 "" { "l "r" } 0\nt "" 0\nt "" 0', "Line 2: A quote is not closed"),
        ("efg", EFG + 't "" 0\nt "" 0', "Line 3: .*follows"),
        ("efg", EFG + 'c "" 1 "" { "" 0.333 "" 0.333 "" 0.333 } 0', "Line 2: .*999/1000"),
        ("efg", EFG + 't "" 4', "payoffs of outcome 4"),
        ("efg", EFG + 'p "" 1 1 "" { "l" "r" } 0\nt "" 1 "" { 1 2 }\nt "" 1 "" { 2 1 }', "Line 4: .*differently"),
        ("efg", EFG + 'p "" 1 1 "" { "l" } 0\n' * 999, "deeper than the limit"),
    ],
)
def test_a_faulty_or_ambiguous_file_is_refused_with_its_cause(read, suffix, text, message):
    with pytest.raises(InputError, match=rf"game\.{suffix}: .*{message}"):
        read(suffix, text)


@pytest.mark.parametrize(
    "text",
    [
        'NFG 1 R "" { "a" "b" } { 2 3 } 1 2 3 4 5 6 7 8 9 10 0 0',
        'NFG 1 D "" { "a" "b" } { { "u" "d" } { "l" "m" "r" } } "two\nlines" 1.0 2.0 3 4 5 6 7 8 9 1e1 0 0',
        NFG + '{ 2 3 } { { "" 9, 10 } { "\\"" 1 2 } { "" 3, 4 } { "" 5 6 } { "" 7,8 } } 2 3 4 5 1 0',
    ],
)
def test_the_first_player_changes_fastest_in_nfg(read, text):
    assert table(read("nfg", text)) == [("1", "2"), ("5", "6"), ("9", "10"), ("3", "4"), ("7", "8"), ("0", "0")]


def test_efg_outcomes_add_along_the_path(read):
    game = read("efg", EFG + 'p "" 1 1 "" { "a" "b" "c" } 1 "" { 1, 2 } t "" 0 t "" 1 t "" 2 "" { 10 20 }')
    assert table(game) == [("1", "2"), ("2", "4"), ("11", "22")]


def test_efg_information_sets_are_keyed_by_player_and_number(read):
    text = EFG + '"A comment\nover \\"two\\" lines"\np "" 1 1 "same" { "say \\"l\\"" "r" } 0\n'
    left = 'p "" 2 1 "same" { "a" "b" } 0 t "" 0 t "" 0\n'
    repeated = read("efg", text + left + 'p "" 2 1 0 t "" 0 t "" 0')
    assert repeated.actions == (('say "l"', "r"), ("a", "b"))
    assert repeated.description == 'A comment\nover "two" lines'
    assert read("efg", text + left + 'p "" 2 2 "same" { "a" "b" } 0 t "" 0 t "" 0').shape == (2, 4)


def test_the_horse_has_the_published_normal_form():
    assert ["".join(row) for row in table(enumerator.load("horse"))] == [
        "444",
        "111",
        "444",
        "111",
        "5p0",
        "222",
        "330",
        "330",
    ]


def test_chance_can_be_a_parameter_which_stays_a_probability(read):
    game = read("toml", TREE + 'chance = { h = "q", t = "1 - q" }\nmoves = { t = [0, 0], h = [4, "w"] }')
    assert table(game) == [("1", "1"), ("4*q", "q*w")]
    with pytest.raises(InputError, match="false when q = 2"):
        enumerator.load(game, at="q=2")


def random_payoffs(generator, shape):
    return np.array([Fraction(generator.randint(-9999, 9999), 100) for _ in range(np.prod(shape))]).reshape(shape)


@pytest.mark.parametrize("seed", range(20))
def test_an_exported_game_reads_back_the_same(tmp_path, seed):
    generator = random.Random(seed)
    shape = [generator.randint(1, 3) for _ in range(generator.randint(2, 4))]
    actions = [[f"{a}{''.join(generator.choices(chr(34) + '{},e', k=3))}" for a in range(n)] for n in shape]
    game = enumerator.from_arrays(*random_payoffs(generator, [len(shape), *shape]), actions=actions)
    enumerator.export(game, tmp_path / "game.nfg")
    back = enumerator.load(tmp_path / "game.nfg")
    assert (back.actions, table(back)) == (game.actions, table(game))


def test_export_needs_numbers_and_keeps_the_old_file(saved, refusal, run):
    path = saved("nfg", "old")
    assert "--at" in refusal("export", "horse", "--output", path)
    assert path.read_text() == "old"
    assert run("export", "horse", "--at", "p=5", "--output", path).status == 0
    assert table(enumerator.load(path)) == table(enumerator.load("horse", at="p=5"))


@pytest.mark.parametrize("seed", range(150))
def test_a_random_sheet_reads_as_the_game_that_it_holds(read, seed):
    generator = random.Random(seed)
    paired, labelled, titled = (generator.random() < 0.5 for _ in range(3))
    size, delimiter = generator.randint(2, 4), generator.choice(",;\t")
    arrays = random_payoffs(generator, (1 + paired, size, generator.randint(2, 4) if paired else size))
    mark, pair = "," if delimiter == ";" else ".", generator.choice(["{};{}", "({}; {})"])
    rows = [
        [(pair if paired else "{}").format(*(str(float(x)).replace(".", mark) for x in cell)) for cell in row]
        for row in np.moveaxis(arrays, 0, -1)
    ]
    if labelled:
        rows = [["", *"abcd"[: len(rows[0])]], *([label, *row] for label, row in zip("abcd", rows, strict=False))]
    # A gap in the very middle could divide two tables.
    gap = generator.choice([place for place in range(len(rows) + 1) if 2 * place != len(rows)])
    rows.insert(gap, [""] * generator.randint(0, 4))
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter).writerows([["Payoffs, in euros"]] * titled + rows)
    assert table(read("csv", buffer.getvalue())) == table(enumerator.from_arrays(*arrays))


SAMPLES = {
    "toml": TREE + 'chance = { h = "q", t = "1 - q" }\nmoves = { t = [0, 0.5], h = [4, "w"] }',
    "csv": 'Title\n,C,D\nC,"(3, 3)",0;5\nD,5;0,1.5;a\n',
    "nfg": NFG + '{ { "u" "d" } { "l" } } "" { { "" 1/2, 2 } } 1 0',
    "efg": EFG + 'c "" 1 "" { "h" 1/2 "t" 0.5 } 0 p "" 1 1 "" { "a" "b" } 1 "" { 1, 2 } t "" 0 t "" 1 t "" 0',
}


def damaged(text, generator):
    for _ in range(generator.randint(1, 3)):
        start, source = generator.randrange(len(text) + 1), generator.randrange(len(text) + 1)
        patch = generator.choice(["", text[source : source + generator.randint(1, 9)], *'"{}[],;\n0-/.\\=\0'])
        text = text[:start] + patch + text[start + generator.choice((0, 1, 1, 5)) :]
    return text


@pytest.mark.parametrize("suffix", SAMPLES)
def test_a_damaged_file_gives_a_whole_game_or_a_message(read, suffix):
    generator, refused = random.Random(0), 0
    for _ in range(300):
        try:
            game = read(suffix, damaged(SAMPLES[suffix], generator))
        except InputError:
            refused += 1
        else:
            assert list(map(len, game.payoffs)) == [len(game.shape)] * len(game.outcomes)
    assert 0 < refused < 300


def test_a_game_records_whether_one_matrix_was_taken_as_symmetric(read):
    matrix = np.array([[3, 0], [5, 1]])
    single = [read("csv", "3,0\n5,1"), read("toml", "payoffs = [[3, 0], [5, 1]]"), enumerator.from_arrays(matrix)]
    both = [read("csv", "3;3,0;5\n5;0,1;1"), enumerator.from_arrays(matrix, matrix.T), enumerator.load("horse")]
    assert [game.mirrored for game in single + both] == [True] * 3 + [False] * 3
    assert enumerator.load("pd", at="T=5").mirrored
