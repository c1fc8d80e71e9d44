"""The explorer page's key: the payoffs, the states, the named strategies and the terms."""

from collections.abc import Iterable
from typing import Any

from enumerator.algebra.polynomials import value_of, write
from enumerator.game.game import Game
from enumerator.game.states import StochasticGame
from enumerator.render import glossary
from enumerator.render.document import Document, printable
from enumerator.render.numbers import short
from enumerator.render.writers.formulas import to_unicode
from enumerator.repeated.game import RepeatedGame
from enumerator.repeated.notation.strategies import named_strategies, write_strategy
from enumerator.repeated.notation.words.rules import strategy_rule

_SHOWN_OUTCOMES = 1024


def page_key(repeated: RepeatedGame, documents: Iterable[Document]) -> dict[str, Any]:
    game = repeated.game
    views = [list(map(printable, repeated.state_labels(player))) for player in game.players]
    shared = all(view == views[0] for view in views)
    explained = (s for own in documents for table in own.tables for s in glossary.about_headings(table, own))
    sentences = dict.fromkeys([glossary.absorbing(repeated.weak), *explained])
    has_matrix = not isinstance(game, StochasticGame) and len(game.outcomes) <= _SHOWN_OUTCOMES
    last = len(game.shape)
    return {
        "payoffs": _matrix(game) if has_matrix else [],
        "payoffs_note": f"Columns are player {last}'s actions. Each cell has the players' payoffs in order."
        + " One matrix was given, and taken as symmetric." * game.mirrored,
        "digits": glossary.DIGITS,
        "states": [("", views[0])] if shared else [(f"Player {p}", view) for p, view in enumerate(views, start=1)],
        "names": _names(repeated),
        "sentences": [sentence for sentence in sentences if sentence != glossary.DIGITS],
        "classes": glossary.CLASSES.items(),
    }


def _matrix(game: Game) -> list[list[str]]:
    """With headings. A row is one action of each player but the last."""
    rows: dict[str, list[str]] = {}
    for outcome, payoffs in zip(game.outcomes, game.payoffs, strict=True):
        heading = "/".join(labels[action] for labels, action in zip(game.actions[:-1], outcome, strict=False))
        cell = ", ".join(short(value_of(payoff)) if payoff.is_constant() else write(payoff) for payoff in payoffs)
        rows.setdefault(heading, [printable(heading)]).append(to_unicode(cell))
    return [["", *map(printable, game.actions[-1])], *rows.values()]


def _names(repeated: RepeatedGame) -> list[tuple[str, str]]:
    """What each name means for player 1."""
    meanings: dict[tuple[int, ...], tuple[str, str]] = {}
    for name, strategy in named_strategies(repeated, 0).items():
        rule = strategy_rule(repeated, 0, strategy)
        meaning = rule.text if rule else write_strategy(strategy, repeated.most_actions[0])
        meanings.setdefault(strategy, (printable(name), printable(meaning)))
    return list(meanings.values())
