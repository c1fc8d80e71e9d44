"""What the terms in the tables mean, for a reader who has only the table."""

import re

from enumerator.render.document import Document, Table, lines

_STRICT = (
    "A profile, one strategy for each player, is absorbing if in every state each player's action is strictly "
    "better than any other. Learners whose Q-values are exact never leave it."
)
_WEAK = (
    "A profile, one strategy for each player, counts as absorbing here if in every state no other action is better "
    "for a player than its own."
)
DIGITS = "A strategy has one digit for each state, in the states' order: the number of the action taken there."
CLASSES = {
    "Sym": "all players use the same strategy",
    "CM": "the two strategies differ exactly in the states that change when the players swap places",
    "CS": "the two strategies differ exactly in the states that stay the same when the players swap places",
    "Com": "the two strategies differ in every state",
    "Asym": "the strategies differ, and not as in CM, CS or Com",
    "CC": "as noise vanishes, all cooperate in the long run; a fraction is the share of such rounds",
    "NCC": "as noise vanishes, the share of rounds in which all cooperate goes to 0",
}

_NOTIONS = "Absorbing", "Subgame-perfect"
_PLAY = "Play lists each cycle of outcomes, player 1's action first, with the average payoffs; once if they are equal."
_BY_HEADING = {
    "Strategies": [DIGITS],
    "Opponent": [DIGITS],
    "Absorbing when": ["δ is the discount factor."],
    "Subgame-perfect when": ["δ is the discount factor."],
    "Subgame-perfect": ["The column Subgame-perfect counts those profiles."],
    "Absorbing": ["The column Absorbing counts the absorbing profiles."],
    "Play: average payoff": [_PLAY],
    "Play without exploration: average payoff": [_PLAY],
    "Play without noise: average payoff": [_PLAY],
    "With recovery": ["With recovery, play leads to that one cycle from every state. Other profiles have several."],
    "Always absorbing": ["A profile is always absorbing if the assumptions are all that it needs."],
    "In common": [
        "All the row's strategies match what they have in common, but not all that match it are among them. "
        "There, * stands for any action, and brackets for one of those inside."
    ],
    "Regions": ["Regions are the parts of parameter space in which every best response stays the same."],
    "Witness": ["A witness is one point at which the conditions hold."],
    "Basins": ["A basin is the share of all profiles from which simultaneous best responses lead there."],
}


def absorbing(ties: bool) -> str:
    return _WEAK if ties else _STRICT


def about_headings(table: Table, document: Document) -> list[str]:
    sentences = [sentence for heading, own in _BY_HEADING.items() if heading in table.columns for sentence in own]
    if any(isinstance(heading, str) and heading.startswith(_NOTIONS) for heading in table.columns):
        return [absorbing(ties="Ties" in dict(document.facts)), *sentences]
    return sentences


def key(table: Table, document: Document) -> list[str]:
    """A sentence for each heading that needs one, and for each class that the table names."""
    sentences = about_headings(table, document)
    if "Class" in table.columns:
        column = table.columns.index("Class")
        pieces = (piece for row in table.rows for line in lines(row[column]) for piece in line)
        words = {word for piece in pieces if isinstance(piece, str) for word in re.findall(r"\w+", piece)}
        sentences += [f"{name}: {meaning}." for name, meaning in CLASSES.items() if name in words]
    return list(dict.fromkeys(sentences))
