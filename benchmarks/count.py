"""`count` against the same formula in plain Python fractions, and with six actions against five minutes."""

from harness import enumerator, measure, peer, report


def count(game: str, actions: int) -> list[str]:
    return enumerator("count", game, "--actions", str(actions), "--at", "delta=0.95", "--format", "json")


if __name__ == "__main__":
    plain, _ = measure(peer("plain_count.py", "5", "0.95"), repeats=1)
    report("`count bertrand`, five prices", measure(count("bertrand", 5))[0], "plain fractions", plain, 30)
    for game in ("bertrand", "calvano"):
        report(f"`count {game}`, six prices", measure(count(game, 6), repeats=1)[0], "five minutes", 300, 1)
