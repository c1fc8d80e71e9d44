"""Each limit's value stands in its own row of docs/limits.md."""

import re
from pathlib import Path

import pytest

from enumerator import limits

MANUAL = (Path(__file__).parent.parent / "docs" / "limits.md").read_text("utf-8")

# How a row's description starts, or all of it up to its closing bar, and the limits whose values follow it.
ROWS = {
    "Bytes in a file;": "FILE_BYTES UNPACKED_BYTES",
    "Outcomes whose payoffs": "SHOWN_OUTCOMES",
    "Characters in an expression": "EXPRESSION_LENGTH NESTING",
    "Digits in a number": "DIGITS DEGREE TERMS",
    "Parameters; players": "PARAMETERS PLAYERS OUTCOMES",
    "Rows and cells": "CSV_ROWS CSV_CELLS",
    "Visits to a tree's leaves": "LEAF_VISITS",
    "Next states, over all": "BRANCHES",
    "Pairs of an opponent and a response": "WEAK_RESPONSES",
    "Outcomes of a reduced": "LABELLED_MOVES",
    "Depth of a tree": "TREE_DEPTH",
    "Points of a `--vary` grid": "GRID_POINTS",
    "All | States": "STATES",
    "Profiles times states": "LISTED_DIGITS",
    "Different sets of conditions": "SYSTEMS",
    "Opponents in a table": "RESPONSE_OPPONENTS",
    "`check` | States |": "CHECKED_STATES",
    "Outcomes that a mixed": "MIXED_WORK",
    "States with exploration": "EXPLORING_STATES EXPLORING_NUMERIC_STATES",
    "Samples |": "SAMPLED_PAIRS",
    "States times outcomes": "SEARCHED_MOVES",
    "Profiles |": "FOUND_PROFILES",
    "Opponents of one player": "MAPPED_OPPONENTS",
    "Joint actions": "JOINT_ACTIONS",
    "Profiles, with more": "WALKED_PROFILES",
    "Edges of a graph": "GRAPH_EDGES",
    "Nodes;": "DRAWN_NODES DRAWN_STRATEGIES",
    "States of an automaton": "DRAWN_MODES",
    "States; possible patterns": "RULE_STATES RULE_PATTERNS",
    "Runs in all": "RUNS KEPT_NUMBERS",
    "Steps in a run": "LEARNING_STEPS MAGNITUDE",
    "Free parameters by network": "EXPLORING_PARAMETERS",
    "Faces found by z3": "SOLVED_FACES SOLVED_WALLS",
    "Straight boundaries": "LINES",
    "Curved boundaries": "CURVES",
    "With two players": "SMALLER_SIDE MIXED_ACTIONS",
    "With more players": "SUPPORTS",
    "Bases of one polytope": "PIVOT_ENTRIES",
    "Faces of a tree's": "SEQUENCE_ENTRIES",
    "Bases of a continuum": "LISTED_BASES",
    "Bits of an integer": "COEFFICIENT_BITS",
    "Independent probabilities, past": "PROVED_DIMENSION",
    "One learning rate": "RATE_RATIO",
    "Independent probabilities; outcomes": "FLOW_DIMENSION FLOW_OUTCOMES",
    "τ times": "LOGIT",
    "Rest points": "REST_POINTS",
    "Samples; trajectories": "FLOW_SAMPLES TRAJECTORIES FLOW_TIME",
    "STEPS in `--vary`": "SEEDED_VALUES",
    "Outcomes in one round": "CERTIFIED_OUTCOMES",
    "States of a certified game": "CERTIFIED_STATES",
    "Candidate profiles": "CERTIFIED_CANDIDATES",
    "Candidates with ties": "CERTIFIED_UNSHARED_CANDIDATES",
    "Candidates with exploration, errors": "CERTIFIED_EXPLORING_CANDIDATES",
    "Pairs of a region": "REGION_CONDITIONS",
    "Bytes in a file that `verify`": "CERTIFICATE_BYTES",
}


@pytest.mark.parametrize("row", ROWS)
def test_the_manual_states_the_value_of_a_limit(row):
    description = re.escape(row) if row.endswith("|") else rf"{re.escape(row)}[^|]*\|"
    (cell,) = re.findall(rf"\| {description} (.+?) \|", MANUAL)
    stated = [float(number.replace(",", "")) for number in cell.split("; ")]
    assert stated == [getattr(limits, name) for name in ROWS[row].split()]


def test_the_manual_states_the_default_times():
    assert f"`--timeout` ({limits.TIMEOUT:g} s" in MANUAL
    assert f"`--max-time` ({limits.MAX_TIME:g} s" in MANUAL


def test_every_limit_has_a_row():
    assert {*" ".join(ROWS.values()).split(), "TIMEOUT", "MAX_TIME"} == set(filter(str.isupper, vars(limits)))
