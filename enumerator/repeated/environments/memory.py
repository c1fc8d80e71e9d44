"""The environment in which players move together, and remember the last rounds.

A state is the game's own state and those rounds. States that differ only in their oldest round face one subgame.
"""

from enumerator import limits
from enumerator.errors import InputError
from enumerator.game.game import Game, Outcome
from enumerator.game.states import Branch, Lottery, StochasticGame, Table, tables_of
from enumerator.repeated.environments.environment import Environment, Subgame
from enumerator.repeated.environments.layout import Layout, Position


def remembering(game: Game, memory: int) -> Layout:
    tables = tables_of(game)
    stages = game.states if isinstance(game, StochasticGame) else ()
    positions = _positions(tables, memory)
    numbers = {position: state for state, position in enumerate(positions)}
    reduced = {table: _reduced(game, table) if stages else table.lotteries for table in set(tables)}

    def subgame(stage: int, kept: tuple[Outcome, ...]) -> Subgame:
        table, lotteries = tables[stage], []
        for outcome, lottery in zip(table.outcomes, reduced[table], strict=True):
            rounds = (*kept, outcome)[:memory]
            lotteries.append(tuple(Branch(p, paid, numbers[Position(to, rounds)]) for p, paid, to in lottery))
        labels = tuple(tuple(own[a] for a in open_) for own, open_ in zip(game.actions, table.actions, strict=True))
        return Subgame(labels, tuple(lotteries), table.outcomes)

    first_with = {table: stage for stage, table in reversed(list(enumerate(tables)))}
    keys: dict[tuple[int, tuple[Outcome, ...]], int] = {}
    faced = tuple(keys.setdefault((first_with[tables[stage]], rounds[1:]), len(keys)) for stage, rounds in positions)
    environment = Environment(tuple(subgame(*key) for key in keys), faced, _mirror(game, numbers))
    return Layout(game, environment, positions, stages)


def check_state_count(count: int, cause: str) -> None:
    if count > limits.STATES:
        raise InputError(f"{cause} gives more than the limit of {limits.STATES:,} states. Lower --memory.")


def _positions(tables: tuple[Table, ...], memory: int) -> list[Position]:
    """Those that some rounds lead to. A chance that is zero only at this point counts, so digits keep their meaning."""
    steps = {
        table: {(o, b.successor) for o, lottery in zip(table.outcomes, table.lotteries, strict=True) for b in lottery}
        for table in set(tables)
    }
    positions = {Position(stage, ()) for stage in range(len(tables))}
    for _ in range(memory):
        longer: set[Position] = set()
        for stage, rounds in positions:
            longer.update(Position(successor, (*rounds, outcome)) for outcome, successor in steps[tables[stage]])
            check_state_count(len(longer), f"Memory {memory}")
        positions = longer
    return sorted(positions)


def _reduced(game: Game, table: Table) -> tuple[Lottery, ...]:
    return tuple(
        tuple(
            Branch(chance, tuple(map(game.reduce, branch.payoffs)), branch.successor)
            for branch in lottery
            if (chance := game.reduce(branch.chance))
        )
        for lottery in table.lotteries
    )


def _mirror(game: Game, numbers: dict[Position, int]) -> tuple[int, ...] | None:
    if len(game.shape) != 2 or len(set(game.shape)) != 1:
        return None
    images = [Position(stage, tuple(past[::-1] for past in rounds)) for stage, rounds in numbers]
    return tuple(map(numbers.__getitem__, images)) if numbers.keys() >= set(images) else None
