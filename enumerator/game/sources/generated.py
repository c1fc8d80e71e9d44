"""The built-in games that are computed: their sizes and their own parameters are options."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from enumerator import limits
from enumerator.errors import InputError
from enumerator.game.build import check_shape, make_game
from enumerator.game.game import Game
from enumerator.game.sources.markets import bertrand, calvano, cournot, klein


def public_goods(players: int = 3) -> Game:
    check_shape([2] * players)
    outcomes = product((0, 1), repeat=players)
    return make_game(
        "Public goods" + f" with {players} players" * (players != 3),
        [("D", "C")] * players,
        [[f"{sum(outcome)}*r/{players} - {own}" for own in outcome] for outcome in outcomes],
        assume=[f"1 < r < {players}"],
        cooperate=(1,) * players,
        description="Three players (--players); each contribution costs 1, is multiplied by r and is shared by all",
    )


class Generator(NamedTuple):
    make: Callable[..., Game]
    sizes: tuple[str, ...]
    """The options that it takes."""
    parameters: tuple[str, ...] = ()
    """The numbers that it takes in `at`."""


GENERATED = {
    "bertrand": Generator(bertrand, ("actions", "players")),
    "calvano": Generator(calvano, ("actions", "players"), ("mu", "c1", "c2", "xi")),
    "cournot": Generator(cournot, ("actions",), ("shock",)),
    "klein": Generator(klein, ("actions",)),
    "public-goods": Generator(public_goods, ("players",)),
}


def generator_parameters(source: object) -> tuple[str, ...]:
    """The names that make the game anew, if `source` names a generated one."""
    generator = GENERATED.get(source.strip().lower()) if isinstance(source, str) else None
    return generator.parameters if generator else ()


def generate(name: str, sizes: Mapping[str, int], parameters: Mapping[str, Fraction]) -> Game:
    """`name` need not be a generated game's, for the error's sake."""
    for option in sizes:
        if name not in (takers := [known for known, generator in GENERATED.items() if option in generator.sizes]):
            raise InputError(f"--{option} applies only to the generated games {', '.join(takers)}.")
    if not 2 <= (players := sizes.get("players", 2)) <= limits.PLAYERS:
        raise InputError(f"--players must be from 2 to {limits.PLAYERS}, but it is {players}.")
    game = GENERATED[name].make(**sizes, **parameters)
    return replace(game, name=", ".join([game.name, *(f"{key} = {value}" for key, value in parameters.items())]))
