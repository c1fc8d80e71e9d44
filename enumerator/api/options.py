"""The keyword options that the functions share, and the game and budget that they describe."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, TypedDict, TypeVar, Unpack

from enumerator import limits
from enumerator.algebra.polynomials import EPSILON
from enumerator.budget import Budget, Progress
from enumerator.errors import InputError
from enumerator.game.assumptions import Values
from enumerator.game.game import Game
from enumerator.game.sources.load import Source, load

if TYPE_CHECKING:
    from enumerator.repeated.game import Learner, RepeatedGame

_Item = TypeVar("_Item")


class GameOptions(TypedDict, total=False):
    assume: str | Iterable[str]
    at: Values
    actions: int | None
    timeout: float
    max_time: float
    jobs: int
    progress: Progress | None


class RepeatedOptions(GameOptions, total=False):
    memory: int
    explore: bool
    learner: Learner


def prepare(
    game: Source,
    settings: Sequence[str] = (),
    /,
    *,
    assume: str | Iterable[str] = (),
    at: Values = "",
    actions: int | None = None,
    timeout: float = limits.TIMEOUT,
    max_time: float = limits.MAX_TIME,
    jobs: int = 1,
    progress: Progress | None = None,
) -> tuple[Game, Budget]:
    """`settings` are the names, besides the game's own, that `at` may give."""
    budget = Budget(timeout, max_time, jobs, progress)
    return load(game, assume=assume, at=at, actions=actions, settings=settings), budget


def prepare_repeated(
    game: Source,
    settings: Sequence[str] = (),
    /,
    *,
    memory: int = 1,
    explore: bool = False,
    learner: Learner = "q",
    **options: Unpack[GameOptions],
) -> tuple[RepeatedGame, Budget]:
    from enumerator.repeated.game import repeat

    loaded, budget = prepare(game, settings, **options)
    return repeat(loaded, budget, memory, learner, explore), budget


def varying(vary: str | Sequence[str], options: RepeatedOptions) -> RepeatedOptions:
    """To vary ε is to explore."""
    named = {text.partition("=")[0].strip().lower() for text in several(vary)}
    return options | {"explore": True} if named & {EPSILON, "ε"} else options


def several(given: str | Sequence[_Item]) -> Sequence[str | _Item]:
    """An option that may be repeated also takes a single string."""
    return [given] if isinstance(given, str) else given


def player_index(number: int, game: Game) -> int:
    """Users count players from 1."""
    if number - 1 not in game.players:
        raise InputError(f"There is no player {number}. Players are numbered from 1 to {len(game.players)}.")
    return number - 1
