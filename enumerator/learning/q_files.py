"""Final Q-tables as the .npy files that `check` reads."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from enumerator.files import replacing
from enumerator.learning.experiment import Experiment


def save_q_tables(points: Sequence[Experiment], folder: Path) -> None:
    """`run-1-player-2.npy`, or `point-3-run-1-player-2.npy` on a grid."""
    for place, point in enumerate(points, start=1):
        prefix = f"point-{place}-" if point.plan.varied else ""
        for run in point.details:
            for player, table in enumerate(run.q_tables or (), start=1):
                with replacing(folder / f"{prefix}run-{run.number}-player-{player}.npy") as scratch:
                    np.save(scratch, table)
