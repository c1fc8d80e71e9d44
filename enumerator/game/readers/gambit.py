"""The tokens and the header that Gambit's .nfg and .efg formats share."""

import re
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from typing import TypeVar

from enumerator.errors import InputError, excerpt
from enumerator.game.build import check_shape
from enumerator.game.expressions import parse_number

Item = TypeVar("Item")

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+(?:"|(?P<unclosed>\\?\Z))|[{}]|[^\s{},"]+', re.DOTALL)
_NUMBER = re.compile(r"[-+−]?(?:[0-9]+/[0-9]+|(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)")
_WORD = re.compile(r"[^\s{},]")
_INDEX = re.compile("[0-9]{1,9}")
_number = lru_cache(maxsize=1024)(parse_number)


class Tokens:
    """Quoted labels, braces and words. Commas count as spaces."""

    def __init__(self, text: str) -> None:
        self._text, self._tokens, self._position = text, list(_TOKEN.finditer(text)), 0
        if self._tokens and self._tokens[-1]["unclosed"] is not None:
            raise self._unclosed()

    @property
    def next(self) -> str:
        return self._tokens[self._position][0] if self._position < len(self._tokens) else ""

    def error(self, message: str, back: int = 1) -> InputError:
        """An error at the token just read, or with `back=0` at the next."""
        position = min(self._position - back, len(self._tokens) - 1)
        line = self._text.count("\n", 0, self._tokens[position].start()) + 1 if self._tokens else 1
        return InputError(f"Line {line}: {message}")

    def expected(self, description: str) -> InputError:
        found = f"'{excerpt(self.next)}'" if self.next else "the end of the file"
        return self.error(f"Expected {description}, but found {found}.", back=0)

    def word(self, *choices: str) -> str:
        if self.next.lower() not in map(str.lower, choices):
            raise self.expected(" or ".join(choices))
        return self._take().lower()

    def label(self) -> str:
        if not self.next.startswith('"'):
            raise self.expected("a label in double quotes")
        return re.sub(r'\\(["\\])', r"\1", self._take()[1:-1])

    def optional_label(self) -> str:
        return self.label() if self.next.startswith('"') else ""

    def index(self, description: str) -> int:
        if not _INDEX.fullmatch(self.next):
            raise self.expected(description)
        return int(self._take())

    def number(self) -> Fraction:
        if not _NUMBER.fullmatch(self.next):
            raise self.expected("a number such as 2, 0.5 or 1/3")
        try:
            return _number(self._take())
        except InputError as error:
            raise self.error(str(error)) from None

    def braced(self, read: Callable[[], Item]) -> list[Item]:
        self.word("{")
        return self.until("}", read)

    def until(self, closing: str, read: Callable[[], Item]) -> list[Item]:
        items = []
        while self.next != closing:
            items.append(read())
        self._position += 1
        return items

    def payoffs(self, players: int) -> list[Fraction]:
        """The numbers up to a closing brace, one for each player."""
        payoffs = self.until("}", self.number)
        if len(payoffs) != players:
            raise self.error(f"An outcome needs {players} payoffs, one for each player, but has {len(payoffs)}.")
        return payoffs

    def header(self, kind: str, version: str) -> tuple[str, int]:
        """The title and the number of players."""
        self.word(kind)
        self.word(version)
        self.word("R", "D")
        title, players = self.label(), len(self.braced(self.label))
        check_shape([1] * players)
        return title.strip(), players

    def end(self) -> None:
        if self.next:
            raise self.error(f"The game is complete, but '{excerpt(self.next)}' follows it. Remove the rest.", back=0)

    def _take(self) -> str:
        self._position += 1
        return self._tokens[self._position - 1][0]

    def _unclosed(self) -> InputError:
        """After a missing quote the others pair up wrongly, and the first label to run into a word shows where."""
        labels = ((position, token) for position, token in enumerate(self._tokens) if token[0].startswith('"'))
        self._position = next((p for p, label in labels if _WORD.match(self._text, label.end())), len(self._tokens))
        return self.error('A quote is not closed. Close it, and write a quote inside a label as \\".', back=0)
