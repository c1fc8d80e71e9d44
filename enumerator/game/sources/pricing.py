"""The generated duopolies, and the profit gain Δ."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from decimal import Context, Decimal, localcontext
from fractions import Fraction
from functools import lru_cache
from itertools import product

from enumerator.algebra.polynomials import value_of
from enumerator.errors import InputError
from enumerator.game.build import check_shape, make_game
from enumerator.game.cooperation import common_outcomes
from enumerator.game.game import Game, Outcome

# Calvano, Calzolari, Denicolò and Pastorello (2020): a, a₀, c, μ, and the margin ξ around the range of prices.
_QUALITY, _OUTSIDE, _COST, _DIFFERENTIATION, _MARGIN = map(Decimal, ("2", "0", "1", "0.25", "0.1"))
_DECIMALS = 12
_WORKING_DIGITS = 30


@dataclass(frozen=True, eq=False)
class Market(Game):
    """A pricing game whose prices are drawn from a continuous market."""

    monopoly_profit: Fraction | None = None
    """Each firm's, at the price that maximises their sum. That price need not be among the actions."""


def bertrand(actions: int = 3) -> Game:
    _check_actions(actions)
    prices = range(1, actions + 1)

    def profit(own: int, other: int) -> Fraction:
        return Fraction(own * (2 * actions - own) * (own <= other), 1 + (own == other))

    return _duopoly(
        f"Bertrand duopoly with {actions} prices",
        "Prices 1 to K (--actions); the lower price p earns p(2K − p), and a tie splits it",
        list(map(str, prices)),
        [[profit(own, other) for other in prices] for own in prices],
    )


def calvano(actions: int = 15) -> Game:
    _check_actions(actions)
    # Decimal arithmetic, unlike the C library's exp, gives the same digits on every machine.
    with localcontext(Context(prec=_WORKING_DIGITS)):
        nash, monopoly = _common_price(firms=1), _common_price(firms=2)
        low, width = nash - _MARGIN * (monopoly - nash), (1 + 2 * _MARGIN) * (monopoly - nash)
        prices = [low + width * step / (actions - 1) for step in range(actions)]
        game = _duopoly(
            f"Calvano's duopoly with {actions} prices",
            "Logit demand as in Calvano et al. (2020), with K prices (--actions) around Nash and monopoly",
            [f"{price:.4f}" for price in prices],
            [[_logit_profit(own, other) for other in prices] for own in prices],
        )
        market = Market(**{field.name: getattr(game, field.name) for field in fields(game)})
        return replace(market, nash_profit=_logit_profit(nash, nash), monopoly_profit=_logit_profit(monopoly, monopoly))


GENERATED: dict[str, Callable[..., Game]] = {"bertrand": bertrand, "calvano": calvano}


def profit_gain(game: Game, payoffs: Sequence[Fraction]) -> Fraction | None:
    """Δ for the players' mean payoff: 0 at the one-shot Nash payoff, and 1 at the monopoly profit.

    Without a continuous market, the monopoly profit is that of the best common action.
    None unless this is a pricing game with numbers for payoffs, in which those two payoffs exist and differ.
    """
    if (scale := profit_scale(game)) is None:
        return None
    nash, best = scale
    return (_mean(payoffs) - nash) / (best - nash)


@lru_cache(maxsize=8)
def profit_scale(game: Game) -> tuple[Fraction, Fraction] | None:
    """The payoffs at which Δ is 0 and 1. Of several common actions that are Nash, the least profitable counts."""
    if not game.pricing or not all(payoff.is_constant() for row in game.payoffs for payoff in row):
        return None
    profits = {o: _mean(list(map(value_of, game.payoffs[game.index(o)]))) for o in common_outcomes(game)}
    equilibria = (profit for outcome, profit in profits.items() if _is_nash(game, outcome))
    nash = game.nash_profit or min(equilibria, default=None)
    monopoly = game.monopoly_profit if isinstance(game, Market) else None
    best = monopoly or max(profits.values())
    return None if nash is None or nash == best else (nash, best)


def _is_nash(game: Game, outcome: Outcome) -> bool:
    return all(value_of(gain) <= 0 for gain in game.deviation_gains(outcome))


def _mean(payoffs: Sequence[Fraction]) -> Fraction:
    return sum(payoffs, Fraction()) / len(payoffs)


def _check_actions(actions: int) -> None:
    if actions < 2:
        raise InputError(f"--actions is the number of prices, at least 2, but it is {actions}.")
    check_shape([actions] * 2)


def _duopoly(name: str, description: str, labels: list[str], profits: list[list[Fraction]]) -> Game:
    prices = range(len(labels))
    best = max(prices, key=lambda price: profits[price][price])
    payoffs = [(profits[i][j], profits[j][i]) for i, j in product(prices, repeat=2)]
    return replace(
        make_game(name, [labels] * 2, payoffs, cooperate=(best, best), description=description), pricing=True
    )


@lru_cache(maxsize=512)
def _weight(utility: Decimal) -> Decimal:
    return (utility / _DIFFERENTIATION).exp()


def _demand(own: Decimal, other: Decimal) -> Decimal:
    weight = _weight(_QUALITY - own)
    return weight / (weight + _weight(_QUALITY - other) + _weight(_OUTSIDE))


def _logit_profit(own: Decimal, other: Decimal) -> Fraction:
    return Fraction(round((own - _COST) * _demand(own, other), _DECIMALS))


def _common_price(firms: int) -> Decimal:
    """The price at which the markup is μ/(1 − the demand of the `firms` whose joint profit is maximised)."""
    low, high = _COST, _COST + _QUALITY
    for _ in range(3 * _WORKING_DIGITS):
        price = (low + high) / 2
        too_low = (price - _COST) * (1 - firms * _demand(price, price)) < _DIFFERENTIATION
        low, high = (price, high) if too_low else (low, price)
    return low
