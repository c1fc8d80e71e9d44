"""What can be sustained, as a table that reads as a theorem."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from enumerator.algebra.intervals import Interval
from enumerator.algebra.polynomials import DELTA
from enumerator.census.sustain import Sustainable, SustainedPlay
from enumerator.render import glossary, phrases
from enumerator.render.document import (
    Cell,
    Document,
    Line,
    Math,
    Table,
    View,
    counted,
    cut_note,
    joined,
    without_blank_columns,
)
from enumerator.render.views.listing import cycles_heading, profile_noun
from enumerator.render.views.plays import MIRROR_KEY, MIRRORED, RULE_KEY, cycle_name, in_words, wanted_cycle
from enumerator.repeated.notation.words.rules import READABLE_DIGITS, readable_rule
from enumerator.repeated.profiles import Domain


class SustainView(View[Sustainable]):
    def __init__(self, result: Sustainable, folded: bool = True) -> None:
        """Mirror images share a row, unless the table is to be searched."""
        super().__init__(result)
        self.folded = folded

    def json(self) -> dict[str, Any]:
        found = self.result
        return phrases.repeated_json(found.repeated) | {
            "play": wanted_cycle(found.repeated, found.wanted),
            "symmetric": found.wanted.symmetric,
            "recovers": found.wanted.recovers,
            "complete": found.complete,
            "count": found.count,
            **({"reason": self._conclusion()} if found.complete and not found.count else {}),
            "plays": list(map(self._play_json, found.plays)),
            "undecided": [phrases.cycle_json(cycle) | {"reason": reason} for cycle, reason in found.undecided],
        }

    def records(self) -> Iterator[Sequence[object]]:
        """A row for each piece."""
        players = [player + 1 for player in self.result.repeated.game.players]
        payoffs, examples = ([f"{noun}_{player}" for player in players] for noun in ("payoff", "example"))
        header = ["play", *payoffs, "profit_gain", "piece", "conditions", "solved", "witness", *examples]
        yield [*header, "example_conditions", "undecided"]
        for play in self.result.plays:
            shared = [",".join(play.cycle.labels), *play.cycle.payoffs, play.cycle.profit_gain]
            example = [*play.example.strategies, play.example.domain.conditions]
            for number, piece in enumerate(play.pieces, start=1):
                yield [*shared, number, piece.conditions, _solved_text(piece), piece.witness, *example, None]
        for cycle, reason in self.result.undecided:
            yield [",".join(cycle.labels), *[None] * len(header), reason]

    def document(self, limit: int) -> Document:
        found = self.result
        shown = found.without_mirrors if self.folded else found.plays
        if found.count:
            outcome = f"{'' if found.complete else 'at least '}{counted(found.count, 'play')} can be sustained"
        else:
            outcome = f"{self._sought or 'nothing'} can{'not' * bool(self._sought)} be sustained"
        outcome += self._manner
        reasons: list[list[Cell]] = [[cycle_name(cycle), reason] for cycle, reason in found.undecided[:limit]]
        return Document(
            f"{found.repeated.game.name}: {outcome if found.count or found.complete else 'undecided'}",
            phrases.repeated_facts(found.repeated),
            [
                *([self._table(shown[:limit])] if shown else []),
                *([Table(["Play", "Reason"], reasons, f"Undecided: {len(found.undecided):,}")] if reasons else []),
            ],
            [*cut_note(len(shown), limit), self._conclusion()],
        )

    def _table(self, plays: Sequence[SustainedPlay]) -> Table:
        repeated = self.result.repeated
        solved = "Critical δ" if repeated.free == (DELTA,) else "That is"
        when = "Sustainable exactly when" if self.result.complete else "Sustainable when"
        headings = [cycles_heading(repeated), when, solved, "Example"]
        rows = [[self._play(play), self._when(play), self._intervals(play), self._example(play)] for play in plays]
        key: list[Line] = [
            f"A play is sustained if {self._sustains('it')}.",
            glossary.absorbing(repeated.weak),
            *["δ is the discount factor."] * any(name.startswith(DELTA) for name in repeated.free),
            *[MIRROR_KEY] * any(self.folded and play.mirror for play in plays),
            "An example gives one strategy if all use it.",
            RULE_KEY if len(repeated.state_labels()) > READABLE_DIGITS else glossary.DIGITS,
            *self._names(plays),
        ]
        memory = ", ".join(map(str, repeated.unequal_memories or [repeated.memory]))
        caption = f"{repeated.game.name} at memory {memory}: what can be sustained{self._manner}"
        return without_blank_columns(Table(headings, rows, caption=caption, key=key))

    def _play_json(self, play: SustainedPlay) -> dict[str, Any]:
        pieces = list(map(phrases.domain_json, play.pieces))
        if len(self.result.repeated.free) == 1:
            solved: dict[str, Any] = {"intervals": list(map(vars, play.intervals))}
        else:
            solved = {"thresholds": [piece["thresholds"] for piece in pieces]}
        return phrases.cycle_json(play.cycle) | {
            "pieces": [piece["conditions"] for piece in pieces],
            **solved,
            "witnesses": [piece["witness"] for piece in pieces],
            "example": play.example.strategies,
            "example_conditions": list(map(str, play.example.domain.conditions)),
            "example_suffices": play.example_suffices,
            "cover": [
                {"strategies": example.strategies, "conditions": list(map(str, example.domain.conditions))}
                for example in play.cover
            ],
            "mirror": play.mirror and play.mirror.labels,
            "complete": play.undecided is None,
        }

    def _play(self, play: SustainedPlay) -> Cell:
        return [phrases.cycle_line(play.cycle), *[MIRRORED] * bool(self.folded and play.mirror)]

    def _when(self, play: SustainedPlay) -> list[Line]:
        """A single piece is also solved for δ, as far as it can be."""
        first, *others = play.pieces
        if not first.conditions:
            return ["always"] if self.result.repeated.free else []
        written = _alternatives([[Math(str(condition)) for condition in piece.conditions] for piece in play.pieces])
        if not others and not first.solved.parameter:
            written += phrases.domain_lines(first)[len(first.conditions) :]
        return [*written, *["and perhaps elsewhere: undecided"] * bool(play.undecided)]

    def _intervals(self, play: SustainedPlay) -> list[Line]:
        if not (name := play.pieces[0].solved.parameter) or not play.pieces[0].conditions:
            return []
        return [phrases.interval_line(name, part, first=not place) for place, part in enumerate(play.intervals)]

    def _names(self, plays: Sequence[SustainedPlay]) -> list[Line]:
        """What the examples' names mean, where no digits show it."""
        named = {
            name: readable_rule(self.result.repeated, player, digits)
            for play in plays
            for player, digits in enumerate(play.example.strategies)
            if (name := self._namer.names[player].get(digits))
        }
        return [f"{name}: {rule}." for name, rule in named.items() if rule]

    def _example(self, play: SustainedPlay) -> Cell:
        written = in_words(play.example.strategies, self._namer)
        if play.example_suffices:
            return written
        domain = play.example.domain
        if name := domain.solved.parameter:
            where = [_interval(name, part) for part in domain.solved.intervals]
            return [*written, ("only where ", *joined(where, " or "))]
        if domain in play.pieces:
            return [*written, f"only in case ({play.pieces.index(domain) + 1})"]
        return [*written, ("only where ", *joined((Math(str(c)) for c in domain.conditions), " and "))]

    @cached_property
    def _namer(self) -> phrases.Namer:
        return phrases.Namer(self.result.repeated)

    @property
    def _sought(self) -> str:
        return " → ".join(wanted_cycle(self.result.repeated, self.result.wanted))

    @property
    def _manner(self) -> str:
        wanted = self.result.wanted
        return " with recovery" * wanted.recovers + " by a symmetric profile" * wanted.symmetric

    def _sustains(self, play: str, some: str = "some") -> str:
        wanted = self.result.wanted
        noun = "symmetric " * wanted.symmetric + profile_noun(self.result.repeated)
        return (
            f"{some} {noun} {f'leads to {play} from every state' if wanted.recovers else f'keeps to {play} for ever'}"
        )

    def _conclusion(self) -> str:
        found = self.result
        if not found.complete:
            return f"Incomplete: {counted(len(found.undecided), 'play')} undecided, for the reasons above."
        if not found.count:
            ties = " --weak counts ties as best responses." * (not found.repeated.weak)
            return f"Complete: it is proved that {self._sustains(self._sought or 'one play', 'no')}.{ties}"
        claims = ["each condition is necessary and sufficient"] * bool(found.repeated.free)
        claims += [self._sustains("any other play", "no")] * (not self._sought)
        return f"Complete: it is proved that {', and that '.join(claims) or self._sustains('it')}."


def _alternatives(pieces: Sequence[Sequence[Math]]) -> list[Line]:
    """Several pieces are numbered, so that "and" and "or" need no brackets."""
    written: list[Line] = []
    for number, (first, *rest) in enumerate(pieces, start=1):
        opening = f"{'or ' * (number > 1)}({number}) " * (len(pieces) > 1)
        written += [(opening, first), *(("and ", formula) for formula in rest)]
    return written


def _solved_text(piece: Domain) -> str:
    if name := piece.solved.parameter:
        return " or ".join(_interval(name, part).text for part in piece.solved.intervals)
    return "; ".join(map(str, piece.solved.thresholds))


def _interval(name: str, interval: Interval) -> Math:
    (formula,) = (piece for piece in phrases.interval_line(name, interval) if isinstance(piece, Math))
    return formula
