"""The replication page is written from stored measurements, which must be those of today's learners."""

import json

import pytest

from reports.recipes import replications

MEASURED = json.loads(replications.MEASURED.read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", replications.EXPERIMENTS)
def test_an_experiments_first_runs_are_the_stored_ones(name):
    learn, runs = replications.EXPERIMENTS[name]
    first = replications.first_runs(learn(runs=replications.FIRST_RUNS))
    assert (runs, first) == (MEASURED[name]["runs"], MEASURED[name]["first"]), "run reports.recipes.replications"


def test_every_stored_measurement_is_what_the_learners_give(request):
    if not request.config.getoption("--all-figures"):
        pytest.skip("slow; pass --all-figures")
    assert replications.measure() == MEASURED
