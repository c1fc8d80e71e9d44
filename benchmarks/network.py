"""`network` at memory two, with exact basins, against QuantEcon finding the best responses alone."""

from harness import enumerator, measure, peer, report

POINTS = {
    "prisoner's dilemma": ("pd", "5 3 1 0 0.9"),
    "stag hunt, 13,934 absorbing pairs": ("sh", "3 4 2 0 0.7"),
    "a point with 9,119 ties": ("pd", "5 3 1 0 0.5"),
}

if __name__ == "__main__":
    for name, (game, values) in POINTS.items():
        at = ",".join(map("{}={}".format, ("T", "R", "P", "S", "delta"), values.split()))
        ours, _ = measure(enumerator("network", game, "--memory", "2", "--at", at, "--format", "json"))
        theirs, _ = measure(peer("quantecon_responses.py", *values.split()), repeats=1)
        report(f"`network` at memory two: {name}", ours, "QuantEcon, responses only", theirs, 3)
