"""The claim that regions cover the parameter space, each with one set of absorbing profiles and best responses."""

from collections.abc import Iterator, Mapping, Sequence
from math import prod
from typing import Any

from enumerator.certificates.checker.cores import System
from enumerator.certificates.checker.game import Game, Play
from enumerator.certificates.checker.polynomials import ZERO, Inequality, parse_inequality
from enumerator.certificates.checker.queries import Query, apply, atoms, conjunction
from enumerator.certificates.checker.rejection import require
from enumerator.certificates.checker.values import Known, Values


def edge_play(game: Game, edge: Mapping[str, Any]) -> Play:
    player, others = edge["player"] - 1, edge["opponents"]
    require(player in game.players, "an edge names no player of the game")
    return game.play((*others[:player], edge["response"], *others[player:]))


def best_when(values: Values, player: int, play: Play, known: Known) -> System:
    """Where the player's strategy is the best response. The lowest-numbered action wins a tie."""
    inequalities = set()
    deviations = (d for state in play for d in values.deviations(values.game.subgames[state], play[state]))
    for deviation in (d for d in deviations if d.loss.player == player):
        loss = values.loss(deviation, known)
        if loss is None:
            raise LookupError("an edge lacks the value of a state")
        inequalities.add(Inequality(loss, strict=deviation.downward))
    return frozenset(inequalities)


def region_queries(
    claim: Mapping[str, Any], evidence: Mapping[str, Any], values: Values, groups: Sequence[System]
) -> Iterator[Query]:
    """For each part of the claim, the formulas that hold where it is false."""
    game, edges, regions = values.game, claim["edges"], claim["regions"]
    absorbing, best = [conjunction(game, group) for group in groups], []
    # With ties, and in the limit, a profile can hold on a boundary alone, which may run through a region.
    intruding = [conjunction(game, _interior(group)) for group in groups] if game.weak or game.patient else absorbing
    for edge, rows in zip(edges, evidence["edges"], strict=True):
        play = edge_play(game, edge)
        best.append(best_when(values, edge["player"] - 1, play, values.extend({}, play, rows)))
    responders = {edge["player"] - 1 for edge in edges}
    opponents = sum(prod(game.strategy_count(i) for i in game.players if i != player) for player in responders)

    labels, outside = set(), []
    for region in regions:
        number, inside = region["number"], frozenset(region["groups"])
        require(type(number) is int and inside <= {*range(len(groups))}, "a region has an invalid number or group")
        pieces = [frozenset(map(parse_inequality, piece)) for piece in region["pieces"]]
        require(any(game.admits(region["witness"], p) for p in pieces), f"the witness of region {number} is false")
        network = {(e["player"], *e["opponents"]): e["response"] for e in (edges[i] for i in region["edges"])}
        require(len(network) == len(region["edges"]) == opponents, f"region {number} lacks or repeats an opponent")
        labels.add((inside, frozenset(network.items())))

        truths = [absorbing[group] if group in inside else f"(not {intruding[group]})" for group in range(len(groups))]
        truths += atoms(game, {inequality for edge in region["edges"] for inequality in best[edge]})
        within = apply("or", (conjunction(game, piece) for piece in pieces))
        yield Query(f"region-{number}", [within, f"(not {apply('and', truths)})"])
        require(all(wall.polynomial != ZERO for piece in pieces for wall in piece), "a boundary is the whole space")
        outside += [f"(not {conjunction(game, (wall._replace(strict=False) for wall in piece))})" for piece in pieces]

    # A point has one set of absorbing profiles and one network, so regions that differ in them are disjoint.
    require(len(labels) == len({region["number"] for region in regions}) == len(regions), "two regions are alike")
    yield Query("cover", outside)


def _interior(conditions: System) -> list[Inequality]:
    require(all(wall.polynomial != ZERO for wall in conditions), "a boundary is the whole space")
    return [wall._replace(strict=True) for wall in conditions]
