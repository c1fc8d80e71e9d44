"""Patterns with wildcards over a list of labels, such as `*,C*` over the states of memory two.

A label has *fields*: any heading before a colon, and the parts between commas. A field has *slots*: its parts between
slashes, or else its characters, where these vary independently.
A pattern fixes some slots and leaves the others open.
"""

from collections.abc import Sequence
from functools import cached_property
from math import prod
from typing import NamedTuple

WILDCARD = "*"
_COLON = ": "

Members = int
"""A set of labels, with bit `i` for the label at `i`."""


class Pattern(NamedTuple):
    members: Members
    slots: tuple[str | None, ...]
    """None where any value will do."""

    @property
    def fixed(self) -> int:
        return len(self.slots) - self.slots.count(None)


class _Field(NamedTuple):
    separator: str | None
    """None if the field is one slot."""
    slots: list[dict[str, Members]]
    """For each slot, the labels that have each value."""

    def split(self, text: str) -> list[str]:
        return _split(text, self.separator)


class Patterns:
    def __init__(self, labels: Sequence[str]) -> None:
        self.labels = labels
        self.everything: Members = (1 << len(labels)) - 1
        self._headed = all(_COLON in label for label in labels)
        commas = {self._body(label).count(",") for label in labels}
        self._separator = "," if len(commas) == 1 else None
        columns = zip(*map(self._parts, labels), strict=True)
        self._fields = list(map(_field, columns))
        self._slots = [slot for field in self._fields for slot in field.slots]

    @property
    def count(self) -> int:
        """At least as many as `distinct` holds."""
        return prod(len(slot) + 1 for slot in self._slots)

    @cached_property
    def distinct(self) -> list[Pattern]:
        """One pattern for each set that a pattern can match, the largest sets first."""
        found = [Pattern(self.everything, ())]
        for slot in self._slots:
            choices = [(None, self.everything), *slot.items()]
            found = [
                Pattern(pattern.members & members, (*pattern.slots, value))
                for pattern in found
                for value, members in choices
                if pattern.members & members
            ]
        simplest: dict[Members, Pattern] = {}
        for pattern in sorted(found, key=lambda pattern: (-pattern.members.bit_count(), pattern.fixed)):
            simplest.setdefault(pattern.members, pattern)
        return list(simplest.values())

    def write(self, pattern: Pattern) -> str:
        values, fields = iter(pattern.slots), []
        for field in self._fields:
            own = [next(values) for _ in field.slots]
            fields.append((field.separator or "").join(value or WILDCARD for value in own) if any(own) else WILDCARD)
        heading = fields.pop(0) + _COLON if self._headed else ""
        return heading + ",".join(fields)

    def match(self, text: str) -> Members:
        """The labels that a typed pattern stands for, which is none if it is malformed."""
        if text in self.labels:
            return 1 << self.labels.index(text)
        spaced = text.replace(":", _COLON) if self._headed and _COLON not in text else text
        typed = [part.strip() for part in self._parts(spaced)]
        if len(typed) != len(self._fields):
            return 0
        members = self.everything
        for field, part in zip(self._fields, typed, strict=True):
            values = [WILDCARD] * len(field.slots) if part == WILDCARD else field.split(part)
            if len(values) != len(field.slots):
                return 0
            for slot, value in zip(field.slots, map(str.strip, values), strict=True):
                if value != WILDCARD:
                    members &= slot.get(spelling(value, list(slot)) or "", 0)
        return members

    def names(self, members: Members) -> list[str]:
        return [label for index, label in enumerate(self.labels) if members >> index & 1]

    def _body(self, text: str) -> str:
        return text.rpartition(_COLON)[2] if self._headed else text

    def _parts(self, text: str) -> list[str]:
        heading = [text.rpartition(_COLON)[0]] if self._headed else []
        return [*heading, *_split(self._body(text), self._separator)]


def spelling(typed: str, known: Sequence[str]) -> str | None:
    """The one of `known` that was meant. Case counts only where it tells two apart."""
    alike = [typed] if typed in known else [word for word in known if word.casefold() == typed.casefold()]
    return alike[0] if len(alike) == 1 else None


def _split(text: str, separator: str | None) -> list[str]:
    return [text] if separator is None else text.split(separator) if separator else list(text)


def _field(texts: Sequence[str]) -> _Field:
    values = set(texts)
    separator = next((separator for separator in ("/", "") if _is_product(values, separator)), None)
    slots: list[dict[str, Members]] = [{} for _ in _split(texts[0], separator)]
    for index, text in enumerate(texts):
        for slot, value in zip(slots, _split(text, separator), strict=True):
            slot[value] = slot.get(value, 0) | 1 << index
    return _Field(separator, slots)


def _is_product(values: set[str], separator: str) -> bool:
    """Whether the values have several parts, which occur in every combination. A word is not cut into letters."""
    parts = [_split(value, separator) for value in values]
    if len({len(own) for own in parts}) > 1 or len(parts[0]) < 2 or not all(map(all, parts)):
        return False
    sizes = [len(set(column)) for column in zip(*parts, strict=True)]
    return prod(sizes) == len(values) and (bool(separator) or min(sizes) > 1)
