"""What `flow` and `bifurcate` take from the solvers of the one-shot game."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from enumerator.budget import Budget
from enumerator.dynamics.bifurcations import Loss
from enumerator.dynamics.replicator import Equaliser
from enumerator.dynamics.simplices import Strategies
from enumerator.game.game import Game

_MIXED_OUTCOMES = 144  # of a two-player game whose mixed equilibria take a second or so


def nash_starts(game: Game, budget: Budget) -> Sequence[Strategies]:
    """The exact pure equilibria; with two players and few enough actions, the mixed ones too."""
    from enumerator.stage.equilibria import equilibria

    mixed = len(game.shape) == 2 and len(game.outcomes) <= _MIXED_OUTCOMES
    found = equilibria(replace(game, tree=None), budget, mixed)
    pure = [
        tuple(tuple(float(a == own) for a in range(size)) for own, size in zip(entry.actions, game.shape, strict=True))
        for entry in found.pure
    ]
    return [*pure, *(tuple(tuple(map(float, own)) for own in entry.witness) for entry in found.mixed or ())]


def equalisers(game: Game, budget: Budget) -> Iterator[Equaliser | Loss]:
    """Found exactly, by the solver for mixed equilibria."""
    from enumerator.stage.payoffs import integer_payoffs
    from enumerator.stage.supports import support_equilibria

    found, undecided = support_equilibria(integer_payoffs(game, "The replicator equation"), budget, nash=False)
    for mixed in found:
        yield Equaliser(tuple(tuple(map(float, own)) for own in mixed.witness), mixed.continuum)
    for entry in (entry for entry in undecided if entry.question == "mixed"):
        used = (", ".join(labels[a] for a in own) for labels, own in zip(game.actions, entry.support, strict=True))
        yield Loss(f"the rest points that use {'; '.join(used)}", {}, entry.reason)
