"""Whether a certificate would be too large. At worst, its tree has a leaf for each candidate."""

import random

from enumerator import limits
from enumerator.certificates.checker.game import Game
from enumerator.errors import InputError, magnitude
from enumerator.repeated.game import RepeatedGame

_DIVES = 200


def by_chance(repeated: RepeatedGame) -> bool:
    """Whether values come from a linear system, and not from one path of play."""
    return repeated.noisy or not repeated.environment.deterministic


def check_states(repeated: RepeatedGame) -> None:
    if repeated.states > limits.CERTIFIED_STATES:
        raise InputError(
            f"A certificate covers at most {limits.CERTIFIED_STATES:,} states, and this game has {repeated.states:,}. "
            "Lower --memory or --actions, or drop --certificate."
        )


def check_candidates(repeated: RepeatedGame, game: Game) -> None:
    if by_chance(repeated) and repeated.states > 1:
        limit, cause = limits.CERTIFIED_EXPLORING_CANDIDATES, " with exploration, errors or chance"
    elif repeated.weak or repeated.layout.stages:
        limit, cause = limits.CERTIFIED_UNSHARED_CANDIDATES, " with ties, states, turns or a tree"
    else:
        limit, cause = limits.CERTIFIED_CANDIDATES, ""
    if (count := candidates(game, limit)) <= limit:
        return
    remedies = {
        "Lower --memory or --actions": True,
        "add --symmetric to `absorbing` or `sustain`": repeated.symmetric and not game.symmetric,
        "drop --weak": repeated.weak,
        "drop the exploration and errors": repeated.noisy,
    }
    raise InputError(
        f"A certificate covers at most {limit:,} candidates{cause}, and "
        f"this game has about {magnitude(count)}. {', '.join(filter(remedies.get, remedies))}, or drop --certificate."
    )


def candidates(game: Game, limit: int) -> int:
    """Knuth's estimate, from random dives: the product of the numbers of choices on the way has that mean.

    Views and symmetry leave dead ends, so it counts the partial profiles at the depth that has most.
    """
    generator, totals = random.Random(0), [0] * len(game.states)
    for dives in range(1, _DIVES + 1):
        play, weight = dict[int, int](), 1
        for state in game.states:
            if not (choices := game.choices(play, state)):
                break
            play[state] = generator.choice(choices)
            weight *= len(choices)
            totals[state] += weight
        if max(totals) > limit * _DIVES:
            return max(totals) // dives
    return max(totals) // _DIVES
