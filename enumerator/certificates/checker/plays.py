"""The claim that each cycle of play is sustained exactly where one of its pieces holds, and that no other ever is."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any

from enumerator.certificates.checker.census import Census
from enumerator.certificates.checker.cores import System
from enumerator.certificates.checker.game import Game, Play
from enumerator.certificates.checker.polynomials import parse_inequality
from enumerator.certificates.checker.queries import Query, atoms, conjunction
from enumerator.certificates.checker.rejection import Rejected, require
from enumerator.certificates.checker.timings import Round

Cycle = tuple[Round, ...]


class Cycles:
    """Where play ends if nobody explores or errs. A transition counts unless its chance is 0 at every point."""

    def __init__(self, game: Game) -> None:
        self._rounds = [game.timing.rounds(position) for position in game.positions]
        self._onward = [[{step.successor for step in lottery} for lottery in s.lotteries] for s in game.subgames]
        self.ordered = all(len(successors) == 1 for row in self._onward for successors in row)
        """Whether transitions are certain. Otherwise a cycle is the set of the rounds of a recurrent class."""
        self.standard = cache(self._standard)

    def of(self, play: Play) -> set[Cycle]:
        reached = {state: self._reached(play, state) for state in play}
        recurrent = (own for state, own in reached.items() if all(state in reached[later] for later in own))
        return {self.standard(tuple(filter(None, (self._rounds[s][play[s]] for s in states)))) for states in recurrent}

    def _standard(self, rounds: Cycle) -> Cycle:
        """The same for all the ways to write one cycle."""
        if not self.ordered:
            return tuple(sorted(set(rounds)))
        rotations = {rounds[shift:] + rounds[:shift] for shift in range(len(rounds))}
        return min(rotations)[: len(rotations)]

    def _reached(self, play: Play, start: int) -> list[int]:
        """In the order of first visits."""
        reached = [start]
        for state in reached:
            reached += self._onward[state][play[state]].difference(reached)
        return reached


def play_queries(claim: Mapping[str, Any], census: Census) -> Iterator[Query]:
    game, cycles = census.game, Cycles(census.game)
    require(claim["ordered"] == cycles.ordered, "the claim is wrong about whether rounds have a fixed order")
    claimed = {cycles.standard(tuple(map(tuple, play["cycle"]))): play["pieces"] for play in claim["plays"]}
    require(len(claimed) == len(claim["plays"]), "a play is listed twice")

    groups = defaultdict(set)
    for strategies, group in census.profiles.items():
        census.budget.check()
        own = cycles.of(game.play(strategies))
        for cycle in own if len(own) == 1 or not claim["recovers"] else ():
            groups[cycle].add(group)
    if missing := groups.keys() - claimed.keys():
        raise Rejected(f"the play {_name(min(missing))} is sustained, but not listed")

    for number, (cycle, texts) in enumerate(claimed.items()):
        require(cycle in groups, f"the play {_name(cycle)} is listed, but no profile sustains it")
        pieces = [frozenset(map(parse_inequality, piece)) for piece in texts]
        domains = [census.groups[group] for group in sorted(groups[cycle])]
        for part, formulas in enumerate([*_escapes(game, pieces, domains), *_escapes(game, domains, pieces)]):
            yield Query(f"play-{number}-{part}", formulas)


def _escapes(game: Game, systems: Iterable[System], union: Sequence[System]) -> Iterator[list[str]]:
    """For each system that is not plainly within the union, the formulas of a point in it and outside the union."""
    outside = [f"(not {conjunction(game, other)})" for other in union]
    return ([*atoms(game, system), *outside] for system in systems if not any(other <= system for other in union))


def _name(cycle: Cycle) -> str:
    return ", ".join(map("/".join, cycle))
