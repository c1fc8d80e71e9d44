from pathlib import Path
from typing import Any, Literal, Unpack, get_args

from matplotlib.figure import Figure

from enumerator.api.network import opener
from enumerator.api.options import RepeatedOptions, prepare_repeated
from enumerator.budget import Budget
from enumerator.cells.regions import regions
from enumerator.errors import InputError, Undecided, excerpt, unknown
from enumerator.game.sources.load import Source
from enumerator.networks.basins import Moves
from enumerator.networks.response_map import tabulated
from enumerator.networks.responses import Responses, responses
from enumerator.render.figures import graphs
from enumerator.render.figures.automaton import automaton_figure
from enumerator.render.figures.canvas import save_figure
from enumerator.render.writers.formats import check_figure_path
from enumerator.repeated.game import RepeatedGame
from enumerator.repeated.notation.policies import read_policy
from enumerator.repeated.notation.strategies import assign

Kind = Literal["edges", "degrees", "region", "states", "automaton"]


def draw(
    kind: Kind,
    game: Source,
    *more: Any,
    moves: Moves = "simultaneous",
    first: int | None = None,
    greedy: bool = False,
    output: str | Path | None = None,
    **options: Unpack[RepeatedOptions],
) -> Figure:
    """A graph as a matplotlib figure, which is also written to `output` if that is given.

    - `draw("edges", game)`: every edge that the best-response network can have.
    - `draw("degrees", game, ...)`: that graph's in-degree distribution, for one game or several.
    - `draw("region", game, number)`: the two networks in a cell of `regions`, under `moves`.
    - `draw("states", game, strategy, ...)`: where a profile's play goes from each state.
    - `draw("automaton", game, strategy, ...)`: the smallest automaton that plays a profile.

    `greedy` says that a strategy's rows are Q-values, even if they add up to 1.
    """
    if kind not in get_args(Kind):
        raise unknown("figure", kind, get_args(Kind))
    if kind != "region" and (moves != "simultaneous" or first is not None):
        raise InputError("--moves and --first apply only to `draw region`.")
    if greedy and kind not in ("states", "automaton"):
        raise InputError("--greedy applies only to `draw states` and `draw automaton`.")
    check_figure_path(output)
    if kind == "edges":
        figure = _edges(game, more, options)
    elif kind == "degrees":
        figure = graphs.degrees_figure([_possible_edges(*prepare_repeated(g, **options)) for g in (game, *more)])
    elif kind == "region":
        figure = _region(game, more, moves, first, options)
    else:
        repeated, _ = prepare_repeated(game, **options)
        assigned = assign(more, repeated.game.players)
        profile = [read_policy(given, repeated, player, greedy=greedy) for given, player in assigned]
        figure = (graphs.states_figure if kind == "states" else automaton_figure)(repeated, profile)
    if output:
        save_figure(figure, output)
    return figure


def _possible_edges(repeated: RepeatedGame, budget: Budget) -> Responses:
    table = responses(repeated, repeated.space(budget))
    if table.undecided:
        raise Undecided(table.undecided[0].reason)
    return table


def _edges(game: Source, more: tuple[object, ...], options: RepeatedOptions) -> Figure:
    if more:
        raise InputError(f"`draw edges` takes one game, but also got '{excerpt(str(more[0]))}'.")
    repeated, budget = prepare_repeated(game, **options)
    graphs.check_edges_drawable(repeated)
    return graphs.edges_figure(_possible_edges(repeated, budget))


def _region(
    game: Source, more: tuple[object, ...], moves: Moves, first: int | None, options: RepeatedOptions
) -> Figure:
    if len(more) != 1:
        raise InputError("`draw region` takes a game and one number from `regions`, as in `draw region pd 12`.")
    repeated, budget = prepare_repeated(game, **options)
    index = opener(repeated.game, moves, first)
    graphs.check_networks_drawable(repeated)
    found = regions(repeated, repeated.space(budget), "network")
    if found.undecided:
        raise Undecided(found.undecided[0])
    cells = {str(cell.number): cell for cell in found.cells}
    if (cell := cells.get(str(more[0]))) is None:
        raise unknown("region", str(more[0]), cells)
    network = tabulated(repeated, [(e.player, e.opponents, e.response, e.tied) for e in cell.edges])
    return graphs.networks_figure(network, moves, index, f", region {cell.number}")
