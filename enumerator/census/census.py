"""Every profile that is absorbing somewhere, with the exact conditions."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from enumerator import limits
from enumerator.census.candidates import check_size
from enumerator.census.sieve import ADVICE, Survivors, sieve, solve_each
from enumerator.errors import InputError, Undecided
from enumerator.networks.response_map import strict_plays
from enumerator.repeated.classes import is_symmetric
from enumerator.repeated.game import Integers, RepeatedGame
from enumerator.repeated.profiles import Domain, Profile, UndecidedProfile, classify, make_domain, write_profiles
from enumerator.smt.space import Region, Space, System


@dataclass(frozen=True)
class Census:
    repeated: RepeatedGame
    profiles: tuple[Profile, ...]
    """In the order of their strategies."""
    undecided: tuple[UndecidedProfile, ...]
    filters: tuple[str, ...] = ()

    @property
    def count(self) -> int:
        return len(self.profiles)

    @property
    def complete(self) -> bool:
        return not self.undecided


@dataclass(frozen=True)
class Absorbing:
    """The census before it is classified: row by row, each absorbing play and where it is absorbing."""

    plays: Integers
    domains: list[Domain]
    cores: list[int]
    undecided: tuple[UndecidedProfile, ...]


def census(repeated: RepeatedGame, space: Space, symmetric: bool = False, cooperative: bool = False) -> Census:
    """`symmetric` keeps only Sym profiles, and `cooperative` only CC ones."""
    if symmetric and not repeated.game.symmetric:
        raise InputError("This game is not symmetric, so its profiles have no symmetry class. Drop --symmetric.")
    if cooperative and repeated.cooperate is None:
        raise InputError("This game has no cooperative action. Set cooperate in its file, or drop --cc.")
    found = absorbing_plays(repeated, space, symmetric)
    profiles = classify(repeated, found.plays, found.domains, found.cores)
    kept = tuple(profile for profile in profiles if not cooperative or profile.cooperation)
    return Census(repeated, kept, found.undecided, ("Sym",) * symmetric + ("CC",) * cooperative)


def absorbing_plays(repeated: RepeatedGame, space: Space, symmetric: bool = False) -> Absorbing:
    survivors = surviving(repeated, space)
    plays = np.array(survivors.plays, dtype=repeated.actions.dtype).reshape(-1, repeated.states)
    rows = _in_strategy_order(repeated, plays)
    if symmetric:
        rows = rows[is_symmetric(repeated, plays[rows])]
    systems = {row: survivors.systems[row] for row in rows.tolist()}
    decoded = survivors.decoded()
    domains, reasons = _decide({bits: decoded[bits] for bits in systems.values()}, repeated, space)
    kept = [row for row, bits in systems.items() if bits in domains]
    left = [row for row, bits in systems.items() if bits in reasons]
    undecided = map(UndecidedProfile, write_profiles(repeated, plays[left]), (reasons[systems[row]] for row in left))
    return Absorbing(
        plays[kept],
        [domains[systems[row]] for row in kept],
        [survivors.cores[row] for row in kept],
        tuple(undecided),
    )


def surviving(repeated: RepeatedGame, space: Space) -> Survivors:
    """The candidates that no single inequality plainly rules out."""
    candidates = check_size(repeated)
    if repeated.memory and repeated.exploration.is_zero():
        return sieve(repeated, space)
    if repeated.memory and not space.names:
        plays = list(map(tuple, strict_plays(repeated, space.budget).tolist()))
        return Survivors(plays, systems=[0] * len(plays), cores=list(range(len(plays))))
    if repeated.memory and candidates > limits.EXPLORING_CANDIDATES:
        raise InputError(
            f"With exploration, {candidates:,} candidates are past the limit of {limits.EXPLORING_CANDIDATES} "
            "for free parameters. Fix the payoffs, delta and epsilon with --at, or use `check` for one profile."
        )
    return solve_each(repeated, space)


def _in_strategy_order(repeated: RepeatedGame, plays: Integers) -> Integers:
    digits = np.hstack([repeated.strategies(plays, player) for player in repeated.game.players])
    return np.lexsort(digits.T[::-1])


def _decide(
    systems: Mapping[int, System], repeated: RepeatedGame, space: Space
) -> tuple[dict[int, Domain], dict[int, str]]:
    """The domain of each system that has one, and the reason for each that is left open."""
    shared: dict[Region, Domain] = {}
    domains, reasons = {}, {}
    for key, answer in zip(systems, space.regions(list(systems.values()), ADVICE), strict=True):
        if isinstance(answer, Undecided):
            reasons[key] = str(answer)
        elif answer:
            if answer not in shared:
                shared[answer] = make_domain(answer, repeated.game, space)
            domains[key] = shared[answer]
    return domains, reasons
