"""What a refusal can offer instead."""

from enumerator import limits
from enumerator.repeated.game import RepeatedGame

FIX_PARAMETERS = "Fix some parameters with --at, order them with --assume, or raise --max-time."

_COUNTED_MOVES = 7**4  # seven actions each at memory one
_NOISY_STATES = 16


def further_commands(repeated: RepeatedGame) -> str:
    """The end of a refusal's advice: those of `count` and `find` that are likely to answer in this game."""
    moves = repeated.states * repeated.environment.width
    if (repeated.noisy and repeated.states > _NOISY_STATES) or moves > limits.SEARCHED_MOVES:
        return ""
    countable = moves <= _COUNTED_MOVES and repeated.states <= 64
    return ", `count` to count the absorbing profiles at a point" * countable + " and `find` to search at a point"
