"""Reduces a claim to SMT-LIB queries: if the checks here pass and no query is satisfiable, the claim is true."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from enumerator.budget import Budget
from enumerator.certificates.checker.census import Census
from enumerator.certificates.checker.cores import Cores
from enumerator.certificates.checker.game import Game, require
from enumerator.certificates.checker.polynomials import Polynomial, parse, parse_inequality, positive, primitive, times
from enumerator.certificates.checker.queries import atoms, query
from enumerator.certificates.checker.regions import counterexamples
from enumerator.certificates.checker.shapes import require_claim_shape, require_evidence_shape
from enumerator.certificates.checker.values import Values


class Certificate:
    def __init__(self, claim: Mapping[str, Any], evidence: Mapping[str, Any], budget: Budget) -> None:
        require_claim_shape(claim)
        require_evidence_shape(evidence)
        self.game = Game(claim["game"])
        self.cores = Cores(frozenset(map(parse_inequality, core)) for core in evidence["cores"])
        in_range = all(self.cores.imply(frozenset(), bound) for bound in self.game.ranges)
        require(in_range, "delta is not proved to lie in (0, 1), or epsilon in [0, 1]")

        table = [[(parse(above), self._positive(below)) for above, below in row] for row in evidence["values"]]
        self._reduced = {
            primitive(times(parse(rest), *map(self._positive, factors))): primitive(parse(rest))
            for rest, *factors in evidence["products"]
        }
        self.census = Census(claim, Values(self.game, table, self._reduce), self.cores, budget)
        self._claim, self._evidence = claim, evidence

    def check(self, tree: Iterable[str]) -> None:
        self.census.check(tree)

    def queries(self) -> Iterator[tuple[str, str]]:
        """The name and the text of each query."""
        for number, core in enumerate(self.cores.listed):
            yield f"core-{number}.smt2", query(self.game, atoms(core))
        if "regions" in self._claim:
            for name, formulas in counterexamples(self._claim, self._evidence, self.census.values, self.census.groups):
                yield f"{name}.smt2", query(self.game, formulas)

    def _positive(self, text: str) -> Polynomial:
        polynomial = parse(text)
        require(self.cores.imply(frozenset(), positive(polynomial)), f"{text} is not proved positive")
        return polynomial

    def _reduce(self, loss: Polynomial) -> Polynomial:
        loss = primitive(loss)
        return self._reduced.get(loss, loss)
