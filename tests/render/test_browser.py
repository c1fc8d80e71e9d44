"""The explorer page in a real browser, with a real pointer and keyboard."""

import json
import re
import shutil

import pytest

import enumerator
from enumerator.render.views.absorbing import CensusView
from enumerator.render.writers.formats import render

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect

BROWSER = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
OFFLINE = ["--disable-background-networking", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND"]
DESKTOP, PHONE = {"width": 1200, "height": 900}, {"width": 360, "height": 640}

pytestmark = pytest.mark.skipif(BROWSER is None, reason="install Chromium or Chrome to test the page")


@pytest.fixture(scope="module")
def tab():
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=BROWSER, args=OFFLINE)
        yield browser.new_page(has_touch=True)
        browser.close()


@pytest.fixture
def visit(tab):
    """Opens a page afresh. An error in its script fails the test."""
    errors = []

    def record(error):
        errors.append(error)

    def open_page(path, address="", screen=DESKTOP):
        tab.goto("about:blank")
        tab.set_viewport_size(screen)
        tab.goto(path.as_uri() + address)
        return tab

    tab.on("pageerror", record)
    yield open_page
    tab.remove_listener("pageerror", record)
    assert errors == []


@pytest.fixture(scope="module")
def dilemma(tmp_path_factory):
    enumerator.report("pd", path := tmp_path_factory.mktemp("report") / "pd.html")
    return path


@pytest.fixture(scope="module")
def memory_two(tmp_path_factory):
    """The page, and the profiles as JSON has them."""
    census = enumerator.report("pd", path := tmp_path_factory.mktemp("report") / "two.html", memory=2).census
    return path, json.loads("".join(render(CensusView(census), "json", limit=0)))["profiles"]


def found(page, text, table="#profiles"):
    page.fill(f"{table} [type=search]", text)
    return int(re.search(r"(\d+)( shown)?$", page.text_content(f"{table} > output"))[1])


def is_on_screen(page, selector):
    box, screen = page.locator(selector).bounding_box(), page.viewport_size
    inside_across = box["x"] >= 0 and box["x"] + box["width"] <= screen["width"]
    return inside_across and box["y"] >= -1 and box["y"] + box["height"] <= screen["height"]


def test_the_slider_moves_the_diagram_and_a_click_shows_the_region(visit, dilemma):
    page = visit(dilemma, "#delta=0.32")
    page.focus("#slider")
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowLeft")
    shares = [f"{p.number}: {float(100 * p.share):.3g}%" for p in enumerator.phase("pd", at="delta=0.3").patches]
    assert (page.text_content("#delta"), page.locator("#choices button").all_text_contents()) == ("0.30", shares)
    box = page.locator("#square").bounding_box()
    page.mouse.click(box["x"] + 0.95 * box["width"], box["y"] + 0.5 * box["height"])
    assert page.text_content("#cell h2") == "Region 9"
    assert page.text_content("#conditions") == "R + δR > T + δP\nP + δS > S + δT"
    assert page.locator("#basins td:nth-child(2)").all_text_contents() == ["49/64", "1/256", "1/256", "29/128"]
    assert page.locator(".graph g:has(.absorbing) .name").all_text_contents() == ["All-D", "Grim", "WSLS"]


def test_every_label_opens_its_own_region_at_every_position_of_the_slider(visit, dilemma):
    page = visit(dilemma, "#delta=0.3")
    box = page.locator("#diagram .label text").get_by_text("7", exact=True).bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    assert page.text_content("#cell h2") == "Region 7"
    # A thousand real clicks would take too long, so the browser is asked what each would hit.
    hits = page.evaluate(
        """() => Array.from({ length: 99 }, (_, position) => {
          slider.value = position;
          slider.dispatchEvent(new Event("input"));
          return [...document.querySelectorAll("#diagram .label text")].flatMap((text) => {
            const { x, y, width, height } = text.getBoundingClientRect();
            return [0.1, 0.5, 0.9].map((across) => [text.textContent,
              document.elementFromPoint(x + across * width, y + height / 2).closest("[data-region]").dataset.region]);
          });
        }).flat()"""
    )
    assert len(hits) > 99 * 12
    assert [hit for hit in hits if hit[0] != hit[1]] == []


