"""The atlas of 144 games against ten runs of one game."""

from harness import enumerator, measure, report

if __name__ == "__main__":
    single, _ = measure(enumerator("absorbing", "pd"), repeats=5)
    atlas, _ = measure(enumerator("compare", "ordinal-2x2"))
    report("`compare ordinal-2x2`", atlas, "10 runs of `absorbing pd`", 10 * single, 1)
