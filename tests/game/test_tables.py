import datetime
import io
import subprocess
import sys
import zipfile

import numpy as np
import openpyxl
import pytest

import enumerator
from enumerator import InputError
from enumerator.algebra.polynomials import write

PD = [("3", "3"), ("0", "5"), ("5", "0"), ("1", "1")]
PENNIES = [("1", "-1"), ("-1", "1"), ("-1", "1"), ("1", "-1")]
A, B = np.array([[3, 0, 1], [5, 1, 2]]), np.array([[1, 5, 2], [0, 4, 3]])
CD = (("C", "D"),) * 2


def table(game):
    return [tuple(map(write, row)) for row in game.payoffs]


@pytest.fixture
def read(tmp_path):
    def load(text, suffix="csv", encoding="utf-8"):
        (path := tmp_path / f"game.{suffix}").write_bytes(text.encode(encoding))
        return enumerator.load(path)

    return load


@pytest.fixture
def read_sheets(tmp_path):
    def load(sheets, change=lambda book: None):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        change(book)
        book.save(tmp_path / "game.xlsx")
        return enumerator.load(tmp_path / "game.xlsx")

    return load


@pytest.mark.parametrize(
    "text",
    [
        "(3,3) (0,5)\n(5,0) (1,1)\n",
        "(3, 3)   (0, 5)\n(5, 0)   (1, 1)\n",
        "[3,3],[0,5]\n[5,0],[1,1]\n",
        "3 3,0 5\n5 0,1 1\n",
        "3 3\t0 5\n5 0\t1 1\n",
        "3 0\n5 1\n",
        "Table 1: payoffs\n3 0\n5 1\n",
        "Prisoner's dilemma\n\n  3  0\n  5  1\n",
        "3,0\r5,1\r",
        "   0  1\n0  3  0\n1  5  1\n",
        "3,0\n5,1\n\n3,5\n0,1\n",
        "3 0\n5 1\n\n\n3 5\n0 1\n",
        "Player 1\n3 0\n5 1\nPlayer 2\n3 5\n0 1\n",
        "A\n3,0\n5,1\nB\n3,5\n0,1\n",
        "3,0,,3,5\n5,1,,0,1\n",
        "Row player,,,Column player,\n3,0,,3,5\n5,1,,0,1\n",
        "row,column,payoff1,payoff2\n0,0,3,3\n0,1,0,5\n1,0,5,0\n1,1,1,1\n",
        ",a1,a2,u1,u2\n0,0,0,3,3\n1,1,0,5,0\n2,0,1,0,5\n3,1,1,1,1\n",
        "Exported by,Lab 3\nDate:,today\n\n,0,1\n0,3,0\n1,5,1\n",
        "0,1\n3,0\n5,1\n",
        "p1,0,1\n0,3,0\n1,5,1\n",
        "[[3. 0.]\n [5. 1.]]\n",
        "array([[3, 0],\n       [5, 1]])\n",
        "My game\n[[3, 0], [5, 1]]\n",
        "A = [3 0; 5 1];\nB = [3 5; 0 1]; % column player\n",
        "A =\n\n   3   0\n   5   1\n\nB =\n\n   3   5\n   0   1\n",
        r"\begin{pmatrix} 3 & 0 \\ 5 & 1 \end{pmatrix}",
        "3 0\n5 1\n---\n3 5\n0 1\n",
        "Experiment 2024\n3 0\n5 1\nSource: Smith et al., 2020\n",
    ],
)
def test_the_dilemma_reads_alike_in_every_layout(read, text):
    game = read(text, "txt")
    assert (table(game), game.actions) == (PD, (("0", "1"),) * 2)


