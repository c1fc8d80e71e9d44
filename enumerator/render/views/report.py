"""The explorer page: one HTML file that needs nothing else. Its script only ever writes text into the page."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined
from matplotlib.colors import to_hex

from enumerator.cells.explorer import Explorer, Frame
from enumerator.cells.phase import LABELLED_CELLS
from enumerator.cells.regions import Cell as Region
from enumerator.cells.regions import Regions
from enumerator.geometry.decomposition import Floats
from enumerator.markov.orbits import orbits
from enumerator.render import phrases
from enumerator.render.document import Cell, Document, Line, Math, Table, lines, percent
from enumerator.render.figures.layout import pack, radial
from enumerator.render.figures.phase import tints
from enumerator.render.figures.placement import place_labels
from enumerator.render.views.absorbing import CensusView
from enumerator.render.views.regions import LabelWriter, RegionsView
from enumerator.render.views.responses import ResponsesView
from enumerator.render.writers.formulas import to_unicode

_ALL_ROWS = 10**9
_SIDE = 1000  # of the diagram, in the page's drawing units
_NODE_RADIUS, _NODE_ROOM, _GRAPH_WIDTH = 0.17, 0.38, 5.0  # in inches, as the layout takes them


def to_page(explorer: Explorer) -> str:
    repeated, found = explorer.census.repeated, explorer.regions
    data = {
        "sections": _sections(explorer),
        "cells": _cells(found) if found else [],
        "frames": [_frame(frame) for frame in explorer.frames if frame.shapes],
    }
    environment = Environment(loader=PackageLoader("enumerator.render"), autoescape=True, undefined=StrictUndefined)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    return environment.get_template("report.html").render(
        title=_text(repeated.game.name),
        facts=[(label, _text(value)) for label, value in phrases.repeated_facts(repeated)],
        complete=explorer.complete,
        omitted=explorer.omitted,
        data=data,
    )


def _sections(explorer: Explorer) -> list[dict[str, Any]]:
    profiles = explorer.census.profiles
    when = cache(lambda domain: ", ".join(map(_text, phrases.conditions(domain.conditions))))
    filters: dict[str, Sequence[Cell]] = {
        "Symmetry": [profile.symmetry or "" for profile in profiles],
        "Behaviour": [phrases.behaviour_class(profile.cooperation) or "" for profile in profiles],
        "Memory used": [str(profile.memory) for profile in profiles],
        "Conditions": [when(profile.domain) for profile in profiles],
    }
    sections = [_section(CensusView(explorer.census, "none").document(_ALL_ROWS), filters)]
    if explorer.responses:
        edges = explorer.responses.edges
        filters = {"Player": [str(e.player + 1) for e in edges], "Conditions": [when(e.domain) for e in edges]}
        sections.append(_section(ResponsesView(explorer.responses).document(_ALL_ROWS), filters))
    if explorer.regions:
        filters = {"Absorbing": [str(cell.label.equilibria) for cell in explorer.regions.cells]}
        sections.append(_section(RegionsView(explorer.regions).document(_ALL_ROWS), filters))
    return sections


def _section(document: Document, filters: Mapping[str, Sequence[Cell]]) -> dict[str, Any]:
    """`filters` has a value for each row of the one table without a title."""
    return {
        "title": _text(document.title).rpartition(": ")[2],
        "tables": [_table(table, {} if table.title else filters) for table in document.tables],
        "notes": list(map(_text, document.notes)),
    }


def _table(table: Table, filters: Mapping[str, Sequence[Cell]]) -> dict[str, Any]:
    return {
        "title": _text(table.title),
        "columns": list(map(_column, table.columns, zip(*table.rows, strict=True))),
        "filters": [column for column in map(_column, filters, filters.values()) if len(column["values"]) > 1],
    }


def _column(name: Line, cells: Sequence[Cell]) -> dict[str, Any]:
    """Each distinct cell is stored once, which keeps a table of 66,000 rows to a few megabytes."""
    distinct: dict[tuple[Line, ...], int] = {}
    rows = [distinct.setdefault(tuple(c) if isinstance(c, list) else (c,), len(distinct)) for c in cells]
    return {"name": _text(name), "values": [_text(list(cell)) for cell in distinct], "rows": rows}


def _cells(found: Regions) -> list[dict[str, Any]]:
    view, sets = RegionsView(found), sorted({cell.label[:2] for cell in found.cells})
    colours = dict(zip(sets, map(to_hex, tints([count for count, _ in sets])), strict=True))
    return [
        {
            "number": cell.number,
            "colour": colours[cell.label[:2]],
            "conditions": _text(view.conditions(cell) or "this point"),
            "witness": _text(phrases.point(cell.witness)),
            "basins": [[_text(name), str(share), percent(share)] for name, share in view.basins(cell)],
            "edges": [_text(view.writer.edge(edge)) for edge in cell.edges],
            "graph": _graph(cell, view.writer) if len(found.repeated.game.shape) == 2 else None,
        }
        for cell in found.cells
    ]


def _graph(cell: Region, writer: LabelWriter) -> dict[str, Any]:
    """Each strategy points to its best response. In a symmetric game the players share their nodes."""
    shared, edges = writer.labels.repeated.game.symmetric, cell.edges
    nodes = {(0 if shared else 1 - edge.player, edge.opponents[0]): index for index, edge in enumerate(edges)}
    images = [nodes[edge.player, edge.response] for edge in edges]
    found = orbits(np.array(images))
    parts = [radial(found.points[c].tolist(), images, [_NODE_RADIUS] * len(images)) for c in found.cycles()]
    lows, highs = (
        [complex(end(p.real for p in part.values()), end(p.imag for p in part.values())) for part in parts]
        for end in (min, max)
    )
    margin = complex(_NODE_ROOM, _NODE_ROOM)
    corners, size = pack([high - low + 2 * margin for low, high in zip(lows, highs, strict=True)], _GRAPH_WIDTH)
    spots = {
        node: corner + margin + complex(place.real - low.real, high.imag - place.imag)
        for part, corner, low, high in zip(parts, corners, lows, highs, strict=True)
        for node, place in part.items()
    }
    absorbing = {(0 if shared else p, digits) for profile in cell.absorbing for p, digits in enumerate(profile)}
    return {
        "size": _hundredths(size),
        "nodes": [
            {
                "digits": digits,
                "name": _text(writer.namer.names[player].get(digits, "")),
                "player": player + 1,
                "at": _hundredths(spots[index]),
                "to": images[index],
                "tied": edges[index].tied,
                "absorbing": (player, digits) in absorbing,
            }
            for (player, digits), index in nodes.items()
        ],
    }


def _frame(frame: Frame) -> dict[str, Any]:
    shapes = frame.shapes
    area = sum(shape.area for shape in shapes.values())
    marks = place_labels(list(shapes.values())) if len(shapes) <= LABELLED_CELLS else []
    return {
        "delta": None if frame.delta is None else float(frame.delta),
        "at": _text(dict(phrases.game_facts(frame.plane.repeated.game)).get("At", "")),
        "axes": [[to_unicode(axis.name), float(axis.low), float(axis.high)] for axis in frame.plane.axes],
        "shapes": [
            {
                "number": number,
                "share": percent(shape.area / area),
                "fill": "".join(f"{_path(tile)}Z" for tile in shape.tiles),
                "outline": "".join(map(_path, shape.outline)),
            }
            for number, shape in shapes.items()
        ],
        "labels": [[list(shapes)[index], *_drawn(np.array(ends))] for index, *ends in marks],
    }


def _drawn(points: Floats) -> list[list[int]]:
    return list(np.rint(_SIDE * np.column_stack([points[:, 0], 1 - points[:, 1]])).astype(int).tolist())


def _path(points: Floats) -> str:
    return "M" + " ".join(dict.fromkeys(f"{x},{y}" for x, y in _drawn(points)))


def _hundredths(point: complex) -> tuple[int, int]:
    return round(100 * point.real), round(100 * point.imag)


def _text(cell: Cell) -> str:
    return "\n".join("".join(to_unicode(p.text) if isinstance(p, Math) else p for p in line) for line in lines(cell))
