"""Outcomes and states as users type them."""

import re

from enumerator.errors import InputError, excerpt, unknown
from enumerator.repeated.game import RepeatedGame


def parse_action(text: str, repeated: RepeatedGame, player: int) -> int:
    """A label, or the action's number. Numbers do not count where the labels are whole numbers themselves."""
    labels, typed = repeated.game.actions[player], text.strip()
    if typed in labels:
        return labels.index(typed)
    if len(alike := [a for a, label in enumerate(labels) if label.casefold() == typed.casefold()]) == 1:
        return alike[0]
    if typed in map(str, range(len(labels))) and not any(label.isdigit() for label in labels):
        return int(typed)
    raise unknown(f"action of player {player + 1}", typed, labels)


def parse_outcomes(text: str, repeated: RepeatedGame) -> list[int]:
    """Rounds such as `CD,DC` or `high/low,low/high`, with player 1's action first."""
    known = {repeated.outcome_label(outcome): outcome for outcome in range(repeated.width)}
    if text in known:
        return [known[text]]
    game = repeated.game
    single = all(len(label) == 1 for labels in game.actions for label in labels)
    actions: list[int] = []
    for piece in filter(None, (part.strip() for part in re.split("[,;→]|->", text.strip("()[] ")))):
        if piece in known:
            actions += game.outcomes[known[piece]]
        else:
            joined = "/" not in piece and len(piece) == len(game.shape) and single
            for typed in piece if joined else piece.split("/"):
                actions.append(parse_action(typed, repeated, len(actions) % len(game.shape)))
    if not actions or len(actions) % len(game.shape):
        example = repeated.outcome_label(repeated.width - 1)
        raise InputError(f"'{excerpt(text)}' does not give an action for each player in each round, as {example} does.")
    return [game.index(actions[i : i + len(game.shape)]) for i in range(0, len(actions), len(game.shape))]


def parse_state(text: str, repeated: RepeatedGame) -> int:
    """A state in player 1's view, oldest round first. A single round stands for that round repeated."""
    outcomes = [0] if text == "*" and not repeated.memory else parse_outcomes(text, repeated)
    if len(outcomes) not in (1, repeated.memory):
        raise InputError(f"The state '{excerpt(text)}' has {len(outcomes)} rounds, but --memory is {repeated.memory}.")
    state = 0
    for outcome in outcomes * (repeated.memory // len(outcomes)):
        state = repeated.successor(state, outcome)
    return state
