"""Each learner's exploitation factor τ and learning rate α, from the names that users give them.

`tau`, `temperature` and `alpha` serve every player who has no setting of their own, such as `tau2`.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING

from enumerator import limits
from enumerator.errors import InputError

if TYPE_CHECKING:  # the command line reads `SETTINGS` before it imports anything slow
    from enumerator.game.game import Game
    from enumerator.game.ranges import Range

TAU, TEMPERATURE, ALPHA = "tau", "temperature", "alpha"
_SHARED = (TAU, TEMPERATURE, ALPHA)
SETTINGS = (*_SHARED, *(f"{name}{k}" for k in range(1, limits.PLAYERS + 1) for name in _SHARED))


@dataclass(frozen=True)
class Setting:
    """A number times a power of each varied parameter."""

    factor: Fraction
    powers: tuple[int, ...]
    least: Fraction
    greatest: Fraction


def exploitation(game: Game, ranges: Sequence[Range]) -> list[Setting]:
    """Each player's τ, which is one over their temperature."""
    given, found = _given(game, ranges, (TAU, TEMPERATURE)), []
    for name, setting in given.items():
        if name.startswith(TAU) and setting.least < 0:
            raise InputError(
                f"{name} must be 0 or more, but it is {setting.least}. A larger tau means less exploration."
            )
        if name.startswith(TEMPERATURE) and setting.least <= 0:
            raise InputError(f"{name} is 1/tau and must be positive, but it is {setting.least}. Try 0.01.")
    for player, own in enumerate(_assigned(game, given, (TAU, TEMPERATURE))):
        if own is None:
            wanted = f"{TAU}{player + 1}" if given else TAU
            other = f"or vary it with --vary {wanted}=LOW:HIGH" if ranges else "or --replicator for the plain equation"
            raise InputError(f'The learning dynamics needs a number for {wanted}. Add --at "{wanted}=…", {other}.')
        found.append(_inverse(given[own]) if own.startswith(TEMPERATURE) else given[own])
    return found


def learning_rates(game: Game, ranges: Sequence[Range]) -> list[Setting]:
    """Each player's α, which is 1 unless it is given."""
    given = _given(game, ranges, (ALPHA,))
    for name, setting in given.items():
        if setting.least <= 0:
            raise InputError(f"{name} is the learning rate and must be positive, but it is {setting.least}.")
    default = _fixed(Fraction(1), ranges)
    rates = [given[name] if name else default for name in _assigned(game, given, (ALPHA,))]
    if len(set(rates)) == 1 and any(rates[0].powers):
        raise InputError(
            "Varying alpha cannot change the portrait. Vary tau or a payoff parameter, or one player's alpha1."
        )
    if max(rate.greatest for rate in rates) > limits.RATE_RATIO * min(rate.least for rate in rates):
        raise InputError(
            f"One learning rate is over {limits.RATE_RATIO:,} times another, which is the limit. "
            "A player who is given none has the rate 1."
        )
    return rates


def refuse_exploration(game: Game) -> None:
    if given := _given(game, (), (TAU, TEMPERATURE)):
        raise InputError(f"The plain replicator equation has no {next(iter(given))}. Drop it, or drop --replicator.")


def require_unequal(game: Game, ranges: Sequence[Range] = ()) -> None:
    if not _given(game, ranges, _SHARED).keys() - set(_SHARED):
        raise InputError('--unequal needs a setting for one player at least, as in --at "tau1=2,tau2=3".')


def is_setting(game: Game, name: str) -> bool:
    """A name that the payoffs use is theirs."""
    return name in SETTINGS and name not in game.ring.names()


def _given(game: Game, ranges: Sequence[Range], stems: Sequence[str]) -> dict[str, Setting]:
    given = {name: _fixed(value, ranges) for name, value in game.settings.items()}
    for varied in ranges:
        powers = tuple(int(other is varied) for other in ranges)
        given[varied.name] = Setting(Fraction(1), powers, varied.low, varied.high)
    return {name: own for name, own in given.items() if is_setting(game, name) and name.startswith(tuple(stems))}


def _assigned(game: Game, given: dict[str, Setting], stems: Sequence[str]) -> list[str | None]:
    """The name that sets each player's value. No name may go unused."""
    assigned: list[str | None] = []
    for player in game.players:
        own, shared = ([stem + end for stem in stems if stem + end in given] for end in (str(player + 1), ""))
        if len(rivals := own or shared) > 1:
            raise InputError(f"{rivals[0]} and {rivals[1]} set the same thing, since temperature is 1/tau. Keep one.")
        assigned.append(rivals[0] if rivals else None)
    for name in (name for name in given if name not in assigned):
        cause = "every player has their own" if name in stems else f"the game has {len(game.players)} players"
        raise InputError(f"{name} applies to nobody, because {cause}. Drop it.")
    return assigned


def _fixed(value: Fraction, ranges: Sequence[Range]) -> Setting:
    return Setting(value, (0,) * len(ranges), value, value)


def _inverse(setting: Setting) -> Setting:
    powers = tuple(-power for power in setting.powers)
    return Setting(1 / setting.factor, powers, 1 / setting.greatest, 1 / setting.least)
