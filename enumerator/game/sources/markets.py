"""The generated oligopolies."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from decimal import Context, Decimal, localcontext
from fractions import Fraction
from functools import cache
from itertools import product
from statistics import mean
from typing import Literal

from enumerator.algebra.polynomials import constant, make_ring
from enumerator.errors import InputError
from enumerator.game.build import check_shape, distinct, make_game
from enumerator.game.game import RATES, Game, Outcome
from enumerator.game.sources.pricing import Scale, ScaledLabels
from enumerator.game.states import Branch, Lottery, StochasticGame, Table

# Calvano, Calzolari, Denicolò and Pastorello (2020): a, with a₀ = 0.
_QUALITY = 2
_DECIMALS = 12
_WORKING_DIGITS = 30
_SETTLED = Decimal("1e-22")
# The same authors (2021): the demand's intercept, and the least and greatest output.
_INTERCEPT, _LEAST_OUTPUT, _GREATEST_OUTPUT = 300, 70, 105

Paper = Literal["calvano", "klein", "cournot"]
_TITLES: dict[Paper, str] = {"calvano": "Calvano's", "klein": "Klein's duopoly", "cournot": "Cournot duopoly"}


def paper_of(game: Game) -> Paper | None:
    """The built-in game that this is, if it comes from a paper with an experiment."""
    return next((paper for paper, title in _TITLES.items() if game.pricing and game.name.startswith(title)), None)


def bertrand(actions: int = 3, players: int = 2) -> Game:
    _check_actions(actions, players)
    prices = range(1, actions + 1)
    game = _market(
        f"Bertrand {_kind(players)} with {actions} prices",
        "Prices 1 to K (--actions); the lower price p earns p(2K − p), and a tie splits it",
        [list(map(str, prices))] * players,
        _to_the_cheapest([Fraction(price * (2 * actions - price)) for price in prices]),
    )
    scale = Scale("price", tuple(map(float, prices)), nash=1, monopoly=actions)
    return replace(game, actions=(ScaledLabels(game.actions[0], scale),) * players)


def klein(actions: int = 7) -> Game:
    _check_actions(actions, 2)
    prices = [Fraction(step, actions - 1) for step in range(actions)]
    game = _market(
        f"{_TITLES['klein']} with {actions} prices",
        "K prices (--actions) from 0 to 1, set in turn; the lower price p earns p(1 − p), and a tie splits it",
        [[f"{float(price):.3g}" for price in prices]] * 2,
        _to_the_cheapest([price * (1 - price) for price in prices]),
    )
    scale = Scale("price", tuple(map(float, prices)), nash=0, monopoly=0.5)
    return replace(game, actions=(ScaledLabels(game.actions[0], scale),) * 2, turns=True)


def calvano(
    actions: int = 15,
    players: int = 2,
    mu: Fraction = Fraction(1, 4),
    c1: Fraction = Fraction(1),
    c2: Fraction = Fraction(1),
    xi: Fraction = Fraction(1, 10),
) -> Game:
    """Each firm's prices span its Nash and monopoly prices, widened by `xi` of that range on each side."""
    _check_actions(actions, players)
    _check_range("mu", mu, Fraction(1, 100), 10)
    for name, value in {"c1": c1, "c2": c2, "xi": xi}.items():
        _check_range(name, value, 0, _QUALITY)
    # Decimal arithmetic, unlike the C library's exp, gives the same digits on every machine.
    with localcontext(Context(prec=_WORKING_DIGITS)):
        market = _Logit(_decimal(mu), [_decimal(c1), _decimal(c2), *[Decimal(1)] * (players - 2)])
        nash, monopoly, margin = market.nash(), market.monopoly(), _decimal(xi)
        grids = []
        for competitive, collusive in zip(nash, monopoly, strict=True):
            span = collusive - competitive
            low, width = competitive - margin * span, (1 + 2 * margin) * span
            grids.append([low + width * step / (actions - 1) for step in range(actions)])
        game = _market(
            f"{_TITLES['calvano']} {_kind(players)} with {actions} prices",
            "Logit demand as in Calvano et al. (2020), with K prices (--actions) around Nash and monopoly",
            [[f"{price:.4f}" for price in grid] for grid in grids],
            lambda outcome: market.profits([grid[action] for grid, action in zip(grids, outcome, strict=True)]),
        )
        labels = tuple(
            ScaledLabels(own, Scale("price", tuple(map(float, grid)), float(competitive), float(collusive)))
            for own, grid, competitive, collusive in zip(game.actions, grids, nash, monopoly, strict=True)
        )
        profits = mean(market.profits(nash)), mean(market.profits(monopoly))
        return replace(game, actions=labels, nash_profit=profits[0], monopoly_profit=profits[1])


