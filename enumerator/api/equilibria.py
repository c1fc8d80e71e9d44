from typing import Unpack

from enumerator.api.display import attach
from enumerator.api.options import GameOptions, prepare
from enumerator.game.normal_form import reduced_form
from enumerator.game.sources.load import Source
from enumerator.render.views.equilibria import EquilibriaView
from enumerator.stage import equilibria as stage

attach(stage.Equilibria, EquilibriaView)


def equilibria(
    game: Source, *, pure: bool = False, reduced: bool = False, **options: Unpack[GameOptions]
) -> stage.Equilibria:
    """The one-shot game's pure Nash equilibria, with their conditions on the parameters.

    At a numeric point, also which of them are sequential and, unless `pure` is set, every mixed equilibrium.
    With `reduced`, a tree's actions are its reduced strategies even if its full normal form is within the limits.
    """
    loaded, budget = prepare(game, **options)
    return stage.equilibria(reduced_form(loaded) if reduced else loaded, budget, mixed=not pure)
