"""Following a map from one point."""

from collections.abc import Callable, Container, Iterable


def lasso(following: Callable[[int], int], start: int, until: Container[int] = ()) -> tuple[list[int], int]:
    """The points visited from `start`, each once, and the position at which their cycle begins.

    A walk that meets one of `until` stops before it. It has no cycle, and the position is its length.
    """
    positions: dict[int, int] = {}
    while start not in positions and start not in until:
        positions[start] = len(positions)
        start = following(start)
    return list(positions), positions.get(start, len(positions))


def cycles(following: Callable[[int], int], starts: Iterable[int]) -> list[list[int]]:
    """The cycles that the starts lead to."""
    found, visited = [], set[int]()
    for start in starts:
        path, loop = lasso(following, start, until=visited)
        visited.update(path)
        if loop < len(path):
            found.append(path[loop:])
    return found