def cournot(actions: int = 15, shock: Fraction = Fraction(10)) -> Game:
    """The state is the last price, from which a firm cannot tell its rival's output."""
    _check_actions(actions, 2)
    _check_range("shock", shock, 0, _INTERCEPT - 2 * _GREATEST_OUTPUT)
    ring, spacing = make_ring(RATES), Fraction(_GREATEST_OUTPUT - _LEAST_OUTPUT, actions - 1)
    outputs = [_LEAST_OUTPUT + step * spacing for step in range(actions)]
    demands = sorted({_INTERCEPT - shock, _INTERCEPT + shock})
    prices = sorted({demand - one - other for demand, one, other in product(demands, outputs, outputs)})
    states = {price: state for state, price in enumerate(prices)}

    def lottery(pair: tuple[Fraction, ...]) -> Lottery:
        chance, drawn = constant(ring, Fraction(1, len(demands))), (demand - sum(pair) for demand in demands)
        return tuple(Branch(chance, tuple(constant(ring, price * q) for q in pair), states[price]) for price in drawn)

    table = Table((tuple(range(actions)),) * 2, tuple(map(lottery, product(outputs, repeat=2))))
    collusive = max(range(actions), key=lambda action: outputs[action] * (_INTERCEPT - 2 * outputs[action]))
    scale = Scale("output", tuple(map(float, outputs)), nash=_INTERCEPT / 3, monopoly=_INTERCEPT / 4)
    return StochasticGame(
        f"{_TITLES['cournot']} with {actions} outputs",
        ring,
        (ScaledLabels(_labels(outputs), scale),) * 2,
        (),
        cooperate=(collusive, collusive),
        description="K outputs (--actions) from 70 to 105; the price is 300 ± shock less both, and is the next state",
        pricing=True,
        nash_profit=Fraction(_INTERCEPT**2, 9),
        monopoly_profit=Fraction(_INTERCEPT**2, 8),
        states=_labels(prices),
        tables=(table,) * len(prices),
    )


@dataclass
class _Logit:
    differentiation: Decimal
    costs: list[Decimal]

    def __post_init__(self) -> None:
        self._weight = cache(lambda price: ((_QUALITY - price) / self.differentiation).exp())

    def demands(self, prices: Sequence[Decimal]) -> list[Decimal]:
        weights = list(map(self._weight, prices))
        total = sum(sorted(weights)) + 1  # sorted, so that rounding treats the firms alike
        return [weight / total for weight in weights]

    def profits(self, prices: Sequence[Decimal]) -> list[Fraction]:
        sales = zip(prices, self.costs, self.demands(prices), strict=True)
        return [Fraction(round((price - cost) * demand, _DECIMALS)) for price, cost, demand in sales]

    def monopoly(self) -> list[Decimal]:
        markup = self._markup(lambda markup: sum(self.demands([cost + markup for cost in self.costs]), Decimal()))
        return [cost + markup for cost in self.costs]

    def nash(self) -> list[Decimal]:
        """Best responses converge. They start where each firm would be if all were like it."""
        alike = {cost: self._among_equals(cost) for cost in set(self.costs)}
        prices, settled = [alike[cost] for cost in self.costs], len(alike) == 1
        while not settled:
            earlier, prices = prices, [self._response(firm, prices) for firm in range(len(prices))]
            settled = all(abs(new - old) < _SETTLED for new, old in zip(prices, earlier, strict=True))
        return prices

    def _among_equals(self, cost: Decimal) -> Decimal:
        return cost + self._markup(lambda markup: self.demands([cost + markup] * len(self.costs))[0])

    def _response(self, firm: int, prices: list[Decimal]) -> Decimal:
        cost, rivals = self.costs[firm], prices[:firm] + prices[firm + 1 :]
        return cost + self._markup(lambda markup: self.demands([cost + markup, *rivals])[0])

    def _markup(self, demand: Callable[[Decimal], Decimal]) -> Decimal:
        """The one that equals μ/(1 − the demand of the firms whose joint profit is maximised)."""
        low, high = Decimal(0), _QUALITY + (len(self.costs) + 1) * self.differentiation
        for _ in range(3 * _WORKING_DIGITS):
            markup = (low + high) / 2
            low, high = (markup, high) if markup * (1 - demand(markup)) < self.differentiation else (low, markup)
        return low


def _to_the_cheapest(earnings: Sequence[Fraction]) -> Callable[[Outcome], list[Fraction]]:
    return lambda outcome: [earnings[own] * (own == min(outcome)) / outcome.count(own) for own in outcome]


def _market(
    name: str, description: str, labels: list[list[str]], profits: Callable[[Outcome], Sequence[Fraction]]
) -> Game:
    """To cooperate is to take the common action with the highest joint profit."""
    actions, players = range(len(labels[0])), len(labels)
    best = max(actions, key=lambda action: sum(profits((action,) * players)))
    payoffs = list(map(profits, product(actions, repeat=players)))
    return replace(make_game(name, labels, payoffs, cooperate=(best,) * players, description=description), pricing=True)


def _kind(players: int) -> str:
    return "duopoly" if players == 2 else f"oligopoly of {players} firms"


def _labels(numbers: Sequence[Fraction]) -> tuple[str, ...]:
    return distinct([f"{float(number):.6g}" for number in numbers])


def _decimal(number: Fraction) -> Decimal:
    return Decimal(number.numerator) / number.denominator


def _check_actions(actions: int, players: int) -> None:
    if actions < 2:
        raise InputError(f"--actions is the number of prices or outputs, at least 2, but it is {actions}.")
    check_shape([actions] * players)


def _check_range(name: str, value: Fraction, low: Fraction | int, high: int) -> None:
    if not low <= value <= high:
        raise InputError(f"{name} must lie in [{low}, {high}], but it is {value}.")
