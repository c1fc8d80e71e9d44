"""Reads a certificate's folder and gives the verdict."""

import json
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from enumerator import limits
from enumerator.budget import Budget
from enumerator.certificates.checker.certificate import Certificate
from enumerator.certificates.checker.rejection import Rejected, require
from enumerator.certificates.checker.shapes import VERSIONS
from enumerator.certificates.checker.solver import Solver
from enumerator.errors import InputError, Undecided, excerpt

FORMAT = "equilibrium-enumerator certificate"
CLAIM, EVIDENCE, TREE, QUERIES = "claim.json", "evidence.json", "tree.jsonl", "queries"

_FAILURES = {"sat": "cvc5 found a counterexample", "unsat": "cvc5 found that the conditions hold nowhere"}
_MALFORMED = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError)


class Finding(NamedTuple):
    file: str | None
    reason: str


@dataclass(frozen=True)
class Verification:
    claim: dict[str, Any] | None
    """What was proved. None unless the certificate is verified."""
    queries: int
    """The number that cvc5 answered as the claim needs."""
    failed: tuple[Finding, ...] = ()
    undecided: tuple[Finding, ...] = ()

    @property
    def verified(self) -> bool:
        return not self.failed and not self.undecided

    @property
    def complete(self) -> bool:
        return bool(self.failed) or not self.undecided


def read_claim(folder: Path) -> dict[str, Any]:
    try:
        claim: dict[str, Any] = json.loads(_read(folder / CLAIM), object_pairs_hook=_unambiguous)
        require(claim["format"] == FORMAT, f"{CLAIM} has another format")
    except (Rejected, *_MALFORMED) as error:
        raise InputError(
            f"{folder} is not a certificate: {_reason(error)}. Name a folder that --certificate wrote."
        ) from None
    return claim


def verify(folder: Path, budget: Budget) -> Verification:
    claim = read_claim(folder)
    if claim.get("version") not in VERSIONS:
        raise InputError(
            f"{folder} has format version {excerpt(json.dumps(claim.get('version')))}, and this program reads versions "
            f"up to {VERSIONS[-1]}. Upgrade equilibrium-enumerator, or write the certificate again."
        )
    try:
        evidence = json.loads(_read(folder / EVIDENCE), object_pairs_hook=_unambiguous)
        certificate = Certificate(claim, evidence, budget)
        certificate.check(budget.track("Checking the tree", _read(folder / TREE).splitlines()))
        queries = {f"{QUERIES}/{name}": (text, answer) for name, text, answer in certificate.scripts()}
        for name, (text, _) in queries.items():
            require(_read(folder / name) == text, f"{name} is not the query that the claim needs")
    except (Rejected, *_MALFORMED) as error:
        return Verification(None, 0, failed=(Finding(None, _reason(error)),))
    except Undecided as error:
        return Verification(None, 0, undecided=(Finding(TREE, str(error)),))
    with closing(Solver()) as solver:
        return _decide(claim, queries, solver, budget)


def _decide(claim: dict[str, Any], queries: dict[str, tuple[str, str]], solver: Solver, budget: Budget) -> Verification:
    failed, undecided = [], []
    for name in budget.track("Asking cvc5", queries):
        try:
            seconds, (text, needed) = budget.solver_seconds(), queries[name]
            if (answer := solver.answer(text, seconds)) not in _FAILURES:
                raise Undecided(f"cvc5 gave no answer within {seconds:.3g} s")
            if answer != needed:
                failed.append(Finding(name, _FAILURES[answer]))
        except Undecided as error:
            undecided.append(Finding(name, str(error)))
    passed = len(queries) - len(failed) - len(undecided)
    return Verification(None if failed or undecided else claim, passed, tuple(failed), tuple(undecided))


def _read(path: Path) -> str:
    require(path.is_file(), f"{path.name} is missing")
    if path.stat().st_size > limits.CERTIFICATE_BYTES:
        raise Rejected(f"{path.name} is larger than the limit of {limits.CERTIFICATE_BYTES:,} bytes")
    return path.read_text(encoding="utf-8-sig")


def _unambiguous(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A reader might believe the first of two equal keys, where the checker takes the last."""
    require(len(fields := dict(pairs)) == len(pairs), "a key is repeated")
    return fields


def _reason(error: Exception) -> str:
    reason = str(error) if isinstance(error, Rejected) else f"an entry is malformed ({type(error).__name__}: {error})"
    return excerpt(reason, 300)
