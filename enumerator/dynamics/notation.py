"""Mixed strategies and single probabilities, as users write them."""

from collections.abc import Sequence
from fractions import Fraction

from enumerator.dynamics.simplices import Strategies
from enumerator.errors import InputError, excerpt, unknown
from enumerator.game.expressions import parse_number
from enumerator.game.game import Game

Start = str | Sequence[float] | Sequence[Sequence[float]]
"""`"0.2,0.8; 0.5,0.5"` or a list for each player. Each player's last probability may be left out."""

ROUNDING = Fraction(1, 10**9)  # by which floats may miss a sum of 1
SMALLEST = Fraction(1, 10**300)


def parse_start(start: Start, game: Game) -> Strategies:
    if isinstance(start, str):
        parts = [part.split(",") for part in start.split(";")]
    else:
        parts = [[str(x) for x in part] if hasattr(part, "__iter__") else [str(part)] for part in start]
    if len(parts) == 1 and len(parts[0]) == len(game.players):
        parts = [[text] for text in parts[0]]
    if len(parts) != len(game.players) or any(n - len(p) not in (0, 1) for n, p in zip(game.shape, parts, strict=True)):
        example = "; ".join(",".join([f"1/{size}"] * size) for size in game.shape)
        raise InputError(
            f"The start '{excerpt(str(start))}' does not fit the game. "
            f'Give each player\'s probabilities, as in "{excerpt(example, 200)}".'
        )
    return tuple(_strategy(list(map(parse_number, part)), game, player) for player, part in enumerate(parts))


def _strategy(given: list[Fraction], game: Game, player: int) -> tuple[float, ...]:
    shares = [*given, 1 - sum(given, Fraction())][: game.shape[player]]
    if abs(sum(shares, Fraction()) - 1) > ROUNDING:
        raise InputError(f"In a start, player {player + 1}'s probabilities sum to {sum(shares)}. They must sum to 1.")
    if min(shares) < SMALLEST:
        raise InputError(
            f"In a start, player {player + 1} has the probability {min(shares)}. Learners try every action, so each "
            "must be above 0; use a small one such as 1e-9."
        )
    return tuple(map(float, shares))


def entry_names(game: Game) -> list[str]:
    """`1:l` is the probability that player 1 takes the action l."""
    return [f"{player + 1}:{label}" for player in game.players for label in game.actions[player]]


def parse_entries(plot: str | Sequence[str], game: Game, most: int) -> list[int]:
    """The places in a profile of the probabilities to plot. A player alone stands for their first action."""
    names = entry_names(game)
    known = {name: entry for entry, name in enumerate(names)}
    known |= {str(player + 1): sum(game.shape[:player]) for player in game.players}
    chosen = [plot] if isinstance(plot, str) else plot
    typed = [part.strip() for text in chosen for part in ([text] if text in known else text.split(",")) if part]
    if len(typed) > most:
        raise InputError(f"--plot names {len(typed)} probabilities, and this figure has room for {most}.")
    if missing := [name for name in typed if name not in known]:
        raise unknown("probability", missing[0], names)
    return [known[name] for name in typed]
