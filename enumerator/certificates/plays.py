"""The claim of which plays can be sustained. It needs no evidence beyond that of the census."""

from collections import defaultdict
from typing import Any

from enumerator.census.census import Census
from enumerator.census.sustain import Sustainable
from enumerator.certificates.checker.game import Game
from enumerator.certificates.checker.timings import Round
from enumerator.errors import InputError
from enumerator.game.sequential import SequentialGame
from enumerator.repeated.game import RepeatedGame


def plays_claim(result: Sustainable, census: Census, game: Game) -> dict[str, Any]:
    """Recurrent classes that have the same rounds, with different shares, are one play."""
    ordered, rounds = result.repeated.environment.deterministic, _rounds(result.repeated, game)
    if result.wanted.recovers and not ordered:
        _require_distinct_rounds(census)
    pieces: dict[object, list[list[str]]] = defaultdict(list)
    for play in result.plays:
        cycle = tuple(rounds[label] for label in play.cycle.labels)
        pieces[cycle] += [list(map(str, piece.conditions)) for piece in play.pieces]
    plays = [{"cycle": cycle, "pieces": own} for cycle, own in pieces.items()]
    return {"recovers": result.wanted.recovers, "ordered": ordered, "plays": plays}


def _rounds(repeated: RepeatedGame, game: Game) -> dict[str, Round | None]:
    """From the label of a round in reports to its name in a certificate."""
    if isinstance(repeated.game, SequentialGame):
        return {leaf: (leaf,) for leaf in repeated.game.leaves}
    return {
        repeated.play_label(state, outcome): name
        for state, position in enumerate(game.positions)
        for outcome, name in enumerate(game.timing.rounds(position))
    }


def _require_distinct_rounds(census: Census) -> None:
    for profile in census.profiles:
        if len({cycle.labels for cycle in profile.cycles}) == 1 < len(profile.cycles):
            raise InputError(
                f"The profile {' '.join(profile.strategies)} has recurrent classes that differ only in their shares, "
                "which a certificate does not tell apart. Drop --recovers, or drop --certificate."
            )
