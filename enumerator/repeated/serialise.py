"""A repeated game as JSON data, which a job can carry to another machine and be stored under."""

from fractions import Fraction
from typing import Any

from enumerator.algebra.conditions import Condition
from enumerator.algebra.polynomials import Polynomial, make_ring, rational, terms
from enumerator.game.expressions import Assumption
from enumerator.game.game import Game
from enumerator.repeated.game import RepeatedGame


def pack(repeated: RepeatedGame) -> dict[str, Any]:
    """All that decides which profiles are absorbing. Names, labels and the cooperative action are left behind."""
    game = repeated.game
    return {
        "symbols": game.ring.names(),
        "shape": game.shape,
        "payoffs": [list(map(_pack_terms, row)) for row in game.payoffs],
        "assumptions": [[_pack_terms(a.condition.polynomial), a.condition.relation] for a in game.assumptions],
        "bound": {name: _pack_terms(image) for name, image in game.bound.items()},
        "memory": repeated.memory,
        "learner": repeated.learner,
    }


def unpack(data: dict[str, Any]) -> RepeatedGame:
    ring = make_ring(data["symbols"])

    def polynomial(summands: list[Any]) -> Polynomial:
        return ring.from_dict({tuple(monomial): rational(Fraction(value)) for monomial, value in summands})

    conditions = [Condition(polynomial(summands), relation) for summands, relation in data["assumptions"]]
    game = Game(
        "",
        ring,
        tuple(tuple(map(str, range(count))) for count in data["shape"]),
        tuple(tuple(map(polynomial, row)) for row in data["payoffs"]),
        tuple(Assumption(condition, "", "") for condition in conditions),
        {name: polynomial(summands) for name, summands in data["bound"].items()},
    )
    return RepeatedGame(game, data["memory"], data["learner"], None)


def _pack_terms(polynomial: Polynomial) -> list[Any]:
    return [[monomial, str(value)] for monomial, value in terms(polynomial)]
