"""Games with states, unequal players, errors and turns, against one plain census and against plain float scripts."""

from harness import enumerator, measure, peer, report


def absorbing(arguments: str, repeats: int = 3) -> float:
    return measure(enumerator("absorbing", *arguments.split()), repeats)[0]


if __name__ == "__main__":
    plain = absorbing("pd", repeats=5)
    for game in ("ecological", "pd --unequal"):
        report(f"`absorbing {game}`", absorbing(game), "3 × `absorbing pd`", 3 * plain, 1)

    chains, _ = measure(peer("plain_chains.py"))
    for delta in ("0.99", "1"):
        seconds = absorbing(f"donation --memory 2 --symmetric --error 0.01 --at c=1,delta={delta}")
        report(f"The 53 strategies with errors, δ = {delta}", seconds, "NumPy, 65,536 chains in floats", chains, 2)

    loop, _ = measure(peer("plain_klein.py"), repeats=2)
    seconds = absorbing("klein --weak --at delta=0.95")
    report("`absorbing klein --weak`, 7 prices", seconds, "numba, 823,543 best responses", loop, 1)
    seconds = absorbing("klein --weak --at delta=0.95 --actions 13", repeats=1)
    report("`absorbing klein --weak`, 13 prices", seconds, "twice that loop's time for 7", 2 * loop, 1)
