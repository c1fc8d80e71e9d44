"""Pricing games: the profit gain Δ, and the prices that actions stand for."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from statistics import mean
from typing import NamedTuple, Self

from enumerator.algebra.polynomials import value_of
from enumerator.game.cooperation import common_outcomes
from enumerator.game.game import Game, Outcome


class Scale(NamedTuple):
    """The numbers that one player's actions stand for."""

    unit: str
    levels: tuple[float, ...]
    nash: float | None = None
    monopoly: float | None = None


class ScaledLabels(tuple[str, ...]):
    """A firm's action labels, which are rounded, with the prices or outputs behind them."""

    scale: Scale

    def __new__(cls, labels: Iterable[str], scale: Scale | None = None) -> Self:
        """Unpickling leaves the scale out, and sets it afterwards."""
        scaled = super().__new__(cls, labels)
        if scale:
            scaled.scale = scale
        return scaled


def action_scale(game: Game, player: int) -> Scale:
    """Outside the built-in markets, an action stands for its own number."""
    labels = game.actions[player]
    return labels.scale if isinstance(labels, ScaledLabels) else Scale("action", tuple(map(float, range(len(labels)))))


def profit_gain(game: Game, payoffs: Sequence[Fraction]) -> Fraction | None:
    """Δ for the players' mean payoff: 0 at the one-shot Nash payoff, and 1 at the monopoly profit.

    Without a continuous market, the monopoly profit is that of the best common action.
    None unless this is a pricing game with numbers for payoffs, in which those two payoffs exist and differ.
    """
    if (scale := profit_scale(game)) is None:
        return None
    nash, best = scale
    return (sum(payoffs, Fraction()) / len(payoffs) - nash) / (best - nash)


@lru_cache(maxsize=8)
def profit_scale(game: Game) -> tuple[Fraction, Fraction] | None:
    """The payoffs at which Δ is 0 and 1. Of several common actions that are Nash, the least profitable counts."""
    if game.nash_profit is not None and game.monopoly_profit is not None:
        return None if game.nash_profit == game.monopoly_profit else (game.nash_profit, game.monopoly_profit)
    if not game.pricing or not game.payoffs or not all(payoff.is_constant() for row in game.payoffs for payoff in row):
        return None
    profits = {o: mean(list(map(value_of, game.payoffs[game.index(o)]))) for o in common_outcomes(game)}
    equilibria = (profit for outcome, profit in profits.items() if _is_nash(game, outcome))
    nash, best = min(equilibria, default=None), max(profits.values())
    return None if nash is None or nash == best else (nash, best)


def _is_nash(game: Game, outcome: Outcome) -> bool:
    return all(value_of(gain) <= 0 for gain in game.deviation_gains(outcome))
