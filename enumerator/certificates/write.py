"""Writing a certificate."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from enumerator.budget import Budget
from enumerator.cells.regions import Regions
from enumerator.census.census import Census
from enumerator.census.sustain import Sustainable
from enumerator.certificates.census import Listing, Tree, census_claim
from enumerator.certificates.checker.certificate import Certificate
from enumerator.certificates.checker.rejection import Rejected
from enumerator.certificates.checker.shapes import VERSIONS
from enumerator.certificates.checker.verify import CLAIM, EVIDENCE, FORMAT, QUERIES, TREE
from enumerator.certificates.evidence import Evidence
from enumerator.certificates.folder import check_folder, replacing_folder
from enumerator.certificates.plays import plays_claim
from enumerator.certificates.regions import edge_values, regions_claim
from enumerator.certificates.size import check_candidates, check_states
from enumerator.errors import InputError, Undecided
from enumerator.repeated.game import RepeatedGame


def prepare_evidence(repeated: RepeatedGame, folder: Path, budget: Budget, symmetric: bool = False) -> Evidence:
    """Call it first, to fail before the work and not after it."""
    check_folder(folder)
    check_states(repeated)
    try:
        evidence = Evidence(repeated, budget, symmetric)
    except Rejected as reason:
        raise InputError(
            f"A certificate cannot cover this game: {reason}. Change that, or drop --certificate."
        ) from None
    check_candidates(repeated, evidence.game)
    return evidence


def certify_census(folder: Path, result: Census, evidence: Evidence) -> None:
    _write(folder, _listing(result), evidence)


def certify_plays(folder: Path, result: Sustainable, census: Census, evidence: Evidence) -> None:
    _require_complete([reason for _, reason in result.undecided])
    _write(folder, _listing(census), evidence, **plays_claim(result, census, evidence.game))


def certify_regions(folder: Path, result: Regions, evidence: Evidence) -> None:
    _require_complete(result.undecided)
    listing = {profile: group.domain for group in result.labels.groups for profile in group.profiles}
    _write(folder, listing, evidence, **regions_claim(result, evidence))


def _listing(census: Census) -> Listing:
    _require_complete([entry.reason for entry in census.undecided])
    return dict(zip(census.profiles.strategies(), census.profiles.domains, strict=True))


def _require_complete(undecided: Sequence[str]) -> None:
    if undecided:
        raise Undecided(f"no certificate was written, because the result is incomplete ({undecided[0]})")


def _write(folder: Path, listing: Listing, evidence: Evidence, **parts: Any) -> None:
    heading = {"format": FORMAT, "version": VERSIONS[-1], "game": evidence.stated}
    claim = heading | parts | census_claim(listing, evidence.space.names)
    edges = [edge_values(edge, evidence) for edge in parts.get("edges", ())]
    with replacing_folder(folder) as scratch:
        with (scratch / TREE).open("w", encoding="utf-8") as tree:
            tree.writelines(f"{line}\n" for line in Tree(listing, evidence).lines())
        support = evidence.json() | {"edges": edges}
        (scratch / CLAIM).write_text(_json(claim) + "\n", encoding="utf-8")
        (scratch / EVIDENCE).write_text(_json(support) + "\n", encoding="utf-8")
        (scratch / QUERIES).mkdir()
        for name, text, _ in Certificate(claim, support, evidence.space.budget).scripts():
            (scratch / QUERIES / name).write_text(text, encoding="utf-8")


def _json(value: Any, indent: str = "") -> str:
    """One record on each line, for people who read or compare certificates."""
    if isinstance(value, Mapping):
        entries = (f'{indent}  "{key}": {_json(entry, indent + "  ")}' for key, entry in value.items())
        return "{\n" + ",\n".join(entries) + f"\n{indent}}}"
    if isinstance(value, list) and value:
        return "[\n" + ",\n".join(f"{indent}  {json.dumps(record)}" for record in value) + f"\n{indent}]"
    return json.dumps(value)
