"""One profile as a report."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice
from typing import Any

from enumerator.algebra.polynomials import DELTA, value_of
from enumerator.algebra.quantities import Quantity
from enumerator.algebra.ratios import Ratio
from enumerator.errors import excerpt
from enumerator.game.game import RATES
from enumerator.game.sources.pricing import profit_scale
from enumerator.game.states import NO_CHOICE
from enumerator.render import phrases
from enumerator.render.document import (
    Cell,
    Document,
    Line,
    Math,
    Table,
    View,
    counted,
    cut_note,
    stacked,
    without_blank_columns,
)
from enumerator.render.numbers import decimal
from enumerator.render.views.listing import equivalent_actions, undecided_tables
from enumerator.repeated.checking.check import Check, Path
from enumerator.repeated.checking.punishment import Punishment
from enumerator.repeated.checking.verdicts import NOTIONS, Verdict, Violation
from enumerator.repeated.environments.mixtures import actions_of
from enumerator.repeated.game import RepeatedGame
from enumerator.repeated.notation.words.chances import gives_chances
from enumerator.repeated.notation.words.rules import readable_rule
from enumerator.repeated.play.classes import behaviour

_LISTED_STATES = 3
_LISTED_ACTIONS = 4
_LISTED_ROUNDS = 24
_LISTED_FORMULAS = 4


class CheckView(View[Check]):
    def json(self) -> dict[str, Any]:
        check = self.result
        return phrases.repeated_json(check.repeated) | {
            "complete": check.complete,
            "strategies": check.strategies,
            "verdict": check.verdict,
            **_domain_json(check.verdicts.absorbing),
            "violations": list(map(self._violation_json, check.violations)),
            "joint": check.joint,
            **self._verdicts_json(check.verdicts),
            "symmetry": check.symmetry,
            "behaviour": behaviour(check.cooperation),
            "cooperation": check.cooperation,
            "payoffs": check.payoffs,
            "cooperation_rates": check.cooperation_rates,
            "paths": list(map(self._path_json, check.paths)),
            "stationary": check.stationary,
            "stationary_limit": check.stationary_limit,
            "stationary_in_epsilon": check.stationary_in_epsilon,
            "q_values": {str(player): table for player, table in enumerate(check.q_values, start=1)},
            "undecided": [entry._asdict() for entry in check.undecided],
        }

    def records(self) -> Iterator[Sequence[object]]:
        yield ["player", "state", "action", "played", "q_value"]
        for player, table in enumerate(self.result.q_values):
            for (state, row), own in zip(table.items(), self._own_actions(player), strict=True):
                yield from ([player + 1, state, action, action in own, value] for action, value in row.items())

    def document(self, limit: int) -> Document:
        check = self.result
        lines = map(str, phrases.Namer(check.repeated).profile(check.strategies))
        names = (excerpt(line, 200 if gives_chances(line) else 70) for line in lines)
        facts = [*phrases.repeated_facts(check.repeated), *(("Strategy", name) for name in names)]
        rules = [
            "" if gives_chances(written) else readable_rule(check.repeated, player, written)
            for player, written in enumerate(check.strategies)
        ]
        if len(set(rules)) == 1:
            facts += [("Rule", rules[0])] * bool(rules[0])
        else:
            facts += [(f"Rule {player}", rule) for player, rule in enumerate(rules, start=1) if rule]
        # Only the best price counts as cooperation, so a pricing game's cycles are classed by their Δ instead.
        behaviour_label = "" if profit_scale(check.repeated.game) else phrases.behaviour_label(check.cooperation)
        if classes := ", ".join(filter(None, (check.symmetry, behaviour_label))):
            facts.append(
                ("Class", classes + f" in the long run, as {_vanishing(check.repeated)} → 0" * bool(behaviour_label))
            )
        if check.domain and check.domain.conditions:
            facts.append(("When", stacked(phrases.domain_lines(check.domain))))
            facts.append(("Witness", phrases.point(check.domain.witness)))
        tables = [
            self._violations(limit),
            self._paths(),
            self._long_run(),
            self._verdicts(),
            self._punishments(),
            *(self._q_values(p, limit) for p in check.repeated.game.players[: 1 if check.symmetry == "Sym" else None]),
            self._distribution(),
        ]
        longest = max(len(check.violations), check.repeated.states, *(len(table.rows) for table in tables))
        return Document(
            f"{check.repeated.game.name}: {self._headline()}",
            facts,
            [
                *(without_blank_columns(Table(t.columns, t.rows[:limit], t.title)) for t in tables if t.rows),
                *undecided_tables(check.undecided, limit),
            ],
            [*self._notes(), *cut_note(longest, limit, "rows of the longest table")],
        )

    def _notes(self) -> list[Line]:
        check = self.result
        reasons = [verdict.undecided for path in check.paths for verdict in path.verdicts[1:]]
        notes: list[Line] = [f"Undecided on a path: {reason}." for reason in dict.fromkeys(filter(None, reasons))]
        if not check.repeated.environment.numeric:
            notes.append("Paths, and the verdicts on them, are those where no free chance is 0.")
        if check.mixed:
            notes.append("A table whose rows add up to 1 is read as probabilities. If it holds Q-values, add --greedy.")
        if check.mixed and not check.repeated.weak:
            notes.append(
                "A player mixes only among actions that tie, so no mixed profile is absorbing. --weak asks whether it "
                "is subgame-perfect."
            )
        elif check.domain is None and not check.repeated.weak and (cause := equivalent_actions(check.repeated)):
            notes.append(cause)
        return notes

    @property
    def _labels(self) -> list[dict[int, str]]:
        return self.result.repeated.own_labels

    def _action(self, player: int, state: int, action: int) -> str:
        return self.result.repeated.environment.subgame(state).actions[player][action]

    def _own_actions(self, player: int) -> Iterator[dict[str, str]]:
        """In each state, the chance of each action that is played."""
        for state in self._labels[player]:
            chances = actions_of(self.result.judge.tables[player].choice(state))
            yield {self._action(player, state, action): str(chance) for action, chance in chances.items()}

    def _state(self, violation: Violation) -> str:
        """In the player's own view, if it moves there."""
        return self._labels[violation.player].get(violation.state) or self.result.repeated.layout.names[violation.state]

    def _violation_json(self, violation: Violation) -> dict[str, Any]:
        player, state, action, gain = violation
        return {
            "player": player + 1,
            "state": self._labels[player][state],
            "action": self._action(player, state, action),
            "gain": gain,
            "tie": _is_zero(gain),
        }

    def _verdicts_json(self, verdicts: Sequence[Verdict]) -> dict[str, Any]:
        return dict(zip(NOTIONS, map(self._verdict_json, verdicts), strict=True))

    def _verdict_json(self, verdict: Verdict) -> dict[str, Any]:
        return {
            "holds": verdict.holds,
            "largest_gain": verdict.largest_gain,
            "failing_states": [{"player": player + 1, "state": label} for player, label in self._failing(verdict)],
            "delta": None if verdict.discounts is None else list(map(vars, verdict.discounts)),
            **_domain_json(verdict),
            "undecided": verdict.undecided,
        }

    def _failing(self, verdict: Verdict) -> list[tuple[int, str]]:
        """The largest gain first."""
        return list(dict.fromkeys((v.player, self._state(v)) for v in verdict.violations))

    def _path_json(self, path: Path) -> dict[str, Any]:
        verdicts = self._verdicts_json(path.verdicts)
        del verdicts["absorbing"]  # it does not depend on the path
        names = self.result.repeated.layout.names
        found = {"states": [names[state] for state in path.states], **phrases.cycle_json(path.cycle)}
        if path.cycle.shares:
            found["play"] = list(map(phrases.cycle_json, path.cycles))
        return found | verdicts | ({"punishment": self._punishment_json(path.punishment)} if path.punishment else {})

    def _punishment_json(self, after: Punishment) -> dict[str, Any]:
        repeated = self.result.repeated
        return vars(after) | {
            "player": after.player + 1,
            "action": repeated.game.actions[after.player][after.action],
            "outcomes": list(map(repeated.outcome_label, after.outcomes)),
        }

    def _headline(self) -> str:
        check = self.result
        if check.verdict is None:
            return "undecided"
        ties = check.violations and all(_is_zero(violation.gain) for violation in check.violations)
        notion = "subgame-perfect" if check.repeated.weak else "absorbing"
        if check.mixed and ties and not check.joint and not check.repeated.game.free(RATES):
            return "subgame-perfect, though as a mixed profile not absorbing"
        if not check.repeated.free:
            return notion if check.domain else f"not {notion}" + ", because of a tie" * bool(ties)
        return f"{check.verdict} {notion}" + ", because of a tie" * bool(ties)

    def _violations(self, limit: int) -> Table:
        check = self.result
        rows: list[list[Cell]] = [
            [str(v["player"]), v["state"], v["action"], "0, a tie" if v["tie"] else _value(v["gain"])]
            for v in map(self._violation_json, check.violations[:limit])
        ]
        title = "At each point, one of these deviations gains or ties" if check.joint else "Deviations that gain or tie"
        if check.repeated.weak:
            title = title.replace(" or ties", "").replace(" or tie", "")
        return Table(["Player", "State", "Action", "Gain"], rows, title)

    def _paths(self) -> Table:
        rows: list[list[Cell]] = [
            [self._start(path), list(map(phrases.cycle_line, path.cycles))] for path in self.result.paths
        ]
        drawn = any(cycle.shares for path in self.result.paths for cycle in path.cycles)
        ending = "Rounds (shares)" if drawn else "Cycle"
        return Table(["From", f"{ending}: average payoff"], rows, phrases.play_heading(self.result.repeated))

    def _long_run(self) -> Table:
        check = self.result
        rows: list[list[Cell]] = []
        legible = check.repeated.numeric_noise or check.repeated.states <= _LISTED_FORMULAS
        if legible and (check.repeated.noisy or check.mixed):
            rates = check.cooperation_rates
            rows = [
                [str(player + 1), _decimal(payoff), _decimal(rates[player]) if rates else ""]
                for player, payoff in enumerate(check.payoffs)
            ]
        noise = "noise" if check.repeated.game.error_rate else "exploration"
        title = f"Play with {noise}, in the long run" if check.repeated.noisy else "Play in the long run, as ε → 0"
        return Table(["Player", "Average payoff", "Cooperation rate"], rows, title)

    def _start(self, path: Path) -> str:
        return self.result.repeated.layout.names[path.states[0]]

    def _verdicts(self) -> Table:
        rows: list[list[Cell]] = []
        for path in self.result.paths:
            for notion, verdict in zip(phrases.NOTION_NAMES, path.verdicts, strict=True):
                everywhere = notion == phrases.NOTION_NAMES[0]
                if not everywhere or not rows:
                    name = "Subgame-perfect" if everywhere and self.result.repeated.weak else notion
                    rows.append([name, "any" if everywhere else self._start(path), *self._verdict_cells(verdict)])
        return Table(["Notion", "From", "Holds", "Largest gain", "Fails for", "Holds for"], rows, "Verdicts")

    def _verdict_cells(self, verdict: Verdict) -> list[Cell]:
        failing: list[Line] = [f"player {player + 1} in {label}" for player, label in self._failing(verdict)]
        if len(failing) > _LISTED_STATES:
            failing[_LISTED_STATES - 1 :] = [f"and {len(failing) - _LISTED_STATES + 1:,} more"]
        return [
            {True: "yes", False: "no", None: ""}[verdict.holds],
            "" if verdict.largest_gain is None else _value(verdict.largest_gain),
            failing,
            self._where(verdict),
        ]

    def _where(self, verdict: Verdict) -> Cell:
        if verdict.discounts is not None:
            return [phrases.interval_line(DELTA, part, not i) for i, part in enumerate(verdict.discounts)] or "no δ"
        if verdict.undecided:
            return "undecided"
        if not self.result.repeated.free:
            return ""
        return phrases.domain_lines(verdict.domain) if verdict.domain else "never"

    def _punishments(self) -> Table:
        rows: list[list[Cell]] = []
        for path in self.result.paths:
            if after := path.punishment:
                shown = self._punishment_json(after)
                rounds = " → ".join(shown["outcomes"][:_LISTED_ROUNDS]) + " → …"
                ending = f"{'returns' if after.returns else 'enters another cycle'} after"
                rows.append(
                    [
                        self._start(path),
                        f"player {shown['player']} to {shown['action']}",
                        [rounds, f"{ending} {counted(_rounds_off_cycle(after), 'round')}"],
                        _value(after.gain),
                    ]
                )
        return Table(["From", "Deviation", "Play", "Gain"], rows, "After one deviation")

    def _q_values(self, player: int, limit: int) -> Table:
        check = self.result
        actions = [label for label in check.repeated.game.actions[player] if label != NO_CHOICE]
        listed = actions if len(actions) <= _LISTED_ACTIONS else ()
        rows: list[list[Cell]] = []
        played = islice(self._own_actions(player), limit)
        for (state, label), own in zip(self._labels[player].items(), played, strict=False):
            offered = check.repeated.environment.subgame(state).actions[player]
            row = dict(zip(offered, check.q_row(player, state), strict=True))
            if NO_CHOICE not in own:
                plays: list[Line] = [action if len(own) == 1 else f"{action} ({own[action]})" for action in own]
                by_action: list[Cell] = [_value(row[action]) if action in row else "" for action in listed]
                rows.append([label, plays, *(by_action or [[_value(row[action]) for action in own]])])
        owner = "" if check.symmetry == "Sym" else f" of player {player + 1}"
        columns = [f"Q({action})" for action in listed] or ["Its Q-value"]
        return Table(["State", "Plays", *columns], rows, f"Q-values{owner}")

    def _distribution(self) -> Table:
        check = self.result
        repeated, exploring = check.repeated, None
        # Past a few states the closed forms fill pages, so only JSON holds them.
        if repeated.noisy and repeated.numeric_noise:
            exploring = check.stationary
        elif repeated.states <= _LISTED_FORMULAS:
            exploring = check.stationary if repeated.noisy else check.stationary_in_epsilon
        rows: list[list[Cell]] = [
            [state, _value(exploring[state]) if exploring else "", _value(share)]
            for state, share in check.stationary_limit.items()
            if exploring or not _is_zero(share)
        ]
        heading = "Share" if repeated.noisy else "Share if players explore at rate ε"
        return Table(["State", heading, f"As {_vanishing(repeated)} → 0"], rows, "Stationary distribution")


def _domain_json(verdict: Verdict) -> dict[str, Any]:
    if verdict.domain:
        return phrases.domain_json(verdict.domain)
    return {"conditions": verdict.conditions, "witness": None}


def _vanishing(repeated: RepeatedGame) -> str:
    return "noise" if repeated.game.error_rate else "ε"


def _rounds_off_cycle(after: Punishment) -> int:
    """The outcomes repeat sooner than the states do, which go on remembering the deviation."""
    rounds, period = after.settles_after, len(after.outcomes) - after.settles_after
    while rounds > 1 and after.outcomes[rounds - 1] == after.outcomes[rounds - 1 + period]:
        rounds -= 1
    return rounds


def _is_zero(value: Quantity) -> bool:
    return value == 0 if isinstance(value, Fraction) else value.numerator.is_zero()


def _decimal(value: Quantity) -> Math:
    return Math(decimal(value) if isinstance(value, Fraction) else str(value))


def _value(value: Quantity) -> Math:
    if isinstance(value, Ratio) and value.numerator.is_constant() and value.denominator.is_one():
        value = value_of(value.numerator)
    return Math(phrases.short(value) if isinstance(value, Fraction) else str(value))
