"""The play that follows one forced deviation."""

from dataclasses import dataclass
from typing import NamedTuple

from enumerator.algebra.quantities import Quantity, quantity
from enumerator.errors import InputError
from enumerator.game.game import RATES
from enumerator.repeated.cycles import walk
from enumerator.repeated.game import Play, RepeatedGame
from enumerator.repeated.q_values import Deviation, QTable


class Forced(NamedTuple):
    player: int
    action: int | None = None
    """By default, the other action that pays most in that round."""


@dataclass(frozen=True)
class Punishment:
    player: int
    action: int
    outcomes: tuple[int, ...]
    """The deviation, and then the play until it has gone once round a cycle."""
    settles_after: int
    """The number of those outcomes before the cycle."""
    returns: bool
    """Whether it is the cycle that play would have reached anyway."""
    gain: Quantity


def punishment(repeated: RepeatedGame, play: Play, state: int, forced: Forced, table: QTable) -> Punishment:
    player, intended = forced.player, play[state]
    action = _most_tempting(repeated, intended, player) if forced.action is None else forced.action
    outcome = repeated.deviations[intended][player][action]
    states, entry = walk(repeated, play, repeated.successor(state, outcome))
    own = repeated.game.outcomes[intended][player]
    gain = Deviation(player, state, action, table[state][own], table[state][action]).gain(repeated)
    return Punishment(
        player,
        action,
        (outcome, *(play[s] for s in states)),
        entry + 1,
        states[-1] in walk(repeated, play, state)[0],
        quantity(gain, numeric=not repeated.game.free(RATES)),
    )


def _most_tempting(repeated: RepeatedGame, intended: int, player: int) -> int:
    others = {a: outcome for a, outcome in enumerate(repeated.deviations[intended][player]) if outcome != intended}
    if not others:
        raise InputError(f"Player {player + 1} has only one action, and so cannot deviate. Change --deviator.")
    if len(others) == 1:
        return min(others)
    payoffs = repeated.game.numeric_payoffs("Without --deviate-to, --deviate")
    return max(others, key=lambda action: payoffs[others[action]][player])
