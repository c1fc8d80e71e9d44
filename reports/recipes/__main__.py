"""`python -m reports.recipes [TOPIC...]` writes the tables and figures."""

import sys

from reports.recipes import REPORTS, recipes

if __name__ == "__main__":
    for name, table in recipes("TABLES", sys.argv[1:]).items():
        (REPORTS / name).write_text(table(), encoding="utf-8", newline="")
    for name, draw in recipes("FIGURES", sys.argv[1:]).items():
        draw(REPORTS / name)
