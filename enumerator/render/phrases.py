"""Games, numbers, conditions and strategies, worded alike in every report."""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import islice
from typing import Any

from enumerator.algebra.conditions import Condition
from enumerator.algebra.intervals import Interval
from enumerator.algebra.numbers import Algebraic, Point
from enumerator.algebra.polynomials import DELTA, EPSILON, value_of, write
from enumerator.algebra.quantities import Quantity
from enumerator.game.game import Game
from enumerator.game.normal_form import form_of
from enumerator.game.states import NO_CHOICE
from enumerator.render.document import Line, Math, joined, stacked
from enumerator.render.numbers import decimal, is_short
from enumerator.render.numbers import number as number
from enumerator.render.numbers import short as short
from enumerator.render.payoffs import payoffs_json, payoffs_line
from enumerator.repeated.game import RepeatedGame
from enumerator.repeated.notation.strategies import strategy_names
from enumerator.repeated.notation.words.rules import readable_rule
from enumerator.repeated.play.classes import behaviour
from enumerator.repeated.play.cycles import Cycle
from enumerator.repeated.profiles import Domain
from enumerator.smt.threshold import Threshold

LEARNERS = {"q": "Q-learning", "sarsa": "Expected SARSA"}
NOTION_NAMES = ("Absorbing", "Nash on the path", "One-shot on the path")
BEHAVIOURS = ("CC", "partial CC", "NCC")
_VIEWS = {
    "joint": "each player's own memory",
    "others": "only the others' actions",
    "own": "only one's own actions",
    "count": "one's own action, and how many others cooperated",
}
_FORMS = {
    "full": "full normal form, whose strategies also choose where their own moves never lead",
    "reduced": "reduced normal form, whose strategies choose only where their own moves can lead",
}
_LISTED_STATES = 9
_LISTED_ACTIONS = 8


def game_json(game: Game) -> dict[str, Any]:
    return {
        "game": game.name,
        "actions": game.actions,
        "assumptions": [*map(str, sorted({a.condition for a in game.assumptions})), *_equations(game)],
        "at": {**game.fixed, **({DELTA: Fraction(1)} if game.patient else {}), **game.settings},
        **payoffs_json(game),
        **({"normal_form": form} if (form := form_of(game)) else {}),
    }


def repeated_json(repeated: RepeatedGame) -> dict[str, Any]:
    return game_json(repeated.game) | {
        "memory": repeated.unequal_memories or repeated.memory,
        "states": [repeated.state_labels(player) for player in repeated.game.players],
        "turns": repeated.turns,
        "view": repeated.view,
        "ties_allowed": repeated.weak,
        "learner": repeated.learner,
        "cooperate": _cooperative_labels(repeated),
    }


def domain_json(domain: Domain) -> dict[str, Any]:
    found = {"conditions": [str(c) for c in domain.conditions], "witness": _exact_point(domain.witness)}
    if domain.solved.parameter:
        return found | {"intervals": [vars(interval) for interval in domain.solved.intervals]}
    return found | {"thresholds": [str(threshold) for threshold in domain.solved.thresholds]}


@lru_cache(maxsize=4096)
def cycle_json(cycle: Cycle) -> dict[str, Any]:
    gain = {} if cycle.profit_gain is None else {"profit_gain": str(cycle.profit_gain)}
    shares = {} if cycle.shares is None else {"shares": list(map(str, cycle.shares))}
    return {"cycle": cycle.labels, **shares, "payoffs": list(map(str, cycle.payoffs)), **gain}


def game_facts(game: Game) -> list[tuple[str, Line]]:
    chains = dict.fromkeys(a.chain for a in game.assumptions)
    equations = [text for text in _equations(game) if not any(_ties(text, chain) for chain in chains)]
    values = {**game.fixed, **game.settings}
    order = sorted(values, key=lambda name: name in (*game.rates, *game.settings))
    explorations = game.rate_names(EPSILON)
    facts: list[tuple[str, Line]] = [
        ("Assuming", joined(map(Math, [*chains, *equations]))),
        ("At", point({name: values[name] for name in order if name not in explorations or values[name]})),
        ("Limit", "δ → 1: what holds for every δ close enough to 1" * game.patient),
        ("Tree", _FORMS[form] if (form := form_of(game)) else ""),
        ("Payoffs", payoffs_line(game)),
    ]
    return [(label, line) for label, line in facts if line]


