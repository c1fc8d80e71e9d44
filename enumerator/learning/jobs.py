"""The work that a sweep hands out: a chunk of runs with their verdicts, or the exact basins at a point.

A job is JSON and carries the game's numbers, so a worker needs no file and a stored chunk names all that made it.
Stored chunks are found by their jobs, so whatever has its usual value adds no key.
"""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from enumerator.algebra.polynomials import DELTA, EPSILON
from enumerator.budget import Budget
from enumerator.learning.arena import Arena
from enumerator.learning.chance_moves import PayoffLotteries
from enumerator.learning.curves import CURVE_RUNS, window_payoffs
from enumerator.learning.judging import judgement
from enumerator.learning.rates import discounting, exploring
from enumerator.learning.records import Floats
from enumerator.learning.sessions import Starter
from enumerator.learning.settings import Settings
from enumerator.learning.theory import exact_basins, has_responses, responded
from enumerator.parallel.seeds import generator
from enumerator.parallel.sweep import Work
from enumerator.repeated.game import RepeatedGame
from enumerator.repeated.serialise import pack, unpack

TRACED_RUNS = 12  # more paths than this crowd a portrait

_CHUNK_STEPS = 30_000_000
_STEPS_PER_CELL = 1_000  # judging a run takes about as long as this many steps for each Q-value
_STEPS_PER_RUN = 50_000


@dataclass(frozen=True)
class Plan:
    """The runs at one point."""

    repeated: RepeatedGame
    """With the ε at which profiles are judged."""
    learners: tuple[Settings, ...]
    runs: int
    seed: int
    varied: dict[str, Fraction]
    """This point's place on a grid."""
    start: Sequence[int] | None = None
    """The first play, if it is not random."""
    keep_q: bool = False
    saved: Sequence[Floats | None] = ()
    """The first Q-table of each player who brings one."""
    lotteries: PayoffLotteries | None = None

    @property
    def settings(self) -> Settings:
        """Player 1's. The algorithm and the length of a run are everyone's."""
        return self.learners[0]

    @property
    def discounts(self) -> list[Fraction]:
        """With one state δ changes no best response, so it may be left out. Learners then do not look ahead."""
        game = self.repeated.game
        return [game.fixed.get(name, Fraction(0)) for name in game.rate_names(DELTA)]

    @property
    def verdict_epsilons(self) -> list[Fraction]:
        game = self.repeated.game
        return [game.fixed[name] for name in game.rate_names(EPSILON)]

    @property
    def cells(self) -> int:
        return self.repeated.states * sum(self.repeated.most_actions)


def once_if_equal(values: Sequence[Any]) -> Any:
    """The value that all players share, or else a list."""
    return values[0] if all(value == values[0] for value in values) else list(values)


def chunk_jobs(plan: Plan) -> list[dict[str, Any]]:
    """The plan alone sets the chunks' size, so a sweep can resume on any number of workers."""
    steps = max(settings.expected_steps for settings in plan.learners)
    size = max(int(_CHUNK_STEPS / (steps + _STEPS_PER_CELL * plan.cells + _STEPS_PER_RUN)), 1)
    shared = {
        "game": pack(discounting(plan.repeated)),
        "discount": once_if_equal(list(map(str, plan.discounts))),
        "settings": once_if_equal([_pack_settings(settings, plan.repeated) for settings in plan.learners]),
        "seed": plan.seed,
        "start": plan.start,
        "keep_q": plan.keep_q,
    }
    if any(table is not None for table in plan.saved):
        shared["saved"] = [None if table is None else table.tolist() for table in plan.saved]
    if plan.lotteries:
        shared["lotteries"] = plan.lotteries
    return [shared | {"runs": [first, min(first + size, plan.runs)]} for first in range(0, plan.runs, size)]


def basin_job(plan: Plan, epsilon: Fraction) -> dict[str, Any]:
    return {"game": pack(exploring(discounting(plan.repeated), [epsilon] * len(plan.learners)))}


def _job(job: dict[str, Any], budget: Budget) -> Any:
    if "runs" not in job:
        return exact_basins(unpack(job["game"]), budget)
    return _chunk(_starter(json.dumps(job | {"runs": None})), job, budget)


work = Work("learn", 1, _job)


def _pack_settings(settings: Settings, repeated: RepeatedGame) -> dict[str, Any]:
    usual = {"inertia": 0, "ties": "first", "learner": repeated.learner}
    values = asdict(settings) | {"epsilon": str(settings.epsilon)}
    return {name: value for name, value in values.items() if (name, value) not in usual.items()}


@lru_cache(maxsize=4)
def _starter(text: str) -> Starter:
    """One object for all the chunks at a point, so that they share its tables and verdicts."""
    job = json.loads(text)
    repeated = unpack(job["game"])

    def for_each(value: Any) -> list[Any]:
        return value if isinstance(value, list) else [value] * len(repeated.players)

    learners = [
        Settings(**{"learner": repeated.learner} | values | {"epsilon": Fraction(values["epsilon"])})
        for values in for_each(job["settings"])
    ]
    arena = Arena(repeated, list(map(Fraction, for_each(job["discount"]))), job.get("lotteries"))
    saved = [None if table is None else np.array(table) for table in job.get("saved", ())]
    return Starter(arena, learners, job["start"], saved)


def _chunk(starter: Starter, job: dict[str, Any], budget: Budget) -> list[dict[str, Any]]:
    # Only a process that runs learners pays for numba's start.
    from enumerator.learning.algorithms import ALGORITHMS, branch_counts

    arena, repeated, algorithm = starter.arena, starter.arena.repeated, starter.learners[0].algorithm
    records, responses = [], []
    for number in range(*job["runs"]):
        session = starter.session(generator(job["seed"], number))
        initial = arena.play(session.rows["acting"]).tolist()
        ending = ALGORITHMS[algorithm](starter, session, budget)
        play = arena.play(session.rows["acting"]).tolist()
        state = int(arena.successors[int(session.position[0]) // len(session.players)])
        record = {"number": number + 1, "initial": initial, "play": play, "state": state, "steps": ending.steps}
        record |= {"settled": ending.settled, **judgement(repeated, tuple(play), state)}
        record["shares"] = (np.bincount(arena.kinds, branch_counts(arena, session)) / ending.steps).tolist()
        if ending.trace is not None:
            record["trace"] = ending.trace[:: 1 if number < TRACED_RUNS else len(ending.trace) - 1].tolist()
        if ending.curve is not None and number < CURVE_RUNS:
            record["curve"] = window_payoffs(ending.curve).tolist()
        if job["keep_q"]:
            record["q_tables"] = [q.tolist() for q in arena.tables(ending.q)]
        records.append(record)
        responses.append(ending.response)
    if algorithm == "batch" and has_responses(repeated, starter.learners):
        before = np.array([record["initial"] for record in records])
        flags = responded(repeated, starter.learners[0].epsilon, before, np.array(responses))
        for record, row in zip(records, flags.tolist(), strict=True):
            record["responded"] = row
    return records
