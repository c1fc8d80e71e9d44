"""`bifurcate` against xpplab and AUTO-07p.

The peers are given a starting point and a step size, and follow one branch with its cycles. `bifurcate` is given
neither, and also proves that there is no other branch and searches for other attractors.
"""

import json
import subprocess
import sys
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from harness import enumerator, measure, peer, report

REPEATS = 5
WITHOUT_IMPORTS = """
import sys, time
from enumerator import bifurcate
start = time.perf_counter()
bifurcate(sys.argv[1], vary=sys.argv[2], at=sys.argv[3])
print(time.perf_counter() - start)
"""


def write_game(path: Path, shape: tuple[int, ...], payoffs) -> str:
    table = np.array([payoffs(*outcome) for outcome in product(*map(range, shape))], dtype=int)
    path.write_text(f"payoffs = {json.dumps(table.reshape(*shape, -1).tolist())}\n")
    return str(path)


def without_imports(*arguments: str) -> float:
    command = [sys.executable, "-c", WITHOUT_IMPORTS, *arguments]
    return min(float(subprocess.check_output(command)) for _ in range(REPEATS))


def compare(work: str, problem: str, game: str, vary: str, at: str = "", goal: float = 1) -> None:
    whole, _ = measure(enumerator("bifurcate", game, "--vary", vary, "--at", at), REPEATS)
    xpplab, _ = measure(peer("xpplab_continuation.py", problem), REPEATS)
    auto, _ = measure(peer("auto_continuation.py", problem), REPEATS)
    report(f"`bifurcate`, {work}", whole, "xpplab", xpplab, goal)
    report(f"`bifurcate`, {work}, without imports", without_imports(game, vary, at), "AUTO-07p", auto, 2)


if __name__ == "__main__":
    compare("Selten's Horse", "horse", "horse", "p=2.9:5", "tau=6", goal=1.5)
    with TemporaryDirectory() as folder:
        ring = write_game(Path(folder, "ring.toml"), (2,) * 4, lambda a, b, c, d: (a == b, b == c, c == d, d != a))
        compare("four players in a ring", "four-players", ring, "tau=1:20")
        shapley = write_game(Path(folder, "shapley.toml"), (5, 5), lambda i, j: (i == j, j == (i + 1) % 5))
        compare("Shapley's game, 5×5", "five-actions", shapley, "tau=1:20")
