"""Runs every benchmark, one after another, and prints the table in docs/benchmarks.md."""

import subprocess
import sys

from harness import HERE

print("| Work | Time | Against | Its time | Ratio | Goal |\n|---|---|---|---|---|---|", flush=True)
for script in sorted(HERE.glob("[a-z]*.py")):
    subprocess.run([sys.executable, script], check=True)