@pytest.mark.parametrize(
    "text",
    [
        "\tC\tD\nC\t3\t0\nD\t5\t1\n",
        "| | C | D |\n|---|:-:|---|\n| **C** | 3, 3 | 0, 5 |\n| **D** | 5, 0 | 1, 1 |\n",
        "The usual dilemma\n   C  D\nC  3  0\nD  5  1\n",
        ",C,D\nC,3 3,0 5\nD,5 0,1 1\n",
        "C,C,3,3\nC,D,0,5\nD,C,5,0\nD,D,1,1\n",
        "# Title\n\nSome text, and more.\n\n| | C | D |\n|-|-|-|\n| C | 3 | 0 |\n| D | 5 | 1 |\n",
        "My game\n,C,D\n\nC,3,0\nD,5,1\n",
        "D,C,\n０,3,C\n1,5,D\n",
        "Alice,Bob,x,y\nC,C,3,3\nC,D,0,5\n\nD,C,5,0\nD,D,1,1\n",
        "payoff 2,payoff 1,column,row\n3,3,C,C\n5,0,D,C\n0,5,C,D\n1,1,D,D\n",
        "own,other,payoff\nC,C,3\nC,D,0\nD,C,5\nD,D,1\n",
        'C,C,"(3, 3)"\nC,D,"(0, 5)"\nD,C,"(5, 0)"\nD,D,"(1, 1)"\n',
        "My game\nPlayer 1\n,C,D\nC,3,0\nD,5,1\n\nPlayer 2\n,D,C\nD,1,0\nC,5,3\n",
        ",C,D\nC,3,0\nD,5,1\n,C,D\nC,3,5\nD,0,1\n",
        ",C,D\nC,3,0\nD,5,1\n\nC,3,5\nD,0,1\n",
        "Player 1,C,D\nC,3,0\nD,5,1\nPlayer 2,C,D\nC,3,5\nD,0,1\n",
        ",C,D,,,C,D\nC,3,0,,C,3,5\nD,5,1,,D,0,1\n",
        ",C,D,,C,D\nC,3,0,,3,5\nD,5,1,,0,1\n",
        "Player 1\n  C D\nC 3 0\nD 5 1\n\nPlayer 2\n  C D\nC 3 5\nD 0 1\n",
        "Row payoffs\n  C D\nC 3 0\nD 5 1\n\nColumn payoffs\n  C D\nC 3 5\nD 0 1\n",
        "   C       D\nC  (3, 3)  (0, 5)\nD  (5, 0)  (1, 1)\n",
        "+---+---+---+\n|   | C | D |\n+===+===+===+\n| C | 3 | 0 |\n+---+---+---+\n| D | 5 | 1 |\n+---+---+---+\n",
        "\\begin{tabular}{l|cc}\n& $C$ & $D$ \\\\ \\hline\n$C$ & 3 & 0 \\\\\n$D$ & 5 & 1\n\\end{tabular}\n",
        "PD, T=5, R=3, P=1, S=0\n,C,D\nC,3,0\nD,5,1\nNote: own action left, other action above\n",
        "other,own,payoff\nC,C,3\nD,C,0\nC,D,5\nD,D,1\n",
        "Alice,Bob,Bob's payoff,Alice's payoff\nC,C,3,3\nC,D,5,0\nD,C,0,5\nD,D,1,1\n",
        "my_action,opp_action,opp_payoff,my_payoff\nC,C,3,3\nC,D,5,0\nD,C,0,5\nD,D,1,1\n",
        "opponent,action,opp_payoff,my_payoff\nC,C,3,3\nD,C,5,0\nC,D,0,5\nD,D,1,1\n",
        "column,row,payoff x,payoff y\nC,C,3,3\nD,C,5,0\nC,D,0,5\nD,D,1,1\n",
        "Payoffs against the opponent\n,C,D\nC,3,0\nD,5,1\n",
        "row,column,u1,u2\nC,C,3,3\n,D,0,5\nD,C,5,0\n,D,1,1\n",
        "Symmetric\nC,C,3,3\nC,D,0,5\nD,C,5,0\nD,D,1,1\n",
        "Symmetric\n,a1,a2,u1,u2\n0,C,C,3,3\n1,C,D,0,5\n2,D,C,5,0\n3,D,D,1,1\n",
    ],
)
def test_labels_survive_every_layout(read, text):
    game = read(text, "tsv")
    assert (table(game), game.actions) == (PD, CD)


