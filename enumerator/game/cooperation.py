"""Which outcome counts as everyone cooperating."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, TypeVar

from enumerator.algebra.polynomials import Polynomial
from enumerator.budget import Budget
from enumerator.game.game import Game, Outcome
from enumerator.game.states import StochasticGame

if TYPE_CHECKING:
    from enumerator.smt.space import Space

_Key = TypeVar("_Key")


def common_outcomes(game: Game) -> list[Outcome]:
    """The outcomes in which all take the same action: the same label if they share labels, else number."""
    if len({frozenset(labels) for labels in game.actions}) == 1:
        return [tuple(labels.index(label) for labels in game.actions) for label in game.actions[0]]
    return [(action,) * len(game.shape) for action in range(min(game.shape))]


def cooperative_outcome(game: Game, budget: Budget) -> Outcome | None:
    """The stated one, or else the common action that the assumptions rank above the others for everyone.

    In a game with states, those that rank an action first must agree.
    """
    if game.cooperate is not None:
        return game.cooperate
    space = game.space(budget)
    ranked = {best_for_all(common, space) for common in _common_payoffs(game)} - {None}
    return ranked.pop() if len(ranked) == 1 else None


def _common_payoffs(game: Game) -> Iterator[dict[Outcome, Sequence[Polynomial]]]:
    """For each state that offers a choice among them."""
    common = common_outcomes(game)
    if not isinstance(game, StochasticGame):
        yield {outcome: game.payoffs[game.index(outcome)] for outcome in common}
        return
    for table in dict.fromkeys(game.tables):
        lotteries = dict(zip(table.outcomes, table.lotteries, strict=True))
        if len(offered := [outcome for outcome in common if outcome in lotteries]) > 1:
            yield {outcome: game.mean(lotteries[outcome])[0] for outcome in offered}


def best_for_all(common: Mapping[_Key, Sequence[Polynomial]], space: Space) -> _Key | None:
    """The one whose payoffs are above all the others', for every player and everywhere."""

    def beats(outcome: _Key, other: _Key) -> bool:
        return all(space.sign(a - b) == 1 for a, b in zip(common[outcome], common[other], strict=True))

    return next((best for best in common if all(beats(best, o) for o in common if o != best)), None)
