"""`sustain` against the census at memory two. Pass the command of another version to compare with that instead."""

import sys

from harness import enumerator, measure, report


def main():
    other = sys.argv[1:]
    for game in ("pd", "sh", "hd"):
        arguments = (game, "--memory", "2")
        census, _ = measure([*(other or enumerator()), "absorbing", *arguments])
        seconds, _ = measure(enumerator("sustain", *arguments))
        report(f"`sustain {game} --memory 2`", seconds, "`absorbing`", census, 1 if other else None)
    for prices, repeats, target in ((4, 3, 0.5), (5, 1, None)):
        seconds, megabytes = measure(enumerator("sustain", "bertrand", "--actions", str(prices)), repeats)
        work = f"`sustain bertrand --actions {prices}`, δ free, {megabytes:.0f} MB"
        report(work, seconds, "`absorbing hd --memory 2`", census, target if other else None)


if __name__ == "__main__":
    main()