def test_a_header_above_an_empty_line_is_no_title(read):
    assert table(read("Defect Cooperate\n\nCooperate 0 3\nDefect 1 5\n")) == PD


@pytest.mark.parametrize(
    "text", ["     [,1] [,2]\n[1,]    3    0\n[2,]    5    1\n", '"","X1","X2"\n"1",3,0\n"2",5,1\n']
)
def test_the_rows_and_columns_that_r_numbers_match(read, text):
    assert table(read(text)) == PD


def test_two_stacked_matrices_are_not_one_square(tmp_path, run):
    (path := tmp_path / "g.csv").write_text("# Player 1\n3,0,1,2\n5,1,0,0\n\n# Player 2\n1,5,2,0\n0,1,3,4\n")
    arrays = enumerator.from_arrays([[3, 0, 1, 2], [5, 1, 0, 0]], [[1, 5, 2, 0], [0, 1, 3, 4]])
    game = enumerator.load(path)
    assert (table(game), game.mirrored) == (table(arrays), False)
    assert "2/5" in run("equilibria", path).out


def test_three_players_are_listed_one_outcome_a_row(read):
    rows = [f"{a},{b},{c},{a},{2 * b},{3 * c}" for c in (0, 1) for a in (0, 1) for b in (0, 1)]
    expected = enumerator.from_function(lambda a, b, c: (a, 2 * b, 3 * c), *[range(2)] * 3)
    assert table(read("\n".join(rows))) == table(expected)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (",L,R\nU,1,-1\nD,-1,1\n", "symmetric game, or in a zero-sum game"),
        (",B1,B2\nA1,1,-1\nA2,-1,1\n", "symmetric game, or in a zero-sum game"),
        ("A zero-sum example\n1,-1\n-1,1\n", "symmetric game, or in a zero-sum game"),
        ("3,0,1,2\n5,1,0,0\n\n1,5,2,0\n0,1,3,4\n", "one table of 4 rows and 4 columns, or a table for each player"),
        ("0,0,3,3\n0,1,0,5\n1,0,5,0\n1,1,1,1\n", "one outcome, .* or a row of a symmetric"),
        ("row,col,u1,u2\n0,0,3,3\n0,1,0,5\n1,0,5,0\n1,0,1,1\n", r"\(1, 0\) has 2 rows"),
        ("C,C,3,3\nC,D,0,5\nD,C,5,0\nD,C,1,1\n", r"\(D, C\) has 2 rows"),
        ("row,col,u1,u2,note\n0,0,3,3,a\n0,1,0,5,b\n1,0,5,0,c\n1,1,1,1,d\n", "list of outcomes"),
        ("Game 1\n3,0\n5,1\n\nGame 2\n4,0\n3,2\n", "titled 'Game 2'"),
        ("Player 2\n3,5\n0,1\n\nPlayer 1\n3,0\n5,1\n", "Player 1, Player 2 in that order"),
        ("3,0\n5,1\n\n3,0\n5,1\n", "share their payoffs, or each see a symmetric game"),
        ("3 3,0 5\n5 0,1 1\n\n4 4,0 3\n3 0,2 2\n", "one game or separate games"),
        (",L,R\nU,1,2\nD,3,4\n\n,U,D\nL,1,2\nR,3,5\n", "player 1's actions in the rows"),
        (",C,D\nC,3,0\nE,,\nD,5,1\n", "'E' stands inside the table"),
        (",low price,high price\nlow price,3 3,0 5\nmid,1 1,2 2\nhigh price,,\n", "Row 3, column 1 .* empty"),
        (",L,R\nU,3 3,0 5\nM,1 1,2 2\nD,,\n", "Row 3, column 1 .* empty"),
        ("3,3 0,5\n5,0 1,1\n", "two payoffs or one number"),
        ("100 200,300 400\n500 600,700 800\n", "two payoffs or one"),
        ("3 0 1 2\n5 1 0 0\n---\n1 5 2 0\n0 1 3 4\n", "or a table for each player"),
        ("0,1\n3,0\n5,1\n\n0,1\n3,5\n0,1\n", "payoffs or the columns' numbers"),
        ("Player 2's payoffs\n,C,D\nC,3,5\nD,0,1\n", "a single matrix is the row player's"),
        ("Payoffs of the opponent\n,C,D\nC,3,5\nD,0,1\n", "a single matrix is the row player's"),
        ("A = [3 0; 5 1]'\nB = [3 5; 0 1]\n", "at least two rows and two columns"),
        ("x,D,C\n,0,1\n0,3,0\n1,5,1\n", "could be labels or payoffs"),
        ("a1,a2,payoff2\nC,C,3\nC,D,5\nD,C,0\nD,D,1\n", "a single matrix is the row player's"),
        ("other\\own,C,D\nC,3,5\nD,0,1\n", "player 2's actions in the rows"),
        ("[[3, 3], [0, 5]]\n[[5, 0], [1, 1]]\n", "at least two rows and two columns"),
    ],
)
def test_a_table_with_two_readings_is_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_a_title_chooses_between_two_readings(read):
    matrix = ",L,R\nU,1,-1\nD,-1,1\n"
    zero_sum, symmetric = read("Zero-sum\n" + matrix), read("# symmetric\n" + matrix)
    assert (table(zero_sum), zero_sum.actions, zero_sum.mirrored) == (PENNIES, (("U", "D"), ("L", "R")), False)
    assert (table(symmetric)[:2], symmetric.mirrored) == ([("1", "1"), ("-1", "-1")], True)
    assert table(read("Zero-sum\n3 0 1\n5 1 2\n")) == table(enumerator.from_arrays(A, -A))
    assert read("Symmetric\n0,0,3,3\n0,1,0,5\n1,0,5,0\n1,1,1,1\n").shape == (4, 4)
    assert table(read("A non-zero-sum game\n3,0\n5,1\n")) == table(read(",Cooperate,Defect\nC,3,0\nD,5,1\n")) == PD


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("label", ["coopérer", "é", "Größe", "5 €", "Ã", "low\u00a0price"])
@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("csv", ";@;t\r\n@;3;0\r\nt;5;1\r\n"),
        ("toml", 'actions = ["@", "t"]\rpayoffs = [[3, 0], [5, 1]]'),
        ("nfg", 'NFG 1 R "" { "a" "b" } { { "@" "t" } { "@" "t" } } 3 3 5 0 0 5 1 1'),
    ],
)
def test_text_is_decoded_in_every_usual_encoding(read, suffix, text, label, encoding):
    game = read(text.replace("@", label), suffix, encoding)
    assert (table(game), game.actions[0]) == (PD, (label.replace("\u00a0", " "), "t"))


