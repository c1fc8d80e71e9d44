"""Making a repeated game from a game and the options that a user gives."""

from collections.abc import Sequence
from fractions import Fraction
from typing import get_args

from enumerator import limits
from enumerator.algebra.polynomials import EPSILON
from enumerator.budget import Budget
from enumerator.errors import InputError, excerpt, unknown
from enumerator.game.assumptions import fix
from enumerator.game.cooperation import cooperative_outcome
from enumerator.game.game import Game
from enumerator.game.sequential import SequentialGame, is_simultaneous, unfolded
from enumerator.game.states import StochasticGame
from enumerator.repeated.game import Learner, RepeatedGame, View

Memory = int | str | Sequence[int]
"""One for all players, or one for each: `(2, 1)` or `"2,1"`."""


def repeat(
    game: Game,
    budget: Budget,
    memory: Memory | None = None,
    learner: Learner = "q",
    explore: bool = False,
    *,
    weak: bool = False,
    turns: bool = False,
    view: View = "joint",
) -> RepeatedGame:
    """The game repeated for ever. ε is 0 unless the game fixes it or `explore` keeps it free.

    The memory is 1 by default, and 0 in a game with states.
    """
    if learner not in get_args(Learner):
        raise unknown("learner", learner, get_args(Learner))
    memories = _memories(game, memory)
    turns = turns or game.turns
    if turns:
        _check_turns(game, view)
    elif game.tree and max(memories) and not is_simultaneous(game.tree):
        if view != "joint":
            raise InputError(
                "A repeated tree remembers its leaves, which no --view divides among the players. Drop it."
            )
        game = unfolded(game, game.tree, budget)
    else:
        _check_size(game, max(memories))
    if not explore:
        game = _without_exploration(game)
    unequal = memories if len(set(memories)) > 1 else ()
    cooperate = game.cooperate if isinstance(game, SequentialGame) else cooperative_outcome(game, budget)
    repeated = RepeatedGame(game, max(memories), learner, cooperate, weak, turns, view, unequal)
    _check_view(repeated)
    return repeated


def _memories(game: Game, memory: Memory | None) -> tuple[int, ...]:
    players = len(game.players)
    if memory is None:
        return (0 if isinstance(game, StochasticGame) else 1,) * players
    typed = memory if isinstance(memory, Sequence) and not isinstance(memory, str) else str(memory).split(",")
    try:
        memories = tuple(int(str(own)) for own in typed)
    except ValueError:
        raise InputError(f"--memory takes whole numbers, as in 2 or 2,1, but it is '{excerpt(str(memory))}'.") from None
    if len(memories) not in (1, players):
        raise InputError(f"--memory gives {len(memories)} numbers for {players} players. Give one, or one for each.")
    if min(memories) < 0:
        raise InputError(f"--memory must be 0 or more, but it is {min(memories)}.")
    if max(memories) > limits.STATES.bit_length():
        raise InputError(
            f"Memory {max(memories)} gives too many states: the limit is {limits.STATES:,}. Lower --memory."
        )
    return memories * (players // len(memories))


def _check_size(game: Game, memory: int) -> None:
    if not isinstance(game, StochasticGame) and (width := len(game.outcomes)) ** memory > limits.STATES:
        raise InputError(
            f"Memory {memory} gives {width}^{memory} states, and the limit is {limits.STATES:,}. Lower --memory; "
            "`check` and `find` reach further than the commands that list profiles."
        )


def _check_turns(game: Game, view: View) -> None:
    if isinstance(game, StochasticGame):
        raise InputError(
            "--turns needs a game with one payoff table, but this one has states. Drop it, and give each turn a state "
            "in which the waiting player has one action."
        )
    if game.tree:
        raise InputError("A tree has its own order of moves. Drop --turns, or `export` the normal form and use that.")
    if len(game.players) != 2:
        raise InputError(f"--turns is for two players, but this game has {len(game.players)}. Drop --turns.")
    if view != "joint":
        raise InputError(
            "--view cannot be combined with moves in turn. Drop it: --memory 1 sees only the rival's move."
        )


def _check_view(repeated: RepeatedGame) -> None:
    if repeated.view not in get_args(View):
        raise unknown("view", repeated.view, get_args(View))
    if repeated.view != "joint" and not repeated.memory:
        raise InputError("--view says what is seen of each remembered round, but the memory is 0. Add --memory 1.")
    if repeated.view == "count" and repeated.cooperate is None:
        raise InputError("--view count needs a cooperative action to count. Set cooperate in the game file.")


def _without_exploration(game: Game) -> Game:
    unset = [name for name in dict.fromkeys(game.rate_names(EPSILON)) if name not in game.bound]
    if assumed := [name for name in unset if name in game.free()]:
        raise InputError(f"An assumption uses {assumed[0]}, which is 0 by default. Add --explore to keep it free.")
    return fix(game, dict.fromkeys(unset, Fraction(0))) if unset else game