def test_a_row_of_the_regions_table_is_chosen_by_pointer_or_keyboard(visit, dilemma):
    page = visit(dilemma)
    page.click("#regions tr[data-region='4'] td:nth-child(2)")
    assert (page.text_content("#cell h2"), is_on_screen(page, "#conditions")) == ("Region 4", True)
    page.press("#regions2 tr[data-region='6'] button", "Enter")
    assert page.text_content("#cell h2") == "Region 6"


def test_the_key_has_the_payoffs_the_states_and_the_terms(visit, memory_two):
    page = visit(memory_two[0])
    assert page.locator("#payoffs td").all_inner_texts() == ["P, P", "T, S", "S, T", "R, R"]
    rounds = ["DD", "DC", "CD", "CC"]
    assert page.locator(".states li").all_inner_texts() == [f"{old},{new}" for old in rounds for new in rounds]
    assert {"Sym", "CM", "CC", "NCC", "Grim"} <= set(page.locator("#key dt").all_inner_texts())
    assert re.search("one digit for each state.*is absorbing if", page.inner_text("#key"), re.DOTALL)


def test_classes_strategies_and_plays_are_found_as_in_the_json(visit, memory_two):
    path, profiles = memory_two
    page = visit(path)
    first, second = next(p["strategies"] for p in profiles if p["symmetry"] == "Asym")
    searches = {
        "Sym CC": lambda p: (p["symmetry"], p["behaviour"]) == ("Sym", "CC"),
        "partial CC": lambda p: p["cooperation"] not in ("0", "1"),
        "ncc, asym": lambda p: (p["symmetry"], p["behaviour"]) == ("Asym", "NCC"),
        first: lambda p: first in p["strategies"],
        first.translate(str.maketrans("01", "DC")): lambda p: first in p["strategies"],
        f"{first},{second}": lambda p: p["strategies"] == [first, second],
        json.dumps([second, first]): lambda p: p["strategies"] == [second, first],
        "(Grim, grim)": lambda p: p["strategies"] == ["0001" * 4] * 2,
        "1" + "*" * 14 + "1": lambda p: any(s[0] == s[-1] == "1" for s in p["strategies"]),
        "play:CC": lambda p: any(play["cycle"] == ["CC"] for play in p["play"]),
        "CD -> DC": lambda p: any(sorted(play["cycle"]) == ["CD", "DC"] for play in p["play"]),
    }
    expected = {text: sum(map(holds, profiles)) for text, holds in searches.items()}
    assert all(expected.values())
    assert {text: found(page, text) for text in searches} == expected


def test_a_condition_is_found_whole_however_it_is_typed(visit, memory_two):
    path, profiles = memory_two
    page = visit(path)
    for condition in sorted({condition for profile in profiles for condition in profile["conditions"]})[::5]:
        assert found(page, condition) == sum(condition in p["conditions"] for p in profiles), condition
    several = max((profile["conditions"] for profile in profiles), key=len)
    assert found(page, json.dumps(several)) == sum(set(several) <= set(p["conditions"]) for p in profiles)

    having = [p for p in profiles if "R + delta*T > T + delta*P" in p["conditions"]]
    for text in ("R + δT > T + δP", "Pδ+T<Tδ+R", "2R − 2T > 2δ(P − T)", "r + delta*t > t + delta*p"):
        assert found(page, text) == len(having) > 0, text
    assert found(page, "sym R + δT > T + δP") == sum(p["symmetry"] == "Sym" for p in having)
    assert found(page, "T + δP > R + δT") == 0


def test_an_empty_result_names_the_term_that_no_row_shows(visit, dilemma):
    page = visit(dilemma)
    for text, reading in [("Sym grimm", "the word “grimm”"), ("R + X > T", "does not read as a condition")]:
        assert found(page, text) == 0
        assert re.match(f"No row shows .*{reading}.*This proves nothing", page.inner_text("#profiles .reading"))
    assert found(page, "regions:7") == 2
    assert found(page, "Grim -> All-D", "#edges") == 1