def test_a_no_break_space_from_python_is_a_space():
    game = enumerator.from_arrays(np.eye(2), actions=["low\u00a0price", "high"], cooperate="low\u00a0price")
    assert (game.actions[0], game.cooperate) == (("low price", "high"), (0, 0))


def test_a_built_in_game_loads_no_library_for_files():
    code = "import sys, enumerator; enumerator.load('pd'); print({'chardet', 'openpyxl'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


@pytest.mark.parametrize("delimiter", [" ", ",", "\t"])
def test_savetxt_gives_back_the_short_decimals(tmp_path, delimiter):
    matrix = np.array([[0.3, 0], [-0.1, 1e-7]])
    np.savetxt(tmp_path / "game.txt", matrix, delimiter=delimiter, header="my payoffs")
    assert [own for own, _ in table(enumerator.load(tmp_path / "game.txt"))] == ["3/10", "0", "-1/10", "1/10000000"]


def test_an_array_has_the_players_on_the_axis_that_fits(tmp_path):
    def load(array):
        np.save(tmp_path / "game.npy", array)
        return enumerator.load(tmp_path / "game.npy")

    assert table(load(np.array([[3.0, 0], [5, 1]]))) == PD
    assert table(load([A, B])) == table(enumerator.from_arrays(A, B))
    assert table(load(np.stack([A.T, B.T], axis=-1))) == table(enumerator.from_arrays(A.T, B.T))
    with pytest.raises(InputError, match="first axis or its last"):
        load([A[:, :2], B[:, :2]])


