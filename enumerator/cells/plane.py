"""The two axes of a phase diagram, and the game on the plane that they span."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from enumerator.algebra.conditions import Condition
from enumerator.algebra.polynomials import DELTA, symbols, variable
from enumerator.budget import Budget
from enumerator.errors import InputError
from enumerator.game.assumptions import fix, restrict
from enumerator.game.expressions import Assumption, resolve_name
from enumerator.game.game import RATES, Game
from enumerator.game.ranges import Range, parse_range
from enumerator.game.rates import with_names
from enumerator.game.states import require_one_state
from enumerator.geometry.polygons import Sheet
from enumerator.repeated.game import RepeatedGame

STRENGTHS = ("Dg", "Dr")
"""The dilemma strengths (T − R)/(R − P) and (P − S)/(R − P)."""

# Ticks are floats.
_DRAWN_SIZE = 10**100
_DRAWN_DETAIL = 10**12


@dataclass(frozen=True)
class Plane:
    repeated: RepeatedGame
    """Only the axes and any slider are free, and its assumptions include their ranges."""
    axes: tuple[Range, ...]


def plane(repeated: RepeatedGame, vary: Sequence[str], budget: Budget, slider: str | None = None) -> Plane:
    """`vary` has up to two of NAME or NAME=LOW:HIGH. The other axes are the parameters that stay free.

    A `slider` stays free as well, without being an axis.
    """
    game, named = repeated.game, named_axes(repeated.game, vary)
    ranges = {r.name: r for r in (parse_range(text, _known(game)) for text in vary if "=" in text)}
    if len(named) > 2 or len(set(named)) < len(named):
        raise InputError(f"A phase diagram has two different axes, but --vary names {', '.join(named)}.")
    if game.settings or set(named) - set(game.ring.names()):
        game = _in_strengths(repeated)
    if taken := [name for name in named if name not in _free(game, slider)]:
        if sources := symbols(game.parameter(taken[0])):
            raise InputError(f"{taken[0]} cannot be an axis, since an equation gives it. Vary {' or '.join(sources)}.")
        raise InputError(f"{taken[0]} cannot be an axis, since its value is fixed. Take it out of --at or --assume.")
    game = _normalised(game, named, len(_free(game, slider)) - 2, budget)
    names = _axis_names([*named, *_free(game, slider)])
    try:
        game = restrict(game, [f"{r.low} < {r.name} < {r.high}" for r in ranges.values()])
    except InputError as error:
        raise InputError(f"The slice is empty. {error}") from None
    return Plane(replace(repeated, game=game), _axes(game, names, ranges))


def named_axes(game: Game, vary: Sequence[str]) -> list[str]:
    return [resolve_name(text.partition("=")[0], _known(game)) for text in vary]


def _known(game: Game) -> list[str]:
    return list(dict.fromkeys([*game.ring.names(), *STRENGTHS]))


def _free(game: Game, slider: str | None) -> list[str]:
    return [name for name in game.free(RATES) if name != slider and not (game.patient and name == DELTA)]


def _normalised(game: Game, axes: Sequence[str], surplus: int, budget: Budget) -> Game:
    """With the highest payoff 1 and the lowest 0, if those are spare parameters and there are too many."""
    space, spare = game.space(budget), [name for name in game.parameters if name not in axes]
    payoffs = {str(payoff): payoff for row in game.payoffs for payoff in row}
    values = {
        name: Fraction(sign > 0)
        for name in spare
        for sign in (1, -1)
        if name in payoffs and all(space.sign(sign * (payoffs[name] - p)) in (0, 1) for p in payoffs.values())
    }
    if not 0 < len(values) <= surplus:
        return game
    try:
        return restrict(game, at=values)
    except InputError as error:
        raise InputError(
            f"The slice is empty once the highest payoff is 1 and the lowest 0. Give {' and '.join(values)} other "
            f"values with --at. {error}"
        ) from None


def _axis_names(free: Sequence[str]) -> list[str]:
    names = list(dict.fromkeys(free))
    if len(names) < 2:
        left = f"only {names[0]} is" if names else "no parameter is"
        raise InputError(f"A phase diagram needs two free parameters, but {left} free. Fix fewer, or use `regions`.")
    if len(names) > 2:
        example = ",".join(f"{name}=…" for name in names[2:])
        raise InputError(f'A phase diagram has two axes, but {", ".join(names)} are free. Add --at "{example}".')
    return names


def _axes(game: Game, names: Sequence[str], ranges: dict[str, Range]) -> tuple[Range, ...]:
    linear = [a.condition for a in game.constraints(RATES) if a.condition.linear]
    sheet = Sheet(names, [condition for condition in linear if set(symbols(condition.polynomial)) <= set(names)])
    if sheet.polygon() is None:
        raise InputError("The slice is empty: the assumptions leave it no area. Loosen them, or use `regions`.")
    spans = dict(zip(names, sheet.spans(), strict=True))
    if unbounded := [name for name, span in spans.items() if span is None]:
        raise InputError(
            f"The assumptions do not bound {' or '.join(unbounded)}, so the diagram needs a range. Add "
            + " ".join(f"--vary {name}=LOW:HIGH" for name in unbounded)
            + "."
        )
    axes = tuple(ranges.get(name) or Range(name, *span) for name, span in spans.items() if span)
    for axis in axes:
        size = max(abs(axis.low), abs(axis.high))
        if not (size * _DRAWN_SIZE > 1 and size < _DRAWN_SIZE and size < (axis.high - axis.low) * _DRAWN_DETAIL):
            raise InputError(f"The range of {axis.name} is too large, small or narrow to mark on an axis. Rescale it.")
    return axes


def _in_strengths(repeated: RepeatedGame) -> Game:
    """The game with R = 1, P = 0, T = 1 + Dg and S = −Dr."""
    game, cooperate = repeated.game, repeated.cooperate
    require_one_state(game, "A diagram in Dg and Dr")
    if not (game.shape == (2, 2) and game.symmetric and repeated.linear and cooperate and len(set(cooperate)) == 1):
        raise InputError("Dg and Dr need a symmetric 2×2 game with linear payoffs and a cooperative action.")
    # Equations are solved for their last parameter, so the strengths come first and stay free.
    game = with_names(game, [*RATES, *STRENGTHS, *game.ring.names()])
    c, d = cooperate[0], 1 - cooperate[0]
    t, r, p, s = (game.payoffs[game.index(outcome)][0] for outcome in ((d, c), (c, c), (d, d), (c, d)))
    gain, risk = (variable(game.ring, name) for name in STRENGTHS)
    equations = {"R = 1": r - 1, "P = 0": p, "T = 1 + Dg": t - 1 - gain, "S = -Dr": s + risk}
    added = [Assumption(Condition(zero, "="), text, text) for text, zero in equations.items()]
    if any(symbols(payoff) for payoff in (t, r, p, s)):
        return restrict(fix(replace(game, settings={}), {}, added), at=game.settings)
    raise InputError("Dg and Dr replace the payoffs, which must be free. Take the payoffs out of --at.")
