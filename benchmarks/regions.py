"""All the regions, with their networks, basins and proofs, against the paper's method for the absorbing pairs alone."""

from harness import enumerator, measure, peer, report


def main():
    plain, _ = measure(peer("plain_sympy.py"), repeats=1)
    seconds, _ = measure(enumerator("regions", "pd"), repeats=5)
    report("`regions pd`", seconds, "sympy.solve and z3, absorbing pairs only", plain, 4)


if __name__ == "__main__":
    main()
