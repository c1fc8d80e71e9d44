"""A profile's smallest automaton as a graph."""

import re
from collections.abc import Sequence

import networkx
from matplotlib.figure import Figure

from enumerator import limits
from enumerator.errors import InputError
from enumerator.render.figures.drawing import Arrow, Component, Key, Kind, Node, Panel, graph_figure
from enumerator.render.figures.graphs import plain
from enumerator.render.figures.layout import on_grid
from enumerator.render.phrases import Namer
from enumerator.render.views.network import profile_name
from enumerator.repeated.game import RepeatedGame, Strategy
from enumerator.repeated.notation.strategies import write_strategy
from enumerator.repeated.notation.words.automaton import Mode, smallest_automaton
from enumerator.repeated.notation.words.cover import cover
from enumerator.repeated.notation.words.patterns import Patterns

_LISTED_PATTERNS = 2
_ARROW = 0.75  # inches, besides its label
_KEY: Key = {"fixed": "Repeats itself", "cycle": "On a cycle", "dashed": "Only after a deviation"}


def automaton_figure(repeated: RepeatedGame, profile: Sequence[Strategy]) -> Figure:
    """A node says what the players do, and an arrow which outcomes lead on to the next node."""
    modes = smallest_automaton(repeated, repeated.play(profile))
    if len(modes) > limits.DRAWN_MODES:
        raise InputError(
            f"This profile's smallest automaton has {len(modes):,} states, and a drawing can show "
            f"{limits.DRAWN_MODES}. `draw states` shows its play without deviations."
        )
    intended = networkx.DiGraph([(index, mode.successors[mode.outcome]) for index, mode in enumerate(modes)])
    kinds: dict[int, Kind] = {
        index: "fixed" if len(cycle) == 1 else "cycle" for cycle in networkx.simple_cycles(intended) for index in cycle
    }
    nodes = [Node(_played(repeated, mode), kinds.get(index, "plain")) for index, mode in enumerate(modes)]
    arrows = [arrow for index, mode in enumerate(modes) for arrow in _arrows(repeated, index, mode)]
    widest_label = max(Node(arrow.label).radius for arrow in arrows)
    spacing = 2 * max(node.radius for node in nodes) + 2 * widest_label + _ARROW
    places = on_grid(range(len(modes)), [(arrow.source, arrow.target) for arrow in arrows], spacing)
    subject = profile_name(list(map(write_strategy, profile, repeated.most_actions)), Namer(repeated))
    caption = "A node is the outcome intended, an arrow the one seen.\nPlayer 1's action is first, and * is any."
    title = f"The smallest automaton of {plain(subject)}"
    return graph_figure([Panel(title, nodes, arrows, [Component(places, caption)], _KEY)])


def _played(repeated: RepeatedGame, mode: Mode) -> str:
    state = mode.states[0]
    turn = f"{repeated.layout.stages[repeated.layout.positions[state].stage]}: " if repeated.turns else ""
    return re.sub("/|: ", "\n", plain(turn + repeated.play_label(state, mode.outcome)))


def _arrows(repeated: RepeatedGame, source: int, mode: Mode) -> list[Arrow]:
    """One to each next mode. The longest label, if it is too long to list, reads `else`."""
    rounds = repeated.environment.subgame(mode.states[0]).rounds
    outcomes = Patterns(list(map(repeated.layout.round_label, rounds)))
    labels = {}
    for target in dict.fromkeys(mode.successors):
        leading = sum(1 << outcome for outcome, after in enumerate(mode.successors) if after == target)
        labels[target] = [plain(outcomes.write(pattern)) for pattern in cover(outcomes, leading).patterns]
    longest = max(labels, key=lambda target: len(labels[target]))
    if len(labels[longest]) > _LISTED_PATTERNS:
        labels[longest] = ["else"]
    return [Arrow(source, t, t != mode.successors[mode.outcome], "\n".join(own)) for t, own in labels.items()]
