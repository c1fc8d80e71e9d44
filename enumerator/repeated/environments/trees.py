"""The environment of a repeated tree: a state is a point in the tree, and the leaves that the last rounds reached."""

from dataclasses import dataclass
from itertools import product

from enumerator.game.game import Outcome
from enumerator.game.sequential import ROUND_START, SequentialGame
from enumerator.game.states import NO_CHOICE, Branch
from enumerator.repeated.environments.environment import Environment, Subgame
from enumerator.repeated.environments.layout import Layout, Position, View
from enumerator.repeated.environments.memory import check_state_count


@dataclass(frozen=True, eq=False)
class _Leaves(Layout):
    """A remembered round holds one number, that of its leaf."""

    game: SequentialGame

    def moves(self, player: int, stage: int) -> bool:
        """A player who never has a choice still needs a digit."""
        chooses = [len(table.actions[player]) > 1 for table in self.game.tables]
        return chooses[stage] if any(chooses) else stage == ROUND_START

    def round_label(self, actions: Outcome, player: int = 0) -> str:
        return self.game.leaves[actions[0]]

    def play_label(self, state: int, outcome: int) -> str:
        return super().round_label(self.environment.subgame(state).rounds[outcome]).replace(NO_CHOICE, "").strip("/")

    def _seen(self, actions: Outcome, player: int, view: View, cooperate: Outcome | None) -> tuple[Outcome, str]:
        return actions, self.round_label(actions)


def remembering_leaves(game: SequentialGame, memory: int) -> Layout:
    check_state_count(len(game.states) * len(game.leaves) ** memory, f"Memory {memory}")
    histories = list(product(((leaf,) for leaf in range(len(game.leaves))), repeat=memory))
    positions = [Position(stage, rounds) for stage in range(len(game.states)) for rounds in histories]
    numbers = {position: state for state, position in enumerate(positions)}

    def subgame(stage: int, rounds: tuple[Outcome, ...]) -> Subgame:
        table, lotteries = game.tables[stage], []
        for lottery, leaves in zip(table.lotteries, game.endings[stage], strict=True):
            branches = []
            for (chance, payoffs, onward), leaf in zip(lottery, leaves, strict=True):
                successor = numbers[Position(onward, rounds if leaf is None else (*rounds[1:], (leaf,)))]
                branches.append(Branch(game.reduce(chance), tuple(map(game.reduce, payoffs)), successor))
            lotteries.append(tuple(branch for branch in branches if branch.chance))
        labels = tuple(tuple(own[a] for a in open_) for own, open_ in zip(game.actions, table.actions, strict=True))
        return Subgame(labels, tuple(lotteries), table.outcomes)

    within_round = frozenset(state for position, state in numbers.items() if position.stage != ROUND_START)
    # Where every move ends the round, the oldest leaf has no further effect.
    last = [all(None not in leaves for leaves in endings) for endings in game.endings]
    keys: dict[Position, int] = {}
    faced = tuple(
        keys.setdefault(Position(stage, ((0,), *rounds[1:]) if last[stage] else rounds), len(keys))
        for stage, rounds in positions
    )
    environment = Environment(tuple(subgame(*key) for key in keys), faced, within_round=within_round)
    return _Leaves(game, environment, positions, game.states)
