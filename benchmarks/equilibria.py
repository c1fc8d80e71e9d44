"""`equilibria` against pygambit on seeded random games.

pygambit is GPL, so it lives in an environment of its own: set GAMBIT_PYTHON to that environment's interpreter.
With three or more players it works in floating point, and can miss equilibria.
"""

import os
import sys
import tempfile
from pathlib import Path

import numpy as np
from harness import enumerator, measure, peer, report

from enumerator import export, from_arrays

if "GAMBIT_PYTHON" not in os.environ:
    print("Skipped equilibria: set GAMBIT_PYTHON to an interpreter that has pygambit.", file=sys.stderr)
    sys.exit()

with tempfile.TemporaryDirectory() as folder:
    path = str(Path(folder) / "game.nfg")
    for shape in [(6, 6), (10, 10), (2, 2, 2, 2), (3, 3, 3), (2, 2, 2, 2, 2)]:
        export(from_arrays(*np.random.default_rng(0).integers(0, 1000, (len(shape), *shape))), path)
        ours, _ = measure(enumerator("equilibria", path, "--format", "json"))
        theirs, _ = measure([os.environ["GAMBIT_PYTHON"], *peer("gambit_equilibria.py", path)[1:]], repeats=1)
        method = "enummixed" if len(shape) == 2 else "enumpoly"
        report(f"`equilibria`, random {'×'.join(map(str, shape))}", ours, f"pygambit's {method}", theirs, 1)
