import pytest

from reports.recipes import REPORTS, recipes

TABLES = recipes("TABLES")


@pytest.mark.parametrize("name", TABLES)
def test_a_published_table_is_what_the_product_computes(name):
    assert (REPORTS / name).read_bytes().decode() == TABLES[name](), "run `make reports`"


def test_every_figure_is_published():
    assert [name for name in recipes("FIGURES") if not (REPORTS / name).is_file()] == []
