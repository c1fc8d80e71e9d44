"""`learn` against a plain numba loop and OpenSpiel on one core, then on two cores and at ten times the length.

Our times include the exact verdicts and basins, which the peers do not compute.
"""

from harness import enumerator, measure, peer, report

STEPS = 500_000_000
OPEN_SPIEL_STEPS = 100_000
GAMES = {"pd": ("2×2", "--at", "T=1,R=0.9,P=0.1,S=0,delta=0.65"), "calvano": ("15 prices",)}
GOALS = {"pd": 5, "calvano": 2}
EXPERIMENTS = {"klein": ("Klein's experiment", 1000), "cournot": ("the Cournot experiment", 100)}


def ours(game: str, algorithm: str, steps: int, runs: int, *more: str) -> list[str]:
    each = steps // runs
    length = {
        "batch": ("--batch", "1000000", "--batches", str(each // 1_000_000)),
        "online": ("--steps", str(each), "--stable", str(each)),
    }
    options = ("--algorithm", algorithm, "--epsilon", "0.1", *length[algorithm], "--runs", str(runs), *more)
    return enumerator("learn", game, *GAMES[game][1:], *options, "--format", "json")


if __name__ == "__main__":
    for game, (name, *_) in GAMES.items():
        for algorithm, batch in (("batch", "1000000"), ("online", "0")):
            # Short runs first, so that both sides take their compiled code from the cache.
            measure(ours(game, algorithm, 1_000_000, 1), repeats=1)
            measure(peer("plain_numba.py", game, "1", batch, "0"), repeats=1)
            seconds, _ = measure(ours(game, algorithm, STEPS, 5), repeats=1)
            theirs, _ = measure(peer("plain_numba.py", game, str(STEPS), batch, "0"), repeats=1)
            work = f"`learn`, {algorithm}, {name}: {STEPS / seconds / 1e6:.0f} million steps a second"
            report(work, seconds, "plain numba", theirs, GOALS[game])
        start, whole = (measure(peer("open_spiel_learner.py", game, str(n)), 1)[0] for n in (0, OPEN_SPIEL_STEPS))
        report(work, seconds, "OpenSpiel, scaled from fewer steps", (whole - start) * STEPS / OPEN_SPIEL_STEPS, 2)

    for game, (name, runs) in EXPERIMENTS.items():
        for count in (1, runs):  # the first fills the caches
            seconds, _ = measure(enumerator("learn", game, "--runs", str(count)), repeats=1)
            theirs, _ = measure(peer("plain_experiments.py", game, str(count)), repeats=1)
        report(f"`learn`, {runs:,} runs of {name}", seconds, "plain numba", theirs, 3)

    one, two = (measure(ours("pd", "batch", 6 * STEPS, 200, "--jobs", jobs), repeats=2)[0] for jobs in "12")
    report("`learn` on two cores", two, "one core", one, 1.8)

    short, long = (measure(ours("pd", "online", steps, 1), repeats=1)[1] for steps in (STEPS // 10, STEPS))
    print(f"| `learn`, peak memory at ten times the steps | {long:.0f} MB | one tenth | {short:.0f} MB | | no growth |")
