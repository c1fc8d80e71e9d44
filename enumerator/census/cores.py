"""The cores of a two-player game at memory one, and the choices that each leaves to the other states.

A *core* is a matching with a map from it to itself: the play in the states that play can reach. It fixes every
value, so each other state picks its target in the matching independently of the rest. A set of targets is an
integer with one bit for each place in the matching.
"""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import lcm
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from enumerator.census.candidates import Matching
from enumerator.repeated.game import Integers, RepeatedGame

Exact = NDArray[np.object_]
"""Python's integers, which never overflow."""

# With payoffs scaled to [0, 1], a deviation's gain takes under 32 roundings of at most 2⁻⁵³ each.
_ROUNDING = 2.0**-46


class Walk(NamedTuple):
    """The distinct places that a map visits from one place, and the position at which their cycle begins."""

    places: tuple[int, ...]
    loop: int


class Maps:
    """Every map from `size` places to themselves. Maps share few walks, so values are computed by walk."""

    def __init__(self, size: int, discount: Fraction) -> None:
        self.targets = np.indices((size,) * size).reshape(size, -1)
        """`targets[place, map]`."""
        steps = [np.indices(self.targets.shape)[0]]
        for _ in range(size):
            steps.append(np.take_along_axis(self.targets, steps[-1], axis=0))
        shape = (size,) * len(steps)
        codes, numbers = np.unique(np.ravel_multi_index(steps, shape), return_inverse=True)
        self.walks = [_walk(places) for places in np.transpose(np.unravel_index(codes, shape)).tolist()]
        self.numbers = numbers.reshape(self.targets.shape)
        """`numbers[place, map]` is an index into `walks`."""
        self.starts = np.array([walk.places[0] for walk in self.walks])
        self.is_cycle = np.array([walk.loop == 0 and walk.places[0] == min(walk.places) for walk in self.walks])
        """True for one rotation of each cycle."""
        self.weights, self.scale = _weights(self.walks, size, discount)
        self.shares = (self.weights / self.scale).astype(float)


class Cores(NamedTuple):
    """Those of one matching that leave every state a target."""

    maps: Maps
    kept: Integers
    choices: NDArray[np.uint8]
    """`choices[core, state]` is the set of targets at which no deviation to that state gains or ties."""


@dataclass(frozen=True, eq=False)
class CoreFinder:
    repeated: RepeatedGame

    def of(self, matching: Matching) -> Cores:
        maps, size = self._maps[len(matching)], len(matching)
        kept = np.arange(size**size)
        for player in self.repeated.game.players:
            kept = kept[self._plausible(matching, maps.numbers[:, kept], player)]
        choices = np.full((len(kept), self.repeated.width), 2**size - 1, dtype=np.uint8)
        choices[:, matching] = 1 << maps.targets[:, kept].T
        for player in self.repeated.game.players:
            if len(kept):
                rivals = self._rivals[player][matching, :]
                choices[:, rivals] &= self._deterrents(matching, maps.numbers[:, kept].T, player)
                alive = choices.all(axis=1)
                kept, choices = kept[alive], choices[alive]
        return Cores(maps, kept, choices)

    def _plausible(self, matching: Matching, numbers: Integers, player: int) -> NDArray[np.bool_]:
        """False where a deviation gains, beyond the rounding error, even under the worst target. Most cores do."""
        maps, payoffs, discount = self._maps[len(matching)], self._floats[player], float(self._discount)
        values = maps.shares @ payoffs[list(matching)]
        temptation = payoffs[self._rivals[player][matching, :]].max(axis=1, initial=0)
        slack = values - (1 - discount) * temptation[maps.starts]
        return np.asarray(slack[numbers].min(axis=0) > discount * values[numbers].min(axis=0) - _ROUNDING)

    def _deterrents(self, matching: Matching, numbers: Integers, player: int) -> NDArray[np.uint8]:
        """By core, place and deviation from it: the targets that make the deviation lose, decided in integers."""
        maps, payoffs, (p, q) = self._maps[len(matching)], self._integers[player], self._discount.as_integer_ratio()
        used, walks = np.unique(numbers, return_inverse=True)
        values = maps.weights[used] @ payoffs[list(matching)]
        temptations = (q - p) * maps.scale * payoffs[self._rivals[player][matching, :]]
        # A target deters if δ times its value is below the slack. Ranks turn that into a test on small integers.
        slack = q * values[:, None] - temptations[maps.starts[used]]
        ladder, ranks = np.unique(p * values, return_inverse=True)
        ranks, cuts = ranks[walks], np.searchsorted(ladder, slack)[walks]
        deterrents = np.zeros(cuts.shape, dtype=np.uint8)
        for target in range(len(matching)):
            deterrents |= (ranks[:, target, None, None] < cuts).view(np.uint8) << target
        return deterrents

    @cached_property
    def _discount(self) -> Fraction:
        return self.repeated.game.fixed["delta"]

    @cached_property
    def _maps(self) -> dict[int, Maps]:
        return {size: Maps(size, self._discount) for size in range(1, min(self.repeated.game.shape) + 1)}

    @cached_property
    def _rivals(self) -> list[Integers]:
        """By player and outcome, the outcomes that the player can deviate to."""
        return [
            np.array(
                [[o for o in lines[player] if o != own] for own, lines in enumerate(self.repeated.deviations)], int
            )
            for player in self.repeated.game.players
        ]

    @cached_property
    def _integers(self) -> list[Exact]:
        return [np.array(own, dtype=object) for own in self.repeated.game.whole_payoffs("count")]

    @cached_property
    def _floats(self) -> list[NDArray[Any]]:
        return [(payoffs / max(1, payoffs.max())).astype(float) for payoffs in self._integers]


def _walk(steps: list[int]) -> Walk:
    places = tuple(dict.fromkeys(steps))
    return Walk(places, places.index(steps[len(places)]))


def _weights(walks: list[Walk], size: int, discount: Fraction) -> tuple[Exact, int]:
    """Each place's share in each walk's discounted average, as numerators over one denominator."""
    shares = {
        (length, loop): [
            (1 - discount) * discount**step / (1 if step < loop else 1 - discount ** (length - loop))
            for step in range(length)
        ]
        for length in range(1, size + 1)
        for loop in range(length)
    }
    scale = lcm(*(share.denominator for row in shares.values() for share in row))
    numerators = {shape: [int(share * scale) for share in row] for shape, row in shares.items()}
    weights = np.zeros((len(walks), size), dtype=object)
    for row, (places, loop) in zip(weights, walks, strict=True):
        row[list(places)] = numerators[len(places), loop]
    return weights, scale
