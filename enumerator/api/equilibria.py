from typing import Unpack

from enumerator.api.display import attach
from enumerator.api.options import GameOptions, prepare
from enumerator.game.sources.load import Source
from enumerator.render.views.equilibria import EquilibriaView
from enumerator.stage import equilibria as stage

attach(stage.Equilibria, EquilibriaView)


def equilibria(game: Source, *, pure: bool = False, **options: Unpack[GameOptions]) -> stage.Equilibria:
    """The one-shot game's pure Nash equilibria, with their conditions on the parameters.

    At a numeric point, also which of them are sequential and, unless `pure` is set, every mixed equilibrium.
    """
    return stage.equilibria(*prepare(game, **options), mixed=not pure)
