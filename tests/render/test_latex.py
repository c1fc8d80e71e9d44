"""A fragment goes into a paper as it is: captioned, labelled, explained, and within the page."""

import re
import shutil
import subprocess

import pytest

import enumerator
from enumerator.render.document import Document, Math, Table
from enumerator.render.writers.latex import to_latex_document

pytestmark = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")


def compiled(fragments, folder):
    """The log of a paper with the manual's preamble, and the number of each label."""
    body = "\n".join(fragments)
    paper = rf"\documentclass{{article}}\usepackage{{booktabs,longtable}}\begin{{document}}{body}\end{{document}}"
    (folder / "paper.tex").write_text(paper, encoding="utf-8")
    for _ in range(2):
        done = subprocess.run(["pdflatex", "-halt-on-error", "paper"], cwd=folder, capture_output=True, input=b"")
        assert done.returncode == 0, done.stdout[-2000:]
    numbers = re.findall(r"\\newlabel{(.*?)}{{(\d+)}", (folder / "paper.aux").read_text("utf-8"))
    return done.stdout.decode(errors="replace"), {label: int(number) for label, number in numbers}


def faults(log):
    return re.findall(r"Overfull.*|.*multiply.defined.*|.*undefined.*", log)


def test_every_table_of_a_paper_has_its_own_number_and_fits_the_page(tmp_path):
    results = [
        enumerator.absorbing("sh"),
        enumerator.absorbing("pd"),
        enumerator.absorbing("pd", explore=True),
        enumerator.absorbing("pd", memory=2, at="T=4,R=3,P=2,S=0"),
        enumerator.regions("pd"),
        enumerator.check("pd", "wsls", explore=True),
        enumerator.check("pd", "tf2t", memory=3, at="T=5,R=3,P=1,S=0,delta=0.987654321"),
        enumerator.check("bertrand", "grim", at="delta=0.95", deviate=True),
        enumerator.games(),
    ]
    fragments = [enumerator.show(result, "latex") for result in results]
    log, numbers = compiled(fragments, tmp_path)
    assert faults(log) == []
    tables = sum(fragment.count(r"\begin{longtable}") - fragment.count(r"\addtocounter") for fragment in fragments)
    assert list(numbers.values()) == list(range(1, tables + 1))


def test_tables_too_wide_too_long_or_too_tall_still_fit(tmp_path):
    formula = Math(" + ".join(f"{power}*delta**{power}*T" for power in range(2, 900)) + " > 0")
    tables = [
        Table(["Row", *(f"Opponent{n}" for n in range(30))], [["1", *["Alternator"] * 30]] * 3, label="wide"),
        Table(["Digits", "When"], [["01" * 400, formula], ["W" * 50, Math(f"{7**200}/{3**200}")]], label="tall"),
        Table(["Lines", "Row"], [[["line"] * 150, "1"], *[["[a]", "*"]] * 150], label="long"),
    ]
    log, numbers = compiled([to_latex_document(Document("Extremes", tables=tables))], tmp_path)
    assert faults(log) == []
    assert numbers == {"tab:wide": 1, "tab:tall": 2, "tab:long": 3}


def test_the_key_explains_the_terms_that_the_table_uses_and_no_others():
    key = enumerator.show(enumerator.absorbing("pd"), "latex").partition(r"\multicolumn")[2]
    for explained in ("$T > R > P > S$", "DD DC CD CC", "one digit for each state", "strictly better", "Sym:", "NCC:"):
        assert explained in key
    assert "CM:" not in key


def test_a_view_can_give_its_own_caption_and_key():
    table = Table(["Play"], [["CC"]], caption=("Plays for ", Math("delta > 0")), key=["100% of them."])
    written = to_latex_document(Document("Title", tables=[table]))
    assert r"\caption{Plays for $\delta  > 0$}" in written
    assert r"100\% of them." in written


def test_the_key_does_not_call_a_tie_strict():
    table = Table(["Absorbing when"], [["always"]])
    assert "strictly" in to_latex_document(Document("Title", [], [table]))
    assert "strictly" not in to_latex_document(Document("Title", [("Ties", "count")], [table]))
