"""The one-shot game's equilibria."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from enumerator.algebra.conditions import Condition
from enumerator.algebra.intervals import solve
from enumerator.algebra.numbers import Number
from enumerator.algebra.polynomials import symbols
from enumerator.errors import excerpt
from enumerator.game.normal_form import form_of
from enumerator.render import phrases
from enumerator.render.document import Cell, Document, Line, Math, Table, View, cut_note, joined, without_blank_columns
from enumerator.stage.equilibria import Equilibria, Pure
from enumerator.stage.mixed import Mixed, Support

_ANSWERS = {True: "yes", False: "no", None: ""}
_LINES = 6
_WIDTH = 60


class EquilibriaView(View[Equilibria]):
    def json(self) -> dict[str, Any]:
        result = self.result
        return phrases.game_json(result.game) | {
            "complete": result.complete,
            "pure": list(map(self._pure_json, result.pure)),
            "mixed": None if result.mixed is None else list(map(self._mixed_json, result.mixed)),
            "equivalent": result.equivalent,
            "value": result.value,
            "sequential_declined": result.sequential_declined,
            "undecided": [entry._asdict() for entry in result.undecided],
        }

    def records(self) -> Iterator[Sequence[object]]:
        players = [f"player {player + 1}" for player in self.result.game.players]
        yield ["kind", *players, "isolated", "sequential", "conditions", "undecided"]
        for pure in self.result.pure:
            yield ["pure", *self._labels(pure), pure.isolated, pure.sequential, pure.conditions, None]
        for mixed in self.result.mixed or ():
            chances = [self._used(player, own) for player, own in enumerate(mixed.witness)]
            yield ["continuum" if mixed.continuum else "mixed", *chances, mixed.isolated, None, mixed.conditions, None]
        for entry in self.result.undecided:
            yield [entry.question, *self._support(entry.support), None, None, None, entry.reason]

    def document(self, limit: int) -> Document:
        result = self.result
        players = [f"Player {player + 1}" for player in result.game.players]
        points = [entry for entry in result.mixed or () if not entry.continuum]
        continua = [entry for entry in result.mixed or () if entry.continuum]
        sections: list[tuple[str, list[str], Sequence[Any], Any]] = [
            ("Pure", ["When", "Isolated", "Sequential", "Beliefs", "Out of reach"], result.pure, self._pure_row),
            ("Mixed", ["Isolated"], points, self._point_row),
            ("Continua", ["Where"], continua, self._continuum_row),
            (
                "Undecided",
                ["Question", "Reason"],
                result.undecided,
                lambda e: [*self._support(e.support), e.question, e.reason],
            ),
        ]
        tables = [
            without_blank_columns(Table([*players, *columns], list(map(row, entries[:limit])), title))
            for title, columns, entries, row in sections
            if entries
        ]
        found = [f"{len(result.pure):,} pure"]
        if result.mixed is not None:
            found += [f"{len(points):,} mixed", f"{len(continua):,} continu{'um' if len(continua) == 1 else 'a'}"]
        found += ["incomplete"] * bool(result.undecided)
        return Document(
            f"{result.game.name}: Nash equilibria ({', '.join(found)})",
            phrases.game_facts(result.game),
            tables,
            [*cut_note(max(len(entries) for _, _, entries, _ in sections), limit), *self._notes(continua)],
        )

    def _pure_json(self, entry: Pure) -> dict[str, Any]:
        return {
            "actions": entry.actions,
            "labels": self._labels(entry),
            "conditions": entry.conditions,
            "witness": entry.witness,
            "isolated": entry.isolated,
            "sequential": entry.sequential,
            "beliefs": None if entry.beliefs is None else self._beliefs(entry),
        } | ({"completion": self._completion(entry)} if self._reduced else {})

    @cached_property
    def _reduced(self) -> bool:
        return form_of(self.result.game) == "reduced"

    def _completion(self, entry: Pure) -> list[dict[str, Any]] | None:
        if entry.completion is None:
            return None
        return [
            {"player": at.player + 1, "information": at.name, "moves": at.actions, "probabilities": chances}
            for at, chances in entry.completion.items()
        ]

    def _mixed_json(self, entry: Mixed) -> dict[str, Any]:
        return {"support": entry.support} | vars(entry)

    def _beliefs(self, entry: Pure) -> list[dict[str, Any]]:
        tree = self.result.game.tree
        assert tree and entry.beliefs is not None
        return [
            {
                "player": information.player + 1,
                "information": information.name,
                "histories": [[at.actions[action] for at, action in tree.histories[node]] for node in beliefs],
                "probabilities": list(beliefs.values()),
            }
            for information, beliefs in entry.beliefs.items()
        ]

    def _pure_row(self, entry: Pure) -> list[Cell]:
        beliefs: list[Line] = [
            (
                f"player {b['player']}: ",
                *_weighted(list(zip(map("/".join, b["histories"]), b["probabilities"], strict=True))),
            )
            for b in (self._beliefs(entry) if entry.beliefs else [])
            if len(b["histories"]) > 1
        ]
        when = phrases.conditions(entry.conditions) if self.result.game.parameters else []
        completion: list[Line] = [
            (f"player {at.player + 1} at {at.name}: ", *_weighted(list(zip(at.actions, chances, strict=True))))
            for at, chances in (entry.completion or {}).items()
        ]
        verdicts = _ANSWERS[entry.isolated], _ANSWERS[entry.sequential]
        return [*self._labels(entry), when, *verdicts, beliefs, _first(completion)]

    def _point_row(self, entry: Mixed) -> list[Cell]:
        return [*(self._mixture(player, own) for player, own in enumerate(entry.witness)), _ANSWERS[entry.isolated]]

    def _continuum_row(self, entry: Mixed) -> list[Cell]:
        if not entry.vertices and len(entry.witness) == 2:
            used = [_first(self._mixture(player, own)) for player, own in enumerate(entry.witness)]
            return [
                *used,
                _first([_bound(c) if len(str(c)) <= _WIDTH else excerpt(str(c), _WIDTH) for c in entry.conditions]),
            ]
        if not entry.vertices:
            return [*self._point_row(entry)[:-1], list(map(_bound, entry.conditions))]
        return [*(self._hull(player, side) for player, side in enumerate(entry.vertices)), ""]

    def _hull(self, player: int, vertices: Sequence[Sequence[Number]]) -> list[Line]:
        labels = list(self.result.game.actions[player])
        for first, *_ in self.result.equivalent[player]:
            labels[first] += " or equivalent"
        lines = [_weighted(list(zip(labels, vertex, strict=True)), bare=len(vertices) == 1) for vertex in vertices]
        return _first([lines[0], *(("to ", *line) for line in lines[1:])])

    def _notes(self, continua: list[Mixed]) -> Iterator[Line]:
        result, game = self.result, self.result.game
        if any(entry.vertices for entry in continua):
            yield "In a continuum, each player may take any mixture of the strategies in its cell."
        if not all(entry.vertices for entry in continua):
            yield (
                f"A continuum {'with very many vertices ' * (len(game.players) == 2)}is shown by one point. "
                "xI_A is player I's probability of action A, counted from 0."
            )
        for player, groups in enumerate(result.equivalent):
            if groups and continua:
                listed = "; ".join(" = ".join(game.actions[player][action] for action in group) for group in groups)
                yield f"Player {player + 1} may mix equivalent actions in any way: {excerpt(listed, 200)}."
        if value := result.value:
            paid = joined(Math(phrases.number(payoff)) for payoff in value)
            yield ("The game is constant-sum. Its value, which every equilibrium pays, is ", *paid, ".")
        if self._reduced and any(entry.sequential is not None for entry in result.pure):
            yield "Reduced strategies are sequential if some play out of their reach, mixed or not, makes them so."
        if result.mixed is None and game.parameters:
            yield "Mixed equilibria need a number for every parameter; give them with --at."
        if game.tree and result.sequential_declined:
            yield f"Sequential equilibrium is not decided, because {result.sequential_declined}."

    def _labels(self, entry: Pure) -> list[str]:
        return [labels[action] for labels, action in zip(self.result.game.actions, entry.actions, strict=True)]

    def _support(self, support: Support) -> list[str]:
        return [
            ", ".join(labels[a] for a in own) for labels, own in zip(self.result.game.actions, support, strict=True)
        ]

    def _used(self, player: int, chances: Sequence[Number]) -> dict[str, Number]:
        return {label: x for label, x in zip(self.result.game.actions[player], chances, strict=True) if x != 0}

    def _mixture(self, player: int, chances: Sequence[Number]) -> list[Line]:
        return [_weighted([pair]) for pair in self._used(player, chances).items()]


def _first(lines: list[Line]) -> list[Line]:
    return lines if len(lines) <= _LINES else [*lines[:_LINES], f"and {len(lines) - _LINES:,} more, in JSON"]


def _bound(condition: Condition) -> Line:
    """A linear condition on one probability, solved for it."""
    names = symbols(condition.polynomial)
    if len(names) == 1 == condition.polynomial.total_degree():
        return phrases.interval_line(names[0], solve(names[0], [condition])[0])
    return Math(str(condition))


def _weighted(pairs: Sequence[tuple[str, Number]], bare: bool = True) -> tuple[str | Math, ...]:
    """`l: 1/3, r: 2/3`, or if `bare` just `l` for certainty."""
    parts = [(label,) if x == 1 and bare else (f"{label}: ", Math(phrases.number(x))) for label, x in pairs if x != 0]
    return tuple(piece for part in parts for piece in (", ", *part))[1:]
