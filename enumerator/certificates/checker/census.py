"""The claim that the listed profiles, each under its conditions, are exactly the absorbing ones."""

import json
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any

from enumerator.budget import Budget
from enumerator.certificates.checker.cores import Cores, System
from enumerator.certificates.checker.game import Play
from enumerator.certificates.checker.polynomials import Inequality, parse_inequality
from enumerator.certificates.checker.queries import Query, atoms
from enumerator.certificates.checker.rejection import Rejected, require
from enumerator.certificates.checker.shapes import require_shape
from enumerator.certificates.checker.values import Deviation, Known, Values


def settle(values: Values, pending: Iterable[Deviation], known: Known) -> tuple[list[Inequality], list[Deviation]]:
    """The inequalities which say that deviations lose, and the deviations that still wait for a value."""
    losses = [(values.loss(deviation, known), deviation) for deviation in pending]
    settled = [Inequality(loss, not values.game.weak) for loss, _ in losses if loss is not None]
    return settled, [deviation for loss, deviation in losses if loss is None]


class Census:
    def __init__(self, claim: Mapping[str, Any], values: Values, cores: Cores, budget: Budget) -> None:
        self.game, self.values, self.cores, self.budget = values.game, values, cores, budget
        self.groups = [frozenset(map(parse_inequality, group["conditions"])) for group in claim["groups"]]
        self._witnesses = {n: group["witness"] for n, group in enumerate(claim["groups"]) if "witness" in group}
        for number, witness in self._witnesses.items():
            require(self.game.admits(witness, self.groups[number]), f"the witness of group {number} is false")
        self.profiles = {tuple(profile["strategies"]): profile["group"] for profile in claim["profiles"]}
        require(len(self.profiles) == len(claim["profiles"]), "a profile is listed twice")
        require({*self.profiles.values()} == {*range(len(self.groups))}, "the groups and the profiles do not match")
        self._equivalent = cache(self._imply_each_other)

    def check(self, tree: Iterable[str]) -> None:
        """The checker picks the branches, and the tree has a line for each, so it cannot leave one out."""
        self._lines, self._unseen = iter(tree), set(self.profiles)
        self._visit({}, {}, frozenset(), [])
        require(next(self._lines, None) is None, "the tree has lines after its last leaf")
        if self._unseen:
            raise Rejected(f"profile {' '.join(min(self._unseen))} is listed, but the tree does not reach it")

    def queries(self) -> Iterator[Query]:
        """A group without a witness may hold only at irrational points, so the solver must find one."""
        for number, conditions in enumerate(self.groups):
            if number not in self._witnesses:
                yield Query(f"witness-{number}", atoms(self.game, conditions), "sat")

    def _visit(self, play: Play, known: Known, system: System, pending: list[Deviation]) -> None:
        """Wherever a profile that extends `play` is absorbing, all of `system` holds."""
        self.budget.check()
        line = next(self._lines, "")
        require(line, "the tree ends before it has covered every candidate")
        claimed, *step = json.loads(line)
        require_shape(claimed, [[int]], "a node's values")
        known = self.values.extend(known, play, claimed)
        settled, pending = settle(self.values, pending, known)
        system = system.union(settled)
        match step:
            case ["split", int(state)] if state in self.game.states and state not in play:
                for outcome in self.game.choices(play, state):
                    deviations = self.values.added(play, state, outcome)
                    self._visit({**play, state: outcome}, known, system, pending + deviations)
            case ["refuted"]:
                if not (self.cores.refute(system, settled) or self.cores.refute(system, system)):
                    raise Rejected(f"no core refutes the partial profile {play}")
            case ["absorbing"] if len(play) == len(self.game.states) and not pending:
                self._match(self.game.strategies(play), system)
            case _:
                raise Rejected(f"the tree has an invalid step at the partial profile {play}")

    def _match(self, strategies: tuple[str, ...], system: System) -> None:
        name = " ".join(strategies)
        require(strategies in self.profiles, f"profile {name} is neither listed nor refuted")
        conditions = self.groups[self.profiles[strategies]]
        require(self._equivalent(conditions, system), f"the conditions of profile {name} are not proved exact")
        self._unseen.remove(strategies)

    def _imply_each_other(self, conditions: System, system: System) -> bool:
        pairs = ((conditions, system), (system, conditions))
        return all(self.cores.imply(premises, conclusion) for premises, others in pairs for conclusion in others)
