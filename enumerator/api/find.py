from collections.abc import Sequence
from typing import Unpack

from enumerator.api.display import attach
from enumerator.api.options import RepeatedOptions, prepare_repeated, several
from enumerator.census import find as search
from enumerator.census.goal import Goal
from enumerator.game.sources.load import Source
from enumerator.render.views.find import FoundView
from enumerator.repeated.notation.states import parse_outcomes

attach(search.Found, FoundView)


def find(
    game: Source,
    *,
    play: str | Sequence[str] | None = None,
    symmetric: bool = False,
    recovers: bool = False,
    limit: int = 1,
    **options: Unpack[RepeatedOptions],
) -> search.Found:
    """Up to `limit` absorbing profiles at a numeric point, or a proof that there are none.

    `play` is a cycle of outcomes to sustain, such as "CC" or "CD,DC". With `recovers`, play must return to it
    from every state. With `symmetric`, all players use one strategy.
    """
    repeated, budget = prepare_repeated(game, **options)
    cycle = [] if play is None else parse_outcomes(",".join(several(play)), repeated)
    return search.find(repeated, budget, Goal(tuple(cycle), symmetric, recovers), limit)
