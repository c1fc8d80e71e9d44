"""`find --recovers` at memory three, with any two strategies, against a plain z3 encoding."""

from harness import enumerator, measure, peer, report

GIVE_UP = 60
QUERIES = [("5 3 1 0 0.9", "CC"), ("5 3 1 0 0.9", "CD,DC"), ("9 5 4 2 0.95", "CC")]

if __name__ == "__main__":
    for values, cycle in QUERIES:
        at = ",".join(map("{}={}".format, ("T", "R", "P", "S", "delta"), values.split()))
        ours, _ = measure(enumerator("find", "pd", "--memory", "3", "--at", at, "--play", cycle, "--recovers"))
        plain, _ = measure(peer("plain_find.py", *values.split(), "3", cycle, str(GIVE_UP)), repeats=1)
        against = "plain z3, unanswered" if plain >= GIVE_UP else "plain z3"
        report(f"`find` at memory three: {cycle} at {at}", ours, against, plain, 1)
