"""How the players' strategies relate to each other, and how much memory they really use."""

from fractions import Fraction

import numpy as np

from enumerator.repeated.game import Integers, RepeatedGame


def is_symmetric(repeated: RepeatedGame, plays: Integers) -> np.typing.NDArray[np.bool_]:
    strategies = np.array([repeated.strategies(plays, player) for player in repeated.game.players])
    return np.asarray((strategies == strategies[0]).all(axis=(0, 2)))


def symmetry(repeated: RepeatedGame, plays: Integers) -> list[str | None]:
    """Sym, CM, CS, Com or Asym for each play, and None in an asymmetric game."""
    if not repeated.game.symmetric:
        return [None] * len(plays)
    classes = {"Sym": is_symmetric(repeated, plays)}
    if repeated.game.shape == (2, 2):
        differs = repeated.strategies(plays, 0) != repeated.strategies(plays, 1)
        diagonal = repeated.views[0] == repeated.views[1]
        for name, pattern in (("Com", True), ("CM", ~diagonal), ("CS", diagonal)):
            classes[name] = np.asarray((differs == pattern).all(axis=1))
    names = [*classes, "Asym"]
    return [names[index] for index in np.select(list(classes.values()), range(len(classes)), -1).tolist()]


def behaviour(cooperation: Fraction | None) -> str | None:
    return None if cooperation is None else "CC" if cooperation else "NCC"


def memory_used(repeated: RepeatedGame, plays: Integers) -> list[int]:
    """The fewest latest rounds that decide each play."""
    used = np.full(len(plays), repeated.memory)
    for memory in reversed(range(repeated.memory)):
        latest = np.arange(repeated.states) % repeated.width**memory
        used[(plays == plays[:, latest]).all(axis=1)] = memory
    return list(used.tolist())
