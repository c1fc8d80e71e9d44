"""Writing a certificate."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from enumerator import limits
from enumerator.budget import Budget
from enumerator.cells.regions import Regions
from enumerator.census.census import Census
from enumerator.certificates.census import Listing, Tree, census_claim
from enumerator.certificates.checker.certificate import Certificate
from enumerator.certificates.checker.verify import CLAIM, EVIDENCE, FORMAT, QUERIES, TREE, VERSION
from enumerator.certificates.evidence import Evidence
from enumerator.certificates.folder import check_folder, replacing_folder
from enumerator.certificates.regions import edge_values, regions_claim
from enumerator.certificates.size import has_more_candidates
from enumerator.errors import InputError, Undecided
from enumerator.repeated.game import RepeatedGame


def check_certifiable(repeated: RepeatedGame, folder: Path) -> None:
    """Fail before the work, not after it."""
    repeated.require_plain("A certificate")
    check_folder(folder)
    if repeated.environment.width > limits.CERTIFIED_OUTCOMES:
        raise InputError(
            f"A certificate covers at most {limits.CERTIFIED_OUTCOMES:,} outcomes, and this game has "
            f"{repeated.environment.width:,}. Use fewer actions, or drop --certificate."
        )
    limit = limits.CERTIFIED_EXPLORING_CANDIDATES if repeated.noisy else limits.CERTIFIED_CANDIDATES
    if has_more_candidates(repeated, limit):
        raise InputError(
            f"A certificate covers at most {limit:,} candidates{' with exploration' * repeated.noisy}, and this game "
            f"has more. Lower --memory{', set epsilon to 0' * repeated.noisy}, or drop --certificate."
        )


def certify_census(folder: Path, result: Census, budget: Budget) -> None:
    _require_complete([entry.reason for entry in result.undecided])
    listing = {profile.strategies: profile.domain for profile in result.profiles}
    _write(folder, listing, Evidence(result.repeated, budget))


def certify_regions(folder: Path, result: Regions, budget: Budget) -> None:
    _require_complete(result.undecided)
    evidence = Evidence(result.repeated, budget)
    listing = {profile: group.domain for group in result.labels.groups for profile in group.profiles}
    _write(folder, listing, evidence, **regions_claim(result, evidence))


def _require_complete(undecided: Sequence[str]) -> None:
    if undecided:
        raise Undecided(f"no certificate was written, because the result is incomplete ({undecided[0]})")


def _write(folder: Path, listing: Listing, evidence: Evidence, **regions: Any) -> None:
    claim = {"format": FORMAT, "version": VERSION, "game": evidence.stated} | regions | census_claim(listing, evidence)
    edges = [edge_values(edge, evidence) for edge in regions.get("edges", ())]
    with replacing_folder(folder) as scratch:
        with (scratch / TREE).open("w", encoding="utf-8") as tree:
            tree.writelines(f"{line}\n" for line in Tree(listing, evidence).lines())
        support = evidence.json() | {"edges": edges}
        (scratch / CLAIM).write_text(_json(claim) + "\n", encoding="utf-8")
        (scratch / EVIDENCE).write_text(_json(support) + "\n", encoding="utf-8")
        (scratch / QUERIES).mkdir()
        for name, text in Certificate(claim, support, evidence.space.budget).queries():
            (scratch / QUERIES / name).write_text(text, encoding="utf-8")


def _json(value: Any, indent: str = "") -> str:
    """One record on each line, for people who read or compare certificates."""
    if isinstance(value, Mapping):
        entries = (f'{indent}  "{key}": {_json(entry, indent + "  ")}' for key, entry in value.items())
        return "{\n" + ",\n".join(entries) + f"\n{indent}}}"
    if isinstance(value, list) and value:
        return "[\n" + ",\n".join(f"{indent}  {json.dumps(record)}" for record in value) + f"\n{indent}]"
    return json.dumps(value)
