"""The compiled learners against textbook loops that draw the same bits from numpy's own generator."""

import random
from collections import Counter
from fractions import Fraction
from math import exp, sqrt

import numpy as np
import pytest

from enumerator import load
from enumerator.budget import Budget
from enumerator.learning import algorithms
from enumerator.learning.arena import Arena
from enumerator.learning.settings import make_settings
from enumerator.parallel.seeds import generator
from enumerator.repeated.repeat import repeat
from tests.brute_force import BruteForce
from tests.random_games import random_payoffs, write_game

GAMES = [((2, 2), 1), ((3, 2), 2), ((5, 4), 0), ((2, 3, 2), 1)]


class Textbook:
    def __init__(self, payoffs, memory, arena, session):
        self.payoffs, self.shape, self.delta = payoffs, arena.shape, arena.discount
        self.histories = BruteForce(payoffs, 0, memory).histories
        self.q = [dict(zip(self.histories, q.tolist(), strict=True)) for q in arena.tables(session.cells["q"])]
        self.state = self.histories[int(session.position[0]) // len(self.shape)]
        self.bits, self.played = np.random.SFC64(), Counter()
        self.bits.state = self.bits.state | {"state": {"state": session.position[1:].copy()}}

    def explore(self, tables, epsilon):
        outcome = []
        for table, count in zip(tables, self.shape, strict=True):
            high, low = divmod(int(self.bits.random_raw()), 2**32)
            outcome.append(low * count // 2**32 if high < int(epsilon * 2**32) else greedy(table[self.state]))
        return tuple(outcome)

    def update(self, outcome, rates, epsilon=0.0):
        following = (*self.state, outcome)[1:]
        for table, action, reward, rate in zip(self.q, outcome, self.payoffs[outcome], rates, strict=True):
            onward = (1 - epsilon) * max(table[following]) + epsilon * np.mean(table[following])
            table[self.state][action] += rate * (reward + self.delta * onward - table[self.state][action])
        self.state = following
        self.played[outcome] += 1


def greedy(row):
    return list(row).index(max(row))


def strategies(tables):
    return [[greedy(row) for row in table.values()] for table in tables]


@pytest.fixture(params=GAMES, ids=str)
def pair(request, tmp_path, monkeypatch):
    """Run the product, and return a textbook learner at the same start with a check that the two end alike."""
    shape, memory = request.param
    payoffs = random_payoffs(random.Random(sum(shape)), shape, spread=999)
    game = load(write_game(tmp_path / "game.toml", payoffs), at="delta=0.7")
    # Short slices, whose ends fall inside batches and inside stable stretches.
    monkeypatch.setattr(algorithms, "_SLICE", 499)

    def start(algorithm, learner="q", **given):
        arena = Arena(repeat(game, Budget(), memory, learner), Fraction(7, 10))
        settings = make_settings(algorithm, given)
        session = arena.session(settings, generator(1))
        book = Textbook(payoffs, memory, arena, session)
        ending = algorithms.ALGORITHMS[algorithm](arena, session, settings, Budget())

        def agree(tables):
            for ours, theirs in zip(arena.tables(ending.q), tables, strict=True):
                np.testing.assert_allclose(ours, list(theirs.values()), rtol=1e-7)
            assert book.histories[int(session.position[0]) // len(shape)] == book.state
            assert session.moves["played"][:: len(shape)].tolist() == [book.played[o] for o in sorted(payoffs)]

        return book, ending, agree

    return start


@pytest.mark.parametrize(("learner", "alpha"), [("q", 1), ("q", 0.4), ("sarsa", 1)])
def test_batch_learners_follow_the_papers_equations(pair, learner, alpha):
    book, ending, agree = pair("batch", learner, batch=512, batches=4, gamma=0.5, alpha=alpha)
    epsilon = round(512 ** (-1 / 6), 6)
    acting = [{state: np.array(row) for state, row in table.items()} for table in book.q]
    for _ in range(4):
        visits, before = Counter(), strategies(acting)
        for _ in range(512):
            outcome = book.explore(acting, epsilon)
            pairs = [(player, book.state, action) for player, action in enumerate(outcome)]
            visits.update(pairs)
            book.update(outcome, [1 / visits[key] for key in pairs], epsilon * (learner == "sarsa"))
        for old, new in zip(acting, book.q, strict=True):
            old.update({state: (1 - alpha) * old[state] + alpha * np.array(new[state]) for state in old})
    agree(acting)
    assert ending.settled == (before == strategies(acting) == strategies(book.q))


@pytest.mark.parametrize(
    ("learner", "decay", "init"), [("q", 0, "zero"), ("q", 0.004, "uniform"), ("sarsa", 0.004, "random")]
)
def test_online_learners_stop_at_the_step_that_ends_a_stable_stretch(pair, learner, decay, init):
    book, ending, agree = pair("online", learner, epsilon=0.8, decay=decay, stable=150, steps=1500, init=init)
    steps = unchanged = 0
    while steps < 1500 and unchanged < 150:
        epsilon, before = 0.8 * exp(-decay * steps), strategies(book.q)
        book.update(book.explore(book.q, epsilon), [0.15] * len(book.shape), epsilon * (learner == "sarsa"))
        steps, unchanged = steps + 1, (unchanged + 1) * (strategies(book.q) == before)
    agree(book.q)
    assert (ending.steps, ending.settled) == (steps, unchanged == 150)


@pytest.mark.parametrize("update", ["adjusted", "plain"])
def test_boltzmann_learners_follow_the_softmax_update(pair, update):
    book, _, agree = pair("boltzmann", tau=0.002, alpha=0.01, steps=800, update=update)
    for _ in range(800):
        weights = [np.exp(0.002 * np.array(table[book.state])) for table in book.q]
        chances = [own / own.sum() for own in weights]
        outcome = tuple(int(np.searchsorted(own.cumsum(), book.bits.random_raw() / 2**64)) for own in chances)
        adjusted = [min(0.01 / own[action], sqrt(0.01)) for own, action in zip(chances, outcome, strict=True)]
        book.update(outcome, adjusted if update == "adjusted" else [0.01] * len(outcome))
    agree(book.q)
