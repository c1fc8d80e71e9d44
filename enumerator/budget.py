"""How long a run may take, how many workers it may use, and where it reports progress."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from math import ceil, floor
from time import monotonic
from typing import TypeVar

from enumerator import limits
from enumerator.errors import InputError, Undecided

Item = TypeVar("Item")
Progress = Callable[[str, int, int], None]
"""Receives the name of a stage, the steps done and the steps in all."""

_TRIAL_SECONDS = 1.5
_WORKING_SHARE = 0.95  # of the time limit; the rest is for gathering and printing a partial result

_run_started: float | None = None


def start_run() -> None:
    """In a supervised process, every budget counts from here, so that reading the game counts too."""
    global _run_started
    _run_started = monotonic()


def supervised() -> bool:
    return _run_started is not None


def out_of_time(max_time: float) -> Undecided:
    return Undecided(f"the run reached --max-time {max_time:g}")


@dataclass(frozen=True)
class Budget:
    """`parallel.supervisor` enforces `max_time`. Work consults its budget only to stop with a partial result."""

    timeout: float = limits.TIMEOUT
    max_time: float = limits.MAX_TIME
    jobs: int = 1
    progress: Progress | None = None
    started: float = field(default_factory=lambda: _run_started or monotonic())

    def __post_init__(self) -> None:
        for name, value in (("timeout", self.timeout), ("max-time", self.max_time), ("jobs", self.jobs)):
            if not value > 0:
                raise InputError(f"--{name} must be positive, but it is {value}.")

    @property
    def remaining(self) -> float:
        return _WORKING_SHARE * self.max_time - (monotonic() - self.started)

    def check(self) -> float:
        """The time that is left, of which there must be some."""
        if (remaining := self.remaining) <= 0:
            raise out_of_time(self.max_time)
        return remaining

    def solver_seconds(self) -> float:
        """The time that the next solver query may take."""
        return min(self.timeout, self.check())

    def afford(self, seconds: float, work: str, advice: str) -> None:
        """Refuse work whose estimated time is more than what is left."""
        if seconds > (left := max(self.remaining, 0)):
            raise InputError(
                f"{work} would take about {ceil(seconds):,} s more. --max-time is {self.max_time:g}, of which "
                f"{floor(left):,} s are left. {advice}"
            )

    def track(self, stage: str, items: Collection[Item], advice: str = "") -> Iterator[Item]:
        """Iterate over `items`, reporting progress. With `advice`, refuse early if the pace is too slow."""
        trial = min(_TRIAL_SECONDS, self.max_time / 8)
        marks = [(monotonic(), 0)]
        for done, item in enumerate(items, start=1):
            yield item
            if self.progress:
                self.progress(stage, done, len(items))
            if advice and len(marks) < 3 and (now := monotonic()) > marks[-1][0] + trial:
                marks.append((now, done))
                # The first trial fills the caches, so only the second shows the pace.
                if len(marks) == 3 and self.remaining > 0:
                    pace = (now - marks[1][0]) / (done - marks[1][1])
                    self.afford(pace * (len(items) - done), f"{stage} ({len(items):,} steps)", advice)
