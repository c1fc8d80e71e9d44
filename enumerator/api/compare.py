from pathlib import Path
from typing import Unpack

from enumerator.api.display import attach
from enumerator.api.options import RepeatedOptions, prepare_repeated
from enumerator.budget import Budget
from enumerator.census import compare as comparison
from enumerator.game.build import distinct, errors_in
from enumerator.game.game import Game
from enumerator.game.sources.groups import members
from enumerator.game.sources.load import Source
from enumerator.render.views.compare import ComparisonView

attach(comparison.Comparison, ComparisonView)


def compare(
    *games: Source,
    scheduler: str | None = None,
    store: str | Path | None = None,
    **options: Unpack[RepeatedOptions],
) -> comparison.Comparison:
    """For each profile, the games in which it is absorbing somewhere. The options apply to every game.

    `symmetric-2x2` stands for the 12 symmetric games, and `ordinal-2x2` for all 144 strict ordinal games.
    """
    sources = dict.fromkeys(member for game in games for member in (members(game) if isinstance(game, str) else [game]))
    names = distinct([source.name if isinstance(source, Game) else str(source) for source in sources])
    repeated, budget = {}, Budget()
    for name, source in zip(names, sources, strict=True):
        with errors_in(f"the game {name}"):
            repeated[name], budget = prepare_repeated(source, **options)
    return comparison.compare(repeated, budget, scheduler=scheduler, store=store)
