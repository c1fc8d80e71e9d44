import json
import re

import pytest

import enumerator


def embedded(page):
    return json.loads(re.search('type="application/json">(.*?)</script>', page.read_text("utf-8"))[1])


def test_the_page_refers_to_nothing_outside_itself(tmp_path):
    page = tmp_path / "a.html"
    assert enumerator.report("donation", page).complete
    text = page.read_text("utf-8")
    assert not re.search(r"\b(src|href)=|@import|url\((?!#)|fetch\(", text)
    assert "default-src 'none'" in text


def test_regions_share_a_colour_exactly_if_they_share_their_absorbing_profiles(tmp_path):
    for game in ("hd", "pd"):
        cells = enumerator.report(game, page := tmp_path / "a.html", at="delta=0.65").regions.cells
        colours = [cell["colour"] for cell in embedded(page)["cells"]]
        sets = [tuple(cell.absorbing) for cell in cells]
        assert len(set(colours)) == len(set(sets)) == len(set(zip(colours, sets, strict=True)))


@pytest.mark.parametrize(
    ("game", "options", "note"),
    [
        ("public-goods", {}, "For this game's, over r and delta, run `enumerator phase`"),
        ("pd", {"at": "T=5,R=3,P=1,S=0"}, "only delta is free"),
        ("pd", {"at": "T=5,R=3,P=1,S=0,delta=0.9"}, "no parameter is free"),
        ("pd", {"at": "R=3,P=1,S=0"}, "do not bound T"),
        ("pd", {"assume": "delta > 0.995"}, "Fix δ with --at"),
    ],
)
def test_the_note_on_a_missing_diagram_gives_the_true_cause(game, options, note, tmp_path):
    assert note in enumerator.report(game, tmp_path / "a.html", **options).omitted


def test_the_diagram_has_no_slider_when_delta_is_an_axis_and_is_explained_when_missing(tmp_path):
    enumerator.report("donation", page := tmp_path / "a.html")
    (frame,) = embedded(page)["frames"]
    assert (frame["delta"], [axis[0] for axis in frame["axes"]], len(frame["shapes"])) == (None, ["c", "δ"], 4)
    enumerator.report("pd", page, at="R=1,P=0,delta=0.5")
    assert not embedded(page)["frames"]
    assert "--vary T=LOW:HIGH" in page.read_text("utf-8")


def test_bad_input_leaves_the_page_alone(refusal, tmp_path):
    (page := tmp_path / "a.html").write_text("earlier")
    assert "Unknown parameter 'Q'" in refusal("report", "pd", "--vary", "Q", "--output", page)
    assert "delta, R, P are free" in refusal("report", "pd", "--vary", "delta", "--output", page)
    assert "does not end in .html" in refusal("report", "pd", "--output", tmp_path / "a.pdf")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_a_page_without_a_name_replaces_nothing(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "report.html").write_text("mine")
    assert run("report", "harmony").err == "Wrote report-2.html.\n"
    assert (tmp_path / "report.html").read_text() == "mine"
    assert "Harmony" in (tmp_path / "report-2.html").read_text("utf-8")
