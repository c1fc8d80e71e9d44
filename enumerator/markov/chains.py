"""Where a Markov chain settles, exactly. Its chances are polynomials, and each that is listed counts as positive."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from enumerator.algebra.linear import solve_linear
from enumerator.algebra.polynomials import Polynomial
from enumerator.algebra.ratios import Ratio

Chain = Sequence[Mapping[int, Polynomial]]
"""For each state, the chance of each next state."""
Successors = Callable[[int], Iterable[int]]


def reachable(successors: Successors, starts: Iterable[int]) -> list[int]:
    """The starts and all that they lead to, nearest first."""
    found = list(dict.fromkeys(starts))
    seen = set(found)
    for state in found:
        for successor in successors(state):
            if successor not in seen:
                seen.add(successor)
                found.append(successor)
    return found


def recurrent_classes(successors: Successors, starts: Iterable[int]) -> list[list[int]]:
    """The smallest sets of states that cannot be left, among those that the starts lead to. All are sorted."""
    sources: dict[int, list[int]] = {state: [] for state in reachable(successors, starts)}
    for state in sources:
        for successor in successors(state):
            sources[successor].append(state)
    classes, pending = [], set(sources)
    while pending:
        # A state that leads to no class found so far leads to a new one. Move on until there is always a way back.
        ahead = escapes = [min(pending)]
        while escapes:
            ahead = reachable(successors, escapes[-1:])
            behind = set(reachable(sources.__getitem__, escapes[-1:]))
            escapes = [state for state in ahead if state not in behind]
        classes.append(sorted(ahead))
        pending -= behind
    return sorted(classes)


def class_weights(chain: Chain | Mapping[int, Mapping[int, Polynomial]], states: Sequence[int]) -> list[Polynomial]:
    """Proportional to the stationary distribution on one recurrent class."""
    zero = next(iter(chain[states[0]].values())) * 0
    balance = _minus_transposed(chain, states, zero)
    # One balance equation follows from the rest; in its place, the last state gets weight 1.
    balance[-1] = [zero + (state == states[-1]) for state in states]
    return solve_linear(balance, balance[-1])[0]


def long_run_shares(chain: Chain, start: int) -> list[Ratio]:
    """The expected share of time in each state. The start matters only if there are several recurrent classes."""
    zero = next(iter(chain[start].values())) * 0
    classes = recurrent_classes(chain.__getitem__, [start])
    arrivals, total = _absorption(chain, start, classes, zero) if len(classes) > 1 else ([zero + 1], zero + 1)
    shares = [Ratio(zero, total)] * len(chain)
    for states, arrival in zip(classes, arrivals, strict=True):
        weights = class_weights(chain, states)
        whole = sum(weights, zero) * total
        for state, weight in zip(states, weights, strict=True):
            shares[state] = Ratio(weight * arrival, whole)
    return shares


def _absorption(
    chain: Chain, start: int, classes: list[list[int]], zero: Polynomial
) -> tuple[list[Polynomial], Polynomial]:
    """The chance of ending in each class from a transient start: numerators, and their denominator."""
    recurrent = set().union(*classes)
    transient = [state for state in reachable(chain.__getitem__, [start]) if state not in recurrent]
    departures = [zero + (state == start) for state in transient]
    visits, denominator = solve_linear(_minus_transposed(chain, transient, zero), departures)
    flows = list(zip(visits, map(chain.__getitem__, transient), strict=True))
    arrivals = [sum((often * row[s] for often, row in flows for s in states if s in row), zero) for states in classes]
    return arrivals, denominator


def _minus_transposed(
    chain: Chain | Mapping[int, Mapping[int, Polynomial]], states: Sequence[int], zero: Polynomial
) -> list[list[Polynomial]]:
    """I − Pᵀ, on these states."""
    matrix = [[-chain[source].get(state, zero) for source in states] for state in states]
    for place, row in enumerate(matrix):
        row[place] += 1
    return matrix
