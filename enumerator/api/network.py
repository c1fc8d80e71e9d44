from collections.abc import Sequence
from pathlib import Path
from typing import Unpack, get_args

from enumerator.api.display import attach
from enumerator.api.options import RepeatedOptions, player_index, prepare_repeated, several, varying
from enumerator.errors import InputError, unknown
from enumerator.game.game import Game
from enumerator.game.ranges import parse_ranges
from enumerator.game.sources.load import Source
from enumerator.networks import network as dynamics
from enumerator.networks.basins import Moves
from enumerator.networks.graphs import check_mutual_graph, check_response_graph
from enumerator.render.views.network import NetworkGridView, NetworkView
from enumerator.render.writers.formats import check_figure_path
from enumerator.render.writers.graph_files import check_graph_path, save_graph

attach(dynamics.Network, NetworkView)
attach(dynamics.NetworkGrid, NetworkGridView)


def network(
    game: Source,
    *,
    moves: Moves = "simultaneous",
    first: int | None = None,
    vary: str | Sequence[str] = (),
    graph: str | Path | None = None,
    mutual_graph: str | Path | None = None,
    figure: str | Path | None = None,
    **options: Unpack[RepeatedOptions],
) -> dynamics.Network | dynamics.NetworkGrid:
    """Where best responses lead at a point: fixed points and limit cycles, each with its exact basin.

    `first`, counted from 1, opens alternating `moves`. With `vary`, as in `"delta=0.1:0.9:9"`, the result holds a
    network for each point of the grid. `graph` and `mutual_graph` are GraphML or DOT files to write.
    """
    check_figure_path(figure)
    if vary and (graph or mutual_graph):
        raise InputError("A graph file holds the network at one point. Drop --vary, and give the value in --at.")
    if vary:
        result: dynamics.Network | dynamics.NetworkGrid = _curve(game, vary, moves, first, options)
    else:
        result = _network(game, graph, mutual_graph, moves, first, options)
    if figure:
        from enumerator.render.figures.basins import basin_figure
        from enumerator.render.figures.canvas import save_figure

        save_figure(basin_figure(result), figure)
    return result


def opener(game: Game, moves: Moves, first: int | None) -> int:
    if moves not in get_args(Moves):
        raise unknown("kind of moves", moves, get_args(Moves))
    if first is not None and moves != "alternating":
        raise InputError("--first names who opens alternating moves. Add --moves alternating.")
    return player_index(1 if first is None else first, game)


def _network(
    game: Source,
    graph: str | Path | None,
    mutual_graph: str | Path | None,
    moves: Moves,
    first: int | None,
    options: RepeatedOptions,
) -> dynamics.Network:
    repeated, budget = prepare_repeated(game, **options)
    index = opener(repeated.game, moves, first)
    if graph:
        check_graph_path(Path(graph))
        check_response_graph(repeated)
    if mutual_graph:
        check_graph_path(Path(mutual_graph))
        check_mutual_graph(repeated, moves)
    result = dynamics.network(repeated, budget, moves, index)
    if graph:
        save_graph(result.to_networkx(), Path(graph))
    if mutual_graph:
        save_graph(result.to_networkx(mutual=True), Path(mutual_graph))
    return result


def _curve(
    game: Source, vary: str | Sequence[str], moves: Moves, first: int | None, options: RepeatedOptions
) -> dynamics.NetworkGrid:
    if len(several(vary)) > 1:
        raise InputError("`network` varies one parameter. Use `phase` for two.")
    repeated, budget = prepare_repeated(game, **varying(vary, options))
    (varied,) = parse_ranges(vary, repeated.game)
    return dynamics.curve(repeated, budget, varied.name, varied.grid(), moves, opener(repeated.game, moves, first))
