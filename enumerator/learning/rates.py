"""The discount factors and exploration rates at which learners are judged."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from enumerator.algebra.polynomials import DELTA, EPSILON
from enumerator.errors import InputError
from enumerator.game.assumptions import fix
from enumerator.game.game import Game
from enumerator.game.rates import with_unequal
from enumerator.repeated.game import RepeatedGame


def with_values(game: Game, values: Mapping[str, Fraction]) -> Game:
    """The game with these values in place of any that it had. Unlike `fix`, this takes δ = 0."""
    if all(game.fixed.get(name) == value for name, value in values.items()):
        return game
    myopic = [name for name in game.rate_names(DELTA) if {**game.fixed, **values}.get(name) == 0]
    if assumed := [name for name in myopic if name in game.assumed]:
        raise InputError(f"With {assumed[0]} = 0, no assumption may be about {assumed[0]}. Drop one of the two.")
    kept = {name: image for name, image in game.bound.items() if name not in (*values, *myopic)}
    game = fix(replace(game, bound=kept), {name: value for name, value in values.items() if name not in myopic})
    return replace(game, bound={**game.bound, **dict.fromkeys(myopic, game.ring.constant(0))})


def exploring(repeated: RepeatedGame, rates: Sequence[Fraction]) -> RepeatedGame:
    """With this ε for each player."""
    game = with_unequal(repeated.game, [EPSILON] if len(set(rates)) > 1 else [])
    game = with_values(game, dict(zip(game.rate_names(EPSILON), rates, strict=True)))
    return repeated if game is repeated.game else replace(repeated, game=game)


def discounting(repeated: RepeatedGame) -> RepeatedGame:
    """The exact methods need a number for δ, even with one state, where any will do."""
    game = repeated.game
    unset = [name for name in game.rate_names(DELTA) if name not in game.fixed]
    return replace(repeated, game=with_values(game, dict.fromkeys(unset, Fraction(1, 2)))) if unset else repeated
