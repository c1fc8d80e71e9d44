"""One player's exact best response at a point, or in the patient limit."""

from enumerator.repeated.game import Play, RepeatedGame
from enumerator.repeated.q_values import QTable, q_values, representatives, situations


def best_response(repeated: RepeatedGame, play: Play, player: int) -> tuple[list[int], QTable]:
    """The play once the player best-responds, and its Q-values. The lowest-numbered action wins a tie.

    Policy iteration, starting from the player's own part of `play`.
    """
    by_state, states = situations(repeated, play, player), representatives(repeated, play, player)
    while True:
        table = q_values(repeated, play, player)
        best = {situation: table.best(state)[0] for situation, state in states.items()}
        improved = [repeated.choices(s, outcome, player)[best[by_state[s]]] for s, outcome in enumerate(play)]
        if improved == list(play):
            return improved, table
        play = improved
