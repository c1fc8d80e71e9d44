"""The explorer page: one HTML file that needs nothing else. Its script only ever writes text into the page."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined
from matplotlib.colors import to_hex

from enumerator.cells.explorer import Explorer, Frame
from enumerator.cells.phase import LABELLED_CELLS
from enumerator.cells.regions import Cell as Region
from enumerator.cells.regions import Regions
from enumerator.census.census import Census
from enumerator.census.sustain import Sustainable
from enumerator.geometry.decomposition import Floats
from enumerator.markov.orbits import orbits
from enumerator.networks.responses import Responses
from enumerator.render import phrases
from enumerator.render.document import Cell, Document, Line, Math, Table, lines, percent
from enumerator.render.figures.layout import pack, radial
from enumerator.render.figures.phase import tints
from enumerator.render.figures.placement import place_labels
from enumerator.render.glossary import CLASSES
from enumerator.render.views.absorbing import CensusView
from enumerator.render.views.regions import LabelWriter, RegionsView, piece_lines
from enumerator.render.views.report_key import page_key
from enumerator.render.views.responses import ResponsesView
from enumerator.render.views.sustain import SustainView
from enumerator.render.writers.formulas import to_unicode
from enumerator.repeated.game import RepeatedGame
from enumerator.repeated.profiles import Domain

_ALL_ROWS = 10**9
_SIDE = 1000  # of the diagram, in the page's drawing units
_NODE_RADIUS, _NODE_ROOM, _GRAPH_WIDTH = 0.17, 0.38, 5.0  # in inches, as the layout takes them

_Columns = Mapping[str, Sequence[Cell]]


@dataclass(frozen=True)
class _Section:
    """A result's tables. The other fields have a value for each row of the one table without a title."""

    name: str
    """In the page's address."""
    document: Document
    filters: _Columns = field(default_factory=dict)
    seats: _Columns = field(default_factory=dict)
    """The strategy in each role, which lets a search take a pair in order."""
    hidden: _Columns = field(default_factory=dict)
    """What a search also finds: conditions and classes that the table puts in other words."""


def to_page(explorer: Explorer) -> str:
    repeated, found = explorer.census.repeated, explorer.regions
    sections = _sections(explorer)
    data = {
        "sections": list(map(_section, sections)),
        "cells": _cells(found) if found else [],
        "frames": list(map(_frame, explorer.frames)),
        **_search_words(repeated),
    }
    key = page_key(repeated, (section.document for section in sections))
    facts = [fact for fact in phrases.repeated_facts(repeated) if fact[0] != "Payoffs" or not key["payoffs"]]
    environment = Environment(loader=PackageLoader("enumerator.render"), autoescape=True, undefined=StrictUndefined)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    return environment.get_template("report.html").render(
        title=_text(repeated.game.name),
        facts=[(label, _text(value)) for label, value in facts],
        key=key,
        complete=explorer.complete,
        omitted=explorer.omitted,
        data=data,
    )


def _sections(explorer: Explorer) -> list[_Section]:
    """In the page's order. Any view's document can be one, and gets a search, pages and a place in the address."""
    return [
        _plays(explorer.sustainable),
        _profiles(explorer.census),
        *([_edges(explorer.responses)] if explorer.responses else []),
        *([_regions(explorer.regions)] if explorer.regions else []),
    ]


def _plays(found: Sustainable | None) -> _Section:
    if found is None:
        return _Section("plays", Document("What can be sustained", notes=["No time was left. Raise --max-time."]))
    return _Section("plays", SustainView(found, folded=False).document(_ALL_ROWS))


def _profiles(census: Census) -> _Section:
    profiles, namer, when = census.profiles, phrases.Namer(census.repeated), cache(_when)
    behaviours = [phrases.behaviour_class(profile.cooperation) or "" for profile in profiles]
    filters = {
        "Symmetry": [profile.symmetry or "" for profile in profiles],
        "Behaviour": ["full CC" if behaviour == "CC" else behaviour for behaviour in behaviours],
        "Memory used": [str(profile.memory) for profile in profiles],
        "Conditions": [when(profile.domain) for profile in profiles],
    }
    seats = {
        f"player {player + 1}": [_seat(namer, profile.strategies[player], player) for profile in profiles]
        for player in census.repeated.game.players
    }
    hidden = {"Class": filters["Behaviour"]}
    return _Section("profiles", CensusView(census, "none").document(_ALL_ROWS), filters, seats, hidden)


