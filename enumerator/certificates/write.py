"""Writing a certificate."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from enumerator.certificates.census import Tree, census_claim
from enumerator.certificates.checker.certificate import Certificate
from enumerator.certificates.checker.verify import CLAIM, EVIDENCE, FORMAT, QUERIES, TREE, VERSION
from enumerator.certificates.evidence import Evidence
from enumerator.certificates.folder import check_folder, replacing_folder
from enumerator.errors import InputError, Undecided
from enumerator.repeated.candidates import check_size
from enumerator.repeated.census import Census
from enumerator.repeated.game import RepeatedGame
from enumerator.smt.space import Space

# With exploration no value is known until a profile is whole, so each candidate needs its own linear solve.
EXPLORING_CANDIDATES = 1_000


def check_certifiable(repeated: RepeatedGame, folder: Path) -> None:
    """Fail before the work, not after it."""
    check_folder(folder)
    candidates = check_size(repeated)
    if not repeated.exploration.is_zero() and candidates > EXPLORING_CANDIDATES:
        raise InputError(
            f"With exploration, a certificate covers at most {EXPLORING_CANDIDATES:,} candidates, and this game has "
            f"{candidates:,}. Lower --memory, set epsilon to 0, or drop --certificate."
        )


def write_certificate(folder: Path, census: Census, space: Space) -> None:
    if not census.complete:
        raise Undecided(f"no certificate was written, because {census.undecided[0].reason}")
    evidence = Evidence(census.repeated, space)
    claim = {"format": FORMAT, "version": VERSION, "game": evidence.stated, **census_claim(census, evidence)}
    with replacing_folder(folder) as scratch:
        with (scratch / TREE).open("w", encoding="utf-8") as tree:
            tree.writelines(f"{line}\n" for line in Tree(census, evidence).lines())
        support = evidence.json()
        (scratch / CLAIM).write_text(_json(claim) + "\n", encoding="utf-8")
        (scratch / EVIDENCE).write_text(_json(support) + "\n", encoding="utf-8")
        (scratch / QUERIES).mkdir()
        for name, text in Certificate(claim, support, space.budget).queries():
            (scratch / QUERIES / name).write_text(text, encoding="utf-8")


def _json(value: Any, indent: str = "") -> str:
    """One record on each line, for people who read or compare certificates."""
    if isinstance(value, Mapping):
        entries = (f'{indent}  "{key}": {_json(entry, indent + "  ")}' for key, entry in value.items())
        return "{\n" + ",\n".join(entries) + f"\n{indent}}}"
    if isinstance(value, list) and value:
        return "[\n" + ",\n".join(f"{indent}  {json.dumps(record)}" for record in value) + f"\n{indent}]"
    return json.dumps(value)
