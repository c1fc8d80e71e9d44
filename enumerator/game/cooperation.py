"""Which outcome counts as everyone cooperating."""

from enumerator.budget import Budget
from enumerator.game.game import Game, Outcome


def common_outcomes(game: Game) -> list[Outcome]:
    """The outcomes in which all take the same action: the same label if they share labels, else number."""
    if len({frozenset(labels) for labels in game.actions}) == 1:
        return [tuple(labels.index(label) for labels in game.actions) for label in game.actions[0]]
    return [(action,) * len(game.shape) for action in range(min(game.shape))]


def cooperative_outcome(game: Game, budget: Budget) -> Outcome | None:
    """The stated one, or else the common action that the assumptions rank above the others for everyone."""
    if game.cooperate is not None:
        return game.cooperate
    space = game.space(budget)
    common = {outcome: game.payoffs[game.index(outcome)] for outcome in common_outcomes(game)}

    def beats(outcome: Outcome, other: Outcome) -> bool:
        return all(space.sign(a - b) == 1 for a, b in zip(common[outcome], common[other], strict=True))

    return next((best for best in common if all(beats(best, o) for o in common if o != best)), None)
