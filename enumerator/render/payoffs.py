"""The payoffs that were read, which every report shows so that a misread game is seen at once."""

from collections.abc import Iterator
from typing import Any

from enumerator import limits
from enumerator.algebra.polynomials import Polynomial, value_of, write
from enumerator.game.game import Game, Outcome
from enumerator.game.states import StochasticGame
from enumerator.render.document import BREAK, Line, Math, joined
from enumerator.render.numbers import short
from enumerator.render.writers.formulas import to_unicode

_CELLS_IN_A_LINE = 6
_MIRRORED = "one matrix was given, and taken as symmetric"

_Pieces = tuple[str | Math, ...]


def payoffs_json(game: Game) -> dict[str, Any]:
    entries: list[dict[str, Any]] | None = None
    if isinstance(game, StochasticGame):
        entries = [
            {"state": state, "actions": labels, "payoffs": list(map(write, payoffs)), "next": _written(chances)}
            for state, labels, payoffs, chances in _state_rounds(game)
        ] or None
    elif len(game.outcomes) <= limits.SHOWN_OUTCOMES:
        entries = [
            {"actions": _labels(game, outcome), "payoffs": list(map(write, payoffs))}
            for outcome, payoffs in zip(game.outcomes, game.payoffs, strict=True)
        ]
    return {"stage_payoffs": entries, "mirrored": game.mirrored}


def payoffs_line(game: Game) -> Line:
    """A matrix whose columns are the last player's actions. Each cell names its outcome, as in `C/D: S, T`."""
    if isinstance(game, StochasticGame):
        return _states_line(game)
    if len(game.outcomes) > limits.SHOWN_OUTCOMES:
        return _MIRRORED * game.mirrored
    cells = [
        ("/".join(_labels(game, outcome)) + ": ", *joined(map(_formula, payoffs)))
        for outcome, payoffs in zip(game.outcomes, game.payoffs, strict=True)
    ]
    columns = min(game.shape[-1], _CELLS_IN_A_LINE)
    widths = [max(map(_width, cells[column::columns])) for column in range(columns)]
    pieces: list[str | Math] = []
    for index, cell in enumerate(cells):
        column = index % columns
        ends_line = column == columns - 1 or index == len(cells) - 1
        padding = " " * (widths[column] - _width(cell) + 2)
        pieces += [*cell, BREAK if ends_line else f";{padding}"]
    return (*pieces, "players in order" + f"; {_MIRRORED}" * game.mirrored)


def _state_rounds(game: StochasticGame) -> Iterator[tuple[str, list[str], list[Polynomial], dict[str, Polynomial]]]:
    """Each state and outcome, with its expected payoffs and next states. Nothing if there are too many to show."""
    if sum(len(table.lotteries) for table in game.tables) <= limits.SHOWN_OUTCOMES:
        for state, table in zip(game.states, game.tables, strict=True):
            for outcome, lottery in zip(table.outcomes, table.lotteries, strict=True):
                payoffs, chances = game.mean(lottery)
                yield state, _labels(game, outcome), payoffs, {game.states[to]: p for to, p in chances.items() if p}


def _states_line(game: StochasticGame) -> _Pieces:
    """As `rich, C/D: −c, b → rich (q), poor (1 − q)`."""
    pieces: list[str | Math] = []
    for state, labels, payoffs, chances in _state_rounds(game):
        pieces += [f"{state}, {'/'.join(labels)}: ", *joined(map(_formula, payoffs)), " → "]
        for place, (successor, chance) in enumerate(chances.items()):
            pieces += [", " * bool(place) + successor, *(() if chance.is_one() else (" (", _formula(chance), ")"))]
        pieces.append(BREAK)
    return (*pieces, "expected payoffs, players in order, and the next state") if pieces else ()


def _written(chances: dict[str, Polynomial]) -> dict[str, str]:
    return {state: write(chance) for state, chance in chances.items()}


def _labels(game: Game, outcome: Outcome) -> list[str]:
    return [labels[action] for labels, action in zip(game.actions, outcome, strict=True)]


def _formula(payoff: Polynomial) -> Math:
    return Math(short(value_of(payoff)) if payoff.is_constant() else write(payoff))


def _width(cell: _Pieces) -> int:
    return sum(len(to_unicode(piece.text) if isinstance(piece, Math) else piece) for piece in cell)
