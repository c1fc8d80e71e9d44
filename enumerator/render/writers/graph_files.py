"""Graphs as GraphML and DOT files."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from enumerator.errors import InputError
from enumerator.files import replacing, write_text
from enumerator.render.document import printable
from enumerator.repeated.play.state_graph import Graph

_SUFFIXES = (".graphml", ".dot", ".gv")


def check_graph_path(path: Path) -> None:
    if path.suffix.lower() not in _SUFFIXES:
        raise InputError(f"Cannot tell a graph format from {path.name}. End it in {', '.join(_SUFFIXES)}.")


def save_graph(graph: Graph, path: Path) -> None:
    import networkx

    check_graph_path(path)
    # XML cannot hold control characters, and these are the only places for users' text.
    graph.name = printable(graph.name)
    for _, attributes in graph.nodes(data=True):
        if attributes.get("name"):
            attributes["name"] = printable(attributes["name"])
    if path.suffix.lower() == ".graphml":
        with replacing(path) as scratch:
            # Keys get numbers for ids, since the graph and its nodes both have a `name`.
            networkx.write_graphml(graph, scratch)
    else:
        write_text(path, "".join(f"{line}\n" for line in _dot_lines(graph)))


def _dot_lines(graph: Graph) -> Iterator[str]:
    """networkx writes DOT only through pydot or pygraphviz, and its pydot writer refuses names with a colon."""
    yield f"digraph {_quoted(graph.name)} {{"
    for node, attributes in graph.nodes(data=True):
        yield f"  {_quoted(node)} [{_attributes(attributes)}];"
    for source, target, attributes in graph.edges(data=True):
        look = {"style": "dashed"} if attributes["tied"] else {}
        if "player" in attributes:
            look["label"] = attributes["player"]
        yield f"  {_quoted(source)} -> {_quoted(target)} [{_attributes(attributes | look)}];"
    yield "}"


def _attributes(attributes: Mapping[str, object]) -> str:
    return ", ".join(f"{key}={_quoted(value)}" for key, value in attributes.items())


def _quoted(value: object) -> str:
    text = str(value).lower() if isinstance(value, bool) else str(value)
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
