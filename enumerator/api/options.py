"""The keyword options that the functions share, and the game and budget that they describe."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, TypedDict, TypeVar, Unpack

from enumerator import limits
from enumerator.algebra.polynomials import DELTA
from enumerator.budget import Budget, Progress
from enumerator.errors import InputError
from enumerator.game.assumptions import Values
from enumerator.game.game import Game
from enumerator.game.sources.load import ErrorRate, Source, Unequal, load
from enumerator.game.states import require_one_state

if TYPE_CHECKING:
    from enumerator.repeated.game import Learner, RepeatedGame, View

_Item = TypeVar("_Item")


class GameOptions(TypedDict, total=False):
    assume: str | Iterable[str]
    at: Values
    actions: int | None
    players: int | None
    timeout: float
    max_time: float
    jobs: int
    progress: Progress | None


class RepeatedOptions(GameOptions, total=False):
    memory: int | str | Sequence[int] | None
    explore: bool
    learner: Learner
    weak: bool
    turns: bool
    view: View
    unequal: Unequal
    error: ErrorRate


def prepare(game: Source, settings: Sequence[str] = (), /, **options: Unpack[GameOptions]) -> tuple[Game, Budget]:
    """For a command on one payoff table. `settings` are the names, besides the game's own, that `at` may give."""
    loaded, budget = _prepare(game, settings, False, None, **options)
    require_one_state(loaded, "This command")
    return loaded, budget


def prepare_repeated(
    game: Source,
    settings: Sequence[str] = (),
    /,
    *,
    memory: int | str | Sequence[int] | None = None,
    explore: bool = False,
    learner: Learner = "q",
    weak: bool = False,
    turns: bool = False,
    view: View = "joint",
    unequal: Unequal = False,
    error: ErrorRate = None,
    **options: Unpack[GameOptions],
) -> tuple[RepeatedGame, Budget]:
    from enumerator.repeated.repeat import repeat

    loaded, budget = _prepare(game, settings, unequal, error, **options)
    return repeat(loaded, budget, memory, learner, explore, weak=weak, turns=turns, view=view), budget


def _prepare(
    game: Source,
    settings: Sequence[str],
    unequal: Unequal,
    error: ErrorRate,
    /,
    *,
    assume: str | Iterable[str] = (),
    at: Values = "",
    actions: int | None = None,
    players: int | None = None,
    timeout: float = limits.TIMEOUT,
    max_time: float = limits.MAX_TIME,
    jobs: int = 1,
    progress: Progress | None = None,
) -> tuple[Game, Budget]:
    budget = Budget(timeout, max_time, jobs, progress)
    loaded = load(
        game, assume=assume, at=at, actions=actions, players=players, unequal=unequal, error=error, settings=settings
    )
    return loaded, budget


def varying(vary: str | Sequence[str], options: RepeatedOptions) -> RepeatedOptions:
    """To vary ε is to explore, and to vary one player's rate gives each its own."""
    named = [text.partition("=")[0].strip().lower() for text in several(vary)]
    if any(re.fullmatch("(epsilon|ε)[0-9]*", name) for name in named):
        options = options | {"explore": True}
    own = [name for name in named if name[-1:].isdigit()]
    given = options.get("unequal", False)
    return options | {"unequal": [*([DELTA] * given if isinstance(given, bool) else given), *own]}


def several(given: str | Sequence[_Item]) -> Sequence[str | _Item]:
    """An option that may be repeated also takes a single string."""
    return [given] if isinstance(given, str) else given


def player_index(number: int, game: Game) -> int:
    """Users count players from 1."""
    if number - 1 not in game.players:
        raise InputError(f"There is no player {number}. Players are numbered from 1 to {len(game.players)}.")
    return number - 1
