"""The game as a certificate states it: what the user gave, and none of the states or views that follow from it."""

from collections.abc import Sequence
from typing import Any

from enumerator.algebra.polynomials import write
from enumerator.game.sequential import SequentialGame
from enumerator.game.states import Branch, StochasticGame
from enumerator.repeated.game import RepeatedGame
from enumerator.smt.space import Space


def statement(repeated: RepeatedGame, space: Space, symmetric: bool = False) -> dict[str, Any]:
    game = repeated.game
    stated: dict[str, Any] = {"name": game.name, "actions": game.actions}
    if isinstance(game, StochasticGame):
        stated["states"] = [_state(game, state) for state in range(len(game.states))]
    else:
        stated["payoffs"] = [[write(payoff) for payoff in row] for row in game.payoffs]
    stated |= {
        "parameters": space.names,
        "assumptions": [str(assumption) for assumption in space.assumptions],
        "delta": _one_or_each([write(player.discount) for player in repeated.players]),
        "epsilon": _one_or_each([write(player.exploration) for player in repeated.players]),
        "memory": _one_or_each(repeated.memories),
        "learner": repeated.learner,
    }
    if isinstance(game, SequentialGame):
        stated["leaves"] = game.leaves
    elif repeated.view != "joint":
        stated["view"] = repeated.view
        if repeated.view == "count" and repeated.cooperate:
            stated["cooperate"] = [own[action] for own, action in zip(game.actions, repeated.cooperate, strict=True)]
    if game.error_rate:
        stated["error"] = write(game.error_rate)
    switches = {"turns": repeated.turns, "weak": repeated.weak, "patient": game.patient, "symmetric": symmetric}
    return stated | {key: True for key, used in switches.items() if used}


def _one_or_each(values: Sequence[object]) -> object:
    return values[0] if len(set(values)) == 1 else list(values)


def _state(game: StochasticGame, state: int) -> dict[str, Any]:
    table = game.tables[state]

    def stated(branch: Branch, outcome: int, place: int) -> dict[str, Any]:
        drawn = {
            "chance": write(game.reduce(branch.chance)),
            "payoffs": [write(game.reduce(p)) for p in branch.payoffs],
        }
        if isinstance(game, SequentialGame) and (leaf := game.endings[state][outcome][place]) is not None:
            return drawn | {"leaf": game.leaves[leaf]}
        return drawn | {"next": game.states[branch.successor]}

    return {
        "name": game.states[state],
        "actions": [[own[action] for action in open_] for own, open_ in zip(game.actions, table.actions, strict=True)],
        "outcomes": [
            [stated(branch, outcome, place) for place, branch in enumerate(lottery)]
            for outcome, lottery in enumerate(table.lotteries)
        ],
    }
