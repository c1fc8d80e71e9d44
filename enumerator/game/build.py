"""Making a game from the labels and payoffs that a reader found."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from itertools import product
from math import prod

from enumerator import limits
from enumerator.algebra.polynomials import Polynomial, Ring, constant, make_ring
from enumerator.errors import InputError, magnitude
from enumerator.game.assumptions import restrict
from enumerator.game.expressions import names_in, parse_polynomial
from enumerator.game.game import RATES, Game, Outcome

Payoff = str | int | Fraction | Polynomial


def make_game(
    name: str,
    actions: Sequence[Sequence[str]],
    payoffs: Sequence[Sequence[Payoff]],
    *,
    assume: Sequence[str] = (),
    cooperate: Outcome | None = None,
    description: str = "",
    ring: Ring | None = None,
    mirrored: bool = False,
) -> Game:
    """`payoffs` has a row for each outcome, the last player's action changing fastest.

    Give `ring`, from `ring_for`, when some payoffs are polynomials already.
    """
    check_shape([len(labels) for labels in actions])
    if ring is None:
        ring = ring_for(cell for row in payoffs for cell in row)
    labels = tuple(map(distinct, actions))
    rows = []
    for outcome, row in zip(product(*labels), payoffs, strict=True):
        with errors_in(f"the payoff at ({', '.join(outcome)})"):
            rows.append(tuple(to_polynomial(cell, ring) for cell in row))
    game = Game(name, ring, labels, tuple(rows), cooperate=cooperate, description=description, mirrored=mirrored)
    return restrict(game, assume)


def check_shape(shape: Sequence[int]) -> None:
    if not shape or min(shape) < 1:
        raise InputError("A game needs at least one player, and each player at least one action.")
    if len(shape) > limits.PLAYERS:
        raise InputError(f"The game has {len(shape):,} players; the limit is {limits.PLAYERS}.")
    if prod(shape) > limits.OUTCOMES:
        raise InputError(f"The game has {magnitude(prod(shape))} outcomes; the limit is {limits.OUTCOMES:,}.")


def ring_for(payoffs: Iterable[Payoff]) -> Ring:
    """The ring of δ, ε and the names in the payoffs."""
    names = {name for cell in set(filter(_is_text, payoffs)) for name in names_in(str(cell))}
    if reserved := sorted(names & set(RATES)):
        raise InputError(
            f"A payoff uses the name {reserved[0]}, but delta is the discount factor and epsilon the "
            "exploration rate. Rename the parameter."
        )
    if len(names) > limits.PARAMETERS:
        raise InputError(f"The game has {len(names):,} parameters; the limit is {limits.PARAMETERS}.")
    first = [name for name in "TRPS" if name in names]
    return make_ring((*RATES, *first, *sorted(names - set(first))))


def to_polynomial(payoff: Payoff, ring: Ring) -> Polynomial:
    if isinstance(payoff, Polynomial):
        return payoff
    return parse_polynomial(payoff, ring) if isinstance(payoff, str) else constant(ring, payoff)


@contextmanager
def errors_in(place: str) -> Iterator[None]:
    """Say where in the input any error inside the block arose."""
    try:
        yield
    except InputError as error:
        raise InputError(f"In {place}: {error}") from None


def _is_text(payoff: Payoff) -> bool:
    return isinstance(payoff, str)


def distinct(labels: Sequence[str]) -> tuple[str, ...]:
    """Labels name states and JSON keys, so blank or repeated ones give way to the actions' numbers."""
    if all(labels) and len(set(labels)) == len(labels):
        return tuple(labels)
    return tuple(f"{label}#{action}" if label else str(action) for action, label in enumerate(labels))