def test_a_workbook_holds_a_table_or_a_sheet_for_each_player(read_sheets):
    own, other = [[None, "C", "D"], ["C", 3, 0], ["D", 5, 1]], [[None, "C", "D"], ["C", 3, 5], ["D", 0, 1]]
    assert table(read_sheets({"Notes": [["From our paper"]], "Data": [["Title"], [], *own], "Empty": []})) == PD
    assert table(read_sheets({"Sheet1": own, "Sheet2": other})) == PD
    assert read_sheets({"Player 1": own, "Player 2": other}).actions == CD
    with pytest.raises(InputError, match="titled 'After'"):
        read_sheets({"Before": own, "After": other})
    with pytest.raises(InputError, match="hidden sheet Old"):
        read_sheets({"New": own, "Old": other}, lambda book: setattr(book["Old"], "sheet_state", "hidden"))


def test_a_workbook_s_numbers_are_those_that_excel_shows(read_sheets):
    def as_fraction(book):
        book["S"]["A1"].number_format = "# ?/?"

    game = read_sheets({"S": [[1 / 3, 0.1 + 0.7], [1.234, "2/7"]]}, as_fraction)
    assert [own for own, _ in table(game)] == ["1/3", "4/5", "617/500", "2/7"]


@pytest.mark.parametrize(
    ("cell", "message"),
    [(datetime.date(2024, 1, 2), "B2 .* date"), ("=A1+1", "B2 .* no stored result"), ("#DIV/0!", "B2 .* error")],
)
def test_a_cell_without_a_number_is_named(read_sheets, cell, message):
    with pytest.raises(InputError, match=message):
        read_sheets({"S": [[3, 0], [5, cell]]})


def test_a_vast_or_damaged_workbook_is_refused(read_sheets, read, tmp_path):
    def far_cells(book):
        for row in range(1, 400):
            book["S"].cell(row, 16_000, 1)

    with pytest.raises(InputError, match="limit"):
        read_sheets({"S": [[3, 0], [5, 1]]}, far_cells)
    with pytest.raises(InputError, match="not a readable"):
        read("3,0\n5,1\n", "xlsx")
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * 21_000_000)
    (tmp_path / "big.xlsx").write_bytes(packed.getvalue())
    with pytest.raises(InputError, match="unpacks to"):
        enumerator.load(tmp_path / "big.xlsx")


def test_an_exponent_is_refused_where_e_is_a_parameter(read):
    with pytest.raises(InputError, match=r"Write 0\.2 or 2\*e - 1"):
        read('payoffs = [[0, "e"], [-1, "2e-1"]]', "toml")
    with pytest.raises(InputError, match=r"Write 20 or 2\*e1"):
        read("0,e1\n1,2e1\n")
    assert table(read('payoffs = [[0, "e"], [-1, 2e-1]]', "toml"))[3] == ("1/5", "1/5")
    assert table(read('payoffs = [[0, "a"], [-1, "2e-1"]]', "toml"))[3] == ("1/5", "1/5")
    assert table(enumerator.from_arrays([[0, "e"], [-1, 1e-5]]))[3] == ("1/100000", "1/100000")


def test_exported_labels_are_ones_that_gambit_takes(tmp_path):
    game = enumerator.from_arrays(np.eye(3), actions=["coopérer", "low ", "low"], name="2×2  δ")
    assert enumerator.export(game, tmp_path / "game.nfg").isascii()
    back = enumerator.load(tmp_path / "game.nfg")
    assert (back.name, back.actions[0]) == ("2*2 d", ("cooperer#0", "low#1", "low#2"))
    assert '"a/"' in enumerator.export(enumerator.from_arrays(np.eye(2), actions=["a\\", "b"]))
