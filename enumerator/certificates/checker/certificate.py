"""Reduces a claim to SMT-LIB queries: if the checks here pass and each query has its answer, the claim is true."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any

from enumerator.budget import Budget
from enumerator.certificates.checker.census import Census
from enumerator.certificates.checker.cores import Cores
from enumerator.certificates.checker.game import Game
from enumerator.certificates.checker.plays import play_queries
from enumerator.certificates.checker.polynomials import Polynomial, parse, parse_inequality, positive, primitive, times
from enumerator.certificates.checker.queries import Query, atoms, script
from enumerator.certificates.checker.regions import region_queries
from enumerator.certificates.checker.rejection import require
from enumerator.certificates.checker.shapes import require_claim_shape, require_evidence_shape
from enumerator.certificates.checker.values import Values


class Certificate:
    def __init__(self, claim: Mapping[str, Any], evidence: Mapping[str, Any], budget: Budget) -> None:
        require_claim_shape(claim)
        require_evidence_shape(evidence)
        self.game = Game(claim["game"])
        self.cores = Cores(frozenset(map(parse_inequality, core)) for core in evidence["cores"])
        in_range = all(self.cores.imply(frozenset(), bound) for bound in self.game.ranges())
        require(in_range, "delta is not proved to lie in (0, 1), or a rate or a chance in [0, 1]")

        # Many values share a denominator, and players share values.
        parsed, proved = cache(parse), cache(self._positive)
        table = [[(parsed(above), proved(below)) for above, below in row] for row in evidence["values"]]
        self._reduced = {
            primitive(times(parse(rest), *map(proved, factors))): primitive(parse(rest))
            for rest, *factors in evidence["products"]
        }
        self.census = Census(claim, Values(self.game, table, self._reduce), self.cores, budget)
        self._claim, self._evidence = claim, evidence

    def check(self, tree: Iterable[str]) -> None:
        self.census.check(tree)

    def scripts(self) -> Iterator[tuple[str, str, str]]:
        """For each query, the name and the text of its file, and the answer that it must get."""
        for name, formulas, answer in self._queries():
            yield f"{name}.smt2", script(self.game, formulas), answer

    def _queries(self) -> Iterator[Query]:
        for number, core in enumerate(self.cores.listed):
            yield Query(f"core-{number}", atoms(self.game, core))
        yield from self.census.queries()
        if "regions" in self._claim:
            yield from region_queries(self._claim, self._evidence, self.census.values, self.census.groups)
        if "plays" in self._claim:
            yield from play_queries(self._claim, self.census)

    def _positive(self, text: str) -> Polynomial:
        polynomial = parse(text)
        require(self.cores.imply(frozenset(), positive(polynomial)), f"{text} is not proved positive")
        return polynomial

    def _reduce(self, loss: Polynomial) -> Polynomial:
        loss = primitive(loss)
        return self._reduced.get(loss, loss)
