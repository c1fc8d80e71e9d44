from collections.abc import Sequence
from typing import Unpack

from enumerator.api.display import attach
from enumerator.api.options import RepeatedOptions, player_index, prepare_repeated, several
from enumerator.cells.region_column import ResponsesWithRegions, responses_with_regions
from enumerator.game.sources.load import Source
from enumerator.networks import responses as table
from enumerator.render.views.responses import ResponsesView
from enumerator.repeated.notation.strategies import parse_profile

for _kind in (table.Responses, ResponsesWithRegions):
    attach(_kind, ResponsesView)


def responses(
    game: Source,
    *,
    opponent: str | Sequence[str] = (),
    player: int | None = None,
    regions: bool | None = None,
    **options: Unpack[RepeatedOptions],
) -> table.Responses:
    """Each best response with its conditions: to every opponent, or to the `opponent` strategies given.

    `player`, counted from 1, is the one who responds. `regions` adds the cells in which each edge exists; by
    default, in linear symmetric 2×2 games at memory one.
    """
    repeated, budget = prepare_repeated(game, **options)
    index = player_index(1 if player is None else player, repeated.game)
    queries: list[table.Query]
    if opponent:
        others = [other for other in repeated.game.players if other != index]
        queries = [(index, parse_profile(several(opponent), repeated, others))]
    else:
        queries = table.all_queries(repeated, [] if player is None else [index])
    space = repeated.space(budget)
    found = table.responses(repeated, space, queries)
    return responses_with_regions(found, space, regions, whole=not opponent and player is None)
