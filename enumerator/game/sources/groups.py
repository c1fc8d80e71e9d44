"""The atlases of 2×2 games, and the names that stand for them."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import product

from enumerator.game.assumptions import fix
from enumerator.game.build import make_game
from enumerator.game.expressions import parse_assumptions
from enumerator.game.game import Game

SYMMETRIC = (
    *("pd", "hd", "battle", "hero", "compromise", "deadlock"),
    *("sh", "assurance", "coordination", "peace", "harmony", "concord"),
)
"""The built-in games with each strict ordering in which T or R, the payoffs against C, is best."""

ORDINAL = {f"{row}-vs-{column}": (row, column) for row, column in product(SYMMETRIC, repeat=2)}
"""The 144 strict ordinal games, each with the symmetric games whose orderings its two players have."""

GROUPS = {"symmetric-2x2": SYMMETRIC, "ordinal-2x2": tuple(ORDINAL)}


def members(name: str) -> Iterable[str]:
    """The names of the games in a group; any other name stands for itself."""
    return GROUPS.get(name.strip().lower().replace("×", "x").replace("_", "-"), [name])


def ordinal_game(row: Game, column: Game) -> Game:
    """Player 1 ranks T1, R1, P1 and S1 as in `row`, and player 2 ranks T2, R2, P2 and S2 as in `column`."""
    payoffs = [("P1", "P2"), ("T1", "S2"), ("S1", "T2"), ("R1", "R2")]
    game = make_game(f"{row.name} against {column.name}", row.actions, payoffs)
    chains = [
        source.assumptions[0].chain.translate({ord(name): f"{name}{number}" for name in "TRPS"})
        for number, source in enumerate((row, column), start=1)
    ]
    # The chains share no parameter, so they cannot conflict and need no solver.
    return fix(replace(game, cooperate=(1, 1)), {}, parse_assumptions(", ".join(chains), game.ring))
