"""Every equilibrium of a two-player tree with perfect recall, through its sequence form (von Stengel, 1996).

A player's polyhedron has a variable for each choice in the tree. For a choice of its own, that is the probability
that it makes the choice and all that lead to it. For the rival's, it is a slack, which can be 0 all along the way to
the choice only if no other does better. In equilibrium, each choice is 0 in one of the two polyhedra. So the search
splits on a choice: either it is never made, or it is sometimes made and is then a best response. A pair of faces on
which every choice is 0 on one side is a convex set of equilibria, however many vertices it has.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from fractions import Fraction
from math import lcm, prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from enumerator import limits
from enumerator.algebra.polynomials import value_of
from enumerator.budget import Budget
from enumerator.errors import Undecided
from enumerator.game.game import Game
from enumerator.game.tree import Chance, Decision, InformationSet, Leaf, Move, Node, Plan, Tree, decisions
from enumerator.stage.bimatrix import convex_set
from enumerator.stage.mixed import Mixed
from enumerator.stage.payoffs import Payoffs
from enumerator.stage.polytope import Dictionary, mask

_START = -1
"""Stands for the last choice of a player who has made none."""

_Form = NDArray[Any]
"""The coefficients of a linear function of the cobasic variables, and then its constant."""


class _Face(NamedTuple):
    dictionary: Dictionary
    zero: int
    """A bit for each variable that is 0 all over the face."""


def tree_equilibria(game: Game, tree: Tree, payoffs: Payoffs, budget: Budget) -> list[Mixed]:
    """The maximal convex sets of equilibria, pure ones too, in the actions of `payoffs`."""
    form = _SequenceForm(game, tree)
    choices = [
        [form.made_by(strategies[first]) for first, *_ in classes]
        for strategies, classes in zip(tree.strategies, payoffs.classes, strict=True)
    ]
    # A full normal form keeps its lists of vertices for as long as the polytopes themselves could have been walked.
    most_bases = limits.LISTED_BASES if tree.reduced else limits.PIVOT_ENTRIES // prod(payoffs.shape)
    largest_first = sorted(_Search(form, budget).maximal_sets(), key=int.bit_count)
    found = []
    for unused in budget.track("Describing equilibria", largest_first):
        support = tuple(tuple(action for action, made in enumerate(own) if not made & unused) for own in choices)
        found.append(entry := convex_set(payoffs, support, most_bases, budget))
        if entry.continuum and not entry.vertices:
            most_bases = min(most_bases, limits.LISTED_BASES)
    return found


class _SequenceForm:
    """Choices are numbered in the order of their information sets, so each comes after those that lead to it."""

    def __init__(self, game: Game, tree: Tree) -> None:
        self.game, self.tree = game, tree
        self.choices: dict[InformationSet, range] = {}
        self.owners: list[int] = []
        self.ways: list[list[int]] = []
        """For each choice, its owner's choices up to and including it."""
        for information, (node, *_) in tree.members.items():
            before = [self.choices[at][action] for at, action in tree.experience(node)]
            self.choices[information] = range(len(self.owners), len(self.owners) + len(information.actions))
            self.owners += [information.player] * len(information.actions)
            self.ways += [[*before, choice] for choice in self.choices[information]]

    def made_by(self, strategy: Plan) -> int:
        """A bit for each choice of the strategy that its other choices leave within reach."""
        chosen = {self.choices[information][action] for information, action in strategy.items()}
        return mask(choice for choice in chosen if chosen.issuperset(self.ways[choice]))

    def last_choice(self, node: Node, player: int) -> int:
        own = [self.choices[at][action] for at, action in decisions(self.tree.histories[node]) if at.player == player]
        return own[-1] if own else _START

    def along_paths(self) -> list[int]:
        """The choices depth first, and the largest subtree first.

        The search then follows one path of play to its end, where a case that is impossible soon shows itself,
        and never splits on the choices in a part of the tree that is not reached.
        """
        nodes = Counter(move for history in self.tree.histories.values() for move in history)

        def below(node: Node) -> Iterator[int]:
            if not isinstance(node, Leaf):
                for action in sorted(range(len(node.children)), key=lambda action: -nodes[Move(node, action)]):
                    if isinstance(node, Decision):
                        yield self.choices[node.information][action]
                    yield from below(node.children[action])

        return list(dict.fromkeys(below(self.tree.root)))

    def polyhedron(self, player: int) -> Dictionary:
        """At the vertex where the player always takes its first action, and the rival responds best."""
        size = len(self.owners)
        units = np.identity(size + 1, dtype=object)
        forms: dict[int, _Form] = {_START: units[size]}
        basic = []
        for information in self.tree.information_sets(player):
            first, *others = self.choices[information]
            forms |= {choice: units[choice] for choice in others}
            forms[first] = forms[self._parent(information)] - sum(units[choice] for choice in others)
            basic.append(first)
        worth: dict[int, _Form] = defaultdict(lambda: np.zeros(size + 1, dtype=object))
        for (own, rival), payoff in self._rival_payoffs(player).items():
            worth[rival] += payoff * forms[own]
        for information in reversed(self.tree.information_sets(1 - player)):
            best, *others = sorted(self.choices[information], key=lambda choice: -worth[choice][size])
            bound = worth[best] + units[best]
            forms |= {choice: bound - worth[choice] for choice in others}
            worth[self._parent(information)] += bound
            basic += others
        cobasic = sorted(set(range(size)) - set(basic))
        rows = [[*(-forms[choice][cobasic]), forms[choice][size]] for choice in basic]
        return Dictionary(rows, basic, cobasic, 1, basic)

    def _parent(self, information: InformationSet) -> int:
        return self.last_choice(self.tree.members[information][0], information.player)

    def _rival_payoffs(self, player: int) -> dict[tuple[int, int], int]:
        """By the last choices of the player and of the rival, weighted by chance and scaled to whole numbers."""
        payoffs: dict[tuple[int, int], Fraction] = defaultdict(Fraction)
        for node, history in self.tree.histories.items():
            if isinstance(node, Leaf):
                chances = (at.probabilities[action] for at, action in history if isinstance(at, Chance))
                weighted = self.game.reduce(prod(chances, start=node.payoffs[1 - player]))
                payoffs[self.last_choice(node, player), self.last_choice(node, 1 - player)] += value_of(weighted)
        scale = lcm(*(payoff.denominator for payoff in payoffs.values()))
        return {last: int(payoff * scale) for last, payoff in payoffs.items()}