def repeated_facts(repeated: RepeatedGame) -> list[tuple[str, Line]]:
    game = repeated.game
    facts = game_facts(game)
    if max(game.shape) <= _LISTED_ACTIONS:
        offers = (labels for subgame in repeated.environment.subgames for labels in subgame.actions)
        choices = [labels for labels in dict.fromkeys(offers) if labels != (NO_CHOICE,)][:_LISTED_ACTIONS]
        facts.append(("Actions", "; ".join(", ".join(f"{a} = {x}" for a, x in enumerate(own)) for own in choices)))
    labels = _cooperative_labels(repeated)
    facts.append(("Cooperation", "/".join(dict.fromkeys(labels)) if labels else "no action ranks first for all"))
    if repeated.turns:
        facts.append(("Moves", "in turn; an action stays in force, and both are paid every period"))
    facts.append(("Memory", stacked(_memory_lines(repeated))))
    if repeated.restricted:
        facts.append(("View", f"{_VIEWS[repeated.view]}; deviations are judged in every state"))
    if game.error_rate:
        facts.append(("Errors", ("an action is replaced by another with probability ", Math(write(game.error_rate)))))
    if repeated.weak:
        facts.append(("Ties", "count as best responses, which gives the subgame-perfect profiles"))
    exploration = "ε-greedy" if any(player.exploration for player in repeated.players) else "no exploration"
    return [*facts, ("Learner", f"{LEARNERS[repeated.learner]}, {exploration}")]


def model_words(repeated: RepeatedGame) -> list[str]:
    """For a figure's title: what sets the model apart, other than the values of its parameters."""
    words = {
        "in turn": repeated.turns,
        f"view {repeated.view}": repeated.view != "joint",
        "with ties": repeated.weak,
        "δ → 1": repeated.game.patient,
    }
    return [text for text, applies in words.items() if applies]


def _memory_lines(repeated: RepeatedGame) -> list[Line]:
    """One line, or one for each player if their strategies differ in length or memory."""
    lines, in_tree = [], bool(repeated.environment.within_round)
    for player, memory in enumerate(repeated.memories):
        labels = repeated.state_labels(player)
        states = f"{len(labels):,} states" + ", oldest round first" * bool(memory)
        if len(labels) <= _LISTED_STATES:
            states = "states " + (" | " if any(" " in label for label in labels) else " ").join(labels)
        lines.append(f"{memory or 'none'}; {states}{_state_meaning(repeated, memory)}" if labels != ["*"] else "none")
    sizes = {(memory, len(repeated.state_labels(player))) for player, memory in enumerate(repeated.memories)}
    if len(sizes) == 1 and not in_tree:
        return [lines[0]]
    return [f"player {number}: {line}" for number, line in enumerate(lines, start=1)]


def _state_meaning(repeated: RepeatedGame, memory: int) -> str:
    if repeated.environment.within_round:
        return "; the point in the tree" + ", then the moves of each remembered round" * bool(memory)
    if repeated.turns and memory == 1:
        return "; the rival's standing action"
    return "; own action first" * (repeated.view in ("joint", "count") and memory > 0)


def point(values: Point) -> tuple[str | Math, ...]:
    return joined(Math(f"{name} = {number(value)}") for name, value in values.items())


def conditions(given: Iterable[Condition]) -> list[Line]:
    return [Math(str(condition)) for condition in given] or ["always"]


def domain_lines(domain: Domain) -> list[Line]:
    """The conditions, then what they come to when solved."""
    solved, written = domain.solved, conditions(domain.conditions)
    if solved.parameter and domain.conditions:
        restated = [interval_line(solved.parameter, part, first=not i) for i, part in enumerate(solved.intervals)]
    else:
        restated = [(_threshold(threshold),) for threshold in solved.thresholds]
    opening = "that is, " if solved.parameter or len(restated) == len(written) else "so "
    return [*written, *((opening, *line) if not i else line for i, line in enumerate(restated))]


def _threshold(threshold: Threshold) -> Math:
    bound = threshold.bound
    if bound.numerator.is_constant() and bound.denominator.is_constant() and not is_short(bound.at({})):
        return Math(f"{threshold} ({decimal(bound.at({}))})")
    return Math(str(threshold))


def interval_line(name: str, interval: Interval, first: bool = True) -> tuple[str | Math, ...]:
    """`1/2 < δ < 1`. All but the `first` of a union start with "or"."""
    low = "" if interval.low is None else f"{number(interval.low)} {'<=' if interval.includes_low else '<'} "
    high = "" if interval.high is None else f" {'<=' if interval.includes_high else '<'} {number(interval.high)}"
    single = interval.low is not None and interval.low == interval.high
    text = f"{name} = {number(interval.low)}" if single and interval.low is not None else f"{low}{name}{high}"
    return ("" if first else "or ", Math(text))


