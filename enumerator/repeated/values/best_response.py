"""One player's exact best response at a point, or in the patient limit."""

from collections.abc import Sequence

from enumerator.repeated.environments.mixtures import MixedPlay, alternatives
from enumerator.repeated.game import RepeatedGame
from enumerator.repeated.values.q_values import QTable, q_values, situations


def best_response(
    repeated: RepeatedGame, play: MixedPlay, player: int, states: Sequence[int] | None = None
) -> tuple[MixedPlay, QTable]:
    """The play once the player best-responds, and its Q-values. The lowest-numbered action wins a tie.

    Policy iteration, starting from the player's own part of `play`. It changes only `states`, by default all.
    """
    changing, by_state = range(len(play)) if states is None else states, situations(repeated, play, player)
    one_for_each = {by_state[state]: state for state in changing}
    options = {
        situation: alternatives(repeated.environment.subgame(state), play[state], player)
        for situation, state in one_for_each.items()
    }
    while True:
        table, improved = q_values(repeated, play, player), list(play)
        best = {situation: options[situation][table.best(state)[0]] for situation, state in one_for_each.items()}
        for state in changing:
            improved[state] = best[by_state[state]]
        if improved == list(play):
            return improved, table
        play = improved
