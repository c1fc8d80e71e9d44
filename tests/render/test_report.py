import html
import json
import re
import shutil
import subprocess

import pytest

import enumerator

BROWSER = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
needs_browser = pytest.mark.skipif(BROWSER is None, reason="install Chromium or Chrome to test the page")

DRIVER = """<script>
const one = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];
const texts = (selector) => all(selector).map((node) => node.textContent);
const enter = (selector, value) => { one(selector).value = value; one(selector).dispatchEvent(new Event("input")); };
const seen = {};
try { %s } catch (error) { seen.error = String(error); }
document.body.textContent = JSON.stringify(seen);
</script>"""


def browse(page, script):
    """What `script` puts in `seen`, in a browser that can resolve no host."""
    driven = page.with_name("driven.html")
    driven.write_text(page.read_text("utf-8").replace("</body>", DRIVER % script + "</body>"), "utf-8")
    offline = ["--disable-background-networking", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND"]
    # Chromium's sandbox cannot start as root, which is how containers run tests.
    command = [BROWSER, "--headless", "--no-sandbox", *offline, f"--user-data-dir={page.parent / 'profile'}"]
    dom = subprocess.run([*command, "--dump-dom", driven.as_uri()], capture_output=True, timeout=120, check=True).stdout
    seen = json.loads(html.unescape(re.search("<body>(.*)</body>", dom.decode(), re.DOTALL)[1]))
    assert "error" not in seen
    return seen


def embedded(page):
    return json.loads(re.search('type="application/json">(.*?)</script>', page.read_text("utf-8"))[1])


@pytest.fixture(scope="module")
def dilemma(tmp_path_factory):
    page = tmp_path_factory.mktemp("report") / "pd.html"
    assert enumerator.report("pd", page).complete
    return page


def test_the_page_refers_to_nothing_outside_itself(dilemma):
    text = dilemma.read_text("utf-8")
    assert not re.search(r"\b(src|href)=|@import|url\((?!#)|fetch\(", text)
    assert "default-src 'none'" in text


@needs_browser
def test_the_slider_moves_the_diagram_and_a_click_shows_the_cell(dilemma):
    seen = browse(
        dilemma,
        """
        seen.start = one("#delta").value;
        enter("#slider", 29);
        seen.delta = one("#delta").value;
        seen.shares = texts("#choices button");
        one("#diagram").scrollIntoView({ block: "center" });
        const box = one("#diagram rect").getBoundingClientRect();
        const hit = document.elementFromPoint(box.left + 0.95 * box.width, box.bottom - 0.5 * box.height);
        hit.dispatchEvent(new MouseEvent("click", { bubbles: true }));
        seen.cell = [one("#cell h2").textContent, one("#conditions").textContent, texts("#basins td:nth-child(2)")];
        seen.graph = [all(".graph .edge").length, texts(".graph g:has(.absorbing) .name")];
        seen.tables = texts("#sections h2");
        """,
    )
    shares = [f"{p.number}: {float(100 * p.share):.3g}%" for p in enumerator.phase("pd", at="delta=0.3").patches]
    assert (seen["start"], seen["delta"], seen["shares"]) == ("0.65", "0.30", shares)
    assert seen["cell"] == ["Region 9", "R + δR > T + δP\nP + δS > S + δT", ["49/64", "1/256", "1/256", "29/128"]]
    assert seen["graph"] == [16, ["All-D", "Grim", "WSLS"]]
    assert seen["tables"] == ["3 absorbing profiles", "25 best-response edges", "12 regions by network"]


@needs_browser
def test_a_larger_game_has_tables_with_search_filters_and_pages(run, tmp_path):
    assert run("report", "pd", "--memory", 2, "--output", tmp_path / "a.html").status == 0
    seen = browse(
        tmp_path / "a.html",
        """
        seen.status = [one("#sections output").value];
        all("#sections button")[1].click();
        seen.status.push(one("#sections output").value);
        enter("select[name=Symmetry]", all("select[name=Symmetry] option").find((o) => o.text === "Sym").value);
        seen.status.push(one("#sections output").value);
        enter("input[type=search]", "wsls delta");
        seen.found = texts("tbody td:first-child");
        seen.diagrams = all("svg").length;
        """,
    )
    assert seen["status"] == ["1–50 of 544", "51–100 of 544", "1–50 of 54"]
    assert (seen["found"], seen["diagrams"]) == (["1001100110011001 WSLS\n(memory 1)"], 0)


@needs_browser
def test_labels_stay_text(tmp_path):
    name, action = "</script><b>{{ 1 }}", "</script><b>"
    game = tmp_path / "game.toml"
    game.write_text(f'name = "{name}"\nactions = ["{action}", "a & b"]\npayoffs = [[1, 5], [0, 3]]')
    enumerator.report(game, tmp_path / "a.html")
    seen = browse(tmp_path / "a.html", 'seen.page = [texts("h1"), all("b").length, texts("#basins td")[0]];')
    assert seen["page"] == [[name], 0, f"All-{action}"]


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
