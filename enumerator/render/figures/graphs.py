"""The figures that are graphs: possible edges, the two networks, and a profile's states."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from math import prod

import networkx
import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from enumerator import limits
from enumerator.algebra.polynomials import EPSILON
from enumerator.errors import InputError, excerpt, magnitude
from enumerator.game.game import RATES
from enumerator.markov.orbits import orbits
from enumerator.networks.basins import Moves, basins, mutual_map
from enumerator.networks.response_map import ResponseMap, check_map_size, read_number, responders, strategy_counts
from enumerator.networks.responses import Responses
from enumerator.render.document import printable
from enumerator.render.figures.canvas import new_figure
from enumerator.render.figures.drawing import Arrow, Component, Key, Kind, Node, Panel, graph_figure
from enumerator.render.figures.layout import on_grid, radial
from enumerator.render.phrases import Namer, model_words, short
from enumerator.render.views.network import profile_name
from enumerator.render.writers.formulas import to_unicode
from enumerator.repeated.game import RepeatedGame, Strategy
from enumerator.repeated.notation.strategies import write_strategy

_TITLE = 70
_LABELLED_NODES = 36
_KEY: Key = {"fixed": "Absorbing", "weak": "Weak fixed point", "cycle": "On a limit cycle", "dashed": "Tied"}
_HATCHES = ("", "////", "....", "xxxx")


def _check_size(count: int, things: str, limit: int = limits.DRAWN_NODES) -> None:
    if count > limit:
        raise InputError(
            f"This graph has {magnitude(count)} {things}, and a drawing can show {limit}. Lower --memory, or "
            "export a network with `network --graph`."
        )


def check_networks_drawable(repeated: RepeatedGame) -> None:
    check_map_size(repeated)
    _check_size(prod(strategy_counts(repeated)), "profiles")


def networks_figure(responses: ResponseMap, moves: Moves = "simultaneous", first: int = 0, place: str = "") -> Figure:
    """The best-response network, which needs two players, above the mutual one. `place` follows the game's name."""
    subject = game_title(responses.repeated) + place
    mutual = _mutual_panel(responses, moves, first)
    if len(responses.counts) > 2:
        return graph_figure([replace(mutual, title=f"{subject}. {mutual.title}")])
    return graph_figure([_response_panel(responses, subject), mutual])


def states_figure(repeated: RepeatedGame, profile: Sequence[Strategy]) -> Figure:
    """Where play goes from each state, in player 1's view, when nobody explores."""
    _check_size(repeated.states, "states")
    if not repeated.environment.deterministic:
        raise InputError("This graph needs each outcome to decide the next state. `check` gives random play's shares.")
    # A line for each round, or for each player in a single round of long labels.
    breaks = ": |," if repeated.memory > 1 else ": |/"
    labels = [re.sub(breaks, "\n", plain(label)) for label in repeated.layout.names]
    images = [repeated.successor(state, outcome) for state, outcome in enumerate(repeated.play(profile))]
    subject = profile_name(list(map(write_strategy, profile, repeated.most_actions)), Namer(repeated))
    nodes, pieces = _map_parts(images, labels, [False] * len(images), lambda _cycle, _size: "")
    arrows = list(map(Arrow, range(len(images)), images))
    return graph_figure(
        [
            Panel(
                f"Play under {plain(subject)}",
                nodes,
                arrows,
                pieces,
                {"fixed": "Repeats itself", "cycle": "On a cycle"},
            )
        ]
    )


def edges_figure(table: Responses) -> Figure:
    """Every edge that some parameters give, with a panel for each player unless the game is symmetric."""
    repeated, panels = table.repeated, []
    for player in responders(repeated):
        edges = [edge for edge in table.edges if edge.player == player]
        ends = [
            (read_number(repeated, 1 - player, e.opponents[0]), read_number(repeated, player, e.response))
            for e in edges
        ]
        options = Counter(source for source, _ in set(ends))
        arrows = [Arrow(source, target, options[source] > 1) for source, target in sorted(set(ends))]
        symmetric = repeated.symmetric
        nodes = [Node(str(n), "fixed" if symmetric and (n, n) in ends else "plain") for n in range(len(options))]
        pieces = [
            Component(on_grid(sorted(part), [edge for edge in ends if edge[0] in part], 0.56))
            for part in networkx.connected_components(networkx.Graph(ends))
        ]
        whose = "" if symmetric else f" of player {player + 1}"
        title = f"{game_title(repeated)}: possible best responses{whose}"
        panels.append(
            Panel(title, nodes, arrows, pieces, {"fixed": "Can answer itself", "dashed": "For some parameters"})
        )
    return graph_figure(panels, 4.8)


def check_edges_drawable(repeated: RepeatedGame) -> None:
    counts = strategy_counts(repeated)
    if len(counts) != 2 or counts[0] != counts[1]:
        raise InputError("This graph needs two players with the same number of actions. Use `responses` for a table.")
    _check_size(counts[0], "strategies", limits.DRAWN_STRATEGIES)


