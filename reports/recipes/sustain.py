"""What can be sustained, with and without recovery."""

from collections.abc import Callable
from functools import cache

import enumerator

RUNS = {"pd": 2, "sh": 2, "hd": 2, "three-prices": 1}
"""The memory in each game."""

sustained = cache(enumerator.sustain)


def table(game: str, recovers: bool, format: str) -> Callable[[], str]:
    return lambda: enumerator.show(sustained(game, memory=RUNS[game], recovers=recovers), format)


TABLES = {
    f"sustain-{game}{'-recovers' * recovers}.{suffix}": table(game, recovers, format)
    for game in RUNS
    for recovers in ((False, True) if game == "pd" else (False,))
    for suffix, format in (("md", "markdown"), ("tex", "latex"))
}
FIGURES = {"sustain-bertrand.pdf": lambda path: enumerator.sustain("bertrand", actions=4, figure=path)}
