"""Basins at a point, and along a curve."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import prod
from typing import Any

from enumerator import limits
from enumerator.networks.basins import Basins, FixedPoint, together
from enumerator.networks.network import Network, NetworkGrid, Tie
from enumerator.networks.response_map import others, responders
from enumerator.render import phrases
from enumerator.render.document import (
    Cell,
    Document,
    Line,
    Math,
    Table,
    View,
    counted,
    cut_note,
    percent,
    without_blank_columns,
)
from enumerator.render.views.listing import equivalent_actions
from enumerator.render.views.responses import edge_fields
from enumerator.repeated.play.classes import behaviour

_COLUMNS = ["kind", "strategies", "length", "count", "basin", "cooperation"]
_SHOWN_STEPS = 6
_SHOWN_STATES = 4
_SHOWN_PROFILES = 4


def basins_json(basins: Basins) -> dict[str, Any]:
    return {
        "absorbing": [point._asdict() for point in basins.absorbing],
        "weak": [point._asdict() for point in basins.weak],
        "cycling": basins.cycling,
        "cycle_lengths": [{"length": c.length, "count": c.cycles, "basin": c.basin} for c in basins.cycle_classes],
        "cycles": None if basins.cycles is None else [cycle._asdict() for cycle in basins.cycles],
    }


class NetworkView(View[Network]):
    def json(self) -> dict[str, Any]:
        network, edges = self.result, None
        if network.edge_count <= limits.RESPONSE_OPPONENTS:
            edges = [edge_fields(e) for p in responders(network.repeated) for e in network.responses.edges(p)]
        return phrases.repeated_json(network.repeated) | _setting_json(network) | _json(network) | {"edges": edges}

    def records(self) -> Iterator[Sequence[object]]:
        yield _COLUMNS
        yield from _records(self.result)

    def document(self, limit: int) -> Document:
        network, namer = self.result, phrases.Namer(self.result.repeated)
        total = prod(network.responses.counts)
        by_behaviour = _by_behaviour(network)
        shares: list[tuple[str, Fraction | None]] = [
            ("Absorbed", together(network.absorbing)),
            ("In CC", by_behaviour.get("CC")),
        ]
        shares += [("In partial CC", by_behaviour.get("partial CC") or None)]
        shares += [("Weak", together(network.weak) or None), ("Cycling", network.cycling)]
        facts = [*phrases.repeated_facts(network.repeated), *_setting_facts(network)]
        facts += [(label, f"{_count(share, total)} ({percent(share)})") for label, share in shares if share is not None]
        facts.append(("Ties", f"{network.ties:,} of {counted(network.edge_count, 'best response')}"))
        parts = [
            _fixed_table("Absorbing profiles", network.absorbing, network.cooperation, namer, total, limit),
            _fixed_table("Weak fixed points", network.weak, [None] * len(network.weak), namer, total, limit),
            _cycle_table(network.basins, total, limit),
            _component_table(network, namer, limit),
            _tie_table(network, namer, limit),
        ]
        cycles = sum(group.cycles for group in network.basins.cycle_classes)
        found = [counted(len(network.absorbing), "absorbing profile"), counted(cycles, "limit cycle")]
        found += [counted(len(network.weak), "weak fixed point")] * bool(network.weak)
        return Document(
            f"{network.repeated.game.name}: {', '.join(found)}",
            facts,
            [without_blank_columns(table) for table, _ in parts if table.rows],
            [*(note for _, notes in parts for note in notes), *_why_none(network)],
        )


class NetworkGridView(View[NetworkGrid]):
    def json(self) -> dict[str, Any]:
        curve = self.result
        points = [{"at": {curve.parameter: value}} | _json(network) for value, network in curve.points.items()]
        return phrases.repeated_json(curve.repeated) | _setting_json(self._any) | {"points": points}

    def records(self) -> Iterator[Sequence[object]]:
        yield [self.result.parameter, *_COLUMNS]
        for value, network in self.result.points.items():
            yield from ([value, *record] for record in _records(network))

    def document(self, limit: int) -> Document:
        curve = self.result
        series = basin_series(curve)
        rows: list[list[Cell]] = [
            [
                Math(phrases.short(value)),
                f"{len(network.absorbing):,}",
                *(percent(shares[index]) if shares[index] else "0" for shares in series.values()),
                f"{network.ties:,}",
            ]
            for index, (value, network) in enumerate(list(curve.points.items())[:limit])
        ]
        return Document(
            f"{curve.repeated.game.name}: basins at {counted(len(curve.points), 'point')}",
            [*phrases.repeated_facts(curve.repeated), *_setting_facts(self._any)],
            [Table([Math(curve.parameter), "Absorbing profiles", *series, "Ties"], rows)],
            [*cut_note(len(curve.points), limit, "points"), "JSON and CSV hold each basin as an exact fraction."],
        )

    @property
    def _any(self) -> Network:
        return next(iter(self.result.points.values()))


def basin_series(curve: NetworkGrid) -> dict[str, list[Fraction]]:
    """Shares that sum to 1 at each point: one for each absorbing profile, or by behaviour if there are many."""
    networks, namer = list(curve.points.values()), phrases.Namer(curve.repeated)
    basins = [dict(network.absorbing) for network in networks]
    profiles = sorted({profile for found in basins for profile in found})
    if len(profiles) <= _SHOWN_PROFILES:
        series = {profile_name(p, namer): [found.get(p, Fraction(0)) for found in basins] for p in profiles}
    elif curve.repeated.cooperate is None:
        series = {"Absorbed": [together(network.absorbing) for network in networks]}
    else:
        by_behaviour = list(map(_by_behaviour, networks))
        series = {name: [shares[name] for shares in by_behaviour] for name in phrases.BEHAVIOURS}
        if not any(series["partial CC"]):
            del series["partial CC"]
    if any(network.weak for network in networks):
        series["Weak"] = [together(network.weak) for network in networks]
    return series | {"Cycling": [network.cycling for network in networks]}


def _by_behaviour(network: Network) -> dict[str, Fraction]:
    """The basins of the absorbing profiles of each class, together. Empty without a cooperative action."""
    if network.repeated.cooperate is None:
        return {}
    classes = list(zip(network.absorbing, map(phrases.behaviour_class, network.cooperation), strict=True))
    return {name: together(point for point, own in classes if own == name) for name in phrases.BEHAVIOURS}


def profile_name(strategies: Sequence[str], namer: phrases.Namer) -> str:
    """Names where there are any, and digits otherwise; once if all read the same."""
    names = [namer.names[player].get(digits, digits) for player, digits in enumerate(strategies)]
    return names[0] if len(set(names)) == 1 else " ".join(names)


def _json(network: Network) -> dict[str, Any]:
    found = basins_json(network.basins)
    for entry, share in zip(found["absorbing"], network.cooperation, strict=True):
        entry |= {"behaviour": behaviour(share), "cooperation": share}
    return found | {
        "cooperative": network.cooperative,
        "components": None if network.components is None else [c._asdict() for c in network.components],
        "ties": network.ties,
        "tied_edges": [edge_fields(tie.edge) | {"states": tie.actions} for tie in network.named_ties],
    }


def _setting_json(network: Network) -> dict[str, Any]:
    return {
        "moves": network.moves,
        "first": network.first + 1 if network.moves == "alternating" else None,
        "starts": prod(network.responses.counts),
        "edge_count": network.edge_count,
    }


def _setting_facts(network: Network) -> list[tuple[str, Line]]:
    opener = f", player {network.first + 1} first" if network.moves == "alternating" else ""
    # Where the game itself has moves in turn, that fact has the label already.
    label = "Responses" if network.repeated.turns else "Moves"
    return [(label, network.moves + opener), ("Starts", counted(prod(network.responses.counts), "profile"))]


def _why_none(network: Network) -> list[Line]:
    cause = "" if network.absorbing else equivalent_actions(network.repeated)
    return [f"{cause} --weak belongs to `absorbing`; a network shows ties as weak fixed points."] if cause else []


def _records(network: Network) -> Iterator[Sequence[object]]:
    for point, share in zip(network.absorbing, network.cooperation, strict=True):
        yield ["absorbing", point.strategies, 1, 1, point.basin, share]
    for point in network.weak:
        yield ["weak", point.strategies, 1, 1, point.basin, None]
    if network.cycles is None:
        yield from (["cycle", None, *group, None] for group in network.basins.cycle_classes)
    for cycle in network.cycles or ():
        yield ["cycle", " -> ".join(map("; ".join, cycle.profiles)), len(cycle.profiles), 1, cycle.basin, None]


def _count(share: Fraction, total: int) -> str:
    return f"{int(share * total):,}"


def _share_cells(share: Fraction, total: int) -> list[Cell]:
    """Not in lowest terms, so that rows compare at a glance."""
    return [f"{share * total}/{total}", percent(share)]


def _steps(steps: Sequence[Line]) -> list[Line]:
    return [*steps[:_SHOWN_STEPS], *["…"] * (len(steps) > _SHOWN_STEPS)]


_Part = tuple[Table, list[Line]]
"""A table, largest share first, and its notes."""


def _fixed_table(
    title: str,
    points: Sequence[FixedPoint],
    cooperation: Sequence[Fraction | None],
    namer: phrases.Namer,
    total: int,
    limit: int,
) -> _Part:
    ranked = sorted(zip(points, cooperation, strict=True), key=lambda pair: -pair[0].basin)[:limit]
    rows = [
        [namer.described(p.strategies), phrases.behaviour_label(share), *_share_cells(p.basin, total)]
        for p, share in ranked
    ]
    return Table(["Strategies", "Behaviour", "Basin", "Share"], rows, title), cut_note(
        len(points), limit, title.lower()
    )


def _cycle_table(basins: Basins, total: int, limit: int) -> _Part:
    rows: list[list[Cell]]
    if basins.cycles is not None and len(basins.cycles) <= limit:
        rows = [
            [str(len(profiles)), _steps(list(map(" ".join, profiles))), *_share_cells(basin, total)]
            for profiles, basin in sorted(basins.cycles, key=lambda cycle: -cycle.basin)
        ]
        return Table(["Length", "Profiles in turn", "Basin", "Share"], rows, "Limit cycles"), []
    rows = [[str(c.length), f"{c.cycles:,}", *_share_cells(c.basin, total)] for c in basins.cycle_classes]
    notes: list[Line] = [] if basins.cycles is None else ["JSON, CSV or a higher --limit list each limit cycle."]
    return Table(["Length", "Cycles", "Basin", "Share"], rows, "Limit cycles by length"), notes


def _component_table(network: Network, namer: phrases.Namer, limit: int) -> _Part:
    found, total = network.components or (), network.responses.counts[0]
    rows = [
        [_steps(list(map(namer.strategy, cycle))), *_share_cells(share, total)]
        for cycle, share in sorted(found, key=lambda component: -component.share)[:limit]
    ]
    table = Table(["Cycle", "Strategies", "Share"], rows, "Components of the network on single strategies")
    return table, cut_note(len(found), limit, "components")


def _tie_table(network: Network, namer: phrases.Namer, limit: int) -> _Part:
    several = len(responders(network.repeated)) > 1

    def row(tie: Tie) -> list[Cell]:
        edge, states = tie.edge, [f"{state}: {' = '.join(actions)}" for state, actions in tie.actions.items()]
        more = [f"and {len(states) - _SHOWN_STATES} more"] * (len(states) > _SHOWN_STATES)
        return [
            str(edge.player + 1) if several else "",
            list(map(namer.strategy, edge.opponents, others(network.repeated, edge.player))),
            namer.strategy(edge.response, edge.player),
            [*states[:_SHOWN_STATES], *more],
        ]

    rows = list(map(row, network.named_ties[:limit]))
    notes: list[Line] = ["Where Q-values tie, the lowest-numbered action wins."] * bool(rows)
    notes += [f"Showing {len(rows):,} of {network.ties:,} ties; --graph marks them all."] * (len(rows) < network.ties)
    return Table(["Player", "Opponent", "Best response", "Tied in state"], rows, "Ties"), notes