def in_degrees(table: Responses) -> Counter[int]:
    """How many strategies have each in-degree in the graph of all possible edges."""
    edges = {(edge.player, edge.opponents, edge.response) for edge in table.edges}
    degrees = Counter(Counter((player, response) for player, _, response in edges).values())
    degrees[0] = sum(strategy_counts(table.repeated)[p] for p in responders(table.repeated)) - degrees.total()
    return Counter(dict(sorted(degrees.items())))


def degrees_figure(tables: Sequence[Responses]) -> Figure:
    with new_figure(5.0, 3.0) as figure:
        axes, width = figure.subplots(), 0.84 / len(tables)
        for index, table in enumerate(tables):
            degrees = in_degrees(table)
            places = np.array(list(degrees)) + (index + 0.5) * width - 0.42
            name, hatch = plain(table.repeated.game.name), _HATCHES[index % len(_HATCHES)]
            axes.bar(places, list(degrees.values()), width, label=name, hatch=hatch, edgecolor="white", linewidth=0)
        axes.xaxis.set_major_locator(MaxNLocator(20, integer=True))
        axes.yaxis.set_major_locator(MaxNLocator(integer=True))
        axes.set(xlabel="In-degree among all possible edges", ylabel="Strategies")
        axes.set_xlim(left=-0.6)
        axes.spines[["top", "right"]].set_visible(False)
        figure.legend(loc="outside upper center", ncols=2)
    return figure


def _response_panel(responses: ResponseMap, subject: str) -> Panel:
    repeated, (rows, columns) = responses.repeated, responses.counts
    if repeated.symmetric:
        images, tied, labels = responses.responses[0], responses.tied[0], list(map(str, range(rows)))
    else:
        images = np.concatenate([responses.responses[1] + rows, responses.responses[0]])
        tied = np.concatenate(responses.tied[::-1])
        labels = [f"{player}:{number}" for player, count in ((1, rows), (2, columns)) for number in range(count)]
    names = Namer(repeated).names[0]

    def caption(cycle: list[int], _size: int) -> str:
        digits = responses.write(0, np.array(cycle)) if repeated.symmetric else []
        return "\n".join(f"{n} = {plain(names[d])}" for n, d in zip(cycle, digits, strict=False) if d in names)

    # Two strategies that answer each other make an absorbing pair.
    nodes, pieces = _map_parts(images.tolist(), labels, tied.tolist(), caption, longest_fixed=2)
    arrows = list(map(Arrow, range(len(images)), images.tolist(), tied.tolist()))
    return Panel(f"{subject}: best responses", nodes, arrows, pieces, _KEY)


def _mutual_panel(responses: ResponseMap, moves: Moves, first: int) -> Panel:
    images, namer = mutual_map(responses, moves, first).tolist(), Namer(responses.repeated)
    profiles = responses.write_profiles(np.arange(len(images)))
    weak = {point.strategies for point in basins(responses, moves, first).weak}

    def caption(cycle: list[int], size: int) -> str:
        name = profile_name(profiles[cycle[0]], namer)
        return f"{plain(name)}\n{size}" if len(cycle) == 1 and not re.search("[0-9 ]", name) else str(size)

    nodes, pieces = _map_parts(images, list(map(str, range(len(images)))), [p in weak for p in profiles], caption)
    turns = f" in turn, player {first + 1} first" if moves == "alternating" else ""
    title = f"Mutual best responses{turns}, with each basin out of {len(images)}"
    return Panel(title, nodes, list(map(Arrow, range(len(images)), images)), pieces, _KEY)


def _map_parts(
    images: list[int],
    labels: Sequence[str],
    tied: Sequence[bool],
    caption: Callable[[list[int], int], str],
    longest_fixed: int = 1,
) -> tuple[list[Node], list[Component]]:
    """The nodes and components of a map. In a large one, only the nodes on cycles have labels."""
    found = orbits(np.array(images))
    cycles = [found.points[cycle].tolist() for cycle in found.cycles()]
    nodes = [Node(label if len(images) <= _LABELLED_NODES else "") for label in labels]
    for cycle in cycles:
        kind: Kind = "cycle" if len(cycle) > longest_fixed else "weak" if any(tied[n] for n in cycle) else "fixed"
        for point in cycle:
            nodes[point] = Node(labels[point], kind)
    radii = [node.radius for node in nodes]
    layouts = [radial(cycle, images, radii) for cycle in cycles]
    return nodes, [Component(at, caption(cycle, len(at))) for cycle, at in zip(cycles, layouts, strict=True)]


def game_title(repeated: RepeatedGame) -> str:
    """The game's name, with its fixed parameters where there is room."""
    fixed = sorted(repeated.game.fixed.items(), key=lambda item: item[0] in RATES)
    values = ", ".join(to_unicode(f"{name} = {short(value)}") for name, value in fixed if name != EPSILON or value)
    name = ", ".join([plain(repeated.game.name), *model_words(repeated)])
    return f"{name} at {values}" if values and len(name + values) <= _TITLE else name


def plain(text: str) -> str:
    return excerpt(printable(text), 40)