class _Search:
    def __init__(self, form: _SequenceForm, budget: Budget) -> None:
        self.form, self.budget = form, budget
        tree, choices = form.tree, range(len(form.owners))
        self.own = [mask(choice for choice in choices if form.owners[choice] == player) for player in (0, 1)]
        self.ways = list(map(mask, form.ways))
        self.order = form.along_paths()
        self.entrances: list[list[tuple[int, range]]] = [[], []]
        """For each player, its choices that lead to an information set of the rival, and the choices there."""
        for information, nodes in tree.members.items():
            player = 1 - information.player
            if _START not in (entrances := {form.last_choice(node, player) for node in nodes}):
                self.entrances[player].append((mask(entrances), form.choices[information]))
        self.known: dict[tuple[int, int], _Face | None] = {}

    def maximal_sets(self) -> list[int]:
        """For each maximal convex set of equilibria, a bit for each choice that is never made in it."""
        size = len(self.ways)
        labels = set()
        for faces in self._complementary_faces():
            unused = (faces[0].zero & self.own[0]) | (faces[1].zero & self.own[1])
            tight = (faces[0].zero & self.own[1]) | (faces[1].zero & self.own[0])
            best = mask(choice for choice, way in enumerate(self.ways) if tight & way == way)
            labels.add(unused << size | best)
        # A set lies within another exactly when it has all of the other's labels.
        maximal: list[int] = []
        for label in sorted(labels, key=int.bit_count):
            self.budget.check()
            if not any(label & other == other for other in maximal):
                maximal.append(label)
        return [label >> size for label in maximal]

    def _complementary_faces(self) -> Iterator[list[_Face]]:
        first, second = (self._closed(player, self.form.polyhedron(player)) for player in (0, 1))
        assert first and second
        waiting = [([first, second], 0)]
        most = limits.SEQUENCE_ENTRIES // len(self.ways) ** 2
        while waiting:
            self.budget.check()
            if len(self.known) > most:
                raise Undecided(f"the tree's sequence form has more than {most:,} faces to try, the limit at its size")
            faces, made = waiting.pop()
            covered = faces[0].zero | faces[1].zero
            choice = next((choice for choice in self.order if not covered >> choice & 1), None)
            if choice is None:
                yield faces
            else:
                waiting += self._cases(faces, made, choice)

    def _cases(self, faces: list[_Face], made: int, choice: int) -> list[tuple[list[_Face], int]]:
        """Those that are possible, of the choice being unmade or made. `made` must stay positive somewhere."""
        owner, cases = self.form.owners[choice], []
        for player, zero, needed in ((owner, 1 << choice, made), (1 - owner, self.ways[choice], made | 1 << choice)):
            face = self._within(player, faces[player], zero)
            if face and not face.zero & self.own[player] & needed:
                cases.append(([face, faces[1]] if player == 0 else [faces[0], face], needed))
        return cases

    def _within(self, player: int, face: _Face, zero: int) -> _Face | None:
        if (key := (player, face.zero | zero)) not in self.known:
            smaller = face.dictionary.face(choice for choice in self.order if zero >> choice & 1)
            self.known[key] = self._closed(player, smaller)
        return self.known[key]

    def _closed(self, player: int, dictionary: Dictionary | None) -> _Face | None:
        """Where the player never lets the rival move, no choice loses anything, so only slacks of 0 are needed."""
        if dictionary is None:
            return None
        dictionary = dictionary.spanned()
        positive = mask([*dictionary.basic, *dictionary.cobasic])
        shut = (choices for entrances, choices in self.entrances[player] if not entrances & positive)
        if idle := [choice for choices in shut for choice in choices if positive >> choice & 1]:
            return self._closed(player, dictionary.face(idle))
        return _Face(dictionary, (self.own[0] | self.own[1]) & ~positive)
