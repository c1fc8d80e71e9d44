"""How the players' strategies relate to each other, and how much memory they really use."""

from fractions import Fraction

import numpy as np

from enumerator.repeated.game import Integers, RepeatedGame


def symmetry(repeated: RepeatedGame, plays: Integers) -> tuple[list[str | None], Integers]:
    """The classes Sym, CM, CS, Com and Asym, or None in an asymmetric game, and the place of each play's."""
    if not repeated.symmetric:
        return [None], np.zeros(len(plays), dtype=np.intp)
    first, *others = (repeated.strategies(plays, player) for player in repeated.game.players)
    classes = {"Sym": np.all([(first == other).all(axis=1) for other in others] or [np.ones(len(plays))], axis=0)}
    # The paper's other classes are for two players with two actions, who both move in every state and see it whole.
    if first.shape[1] == repeated.states == 4**repeated.memory and repeated.game.shape == (2, 2):
        differs = first != others[0]
        diagonal = repeated.players[0].representatives == repeated.players[1].representatives
        for name, pattern in (("Com", True), ("CM", ~diagonal), ("CS", diagonal)):
            classes[name] = (differs == pattern).all(axis=1)
    return [*classes, "Asym"], np.select(list(classes.values()), range(len(classes)), len(classes))


def behaviour(cooperation: Fraction | None) -> str | None:
    return None if cooperation is None else "CC" if cooperation else "NCC"


def memory_used(repeated: RepeatedGame, plays: Integers) -> Integers:
    """The fewest latest rounds that decide each play."""
    used, rows = np.full(len(plays), repeated.memory), np.arange(len(plays))
    for memory in reversed(range(repeated.memory)):
        for index, player in enumerate(repeated.players):
            seen = repeated.sight(index, memory).view[player.representatives]
            _, firsts, places = np.unique(seen, return_index=True, return_inverse=True)
            strategies = repeated.strategies(plays[rows], index)
            rows = rows[(strategies == strategies[:, firsts[places]]).all(axis=1)]
        used[rows] = memory
    return used
