from pathlib import Path
from typing import Unpack, get_args

from enumerator.api.display import attach
from enumerator.api.options import RepeatedOptions, player_index, prepare_repeated
from enumerator.errors import InputError, unknown
from enumerator.game.sources.load import Source
from enumerator.render.views.check import CheckView
from enumerator.render.writers.formats import check_figure_path
from enumerator.repeated.checking import check as single
from enumerator.repeated.checking.punishment import Forced
from enumerator.repeated.notation.policies import Policy, read_mixed_policy
from enumerator.repeated.notation.policy_tables import StateOrder
from enumerator.repeated.notation.states import parse_action, parse_state
from enumerator.repeated.notation.strategies import assign

attach(single.Check, CheckView)


def check(
    game: Source,
    *strategies: Policy,
    start: str | None = None,
    state_order: StateOrder = "own",
    greedy: bool = False,
    deviate: bool = False,
    deviator: int | None = None,
    deviate_to: str | None = None,
    figure: str | Path | None = None,
    **options: Unpack[RepeatedOptions],
) -> single.Check:
    """One profile's Q-values, conditions, violations, stationary distribution and verdicts.

    Give one strategy for each player, or one for all: a name, digits, an array, or a file with a policy or Q-table.
    A mixed strategy is text such as `"P(C|*C)=1, P(C|*D)=1/3"`, or a table whose rows add up to 1; `greedy` says
    that such rows are Q-values instead.
    `start` picks the path to judge; by default every cycle is. `deviate` forces `deviator`, counted from 1, to
    take `deviate_to` once, and `figure` plots what follows.
    """
    check_figure_path(figure)
    if state_order not in get_args(StateOrder):
        raise unknown("state order", state_order, get_args(StateOrder))
    repeated, budget = prepare_repeated(game, **options)
    assigned = assign(strategies, repeated.game.players)
    profile = [read_mixed_policy(given, repeated, player, state_order, greedy) for given, player in assigned]
    forced = None
    if deviate or deviator is not None or deviate_to is not None:
        player = player_index(1 if deviator is None else deviator, repeated.game)
        forced = Forced(player, None if deviate_to is None else parse_action(str(deviate_to), repeated, player))
    elif figure:
        raise InputError("--figure plots the play after a deviation. Add --deviate, or use `draw` for a state graph.")
    first = None if start is None else parse_state(start, repeated)
    result = single.check(repeated, repeated.space(budget), profile, first, forced)
    if figure:
        from enumerator.render.figures.canvas import save_figure
        from enumerator.render.figures.punishment import punishment_figure

        save_figure(punishment_figure(result), figure)
    return result
