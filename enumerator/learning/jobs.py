"""The work that a sweep hands out: a chunk of runs with their verdicts, or the exact basins at a point.

A job is JSON and carries the game's numbers, so a worker needs no file and a stored chunk names all that made it.
"""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from enumerator.algebra.polynomials import DELTA, EPSILON
from enumerator.budget import Budget
from enumerator.game.assumptions import fix
from enumerator.game.game import Game
from enumerator.learning.arena import Arena
from enumerator.learning.settings import Settings
from enumerator.learning.theory import exact_basins, has_responses, responded
from enumerator.parallel.seeds import generator
from enumerator.parallel.sweep import Work
from enumerator.repeated.game import RepeatedGame
from enumerator.repeated.serialise import pack, unpack
from enumerator.repeated.verdicts import NOTIONS, holds

TRACED_RUNS = 12  # more paths than this crowd a portrait

_CHUNK_STEPS = 30_000_000
_STEPS_PER_CELL = 1_000  # judging a run takes about as long as this many steps for each Q-value
_STEPS_PER_RUN = 50_000


@dataclass(frozen=True)
class Plan:
    """The runs at one point."""

    repeated: RepeatedGame
    """With the ε at which profiles are judged."""
    settings: Settings
    runs: int
    seed: int
    varied: dict[str, Fraction]
    """This point's place on a grid."""
    start: Sequence[int] | None = None
    """The play of the first batch, if it is not random."""
    keep_q: bool = False

    @property
    def discount(self) -> Fraction:
        """Without memory δ changes no best response, so it may be left out. Learners then do not look ahead."""
        return self.repeated.game.fixed.get(DELTA, Fraction(0))

    @property
    def cells(self) -> int:
        return self.repeated.states * sum(self.repeated.game.shape)


def chunk_jobs(plan: Plan) -> list[dict[str, Any]]:
    """The plan alone sets the chunks' size, so a sweep can resume on any number of workers."""
    cost = plan.settings.expected_steps + _STEPS_PER_CELL * plan.cells + _STEPS_PER_RUN
    size = max(int(_CHUNK_STEPS / cost), 1)
    shared = {
        "game": pack(_judged(plan.repeated, plan.repeated.game.fixed[EPSILON])),
        "discount": str(plan.discount),
        "settings": asdict(plan.settings) | {"epsilon": str(plan.settings.epsilon)},
        "seed": plan.seed,
        "start": plan.start,
        "keep_q": plan.keep_q,
    }
    return [shared | {"runs": [first, min(first + size, plan.runs)]} for first in range(0, plan.runs, size)]


def basin_job(plan: Plan, epsilon: Fraction) -> dict[str, Any]:
    return {"game": pack(_judged(plan.repeated, epsilon))}


def _job(job: dict[str, Any], budget: Budget) -> Any:
    repeated = _unpacked(json.dumps(job["game"]))
    return _chunk(repeated, job, budget) if "runs" in job else exact_basins(repeated, budget)


work = Work("learn", 1, _job)


def with_epsilon(game: Game, epsilon: Fraction) -> Game:
    """The game with this ε in place of any that it had."""
    if game.fixed.get(EPSILON) == epsilon:
        return game
    return fix(game.without_rate(EPSILON), {EPSILON: epsilon})


def _judged(repeated: RepeatedGame, epsilon: Fraction) -> RepeatedGame:
    """The exact methods need a number for δ, even without memory, where any will do."""
    game = repeated.game if DELTA in repeated.game.fixed else fix(repeated.game, {DELTA: Fraction(1, 2)})
    return replace(repeated, game=with_epsilon(game, epsilon))


@lru_cache(maxsize=4)
def _unpacked(text: str) -> RepeatedGame:
    """One object for all the chunks at a point, so that they share its tables and verdicts."""
    return unpack(json.loads(text))


@lru_cache(maxsize=1024)
def _verdicts(repeated: RepeatedGame, play: tuple[int, ...], state: int) -> dict[str, bool]:
    return dict(zip(NOTIONS, holds(repeated, play, state), strict=True))


def _chunk(repeated: RepeatedGame, job: dict[str, Any], budget: Budget) -> list[dict[str, Any]]:
    # Only a process that runs learners pays for numba's start.
    from enumerator.learning.algorithms import ALGORITHMS

    settings = Settings(**job["settings"] | {"epsilon": Fraction(job["settings"]["epsilon"])})
    arena, players = Arena(repeated, Fraction(job["discount"])), len(repeated.game.shape)
    start = None if job["start"] is None else repeated.environment.actions[0, job["start"]]
    records, responses = [], []
    for number in range(*job["runs"]):
        session = arena.session(settings, generator(job["seed"], number), start)
        initial = arena.play(session.rows["acting"]).tolist()
        ending = ALGORITHMS[settings.algorithm](arena, session, settings, budget)
        play, state = arena.greedy_play(ending.q).tolist(), int(session.position[0]) // players
        record = {"number": number + 1, "initial": initial, "play": play, "state": state, "steps": ending.steps}
        record |= {"settled": ending.settled, **_verdicts(repeated, tuple(play), state)}
        shares = session.moves["played"][::players] / ending.steps
        record["shares"] = shares.tolist()
        if ending.trace is not None:
            record["trace"] = ending.trace[:: 1 if number < TRACED_RUNS else len(ending.trace) - 1].tolist()
        if job["keep_q"]:
            record["q_tables"] = [
                q[repeated.states_in_order(player)].tolist() for player, q in enumerate(arena.tables(ending.q))
            ]
        records.append(record)
        responses.append(ending.response)
    if settings.algorithm == "batch" and has_responses(repeated):
        exploring = _judged(repeated, settings.lasting_epsilon)
        flags = responded(exploring, np.array([record["initial"] for record in records]), np.array(responses))
        for record, row in zip(records, flags.tolist(), strict=True):
            record["responded"] = row
    return records
