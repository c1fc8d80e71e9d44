"""The verdict on a certificate, with what it proves."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any

from enumerator.certificates.checker.verify import Verification
from enumerator.render.document import Cell, Document, Line, Math, Table, View, counted, cut_note, joined

_CENSUS = (
    "Proved: at every point that the assumptions allow, a {profile} is {kind} exactly when it is listed and its "
    "conditions hold. Each listed profile is {kind} somewhere."
)
_REGIONS = (
    "Proved: the regions are nonempty and disjoint, and leave out only points on their boundaries. Throughout each, "
    "the absorbing profiles are those listed for it."
)
_PLAYS = (
    "Proved: a play's conditions hold exactly where some {profile} {reach}. A play that is not listed is never "
    "sustained in that way."
)
_REGIONS_WITH_TIES = (
    "Proved: the regions are nonempty, and leave out or share only points on boundaries. Throughout each, the profiles "
    "listed for it are {kind}, and any other is so only on the boundary of one of its conditions."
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
    kind, symmetric = "subgame-perfect" if game.get("weak") else "absorbing", "symmetric " * game.get("symmetric", 0)
    facts = [*_facts(game), ("Queries", f"{queries:,}, which cvc5 confirmed")]
    rows = [
        (" ".join(profile["strategies"]), _conditions(claim["groups"][profile["group"]]["conditions"]))
        for profile in profiles[:limit]
    ]
    tables = [_rules(game), Table(["Strategies", f"{kind.capitalize()} when"], rows)]
    notes = [*cut_note(len(profiles), limit, "profiles"), _CENSUS.format(profile=f"{symmetric}profile", kind=kind)]
    title = f"Certificate verified: {counted(len(profiles), f'{symmetric}{kind} profile')}"
    if "regions" in claim:
        title += f" and {counted(len(claim['regions']), 'region')}"
        tables.append(_regions(claim, kind, limit))
        proved = _REGIONS_WITH_TIES.format(kind=kind) if game.get("weak") or game.get("patient") else _REGIONS
        notes += [*cut_note(len(claim["regions"]), limit, "regions"), proved]
        if responders := sorted({edge["player"] for edge in claim["edges"]}):
            players = " and of ".join(f"player {player}" for player in responders)
            notes.append(f"Proved: throughout each region, every best response of {players} is the one listed.")
    if "plays" in claim:
        title += f" and {counted(len(claim['plays']), 'play')}"
        tables.insert(1, _plays(claim, limit))
        reach = "ends in that play from every state" if claim["recovers"] else "has that play"
        proved = _PLAYS.format(profile=f"{symmetric}{kind} profile", reach=reach)
        notes += [*cut_note(len(claim["plays"]), limit, "plays"), proved]
    return Document(title, facts, tables, notes)


def _facts(game: Mapping[str, Any]) -> Iterator[tuple[str, Line]]:
    """Every part of the statement, since any of them changes what is proved."""
    yield "Game", game["name"]
    yield "Assuming", joined(map(Math, game["assumptions"])) or "nothing"
    yield "Discount", "every δ close enough to 1" if game.get("patient") else _by_player(game["delta"])
    yield "Exploration", _by_player(game["epsilon"])
    if "error" in game:
        yield "Error rate", Math(game["error"])
    yield "Memory", _by_player(game["memory"])
    if "view" in game:
        yield "View", game["view"] + (f" of {', '.join(game['cooperate'])}" if "cooperate" in game else "")
    if game.get("turns"):
        yield "Moves", "in turn"
    if "leaves" in game:
        yield "Leaves", ", ".join(game["leaves"])
    yield "Learner", game["learner"]


def _by_player(value: object) -> Line:
    return joined(Math(str(own)) for own in (value if isinstance(value, list) else [value]))


def _rules(game: Mapping[str, Any]) -> Table:
    if "payoffs" in game:
        payoffs = (joined(map(Math, row)) for row in game["payoffs"])
        return Table(["Actions", "Payoffs"], list(zip(_outcomes(game["actions"]), payoffs, strict=True)))
    rows: list[list[Cell]] = [
        [
            state["name"],
            outcome,
            Math(branch["chance"]),
            joined(map(Math, branch["payoffs"])),
            branch["next"] if "next" in branch else f"leaf {branch['leaf']}",
        ]
        for state in game["states"]
        for outcome, lottery in zip(_outcomes(state["actions"]), state["outcomes"], strict=True)
        for branch in lottery
    ]
    return Table(["State", "Actions", "Chance", "Payoffs", "Next"], rows)


def _outcomes(actions: Sequence[Sequence[str]]) -> Iterator[str]:
    numbered = ([f"{action} ({label})" for action, label in enumerate(own)] for own in actions)
    return map(", ".join, product(*numbered))


def _regions(claim: Mapping[str, Any], kind: str, limit: int) -> Table:
    sizes = Counter(profile["group"] for profile in claim["profiles"])
    rows: list[list[Cell]] = [
        [
            str(region["number"]),
            f"{sum(sizes[group] for group in set(region['groups'])):,}",
            _union(region["pieces"]),
        ]
        for region in claim["regions"][:limit]
    ]
    return Table(["Region", f"{kind.capitalize()} profiles", "Where"], rows)


def _plays(claim: Mapping[str, Any], limit: int) -> Table:
    rows: list[list[Cell]] = [
        [", ".join(map("/".join, play["cycle"])), _union(play["pieces"])] for play in claim["plays"][:limit]
    ]
    return Table(["Play" if claim["ordered"] else "Rounds, in any order", "Sustained when"], rows)


def _union(pieces: Sequence[Sequence[str]]) -> list[Line]:
    return [line for piece in pieces for line in ("or", *_conditions(piece))][1:]


def _conditions(conditions: Sequence[str]) -> list[Line]:
    return [Math(condition) for condition in conditions] or ["always"]
