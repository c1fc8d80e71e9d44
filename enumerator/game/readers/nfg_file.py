"""Gambit's .nfg format for games in normal form. In it, player 1's action changes fastest."""

import re
from collections.abc import Sequence
from fractions import Fraction
from itertools import product
from math import prod

from enumerator.game.build import check_shape, distinct, make_game
from enumerator.game.game import Game, Outcome
from enumerator.game.readers.gambit import Tokens


def parse_nfg(text: str, default_name: str) -> Game:
    tokens = Tokens(text)
    title, players = tokens.header("NFG", "1")
    given = tokens.braced(lambda: _actions(tokens))
    if len(given) != players:
        raise tokens.error(f"The header names {players} players, but there are actions for {len(given)}.")
    shape = list(map(len, given))
    check_shape(shape)
    comment = tokens.optional_label()
    rows = (_outcome_body if tokens.next == "{" else _payoff_body)(tokens, players, prod(shape))
    tokens.end()
    by_outcome = dict(zip(_outcomes(shape), rows, strict=True))
    payoffs = [by_outcome[outcome] for outcome in sorted(by_outcome)]
    return make_game(
        title or default_name, [list(map(str, own)) for own in given], payoffs, description=comment.strip()
    )


def write_nfg(game: Game) -> str:
    payoffs = game.numeric_payoffs("A .nfg file")
    players = _braced([f"Player {player + 1}" for player in game.players])
    header = [f"NFG 1 R {_quoted(_respelled(game.name))} {players}", "{ " + " ".join(map(_braced, game.actions)) + " }"]
    rows = (" ".join(map(str, payoffs[game.index(outcome)])) for outcome in _outcomes(game.shape))
    return "\n".join([*header, _quoted(_respelled(game.description)), "", *rows, ""])


def _outcomes(shape: Sequence[int]) -> list[Outcome]:
    return [outcome[::-1] for outcome in product(*map(range, shape[::-1]))]


def _actions(tokens: Tokens) -> Sequence[str | int]:
    if tokens.next == "{":
        return tokens.braced(tokens.label)
    return range(tokens.index("a number of actions, or their labels in braces"))


def _payoff_body(tokens: Tokens, players: int, count: int) -> list[list[Fraction]]:
    def payoff() -> Fraction:
        if not tokens.next:
            raise tokens.expected(f"{players * count} payoffs, {players} for each of {count} outcomes")
        return tokens.number()

    return [[payoff() for _ in range(players)] for _ in range(count)]


def _outcome_body(tokens: Tokens, players: int, count: int) -> list[list[Fraction]]:
    def outcome() -> list[Fraction]:
        tokens.word("{")
        tokens.optional_label()
        return tokens.payoffs(players)

    def choose() -> list[Fraction]:
        number = tokens.index(f"{count} outcome numbers, one for each choice of actions")
        if number >= len(outcomes):
            raise tokens.error(f"There is no outcome {number}; the file lists {len(outcomes) - 1}.")
        return outcomes[number]

    outcomes = [[Fraction()] * players, *tokens.braced(outcome)]
    return [choose() for _ in range(count)]


def _braced(labels: Sequence[str]) -> str:
    return "{ " + " ".join(map(_quoted, distinct(list(map(_respelled, labels))))) + " }"


def _respelled(label: str) -> str:
    """Gambit 16 takes only printable ASCII, with single spaces between words, and reads no backslash as written."""
    from anyascii import anyascii

    return " ".join(re.sub("[^!-~]", " ", anyascii(label).replace("\\", "/")).split())


def _quoted(label: str) -> str:
    return '"' + label.replace('"', '\\"') + '"'
