"""The tables that papers on learners print, and cells for estimates."""

from collections.abc import Sequence

from enumerator.learning.estimates import Mean, Share
from enumerator.learning.summaries import Impulse, LengthClass, Window
from enumerator.render.document import Cell, Table, percent, without_blank_columns

_CURVE_ROWS = 8


def length_table(classes: Sequence[LengthClass]) -> Table:
    rows: list[list[Cell]] = [
        [
            group.length,
            share_cell(group.share, "\n"),
            mean_cell(group.profit_gain, "\n", digits=3),
            "" if group.profit_gain_deviation is None else f"{group.profit_gain_deviation:.3f}",
            share_cell(group.one_shot_on_path, "\n"),
            *(f"{loss.mean:.2g}" if loss else "" for loss in (group.q_loss_on_path, group.q_loss_overall)),
        ]
        for group in classes
    ]
    columns = ["Length", "Share", "Δ", "SD of Δ", "One-shot", "Q-loss, path", "Q-loss, all"]
    return without_blank_columns(Table(columns, rows, "Runs by cycle length"))


def impulse_tables(impulse: Impulse | None) -> list[Table]:
    if impulse is None or not impulse.runs:
        return []
    periods = enumerate(zip(*impulse.levels, strict=True))
    rows: list[list[Cell]] = [[str(period or "before"), *map(mean_cell, levels)] for period, levels in periods]
    for name, levels in (("Nash", impulse.nash), ("Monopoly", impulse.monopoly)):
        if None not in levels:
            rows.append([name, *(f"{level:.4g}" for level in levels)])
    players = range(1, len(impulse.levels) + 1)
    losses = [mean_cell(impulse.unprofitable, digits=3) if player == impulse.deviator else "" for player in players]
    rows.append(["Deviation loses", *losses])
    columns = ["Period", *(f"Player {player}{' (deviates)' * (player == impulse.deviator)}" for player in players)]
    return [Table(columns, rows, f"Mean {impulse.unit} after one deviation")]


def curve_tables(curve: Sequence[Window] | None) -> list[Table]:
    """Some of the windows, evenly spread."""
    if not curve:
        return []
    places = sorted({(len(curve) - 1) * row // (_CURVE_ROWS - 1) for row in range(_CURVE_ROWS)})
    rows: list[list[Cell]] = [
        [
            f"{curve[place - 1].step + 1 if place else 1:,} to {window.step:,}",
            f"{window.runs:,}",
            ", ".join(dict.fromkeys(f"{rate:.2g}" for rate in window.epsilon)),
            *(map(mean_cell, [window.profit_gain] if window.profit_gain else window.payoffs)),
        ]
        for place in places
        for window in [curve[place]]
    ]
    measures = ["Δ"] if curve[0].profit_gain else [f"Payoff {player + 1}" for player in range(len(curve[0].payoffs))]
    return [Table(["Steps", "Runs", "Last ε", *measures], rows, "Learning curve")]


def share_cell(share: Share | None, gap: str = " ") -> Cell:
    if share is None:
        return ""
    low, high = (100 * end for end in share.interval)
    return [*f"{percent(share.share)}{gap}[{low:.1f}, {high:.1f}]".split("\n")]


def mean_cell(value: Mean | None, gap: str = " ", digits: int = 4) -> Cell:
    if value is None:
        return ""
    centre, *ends = (_rounded(number, digits) for number in (value.mean, *(value.interval or ())))
    interval = f"{gap}[{', '.join(ends)}]" if ends else ""
    return [*f"{centre}{interval}".split("\n")]


def _rounded(number: float, digits: int) -> str:
    return f"{number:.0f}" if 10**digits <= abs(number) < 10**9 else f"{number:.{digits}g}"
