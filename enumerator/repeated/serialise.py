"""A repeated game as JSON data, which a job can carry to another machine and be stored under."""

from fractions import Fraction
from functools import partial
from typing import Any

from enumerator.algebra.conditions import Condition
from enumerator.algebra.polynomials import Polynomial, Ring, make_ring, rational, terms
from enumerator.game.expressions import Assumption
from enumerator.game.game import Game
from enumerator.game.sequential import SequentialGame
from enumerator.game.states import Branch, Lottery, StochasticGame, Table
from enumerator.repeated.game import RepeatedGame


def pack(repeated: RepeatedGame) -> dict[str, Any]:
    """All that decides which profiles are absorbing. Names and labels are left behind.

    Stored sweeps are keyed by this, so whatever has its default value adds no key.
    """
    game = repeated.game
    optional = {
        "tables": _pack_tables(game) if isinstance(game, StochasticGame) else None,
        "endings": game.endings if isinstance(game, SequentialGame) else None,
        "leaves": len(game.leaves) if isinstance(game, SequentialGame) else None,
        "unequal": game.unequal,
        "error": game.error,
        "patient": game.patient,
        "weak": repeated.weak,
        "turns": repeated.turns,
        "view": None if repeated.view == "joint" else repeated.view,
        "counted": repeated.cooperate if repeated.view == "count" else None,
        "memories": repeated.unequal_memories,
    }
    return {
        "symbols": game.ring.names(),
        "shape": game.shape,
        "payoffs": [list(map(_pack_terms, row)) for row in game.payoffs],
        "assumptions": [[_pack_terms(a.condition.polynomial), a.condition.relation] for a in game.assumptions],
        "bound": {name: _pack_terms(image) for name, image in game.bound.items()},
        "memory": repeated.memory,
        "learner": repeated.learner,
        **{key: value for key, value in optional.items() if value},
    }


def unpack(data: dict[str, Any]) -> RepeatedGame:
    ring = make_ring(data["symbols"])
    polynomial = partial(_unpack_terms, ring)
    conditions = [Condition(polynomial(summands), relation) for summands, relation in data["assumptions"]]
    kind, tables = (StochasticGame, _unpack_tables(ring, data["tables"])) if "tables" in data else (Game, {})
    if "endings" in data:
        kind, tables = (
            SequentialGame,
            tables | {"endings": data["endings"], "leaves": tuple(map(str, range(data["leaves"])))},
        )
    game = kind(
        "",
        ring,
        tuple(tuple(map(str, range(count))) for count in data["shape"]),
        tuple(tuple(map(polynomial, row)) for row in data["payoffs"]),
        tuple(Assumption(condition, "", "") for condition in conditions),
        {name: polynomial(summands) for name, summands in data["bound"].items()},
        unequal=tuple(data.get("unequal", ())),
        error=data.get("error"),
        patient=data.get("patient", False),
        **tables,
    )
    return RepeatedGame(
        game,
        data["memory"],
        data["learner"],
        tuple(data["counted"]) if "counted" in data else None,
        data.get("weak", False),
        data.get("turns", False),
        data.get("view", "joint"),
        tuple(data.get("memories", ())),
    )


def _pack_tables(game: StochasticGame) -> dict[str, Any]:
    def terms_of(polynomial: Polynomial) -> list[Any]:
        return _pack_terms(game.reduce(polynomial))

    places = {table: place for place, table in enumerate(dict.fromkeys(game.tables))}
    lotteries = [
        [[[terms_of(chance), list(map(terms_of, paid)), to] for chance, paid, to in own] for own in table.lotteries]
        for table in places
    ]
    actions = [table.actions for table in places]
    return {"actions": actions, "lotteries": lotteries, "by_state": [places[table] for table in game.tables]}


def _unpack_tables(ring: Ring, data: dict[str, Any]) -> dict[str, Any]:
    polynomial = partial(_unpack_terms, ring)

    def lottery(branches: list[Any]) -> Lottery:
        return tuple(Branch(polynomial(chance), tuple(map(polynomial, paid)), to) for chance, paid, to in branches)

    tables = [
        Table(tuple(map(tuple, actions)), tuple(map(lottery, lotteries)))
        for actions, lotteries in zip(data["actions"], data["lotteries"], strict=True)
    ]
    by_state = data["by_state"]
    return {"states": tuple(map(str, range(len(by_state)))), "tables": tuple(tables[place] for place in by_state)}


def _unpack_terms(ring: Ring, summands: list[Any]) -> Polynomial:
    return ring.from_dict({tuple(monomial): rational(Fraction(value)) for monomial, value in summands})


def _pack_terms(polynomial: Polynomial) -> list[Any]:
    return [[monomial, str(value)] for monomial, value in terms(polynomial)]
