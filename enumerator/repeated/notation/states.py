"""Outcomes and states as users type them."""

import re
from collections.abc import Sequence

from enumerator.errors import InputError, excerpt, unknown
from enumerator.game.states import StochasticGame
from enumerator.game.tables.labels import fold
from enumerator.repeated.game import RepeatedGame


def parse_action(text: str, repeated: RepeatedGame, player: int) -> int:
    """A label, or the action's number. Numbers do not count where the labels are whole numbers themselves."""
    labels, typed = repeated.game.actions[player], text.strip()
    if typed in labels:
        return labels.index(typed)
    if len(alike := [a for a, label in enumerate(labels) if fold(label) == fold(typed)]) == 1:
        return alike[0]
    if typed in map(str, range(len(labels))) and not any(label.isdigit() for label in labels):
        return int(typed)
    raise unknown(f"action of player {player + 1}", typed, labels)


def split_actions(text: str, count: int, actions: Sequence[Sequence[str]]) -> list[str] | None:
    """The `count` actions in `CD`, `C-D`, `high/low` or `('C', 'D')`, if there are that many."""
    labels = {fold(label) for own in actions for label in own}
    if fold(text) in labels:
        return [text] if count == 1 else None
    # numpy writes the numbers in a tuple as np.int64(1).
    bare = re.sub(r"""np\.\w+|[][()'"]""", "", text)
    for separators in ("->|[,;/|→]", r"->|[,;/|→\s]", r"[-,;/|→\s_:>]"):
        pieces = [piece.strip() for piece in re.split(separators, bare) if piece.strip()]
        if len(pieces) == count:
            return pieces
    joined = "".join(pieces)
    return list(joined) if len(joined) == count and (joined.isalpha() or max(map(len, labels)) == 1) else None


def parse_outcomes(text: str, repeated: RepeatedGame) -> list[int]:
    """Rounds such as `CD,DC` or `high/low,low/high`, with player 1's action first."""
    if repeated.environment.within_round:
        raise InputError("A tree's rounds are its leaves, which cannot be named as an action for each player.")
    known = {repeated.outcome_label(outcome): outcome for outcome in range(len(repeated.game.outcomes))}
    if text in known:
        return [known[text]]
    game = repeated.game
    actions: list[int] = []
    for piece in filter(None, (part.strip() for part in re.split("[,;→]|->", text.strip("()[] ")))):
        if piece in known:
            actions += game.outcomes[known[piece]]
        else:
            for typed in split_actions(piece, len(game.shape), game.actions) or piece.split("/"):
                actions.append(parse_action(typed.strip("'\""), repeated, len(actions) % len(game.shape)))
    if not actions or len(actions) % len(game.shape):
        example = repeated.outcome_label(len(game.outcomes) - 1)
        raise InputError(f"'{excerpt(text)}' does not give an action for each player in each round, as {example} does.")
    return [game.index(actions[i : i + len(game.shape)]) for i in range(0, len(actions), len(game.shape))]


def _named_state(text: str, repeated: RepeatedGame) -> int:
    """As reports write it. The heading of a state may be left out where that leaves one choice, or player 1's turn."""
    names, typed = repeated.layout.names, fold(text).replace(" ", "")
    if text in names:
        return names.index(text)
    plain = [fold(name).replace(" ", "") for name in names]
    found = [state for state, name in enumerate(plain) if name == typed]
    found = found or [state for state, name in enumerate(plain) if name.partition(":")[2] == typed]
    if len(found) == 1 or (found and repeated.turns):
        return found[0]
    raise unknown("state", text, [names[state] for state in found] or names)


def parse_state(text: str, repeated: RepeatedGame) -> int:
    """A state in player 1's view, oldest round first. A single round stands for that round repeated."""
    if isinstance(repeated.game, StochasticGame) or repeated.turns:
        return _named_state(text, repeated)
    outcomes = [0] if text == "*" and not repeated.memory else parse_outcomes(text, repeated)
    if len(outcomes) not in (1, repeated.memory):
        raise InputError(f"The state '{excerpt(text)}' has {len(outcomes)} rounds, but --memory is {repeated.memory}.")
    state = 0
    for outcome in outcomes * (repeated.memory // len(outcomes)):
        state = repeated.successor(state, outcome)
    return state
