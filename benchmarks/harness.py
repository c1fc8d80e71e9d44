"""Times whole processes side by side. Each script here prints rows for the table in docs/benchmarks.md."""

import os
import subprocess
import sys
import time
from pathlib import Path

HERE = Path(__file__).parent


def enumerator(*arguments: str) -> list[str]:
    return [sys.executable, "-m", "enumerator", *arguments]


def peer(script: str, *arguments: str) -> list[str]:
    """A script in benchmarks/peers."""
    return [sys.executable, str(HERE / "peers" / script), *arguments]


def measure(command: list[str], repeats: int = 3, status: int = 0) -> tuple[float, float]:
    """The least wall time in seconds, since noise only adds, and the peak memory in MB."""
    runs = []
    for _ in range(repeats):
        start = time.perf_counter()
        quiet = subprocess.DEVNULL if status else None
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=quiet)
        _, wait_status, usage = os.wait4(process.pid, 0)
        runs.append((time.perf_counter() - start, usage.ru_maxrss / 1024))
        if os.waitstatus_to_exitcode(wait_status) != status:
            raise RuntimeError(f"{' '.join(command)} did not exit with status {status}")
    return min(runs)


def report(work: str, seconds: float, against: str, peer_seconds: float, target: float | None) -> None:
    """Print one row: our time, the peer's, their ratio and the ratio aimed at."""
    ratio = peer_seconds / seconds
    goal = f"{target:g}×{'' if ratio >= target else ' (missed)'}" if target else "none"
    shown = f"{ratio:,.{1 if ratio > 3 else 2}f}×"
    print(f"| {work} | {seconds:.2f} s | {against} | {peer_seconds:.2f} s | {shown} | {goal} |", flush=True)
