"""The compiled learners against textbook loops, on every kind of environment."""

import random
from copy import deepcopy

import numpy as np
import pytest

from enumerator import from_states, load
from enumerator.budget import Budget
from enumerator.learning import algorithms
from enumerator.learning.arena import Arena
from enumerator.learning.curves import window_ends
from enumerator.learning.sessions import Starter
from enumerator.learning.settings import make_learners
from enumerator.parallel.seeds import generator
from enumerator.repeated.repeat import repeat
from tests.learning.textbook import Textbook, greedy
from tests.random_games import random_payoffs, write_game

ENTRY = """EFG 2 R "Entry" { "1" "2" }
""
p "" 1 1 "" { "out" "in" } 0
t "" 1 "" { 1, 4 }
c "" 1 "" { "calm" 1/3 "storm" 2/3 } 0
t "" 2 "" { 5, -1 }
p "" 2 1 "" { "fight" "share" "leave" } 0
t "" 3 "" { -2, 1 }
t "" 4 "" { 2, 3 }
t "" 5 "" { 7, 0 }
"""
LAKE = {
    "full": {
        "outcomes": [
            [{"payoffs": [1, 2], "next": "full"}, {"payoffs": [0, 5], "next": {"full": "1/4", "dry": "3/4"}}],
            [
                {"payoffs": [4, 0], "next": "dry"},
                [{"chance": p, "payoffs": [x, -x], "next": "full"} for p, x in (("1/2", 3), ("1/3", -1), ("1/6", 9))],
            ],
        ]
    },
    "dry": {"payoffs": [[-1]], "next": {"full": "1/2", "dry": "1/2"}},
}
# A shape, a tree or states; what the game is loaded with; and how it is repeated.
MODELS = {
    "two by two": ((2, 2), {}, {}),
    "memory two": ((3, 2), {}, {"memory": 2}),
    "no memory": ((5, 4), {}, {"memory": 0}),
    "three players": ((2, 3, 2), {}, {}),
    "unequal": ((3, 2), {"at": "delta1=0.7,delta2=0.4"}, {"memory": (2, 1)}),
    "a view": ((2, 3), {}, {"view": "others"}),
    "states": (LAKE, {}, {"memory": 1}),
    "errors": ((3, 2), {"error": "0.1"}, {}),
    "turns": ((3, 2), {}, {"turns": True, "memory": 2}),
    "a tree": (ENTRY, {}, {}),
}


@pytest.fixture
def pair(tmp_path, monkeypatch):
    """Run the product, and return a textbook learner at the same start with a check that the two end alike."""
    # Short slices, whose ends fall inside batches and inside stable stretches.
    monkeypatch.setattr(algorithms, "_SLICE", 499)

    def start(model, algorithm, first=None, **given):
        """`first` has the settings in which player 1 differs."""
        source, loading, repeating = MODELS[model]
        if source is ENTRY:
            (source := tmp_path / "entry.efg").write_text(ENTRY)
        elif source is LAKE:
            source = from_states(LAKE, actions=["rest", "fish"])
        else:
            source = write_game(tmp_path / "game.toml", random_payoffs(random.Random(sum(source)), source, spread=999))
        repeated = repeat(load(source, **{"at": "delta=0.7"} | loading), Budget(), **repeating)
        game = repeated.game
        learners = make_learners(algorithm, [given | (first or {}), *[given] * (len(game.players) - 1)])
        starter = Starter(Arena(repeated, [game.fixed[name] for name in game.rate_names("delta")]), learners)
        session = starter.session(generator(1))
        book = Textbook(starter, session)
        ending = algorithms.ALGORITHMS[algorithm](starter, session, Budget())

        def agree(tables):
            arena = starter.arena
            for ours, offered, theirs in zip(arena.tables(ending.q), arena.offered, tables, strict=True):
                np.testing.assert_allclose(ours[offered], np.concatenate(theirs), rtol=1e-7, atol=1e-9)
            assert arena.successors[int(session.position[0]) // len(learners)] == book.state
            earned = algorithms.branch_counts(arena, session) @ arena.earnings[:, 1:]
            np.testing.assert_allclose(earned, np.sum(book.earned, axis=0))

        return book, ending, agree

    return start


@pytest.mark.parametrize(
    ("model", "given"),
    [
        *((model, {}) for model in MODELS),
        ("two by two", {"learner": "sarsa"}),
        ("memory two", {"alpha": 0.4, "first": {"gamma": 0.1, "alpha": 0.9}}),
        ("memory two", {"inertia": 0.5, "ties": "random", "init": "zero", "first": {"inertia": 0.2}}),
        ("memory two", {"first": {"update": "synchronous"}}),
    ],
    ids=str,
)
def test_batch_learners_follow_the_papers_equations(pair, model, given):
    book, ending, agree = pair(model, "batch", batch=256, batches=5, **given)
    assert float(book.learners[1].epsilon) == round(256 ** (-1 / 6), 6)
    acting = deepcopy(book.q)
    for _ in range(5):
        book.visits.clear()
        before = deepcopy(book.acting)
        for _ in range(256):
            book.step()
        for player, settings in enumerate(book.learners):
            if settings.inertia and book.uniform() < settings.inertia:
                continue
            for digit, (old, new) in enumerate(zip(acting[player], book.q[player], strict=True)):
                old[:] = [(1 - settings.alpha) * a + settings.alpha * b for a, b in zip(old, new, strict=True)]
                book.acting[player][digit] = book.tied(old) if settings.ties == "random" else greedy(old)
    agree(acting)
    assert ending.settled == (before == book.acting == book.strategies())


@pytest.mark.parametrize(
    ("model", "given"),
    [
        *((model, {"init": "uniform"}) for model in MODELS),
        *((model, {"update": "synchronous", "first": {"learner": "sarsa"}}) for model in ("three players", "states")),
        *((model, {"init": "zero", "ties": "random"}) for model in ("no memory", "turns")),
        ("two by two", {"decay": 0, "init": "zero"}),
        ("a tree", {"learner": "sarsa"}),
        ("unequal", {"first": {"alpha": 0.6, "epsilon": 0.3, "decay": 0.001, "init": "3:4", "update": "synchronous"}}),
    ],
    ids=str,
)
def test_online_learners_stop_at_the_step_that_ends_a_stable_stretch(pair, model, given):
    book, ending, agree = pair(model, "online", **{"epsilon": 0.8, "decay": 0.004} | given, stable=150, steps=1500)
    unchanged = 0
    while book.steps < 1500 and unchanged < 150:
        before = book.strategies()
        book.step()
        unchanged = (unchanged + 1) * (book.strategies() == before)
    agree(book.q)
    assert (ending.steps, ending.settled) == (book.steps, unchanged == 150)
    totals = [np.sum(book.earned[:end], axis=0) for end in window_ends(book.learners) if end <= book.steps]
    np.testing.assert_allclose(ending.curve[:, 1:], totals)


@pytest.mark.parametrize(
    ("model", "given"),
    [
        *((model, {}) for model in ("two by two", "no memory", "three players", "a tree")),
        ("memory two", {"update": "plain", "first": {"tau": 0.005, "alpha": 0.03}}),
        ("states", {"update": "synchronous", "tau": 0.5}),
    ],
    ids=str,
)
def test_boltzmann_learners_follow_the_softmax_update(pair, model, given):
    book, _, agree = pair(model, "boltzmann", **{"tau": 0.002, "alpha": 0.01} | given, steps=800)
    for _ in range(800):
        book.step()
    agree(book.q)