def test_reload_and_back_bring_back_the_controls_with_their_results(visit, dilemma):
    page = visit(dilemma)

    def state():
        controls = [page.input_value(name) for name in ("#slider", "#profiles [type=search]", "[name=Behaviour]")]
        return controls + [page.text_content(name) for name in ("#delta", "#cell h2", "#profiles tbody")]

    steps = [
        lambda: page.press("#slider", "Home"),
        lambda: page.click("#choices [data-region='3']"),
        lambda: page.locator("#profiles [type=search]").press_sequentially("grim"),
        lambda: page.select_option("[name=Behaviour]", "full CC"),
    ]
    states = [state()]
    for step in steps:
        step()
        states.append(state())
    assert len(set(map(tuple, states))) == len(states)
    page.reload()
    assert state() == states[-1]
    page.goto("about:blank")
    for earlier in reversed(states):
        page.go_back()
        expect(page.locator("#delta")).to_have_text(earlier[3])
        assert state() == earlier


def test_a_damaged_address_gives_the_nearest_view(visit, dilemma):
    page = visit(dilemma, "#delta=x&region=99&profiles.page=-7&profiles.Behaviour=none&edges=%")
    seen = [page.text_content(name) for name in ("#delta", "#cell h2", "#profiles > output")]
    assert seen == ["0.65", "Region 12", "3 shown"]


def test_pages_turn_under_a_still_pointer_and_can_be_jumped_to(visit, memory_two):
    page = visit(memory_two[0], screen={"width": 1200, "height": 3000})
    button = page.get_by_role("button", name="Next")
    button.evaluate("(button) => button.scrollIntoView()")
    box = button.bounding_box()
    for _ in range(10):
        page.mouse.click(box["x"] + 3, box["y"] + 3)
    assert (page.text_content("#profiles > output"), button.bounding_box()) == ("501–544 of 544", box)
    page.locator("#profiles").get_by_label("Page").fill("4")
    page.keyboard.press("Enter")
    page.reload()
    assert page.text_content("#profiles > output") == "151–200 of 544"


def test_printing_gives_every_row_that_matches(visit, memory_two):
    path, profiles = memory_two
    page = visit(path, "#profiles.Symmetry=Sym&profiles.page=2")
    page.evaluate(
        "addEventListener('beforeprint', () => window.printed = byId('profiles').querySelector('tbody').rows.length)"
    )
    page.pdf()
    assert page.evaluate("printed") == sum(profile["symmetry"] == "Sym" for profile in profiles) == 54
    assert page.text_content("#profiles > output") == "51–54 of 54"


def test_on_a_phone_nothing_is_clipped_and_a_tapped_region_comes_into_view(visit, dilemma, memory_two):
    clipped = (
        "[document.documentElement, ...document.querySelectorAll('.scroll')].some((e) => e.scrollWidth > e.clientWidth)"
    )
    assert not visit(memory_two[0], screen=PHONE).evaluate(clipped)
    page = visit(dilemma, screen=PHONE)
    assert not page.evaluate(clipped)
    page.locator("#diagram .label[data-region='5']").tap()
    assert (page.text_content("#cell h2"), is_on_screen(page, "#conditions")) == ("Region 5", True)


def test_labels_stay_text_and_long_axis_names_and_ticks_stay_whole(visit, tmp_path):
    name, action = "</script><b>{{ 1 }}", "</script><i>"
    x, y = "temptation_to_undercut_the_rival", "reward_for_keeping_prices_high_together"
    (game := tmp_path / "game.toml").write_text(
        f'name = "{name}"\nactions = ["{action}", "a & b"]\npayoffs = [[1, "{x}"], [0, "{y}"]]'
    )
    enumerator.report(game, path := tmp_path / "a.html", at="delta=0.5", vary=[f"{x}=0:1234567", f"{y}=-1234567:9"])
    page = visit(path, screen=PHONE)
    assert (page.text_content("h1"), page.locator("h1 b, i").count()) == (name, 0)
    assert page.text_content("#names dt") == f"All-{action}"
    page.locator("figure").evaluate("(figure) => figure.scrollIntoView()")
    assert [page.inner_text("#x-name"), page.inner_text("#y-name")] == [x, y]
    assert is_on_screen(page, "#x-name")
    assert is_on_screen(page, "#y-name")
    frame = page.locator("#diagram").bounding_box()
    for box in (text.bounding_box() for text in page.locator("#diagram > text").all()):
        assert frame["x"] <= box["x"] <= box["x"] + box["width"] <= frame["x"] + frame["width"]
