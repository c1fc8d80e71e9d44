"""Against the first release, which is installed from this repository's history."""

import subprocess
import sys
from tempfile import TemporaryDirectory

from harness import HERE, enumerator, measure, report

RELEASE = "9df31b9"
DILEMMA = "--at T=5,R=3,P=1,S=0,delta="
NO_SLOWER = 1 / 1.1
SAME_WORK = [
    ("absorbing pd", 9, NO_SLOWER),
    ("absorbing pd --explore", 5, NO_SLOWER),
    ("absorbing three-prices --format json", 3, NO_SLOWER),
    ("absorbing sh --memory 2 --at T=3,R=4,P=2,S=0,delta=0.7 --format json", 3, NO_SLOWER),
    ("compare ordinal-2x2", 2, NO_SLOWER),
    ("regions pd", 5, NO_SLOWER),
    (f"network pd --memory 2 {DILEMMA}0.9 --format json", 3, NO_SLOWER),
    (f"find pd --memory 3 {DILEMMA}0.9 --play CC --recovers", 5, NO_SLOWER),
    ("count bertrand --actions 5 --at delta=0.95", 3, NO_SLOWER),
    ("count bertrand --actions 6 --at delta=0.95", 1, 2),
]


def released(folder: str, *arguments: str) -> list[str]:
    return ["env", f"PYTHONPATH={folder}", sys.executable, "-P", "-m", "enumerator", *arguments]


def compare(folder: str, command: str, repeats: int, target: float) -> float:
    """Print the row, and return the release's time."""
    ours, megabytes = measure(enumerator(*command.split()), repeats)
    theirs, their_megabytes = measure(released(folder, *command.split()), repeats)
    report(f"`{command}`, {megabytes:.0f} MB", ours, f"0.1.0, {their_megabytes:.0f} MB", theirs, round(target, 2))
    return theirs


def main(folder: str) -> None:
    source = f"git+{HERE.parent.as_uri()}@{RELEASE}"
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", folder, source], check=True)
    consoles = {}
    for game in ("sh", "hd", "R>P>T>S"):
        consoles[game] = compare(folder, f"absorbing {game} --memory 2", 2, 3)
        compare(folder, f"absorbing {game} --memory 2 --format json", 2, 2)
    for command in (f"count pd --memory 3 {DILEMMA}0.9 --symmetric", f"count pd --memory 3 {DILEMMA}0.55"):
        seconds, _ = measure(enumerator(*command.split()), repeats=1)
        report(f"`{command}`", seconds, "3 × its `absorbing sh --memory 2`", 3 * consoles["sh"], 1)
    for command, game, allowed in (
        ("sustain sh --memory 2", "sh", 1),
        ("sustain hd --memory 2", "hd", 1),
        ("sustain bertrand --actions 4", "sh", 2),
    ):
        seconds, _ = measure(enumerator(*command.split()), repeats=2)
        report(f"`{command}`", seconds, f"{allowed} × its `absorbing {game} --memory 2`", allowed * consoles[game], 1)
    for row in SAME_WORK:
        compare(folder, *row)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(scratch)
