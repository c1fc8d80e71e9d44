"""Describing a union of faces by a few pieces, each with irredundant conditions.

The faces are all that there are, so a set of them, kept as the bits of an integer, stands for a set of points.
"""

from collections.abc import Collection, Sequence
from functools import reduce
from itertools import accumulate
from operator import and_, or_

import numpy as np

from enumerator.algebra.conditions import Condition
from enumerator.algebra.intervals import narrow
from enumerator.geometry.walls import Face, Walls
from enumerator.smt.partition import Piece
from enumerator.smt.space import Space


class Describer:
    def __init__(self, walls: Walls, faces: Sequence[Face], space: Space) -> None:
        self._walls, self._faces, self._space = walls, faces, space
        self._everywhere = (1 << len(faces)) - 1
        self._where: dict[Condition, int] = {}
        for wall, holds in zip(walls.conditions, _transposed(faces, len(walls.conditions)), strict=True):
            self._where |= {wall: holds, wall.opposite: self._everywhere ^ holds}
        # A plane through an open set leaves a face on each side, so there the faces tell everything.
        self._faces_suffice = walls.straight and all(a.relation == ">" for a in space.assumptions)

    def pieces(self, members: Sequence[int], required: Collection[Condition]) -> tuple[Piece, ...]:
        """Pieces that cover the faces numbered `members` and no others. `required` holds throughout each."""
        cell = left = sum(1 << member for member in members)
        found: dict[Piece, int] = {}
        for member in members:
            if left >> member & 1:
                piece = self._widened(self._faces[member], cell)
                found[piece] = self._covered(piece)
                left &= ~found[piece]
        for piece in sorted(found, key=lambda piece: found[piece].bit_count()):
            if reduce(or_, (covered for other, covered in found.items() if other != piece), 0) == cell:
                del found[piece]
        return tuple(sorted(self._sealed(piece, required) for piece in found))

    def _covered(self, piece: Piece) -> int:
        return reduce(and_, map(self._where.__getitem__, piece), self._everywhere)

    def _widened(self, face: Face, cell: int) -> Piece:
        """Drop the face's conditions one by one while it stays in the cell, first those that cut the cell."""
        sides = sorted(self._walls.sides(face), key=lambda side: self._where[side] & cell != cell)
        before = accumulate(map(self._where.__getitem__, sides), and_, initial=self._everywhere ^ cell)
        kept, allowed = [], self._everywhere
        for side, strays in reversed(list(zip(sides, before, strict=False))):
            if strays & allowed:
                kept.append(side)
                allowed &= self._where[side]
        return tuple(sorted(kept))

    def _sealed(self, piece: Piece, required: Collection[Condition]) -> Piece:
        """Restore any condition that fails only on a boundary, as (x − 1)² > 0 does. No face shows that."""
        if self._faces_suffice:
            return piece
        space, doubted = self._space, sorted(set(required) - set(piece))
        if len(space.names) == 1:
            missing = [c for c in narrow(space.names[0], [*space.assumptions, *piece, *doubted])[1] if c in doubted]
        else:
            missing = [condition for condition in doubted if not space.implies(piece, condition)]
        return space.irredundant([*piece, *missing]) if missing else piece


def _transposed(rows: Sequence[int], width: int) -> list[int]:
    """Bit i of entry j is bit j of row i."""
    size = width // 8 + 1
    packed = np.frombuffer(b"".join(row.to_bytes(size, "little") for row in rows), np.uint8).reshape(-1, size)
    columns = np.unpackbits(packed, axis=1, count=width, bitorder="little").T
    return [int.from_bytes(np.packbits(column, bitorder="little").tobytes(), "little") for column in columns]
