"""Bounds on the values at a numeric point, which close the outcomes that no equilibrium can play.

Every step rounds outwards by more than its error. So the bounds are proved, and only exact arithmetic settles a tie.
"""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from enumerator.census.search.board import Board
from enumerator.census.search.floats import FloatGame, Floats
from enumerator.census.search.groups import Groups, once_each
from enumerator.census.search.nodes import Nodes
from enumerator.census.search.walks import Walks
from enumerator.repeated.environments.environment import Flags

_FAR = 4  # values lie in [0, 1], so one that is moved this far is out of every maximum or minimum
_KNOWN = 32  # margins; following play would hardly narrow bounds that are this close


class Bounds:
    def __init__(self, board: Board, game: FloatGame) -> None:
        self._board, self._game = board, FloatGame(board, game.sufficient_precision)
        if game.chances is None:
            likeliest, chances = np.tile(board.successors, (board.players, 1)), np.ones(game.rewards.shape)
        else:
            likeliest, chances = game.chances.argmax(axis=2), game.chances.max(axis=2)
        rows = likeliest + np.arange(board.players)[:, None] * board.states
        self._by_likeliest = Groups(rows.ravel(), board.players * board.states)
        weights = np.maximum(game.discounts * chances[..., None], self._game.margin / _FAR)
        self._leverage = (1 / weights).astype(self._game.precision)
        """How far the value of a move's likeliest successor must move to move its worth by 1.

        Where it is capped, the margin alone times it exceeds every value, so the bound that it gives says nothing.
        """
        self._walks = Walks(board)
        divisors = (period for period in range(1, board.states + 1) if board.states % period == 0)
        self._period = next(p for p in divisors if (board.faced.reshape(-1, p) == board.faced[:p]).all())
        """States this far apart face one subgame, so that its rows need not be copied for each."""

    def widest(self, size: int) -> tuple[Floats, Floats]:
        shape = self._board.players, self._board.states, size
        return np.zeros(shape, self._game.precision), np.ones(shape, self._game.precision)

    def follow(self, nodes: Nodes) -> None:
        """Carry the bounds along all decided play at once. Where a cycle has closed, they meet."""
        counts, outcomes = nodes.choices()
        moves = self._board.faced[:, None] * self._board.width + outcomes
        known = (nodes.high - nodes.low).max(axis=0) < _KNOWN * self._game.margin
        bounds = np.stack([nodes.low, nodes.high])
        self._game.follow(moves, (counts == 1) & ~known, bounds)
        nodes.low, nodes.high = bounds

    def tighten(self, nodes: Nodes, settle_ties: bool) -> None:
        low, floor, high = self._moves(nodes)
        # A move that is played caps its deviations, and is worth at least their floor. Both bind what follows.
        unplayed = self._far_unless(nodes.played)
        cap = self._over_lines(np.minimum, high + unplayed)
        rise, fall = self._slack(cap - low), self._slack(high - floor + unplayed)
        nodes.low, nodes.high = np.maximum(nodes.low, nodes.high - fall), np.minimum(nodes.high, nodes.low + rise)
        if settle_ties and self._board.deterministic:
            self._settle_ties(nodes, (cap - low < _KNOWN * self._game.margin) & (cap >= low) & ~nodes.played)
        self._tighten_states(nodes, floor, high)

    def urgency(self, nodes: Nodes) -> Floats:
        """Which moves to ask about first: those of which least is known, or the harshest punishments."""
        _, floor, high = self._moves(nodes)
        return np.asarray((high - floor if self._board.shared else -floor).sum(axis=0))

    def _moves(self, nodes: Nodes) -> tuple[Floats, Floats, Floats]:
        """The least that each move is worth, the least if it is played, and the most."""
        game = self._game
        low, high = game.worth(nodes.low) - game.margin, game.worth(nodes.high) + game.margin
        return low, self._over_lines(np.maximum, low), high

    def _settle_ties(self, nodes: Nodes, close: Flags) -> None:
        """Empty the nodes in which a deviation that floats leave `close` is exactly no worse than the move played.

        At a threshold such as δ = 1/2, the whole subtree would otherwise be searched in vain.
        """
        board, walks = self._board, self._walks
        if not len(places := np.flatnonzero(close.any(axis=(0, 1)))):
            return
        suspects = nodes.take(places)
        counts, outcomes = suspects.choices()
        moves = (board.faced[:, None] * board.width + outcomes).T
        numbered = np.tile(suspects.played * np.arange(board.moves)[:, None], (board.players, 1))
        played_on_line = board.lines.spread(np.maximum, numbered).reshape(board.players, board.moves, -1)
        for player, doubts in enumerate(close[..., places]):
            taken, rows = np.nonzero(doubts)
            if len(rows):
                most = walks.streams(
                    player, played_on_line[player, taken, rows], np.where(counts.T == 1, moves, walks.best), rows
                )
                least = walks.streams(player, taken, np.where(counts.T == 1, moves, walks.worst), rows)
                nodes.open[..., places[rows[once_each(partial(self._refute, player), most, least) > 0]]] = False

    def _refute(self, player: int, pairs: list[tuple[int, ...]]) -> list[bool]:
        losses = (self._walks.loss(player, *pair).leading_coefficient() for pair in pairs)
        return [loss < 0 if self._board.repeated.weak else loss <= 0 for loss in losses]

    def _tighten_states(self, nodes: Nodes, floor: Floats, high: Floats) -> None:
        """Close the outcomes whose worth cannot be the state's value. That value lies in the hull of the rest."""
        board, size = self._board, len(nodes)
        still_open = nodes.open.reshape(-1, self._period, board.width, size)
        still_open &= self._by_state(np.logical_and.reduce(high >= floor))
        shape = board.players, -1, self._period, 1, size
        lows, highs = nodes.low.reshape(shape), nodes.high.reshape(shape)
        own_bounds = list(zip(self._by_state(floor), self._by_state(high), lows, highs, strict=True))
        for least, most, state_low, state_high in own_bounds:
            still_open &= most >= state_low
            still_open &= least <= state_high
        closed = self._far_unless(still_open)
        for least, most, state_low, state_high in own_bounds:
            np.maximum(state_low, (least + closed).min(axis=2, keepdims=True), out=state_low)
            np.minimum(state_high, (most - closed).max(axis=2, keepdims=True), out=state_high)
        nodes.open = still_open.reshape(nodes.open.shape)
        nodes.low, nodes.high = lows.reshape(nodes.low.shape), highs.reshape(nodes.high.shape)

    def _far_unless(self, flags: Flags) -> Floats:
        """Adding this is several times quicker than selecting with the flags."""
        return ((~flags).view(np.uint8) * np.uint8(_FAR)).astype(self._game.precision)

    def _over_lines(self, operation: np.ufunc, worths: Floats) -> Floats:
        return self._board.lines.spread(operation, worths.reshape(-1, worths.shape[-1])).reshape(worths.shape)

    def _slack(self, room: Floats) -> Floats:
        """From the room in each move's worth to the room in each state's value."""
        rows = (room * self._leverage).reshape(-1, room.shape[-1])
        return self._by_likeliest.reduce(np.minimum, rows, _FAR).reshape(self._board.players, self._board.states, -1)

    def _by_state(self, by_move: NDArray[Any]) -> NDArray[Any]:
        board = self._board
        by_subgame = by_move.reshape(*by_move.shape[:-2], board.subgames, board.width, -1)
        return by_subgame.take(board.faced[: self._period], axis=-3)
