"""The play that follows one forced deviation."""

from dataclasses import dataclass
from typing import NamedTuple, cast

from enumerator.algebra.polynomials import symbols, value_of
from enumerator.algebra.quantities import Quantity, quantity
from enumerator.errors import InputError
from enumerator.game.game import RATES
from enumerator.repeated.environments.mixtures import MixedPlay, is_mixed
from enumerator.repeated.game import Play, RepeatedGame
from enumerator.repeated.play.cycles import walk
from enumerator.repeated.process import expected
from enumerator.repeated.values.q_values import Deviation, QTable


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


def punishment(repeated: RepeatedGame, intended: MixedPlay, start: int, forced: Forced, table: QTable) -> Punishment:
    """The deviation comes in the first state from `start` in which the player has a choice."""
    if is_mixed(intended) or not repeated.environment.deterministic:
        cause = "a player mixes" if is_mixed(intended) else "this game's transitions are random"
        raise InputError(f"--deviate follows one path, but {cause}. Drop it: the Q-values give every deviation's gain.")
    if repeated.environment.within_round:
        raise InputError(
            "--deviate follows whole rounds, and not a tree's moves. Drop it: the Q-values give every gain."
        )
    play = cast(Play, intended)
    player, on_path = forced.player, walk(repeated, play, start)[0]
    state = next((state for state in on_path if repeated.environment.shapes[state, player] > 1), None)
    if state is None:
        raise InputError(f"Player {player + 1} has only one action, and so cannot deviate. Change --deviator.")
    action = _action(repeated, state, play[state], forced)
    outcome = repeated.choices(state, play[state], player)[action]
    states, entry = walk(repeated, play, repeated.successor(state, outcome))
    gain = Deviation(player, state, action, table.kept(state), table[state][action]).gain(repeated)
    moves = [(state, outcome), *((later, play[later]) for later in states)]
    rounds = [repeated.environment.subgame(at).rounds[played] for at, played in moves]
    return Punishment(
        player,
        rounds[0][player],
        tuple(map(repeated.game.index, rounds)),
        entry + 1,
        states[-1] in on_path,
        quantity(gain, numeric=not repeated.game.free(RATES)),
    )


def _action(repeated: RepeatedGame, state: int, intended: int, forced: Forced) -> int:
    """As a place among the actions that the state offers."""
    player, subgame = forced.player, repeated.environment.subgame(state)
    if forced.action is not None:
        if (label := repeated.game.actions[player][forced.action]) not in subgame.actions[player]:
            raise InputError(
                f"Player {player + 1} cannot take {label} in {repeated.layout.names[state]}. Change --start."
            )
        return subgame.actions[player].index(label)
    choices = enumerate(repeated.choices(state, intended, player))
    rewards = {a: expected(subgame.lotteries[outcome], player).reward for a, outcome in choices if outcome != intended}
    if len(rewards) == 1:
        return min(rewards)
    names = {name for reward in rewards.values() for name in symbols(reward)}
    repeated.game.require_fixed(names, "Without --deviate-to, --deviate")
    return max(rewards, key=lambda action: value_of(rewards[action]))
