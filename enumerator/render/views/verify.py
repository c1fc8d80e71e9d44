"""The verdict on a certificate, with what it proves."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any

from enumerator.certificates.checker.verify import Verification
from enumerator.render.document import Cell, Document, Line, Math, Table, View, counted, cut_note, joined

_CENSUS = (
    "Proved: at every point that the assumptions allow, a profile is absorbing exactly when it is listed and its "
    "conditions hold. Each listed profile is absorbing somewhere."
)
_REGIONS = (
    "Proved: the regions are nonempty and disjoint, and leave out only points on their boundaries. Throughout each, "
    "the absorbing profiles are those listed for it."
)


class VerificationView(View[Verification]):
    def json(self) -> dict[str, Any]:
        result = self.result
        return {
            "verified": result.verified,
            "complete": result.complete,
            "failed": [finding._asdict() for finding in result.failed],
            "undecided": [finding._asdict() for finding in result.undecided],
            "queries": result.queries,
            "claim": result.claim,
        }

    def records(self) -> Iterator[Sequence[object]]:
        yield ["status", "file", "reason"]
        yield from [["verified", None, None]] if self.result.verified else self._findings()

    def document(self, limit: int) -> Document:
        if claim := self.result.claim:
            return _proved(claim, self.result.queries, limit)
        findings = self._findings()
        rows = [(status, file or "", reason) for status, file, reason in findings[:limit]]
        advice = [] if self.result.failed else ["Raise --timeout or --max-time."]
        return Document(
            "Certificate rejected" if self.result.failed else "Certificate undecided",
            tables=[Table(["Status", "File", "Reason"], rows)],
            notes=[*cut_note(len(findings), limit), "Nothing is proved.", *advice],
        )

    def _findings(self) -> list[tuple[str, str | None, str]]:
        return [("failed", *f) for f in self.result.failed] + [("undecided", *f) for f in self.result.undecided]


def _proved(claim: Mapping[str, Any], queries: int, limit: int) -> Document:
    game, profiles = claim["game"], claim["profiles"]
    facts: list[tuple[str, Line]] = [
        ("Game", game["name"]),
        ("Assuming", joined(map(Math, game["assumptions"])) or "nothing"),
        ("Discount", Math(game["delta"])),
        ("Exploration", Math(game["epsilon"])),
        ("Memory", str(game["memory"])),
        ("Learner", game["learner"]),
        ("Queries", f"{queries:,}, which cvc5 found unsatisfiable"),
    ]
    outcomes = product(*([f"{action} ({label})" for action, label in enumerate(own)] for own in game["actions"]))
    payoffs = [(", ".join(o), joined(map(Math, row))) for o, row in zip(outcomes, game["payoffs"], strict=True)]
    rows = [
        (" ".join(profile["strategies"]), _conditions(claim["groups"][profile["group"]]["conditions"]))
        for profile in profiles[:limit]
    ]
    tables = [Table(["Actions", "Payoffs"], payoffs), Table(["Strategies", "Absorbing when"], rows)]
    notes = [*cut_note(len(profiles), limit, "profiles"), _CENSUS]
    title = f"Certificate verified: {counted(len(profiles), 'absorbing profile')}"
    if "regions" in claim:
        title += f" and {counted(len(claim['regions']), 'region')}"
        tables.append(_regions(claim, limit))
        notes += [*cut_note(len(claim["regions"]), limit, "regions"), _REGIONS]
        if responders := sorted({edge["player"] for edge in claim["edges"]}):
            players = " and of ".join(f"player {player}" for player in responders)
            notes.append(f"Proved: throughout each region, every best response of {players} is the one listed.")
    return Document(title, facts, tables, notes)


def _regions(claim: Mapping[str, Any], limit: int) -> Table:
    sizes = Counter(profile["group"] for profile in claim["profiles"])
    rows: list[list[Cell]] = [
        [
            str(region["number"]),
            f"{sum(sizes[group] for group in set(region['groups'])):,}",
            [line for piece in region["pieces"] for line in ("or", *_conditions(piece))][1:],
        ]
        for region in claim["regions"][:limit]
    ]
    return Table(["Region", "Absorbing profiles", "Where"], rows)


def _conditions(conditions: Sequence[str]) -> list[Line]:
    return [Math(condition) for condition in conditions] or ["always"]
