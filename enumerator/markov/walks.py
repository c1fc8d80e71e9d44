"""Following a map from one point."""

from collections.abc import Callable, Container


def lasso(following: Callable[[int], int], start: int, until: Container[int] = ()) -> tuple[list[int], int]:
    """The points visited from `start`, each once, and the position at which their cycle begins.

    A walk that meets one of `until` stops before it. It has no cycle, and the position is its length.
    """
    positions: dict[int, int] = {}
    while start not in positions and start not in until:
        positions[start] = len(positions)
        start = following(start)
    return list(positions), positions.get(start, len(positions))
