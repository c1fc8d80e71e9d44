import re
import zlib

import matplotlib
import numpy as np
import pytest
from matplotlib.image import imread

from reports.recipes import REPORTS, recipes

TABLES, FIGURES = recipes("TABLES"), recipes("FIGURES")
# One of each kind that is quick to draw. `--all-figures` adds the rest, which take minutes.
QUICK_FIGURES = {
    "ecological-phase.pdf",
    "figure-01-tft-states.pdf",
    "figure-03-pd-edges.pdf",
    "figure-06-in-degrees.pdf",
    "figure-07-hd-phase.pdf",
    "phase-pd.png",
}
NUMBER = re.compile(rb"(?<= )-?\d+(?:\.\d+)?(?= )")


def page_of(path):
    """The drawing commands and text of a PDF's page, and apart from them its coordinates and colours."""
    streams = map(zlib.decompress, re.findall(rb"\nstream\n(x.*?)\nendstream", path.read_bytes(), re.DOTALL))
    page = b" %b " % b" ".join(next(stream for stream in streams if b" Tf" in stream).split())
    return NUMBER.sub(b"#", page), np.array(NUMBER.findall(page), dtype=float)


@pytest.mark.parametrize("name", TABLES)
def test_a_published_table_is_what_the_product_computes(name):
    assert (REPORTS / name).read_bytes().decode() == TABLES[name](), "run `make reports`"


def test_the_published_files_are_those_that_have_recipes():
    assert {path.name for path in REPORTS.glob("[!.]*.*")} == {*TABLES, *FIGURES} >= QUICK_FIGURES


@pytest.mark.parametrize("name", FIGURES)
def test_a_published_figure_is_what_the_product_draws(name, tmp_path, request):
    published, drawn = REPORTS / name, tmp_path / name
    version = re.search(rb"Matplotlib (?:v|version)([\d.]+)", published.read_bytes())[1].decode()
    if name not in QUICK_FIGURES and not request.config.getoption("--all-figures"):
        pytest.skip("slow; pass --all-figures")
    if version != matplotlib.__version__:
        pytest.skip(f"drawn by Matplotlib {version}, whose layout may differ")
    FIGURES[name](drawn)
    if published.suffix == ".png":
        assert np.abs(imread(drawn) - imread(published)).max() < 0.1, "run `make reports`"
    else:
        (commands, numbers), (published_commands, published_numbers) = page_of(drawn), page_of(published)
        assert commands == published_commands, "run `make reports`"
        assert np.allclose(numbers, published_numbers, atol=0.05), "run `make reports`"
