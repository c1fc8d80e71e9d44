"""The profiles that a search found, and what it proved."""

from collections.abc import Iterator, Sequence
from typing import Any

from enumerator.census.find import Found
from enumerator.render import phrases
from enumerator.render.document import Document, View, counted
from enumerator.render.views.listing import profile_noun, profile_records, profile_tables, profiles_json


class FoundView(View[Found]):
    def json(self) -> dict[str, Any]:
        found = self.result
        return phrases.repeated_json(found.repeated) | {
            "play": self._cycle,
            "symmetric": found.goal.symmetric,
            "recovers": found.goal.recovers,
            "complete": found.complete,
            "exhaustive": found.exhaustive,
            "count": found.count,
            **({"reason": self._conclusion()} if found.exhaustive and not found.count else {}),
            "profiles": profiles_json(found.profiles),
            "undecided": [{"reason": found.undecided}] if found.undecided else [],
        }

    def records(self) -> Iterator[Sequence[object]]:
        header, *rows = profile_records(self.result.repeated, self.result.profiles)
        yield [*header, "undecided"]
        yield from ([*row, None] for row in rows)
        if self.result.undecided:
            yield [*[None] * len(header), self.result.undecided]

    def document(self, limit: int) -> Document:
        """Every profile is shown, since the search had a limit of its own."""
        found = self.result
        nothing = "none exists" if found.exhaustive else "undecided"
        outcome = f"found {counted(found.count, profile_noun(found.repeated))}" if found.count else nothing
        return Document(
            f"{found.repeated.game.name}: {outcome}",
            [*phrases.repeated_facts(found.repeated), ("Sought", self._goal())],
            profile_tables(found.repeated, found.profiles),
            [self._conclusion()],
        )

    @property
    def _cycle(self) -> list[str]:
        return list(map(self.result.repeated.outcome_label, self.result.goal.cycle))

    def _goal(self) -> str:
        goal = self.result.goal
        sustains = f" that sustains {' → '.join(self._cycle)}" * bool(goal.cycle)
        returns = " and returns to it from every state" * goal.recovers
        noun = "symmetric " * goal.symmetric + profile_noun(self.result.repeated)
        return f"{'an' if noun.startswith('a') else 'a'} {noun}{sustains}{returns}"

    def _conclusion(self) -> str:
        found = self.result
        if found.undecided:
            return f"Undecided: {found.undecided}. That proves nothing; raise it to search on."
        if not found.exhaustive:
            return "There may be more: raise --limit. `check` shows a profile's Q-values."
        if found.count:
            return "Complete: it is proved that there is no other."
        moves = set(found.goal.moves(found.repeated))
        if len(dict(moves)) < len(moves):
            return f"None exists: memory {found.repeated.memory} is too short to tell the cycle's rounds apart."
        return "None exists: it is proved that in every such profile some deviation gains" + (
            "." if found.repeated.weak else " or ties."
        )
