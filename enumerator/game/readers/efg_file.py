"""Gambit's .efg format for game trees: the nodes in depth-first order."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from typing import TypeVar

from enumerator.algebra.polynomials import Polynomial, constant
from enumerator.errors import InputError
from enumerator.game.build import distinct, ring_for
from enumerator.game.game import Game
from enumerator.game.normal_form import check_depth, check_probabilities, normal_form
from enumerator.game.readers.gambit import Tokens
from enumerator.game.tree import Chance, Decision, InformationSet, Leaf, Node, Tree

Value = TypeVar("Value")


def parse_efg(text: str, default_name: str) -> Game:
    tokens = Tokens(text)
    title, players = tokens.header("EFG", "2")
    comment = tokens.optional_label()
    reader = _Reader(tokens, players)
    root = reader.node([Fraction()] * players, 0)
    tokens.end()
    return replace(normal_form(title or default_name, Tree(root, players), reader.ring), description=comment.strip())


class _Reader:
    """Information sets and outcomes have numbers, and a repeat may leave out the rest."""

    def __init__(self, tokens: Tokens, players: int) -> None:
        self.tokens, self.players, self.ring = tokens, players, ring_for([])
        self._actions: dict[str, list[str]] = {}
        self._lotteries: dict[str, list[tuple[str, Polynomial]]] = {}
        self._outcomes: dict[str, list[Fraction]] = {}
        self._sets: dict[str, InformationSet] = {}

    def node(self, earned: list[Fraction], depth: int) -> Node:
        """Outcomes add along the path, and `earned` is their sum so far."""
        kind = self.tokens.word("p", "c", "t")
        with self._on_this_line():
            check_depth(depth)
        self.tokens.label()
        if kind == "t":
            return Leaf(tuple(constant(self.ring, payoff) for payoff in self._add_outcome(earned)))
        if kind == "c":
            labels, probabilities = self._lottery()
            return Chance(distinct(labels), probabilities, self._children(len(labels), earned, depth))
        information = self._information()
        return Decision(information, self._children(len(information.actions), earned, depth))

    def _children(self, count: int, earned: list[Fraction], depth: int) -> tuple[Node, ...]:
        earned = self._add_outcome(earned)
        return tuple(self.node(earned, depth + 1) for _ in range(count))

    def _information(self) -> InformationSet:
        tokens = self.tokens
        player = tokens.index("a player's number")
        if not 1 <= player <= self.players:
            raise tokens.error(f"There is no player {player}. Players are numbered from 1 to {self.players}.")
        number, label = tokens.index("an information set's number"), tokens.optional_label()
        key = f"the actions of player {player}'s information set {number}"
        actions = self._recall(self._actions, key, tokens.braced(tokens.label) if tokens.next == "{" else None)
        return self._sets.setdefault(key, InformationSet(player - 1, label or str(number), distinct(actions)))

    def _lottery(self) -> tuple[tuple[str, ...], tuple[Polynomial, ...]]:
        tokens = self.tokens
        number, _ = tokens.index("an information set's number"), tokens.optional_label()
        given = None
        if tokens.next == "{":
            given = tokens.braced(lambda: (tokens.label(), constant(self.ring, tokens.number())))
        moves = self._recall(self._lotteries, f"the moves of chance's information set {number}", given)
        labels, probabilities = zip(*moves, strict=True)
        with self._on_this_line():
            check_probabilities(probabilities)
        return labels, probabilities

    def _add_outcome(self, earned: list[Fraction]) -> list[Fraction]:
        tokens = self.tokens
        number, _, given = tokens.index("an outcome's number"), tokens.optional_label(), None
        if tokens.next == "{":
            tokens.word("{")
            given = tokens.payoffs(self.players)
        if number == 0:
            if any(given or []):
                raise tokens.error("Outcome 0 pays nothing. Give these payoffs another outcome number.")
            return earned
        payoffs = self._recall(self._outcomes, f"the payoffs of outcome {number}", given)
        return [before + payoff for before, payoff in zip(earned, payoffs, strict=True)]

    def _recall(self, known: dict[str, list[Value]], key: str, given: list[Value] | None) -> list[Value]:
        if given is None and key in known:
            return known[key]
        if not given:
            raise self.tokens.error(f"Expected {key} here, in braces.")
        if known.setdefault(key, given) != given:
            raise self.tokens.error(f"An earlier line gives {key} differently. Make them agree, or use a new number.")
        return given

    @contextmanager
    def _on_this_line(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise self.tokens.error(str(error)) from None
