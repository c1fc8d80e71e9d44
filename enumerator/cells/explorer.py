"""Everything that the explorer page shows."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction

from enumerator.algebra.conditions import Condition
from enumerator.algebra.polynomials import DELTA
from enumerator.budget import Budget
from enumerator.cells.labels import SMALL_STATES, has_networks, is_small
from enumerator.cells.plane import Plane, named_axes, plane
from enumerator.cells.region_column import CensusWithRegions, ResponsesWithRegions, region_numbers
from enumerator.cells.regions import Regions, regions
from enumerator.cells.shapes import Shape, shapes
from enumerator.census.census import Census, census
from enumerator.census.goal import Filter
from enumerator.census.sustain import Sustainable, sustain
from enumerator.errors import InputError, Undecided
from enumerator.game.game import RATES
from enumerator.networks.responses import Responses, responses
from enumerator.repeated.game import RepeatedGame
from enumerator.smt.space import Space

_STRAIGHT_STEPS, _CURVED_STEPS = 100, 20  # of the slider; curves take far more room in the page


@dataclass(frozen=True)
class Frame:
    """The phase diagram at one position of the slider."""

    delta: Fraction | None
    """None if δ has no slider, being fixed or an axis."""
    plane: Plane
    shapes: dict[int, Shape]
    """By the number of the cell."""


@dataclass(frozen=True, repr=False)
class Explorer:
    census: Census
    responses: Responses | None = None
    regions: Regions | None = None
    frames: tuple[Frame, ...] = ()
    omitted: str = ""
    """Why there is no phase diagram."""
    sustainable: Sustainable | None = None
    """None if no time was left for it."""

    @property
    def complete(self) -> bool:
        parts = (self.census, self.responses, self.regions, self.sustainable)
        return self.sustainable is not None and all(part is None or part.complete for part in parts)


def explorer(repeated: RepeatedGame, vary: Sequence[str], budget: Budget) -> Explorer:
    space = repeated.space(budget)
    found = _profiles_and_cells(repeated, vary, space)
    with suppress(InputError, Undecided):  # the same search has just succeeded, so only time can be short
        return replace(found, sustainable=sustain(repeated, space, Filter()))
    return found


def _profiles_and_cells(repeated: RepeatedGame, vary: Sequence[str], space: Space) -> Explorer:
    budget = space.budget
    small = is_small(repeated)
    if vary and not small:
        raise InputError(f"Drop --vary: this page has no phase diagram. {_left_to_phase(repeated, budget)}")
    planes, omitted = _planes(repeated, vary, budget) if small else ({}, _left_to_phase(repeated, budget))
    found = census(repeated, space)
    edges = responses(repeated, space) if has_networks(repeated) else None
    if not small or not edges:
        return Explorer(found, edges, omitted=omitted)
    try:
        cells = regions(repeated, space, "network")
    except InputError as refusal:
        return Explorer(found, edges, omitted=str(refusal))
    if not cells.cells:
        return Explorer(found, edges, cells, omitted="The regions are undecided.")
    frames = (_frame(delta, planes[delta], cells, budget) for delta in budget.track("Drawing frames", planes))
    drawn = tuple(frame for frame in frames if frame.shapes)
    points = {cell.number: cell.witness for cell in cells.cells}
    return Explorer(
        CensusWithRegions(
            **vars(found), regions=region_numbers((profile.domain for profile in found.profiles), points)
        ),
        ResponsesWithRegions(**vars(edges), regions=region_numbers((edge.domain for edge in edges.edges), points)),
        cells,
        drawn,
        "" if drawn else omitted or "The assumptions leave no area at any δ that it would show. Fix δ with --at.",
    )


def _left_to_phase(repeated: RepeatedGame, budget: Budget) -> str:
    if repeated.states > SMALL_STATES:
        cause = f"It has one only for games of up to {SMALL_STATES} states, such as 2×2 games at memory one."
    else:
        cause = "Its regions need the whole best-response network, which is not found for this game and its options."
    try:
        x, y = plane(repeated, (), budget).axes
    except InputError:
        return f"{cause} `enumerator phase` draws other diagrams, over two bounded parameters."
    return f"{cause} For this game's, over {x.name} and {y.name}, run `enumerator phase`."


def _planes(repeated: RepeatedGame, vary: Sequence[str], budget: Budget) -> tuple[dict[Fraction | None, Plane], str]:
    """One for each position of the slider, or else a single one, or else the reason for none."""
    if repeated.game.patient and not vary:
        return {}, "It does not draw the limit δ → 1. Leave δ free for a slider."
    reasons = []
    free, named = repeated.game.free(RATES), named_axes(repeated.game, vary)
    can_slide = DELTA in free and len(free) > 2 and DELTA not in named
    for slider in [DELTA, None] if can_slide else [None]:
        try:
            found = plane(repeated, vary, budget, slider)
        except InputError as error:
            reasons.append(error)
            continue
        if found.repeated.game.ring != repeated.game.ring:
            raise InputError("The page's axes are the game's own parameters. `phase` draws Dg and Dr.")
        return dict(_positions(found)) if slider else {None: found}, ""
    if vary:
        raise reasons[0]
    return {}, str(reasons[0])


def _positions(whole: Plane) -> list[tuple[Fraction, Plane]]:
    straight = whole.repeated.numeric_noise and whole.repeated.linear
    steps, found = _STRAIGHT_STEPS if straight else _CURVED_STEPS, []
    for delta in (Fraction(step, steps) for step in range(1, steps)):
        with suppress(InputError):  # the assumptions exclude this value
            found.append((delta, replace(whole, repeated=whole.repeated.at({DELTA: delta}))))
    return found


def _frame(delta: Fraction | None, plane: Plane, found: Regions, budget: Budget) -> Frame:
    game = plane.repeated.game
    cells = [[Condition(game.reduce(wall.polynomial)) for wall in cell.pieces[0]] for cell in found.cells]
    drawn = shapes(cells, [assumption.condition for assumption in game.constraints(RATES)], plane.axes, budget)
    return Frame(delta, plane, {found.cells[inside[0]].number: drawn[inside] for inside in sorted(drawn) if inside})