def behaviour_class(cooperation: Fraction | None) -> str | None:
    """One of `BEHAVIOURS`. Reports count apart the two kinds of profile that JSON calls CC."""
    return "partial CC" if cooperation and cooperation < 1 else behaviour(cooperation)


def behaviour_label(cooperation: Fraction | None) -> str:
    """`CC`, `NCC`, or `CC 1/9` for cooperation in that share of the rounds."""
    return f"CC {short(cooperation)}" if cooperation and cooperation < 1 else behaviour(cooperation) or ""


def play_heading(repeated: RepeatedGame) -> str:
    """Cycles and their payoffs leave noise out, which needs saying if there is any."""
    if repeated.game.error_rate:
        return "Play without noise"
    return "Play without exploration" if repeated.noisy else "Play"


@lru_cache(maxsize=4096)
def cycle_line(cycle: Cycle) -> Line:
    """`CD → DC: (T + S)/2`: the outcomes, then the average payoffs, once if they are all equal."""
    payoffs = [_average(payoff, 1 if cycle.shares else len(cycle.outcomes)) for payoff in cycle.payoffs]
    shown = payoffs[:1] if len(set(payoffs)) == 1 else payoffs
    gain = () if cycle.profit_gain is None else ("; Δ ", Math(f"= {short(cycle.profit_gain)}".replace("= ~=", "~= ")))
    return (*_rounds(cycle), ": ", *joined(map(Math, shown)), *gain)


def _rounds(cycle: Cycle) -> list[str | Math]:
    """A cycle's in their order, and a recurrent class's with their shares."""
    labels = [re.sub(r"^(.*): ([^:]*)$", r"\2 in \1", label) for label in cycle.labels]
    if cycle.shares is None or len(labels) == 1:
        return [" → ".join(labels)]
    pieces: list[str | Math] = []
    for label, share in islice(zip(labels, cycle.shares, strict=True), _LISTED_STATES):
        pieces += [f"{', ' * bool(pieces)}{label} (", Math(_average(share, 1)), ")"]
    return [*pieces, f" and {len(labels) - _LISTED_STATES} more" * (len(labels) > _LISTED_STATES)]


def _average(value: Quantity, length: int) -> str:
    if isinstance(value, Fraction):
        return short(value)
    if not value.denominator.is_one():
        return str(value)
    payoff = value.numerator
    if payoff.is_constant():
        return short(value_of(payoff))
    total = write(payoff * length)
    return f"({total})/{length}" if length > 1 and " " in total else write(payoff)


class Namer:
    """Writes strategies with their names, where they have any."""

    def __init__(self, repeated: RepeatedGame) -> None:
        self.repeated = repeated
        self.names = [strategy_names(repeated, player) for player in repeated.game.players]

    def strategy(self, digits: str, player: int = 0) -> str:
        return f"{digits} {self.names[player].get(digits, '')}".strip()

    def profile(self, strategies: Sequence[str]) -> list[Line]:
        """A line for each player, or one line if all read the same."""
        written: list[Line] = [self.strategy(digits, player) for player, digits in enumerate(strategies)]
        return written[:1] if len(set(written)) == 1 else written

    def described(self, strategies: Sequence[str]) -> list[Line]:
        """As `profile`, with its rule below each long strategy that has no name."""
        written = [
            (self.strategy(digits, p), "" if digits in self.names[p] else readable_rule(self.repeated, p, digits))
            for p, digits in enumerate(strategies)
        ]
        shown = written[:1] if len(set(written)) == 1 else written
        return [line for own in shown for line in own if line]


def _cooperative_labels(repeated: RepeatedGame) -> list[str] | None:
    if repeated.cooperate is None:
        return None
    return [labels[action] for labels, action in zip(repeated.game.actions, repeated.cooperate, strict=True)]


def _equations(game: Game) -> list[str]:
    return [f"{name} = {write(image)}" for name, image in game.bound.items() if name not in game.fixed]


def _ties(equation: str, chain: str) -> bool:
    return equation in chain or " = ".join(equation.split(" = ")[::-1]) in chain


def _exact_point(values: Point) -> dict[str, str | Algebraic]:
    return {name: str(value) if isinstance(value, Fraction) else value for name, value in values.items()}