def _edges(responses: Responses) -> _Section:
    edges, namer, when = responses.edges, phrases.Namer(responses.repeated), cache(_when)
    filters = {"Player": [str(e.player + 1) for e in edges], "Conditions": [when(e.domain) for e in edges]}
    seats = {
        "the opponent": [_seat(namer, e.opponents[0], int(e.player == 0)) for e in edges],
        "the response": [_seat(namer, e.response, e.player) for e in edges],
    }
    two_players = len(responses.repeated.game.shape) == 2
    return _Section("edges", ResponsesView(responses).document(_ALL_ROWS), filters, seats if two_players else {})


def _regions(found: Regions) -> _Section:
    filters = {"Absorbing": [str(cell.label.equilibria) for cell in found.cells]}
    hidden = {"Conditions": [piece_lines(cell.pieces) for cell in found.cells]}
    return _Section("regions", RegionsView(found).document(_ALL_ROWS), filters, hidden=hidden)


def _when(domain: Domain) -> str:
    return ", ".join(map(_text, phrases.conditions(domain.conditions)))


def _seat(namer: phrases.Namer, digits: str, player: int) -> str:
    return f"{digits} {namer.names[player].get(digits, '')}"


def _search_words(repeated: RepeatedGame) -> dict[str, Any]:
    """What the page's search needs in order to tell conditions, strategies and classes apart."""
    game = repeated.game
    letters = [label.lower() for label in game.actions[0]]
    spellable = len(set(game.actions)) == 1 and len(set(letters)) == len(letters) and all(map(str.isalpha, letters))
    return {
        "parameters": game.ring.names(),
        "places": [len(repeated.state_labels(player)) for player in game.players],
        "letters": letters if spellable else [],
        "names": sorted({name.lower() for own in phrases.Namer(repeated).names for name in own.values()}),
        "classes": ["full", "partial", *(name.lower() for name in CLASSES)],
    }


def _section(section: _Section) -> dict[str, Any]:
    tables = [
        _table(table, _Section(f"{section.name}{number}", section.document) if table.title else section)
        for number, table in enumerate(section.document.tables, start=1)
    ]
    return {
        "title": _text(section.document.title).rpartition(": ")[2],
        "tables": tables,
        "notes": list(map(_text, section.document.notes)),
    }


def _table(table: Table, section: _Section) -> dict[str, Any]:
    filters, seats, hidden = (
        [_column(name, cells) for name, cells in columns.items()]
        for columns in (section.filters, section.seats, section.hidden)
    )
    assert all(len(column["rows"]) == len(table.rows) for column in (*filters, *seats, *hidden))
    return {
        "id": section.name,
        "title": _text(table.title),
        "columns": list(map(_column, table.columns, zip(*table.rows, strict=True))),
        "filters": [column for column in filters if len(column["values"]) > 1],
        "seats": seats,
        "hidden": hidden,
        "key": list(map(_text, table.key)),
    }


def _column(name: Line, cells: Sequence[Cell]) -> dict[str, Any]:
    """Each distinct cell and line is stored once, which keeps a table of 66,000 rows to a few megabytes."""
    distinct: dict[tuple[Line, ...], int] = {}
    rows = [distinct.setdefault(tuple(c) if isinstance(c, list) else (c,), len(distinct)) for c in cells]
    known: dict[Line, int] = {}
    values = [[known.setdefault(line, len(known)) for line in cell] for cell in distinct]
    return {
        "name": _text(name),
        "lines": list(map(_text, known)),
        "formulas": list(map(_formulas, known)),
        "values": values,
        "rows": rows,
    }


def _formulas(line: Line) -> list[str]:
    """Its comparisons, without the decimal that may follow one."""
    pieces = line if isinstance(line, tuple) else (line,)
    formulas = (piece.text for piece in pieces if isinstance(piece, Math))
    return [re.sub(r" \(~=[^()]*\)", "", formula) for formula in formulas if re.search("[<>=]", formula)]


def _cells(found: Regions) -> list[dict[str, Any]]:
    view, sets = RegionsView(found), sorted({cell.label[:2] for cell in found.cells})
    colours = dict(zip(sets, map(to_hex, tints(len(sets))), strict=True))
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
    shared, edges = writer.labels.repeated.symmetric, cell.edges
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
