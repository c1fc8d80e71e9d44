from fractions import Fraction

import pytest

import enumerator
from enumerator.render.figures.learning import learning_figure

POINT = "T=1.5,R=1,P=0,S=-0.2,delta=0.9"


def legend(figure):
    return " ".join(text.get_text() for text in (figure.subfigs or [figure])[0].legends[0].get_texts())


def test_the_figure_shows_the_shares_of_the_table_whether_or_not_runs_settled():
    result = enumerator.learn("pd", at=POINT, algorithm="online", epsilon=0.01, steps=10**4, runs=20)
    assert result.unsettled.runs > 0
    axes, _curve = learning_figure(result).axes
    widths = [bar.get_width() for bar in axes.containers[1]]
    assert widths[:12] == [outcome.share for outcome in result.outcomes[:12]]
    assert sum(widths) == pytest.approx(1)


@pytest.mark.parametrize(
    ("settings", "predicted"),
    [
        ({"batch": 100}, True),
        ({"batch": 100, "alpha": 0.5}, False),
        ({"batch": 100, "start_from": "wsls"}, False),
        ({"batch": 100, "init": "uniform"}, False),
        ({"algorithm": "online", "steps": 100}, False),
    ],
)
def test_basins_are_shown_only_beside_the_learners_that_they_predict(settings, predicted):
    point = enumerator.learn("pd", at=POINT, runs=2, **settings)
    grid = enumerator.learn("pd", at=POINT.replace("T=1.5,", ""), vary="T=1.5:2:2", runs=2, **settings)
    for result in (point, grid):
        assert ("basin" in enumerator.show(result).lower()) == predicted
        assert ("basin" in legend(learning_figure(result))) == predicted


def test_pricing_games_are_classed_by_their_profit_gain():
    result = enumerator.learn("calvano", actions=5, algorithm="online", steps=10**4, runs=10)
    report = enumerator.show(result)
    assert "ooperat" not in report
    assert "50.5% at their settings, is the one-shot test" in " ".join(report.split())
    gains = {run.number: cycle.profit_gain for cycle, _, runs in result.cycles for run in runs}
    classes = result.by_profit_gain
    assert all(low <= gains[run.number] < low + Fraction(1, 10) for low, runs in classes.items() for run in runs)
    assert report.count("≤ Δ <") == len(classes)
    heights = [bar.get_height() for bar in learning_figure(result).axes[0].patches]
    assert heights == list(map(len, classes.values()))
    assert sum(heights) == 10
