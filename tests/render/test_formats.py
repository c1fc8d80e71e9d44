"""Every format shows the same result, and users' labels stay text."""

import csv
import io
import json
import os
import pty
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest

import enumerator
from enumerator.render.document import Document
from enumerator.render.writers.latex import to_latex_document

LABELS = ["[red]", "=1+1", "a_b & 50%", "<b>"]


@pytest.fixture
def labelled(tmp_path):
    path = tmp_path / "game.toml"
    payoffs = [[[1, 1], [0, 0]], [[0, 0], [2, 2]]]
    path.write_text(f"name = '\\input{{x}} #1'\nactions = {json.dumps([LABELS[:2], LABELS[2:]])}\npayoffs = {payoffs}")
    return path


def test_the_console_shows_labels_as_typed(labelled, run):
    out = run("absorbing", labelled).out
    assert [label for label in LABELS if label not in out] == []


def test_no_csv_cell_is_a_formula(labelled, run):
    cells = {
        cell for row in csv.reader(io.StringIO(run("check", labelled, "1111", "--format", "csv").out)) for cell in row
    }
    assert {"'=1+1", "[red]", "a_b & 50%", "<b>"} <= cells
    assert not any(cell.startswith("=") for cell in cells)


def test_html_and_markdown_escape_labels(labelled):
    result = enumerator.absorbing(labelled)
    assert "0 = a_b &amp; 50%, 1 = &lt;b&gt;" in result._repr_html_()
    assert r"0 = a\_b \& 50%, 1 = \<b>" in enumerator.show(result, "markdown")


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_latex_compiles(labelled, tmp_path):
    results = [
        enumerator.absorbing(labelled),
        enumerator.absorbing("hd"),
        enumerator.absorbing("pd", explore=True),
        enumerator.absorbing("pd", memory=2, at="T=4,R=3,P=2,S=0"),
        enumerator.responses("sh"),
        enumerator.check("bertrand", "grim", at="delta=0.95", deviate=True),
        enumerator.games(),
    ]
    compile_latex("\n".join(enumerator.show(result, "latex") for result in results), tmp_path)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_latex_compiles_with_any_character_and_keeps_latin_letters(tmp_path):
    names = to_latex_document(Document("«Černý», Wałęsa, Nguyễn, Ştefan, Þór, „Straße“"))
    assert "Černý" in names
    assert "U+" not in names
    blocks = [range(0x20, 0x500), range(0x1E00, 0x2200)]
    compile_latex(names + to_latex_document(Document(" ".join(chr(c) for b in blocks for c in b))), tmp_path)


def test_graphml_keys_have_unique_ids(tmp_path):
    import networkx

    enumerator.network("pd", at="T=5,R=3,P=1,S=0,delta=0.9", graph=(path := tmp_path / "single.graphml"))
    ids = [key.get("id") for key in ElementTree.parse(path).findall("{*}key")]
    assert len(set(ids)) == len(ids) > 2
    graph = networkx.read_graphml(path)
    assert (graph.name, graph.nodes["0001"]["name"]) == ("Prisoner's dilemma", "Grim")


def compile_latex(body, tmp_path):
    paper = rf"\documentclass{{article}}\usepackage{{booktabs,longtable}}\begin{{document}}{body}\end{{document}}"
    (tmp_path / "paper.tex").write_text(paper, encoding="utf-8")
    done = subprocess.run(["pdflatex", "-halt-on-error", "paper"], cwd=tmp_path, capture_output=True, input=b"")
    assert done.returncode == 0, done.stdout[-2000:]


def test_json_and_csv_hold_everything_whatever_the_limit(run, tmp_path):
    for name in ("all.json", "all.csv"):
        assert run("absorbing", "hd", "--limit", 2, "--output", tmp_path / name).status == 0
    profiles = json.loads((tmp_path / "all.json").read_text())["profiles"]
    rows = list(csv.DictReader(io.StringIO((tmp_path / "all.csv").read_text())))
    assert len(rows) == 17
    assert [[row["strategy_1"], row["strategy_2"]] for row in rows] == [p["strategies"] for p in profiles]


def test_a_long_census_is_summarised_and_marks_shorter_memories(run):
    out = run("absorbing", "pd", "--memory", 2, "--at", "T=4,R=3,P=1,S=0").out
    assert "Example" in out
    assert "(memory 1)" in out


def on_terminal(**environment):
    main, child = pty.openpty()
    command = [sys.executable, "-m", "enumerator", "absorbing", "hd"]
    settings = {k: v for k, v in os.environ.items() if k != "NO_COLOR"} | {"TERM": "xterm", "COLUMNS": "80"}
    with subprocess.Popen(command, stdout=child, env=settings | environment), os.fdopen(main, "rb") as screen:
        os.close(child)
        lines = [screen.readline()]
        while b"Complete" not in lines[-1]:
            lines.append(screen.readline())
    return b"".join(lines).decode()


def test_a_terminal_gets_colour_unless_no_color_is_set():
    assert "\x1b[36m" in on_terminal()
    assert "\x1b[36m" not in on_terminal(NO_COLOR="1")


def test_a_narrow_pipe_gets_plain_text_that_fits(run, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    out = run("absorbing", "three-prices").out
    assert max(map(len, out.splitlines())) <= 80
    assert not {"\x1b", "…"} & set(out)
