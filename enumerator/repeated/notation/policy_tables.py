"""A policy or Q-table with labelled states and actions, as numbers in the game's own order."""

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import Literal, NamedTuple

from enumerator.errors import InputError, excerpt
from enumerator.game.tables.labels import fold, match_labels, named_player, player_order, starts_with_own
from enumerator.game.tables.layout import Table, filled_down, transposed, without_row_numbers
from enumerator.game.tables.numbers import is_number, number_style
from enumerator.game.tables.text import Rows
from enumerator.repeated.game import RepeatedGame
from enumerator.repeated.notation.states import split_actions

StateOrder = Literal["own", "player"]
"""Whose action comes first in a table's states: its owner's, or player 1's."""

_Q_VALUES = re.compile(r"\bq[- ]?(?:table|value)|^q[_(\[]", re.IGNORECASE)
_CHANCE = re.compile(r"(?:p|pr|prob|probability)(?: of |[ _]| ?\()([^()|]+)(?:\|[^()]*)?\)?", re.IGNORECASE)
_ENTRIES = re.compile(
    r"(?:(?:action|price)[ _])?(?:(?P<numbers>numbers?|index|indices|idx)|(?P<labels>labels?|prices?))", re.IGNORECASE
)


class Seat(NamedTuple):
    """Whose table is being read."""

    repeated: RepeatedGame
    player: int
    order: StateOrder

    @property
    def actions(self) -> tuple[str, ...]:
        return self.repeated.game.actions[self.player]

    @property
    def movers(self) -> list[int]:
        """The players in the order in which a state lists their actions."""
        first = self.player if self.order == "own" else 0
        return sorted(self.repeated.game.players, key=lambda player: player != first)


class PolicyTable(NamedTuple):
    values: list[list[float]]
    order: StateOrder
    q_values: bool
    """Whether a title or the header says that these are Q-values."""


def read_policy_table(table: Table, seat: Seat) -> PolicyTable:
    plain = number_style((cell for row in table.rows for cell in row), table.delimiter)
    header, rows = _with_header([list(map(plain, row)) for row in table.rows], table.titles, seat)
    order, width = seat.order, len(rows[0])
    if len(rows) == seat.repeated.states:
        header, rows, order = _in_state_order(header, rows, seat)
    elif not all(is_number(row[0]) or _is_action(row[0], seat) for row in rows):
        raise InputError(
            f"The table has {len(rows):,} rows, which start with {excerpt(', '.join(row[0] for row in rows), 100)}. It "
            f"needs one row for each of the {seat.repeated.states:,} states at memory {seat.repeated.memory}, and at "
            "most one header."
        )
    if len(header) == len(seat.repeated.game.shape) and (players := player_order(header)) and len(header[0]) > 2:
        header, rows = [], [[row[players.index(seat.player)]] for row in rows]
    captions = table.titles + header
    if len(header) > 1:
        columns = _action_columns(header, seat)
        rows = [[row[column] for column in columns] for row in rows]
    elif header and (drawn := _drawn_action(header[0], seat)) is not None:
        if width == 1 < len(rows):
            raise InputError(
                f"The column '{excerpt(header[0])}' does not say which state each probability is for, and papers "
                "differ in their order. Add a column with the states."
            )
        chances = [_q_value(cell, [place, 0]) for place, (cell,) in enumerate(rows)]
        return PolicyTable([_with_the_rest(chance, drawn, header[0]) for chance in chances], order, False)
    elif header:
        _check_heading(header[0], seat)
    if len(rows) * len(rows[0]) == seat.repeated.states:
        return PolicyTable(_action_numbers(rows, captions, seat), order, False)
    values = [[_q_value(cell, [i, j]) for j, cell in enumerate(row)] for i, row in enumerate(rows)]
    return PolicyTable(values, order, any(map(_Q_VALUES.search, captions)))


def _with_header(rows: Rows, titles: list[str], seat: Seat) -> tuple[list[str], Rows]:
    """The header, which may be empty, and the other rows: one for each state, unless they are unlabelled."""
    states, actions = seat.repeated.states, seat.actions
    if _is_grid(rows, seat):
        cells = [[left, top, cell] for left, *row in rows[1:] for top, cell in zip(rows[0][1:], row, strict=True)]
        left, _, top = rows[0][0].replace("\\", "/").partition("/")
        return [left, top, ""], cells
    rows = _pivoted(rows, seat) or rows
    if len(rows) not in (states, states + 1) and len(rows[0]) in (states, states + 1):
        # A column for each state needs labels: bare numbers could as well be a policy for each player.
        columns = transposed(rows)
        if len(rows) > 1 and not all(map(is_number, rows[0] + columns[0])):
            rows = columns
    first = rows[0]
    named = list(map(fold, first)) in (list(map(fold, actions)), list(map(str, range(len(actions)))))
    worded = not all(map(is_number, first)) and not (len(first) == 1 and _by_label(first, actions))
    if len(rows) == states + 1 and (named or worded):
        return first, rows[1:]
    # numpy.savetxt writes its header as a comment.
    for title in titles[-1:] if len(rows) == states else []:
        listed = re.split(r" *[,;\t] *", title)
        if len(listed) == len(first) > 1 and not any(" " in heading for heading in listed):
            return listed, rows
        for words in (listed, title.split()):
            if len(words) == len(first) and match_labels(words[-len(actions) :], actions):
                return words, rows
    return [], rows


def _pivoted(rows: Rows, seat: Seat) -> Rows | None:
    """A Q-table with a row for each state and action, as one with a row for each state."""
    headed = len(rows) - seat.repeated.states * len(seat.actions)
    if headed not in (0, 1) or len(rows[0]) < 3 or len(seat.actions) < 2:
        return None
    rows = without_row_numbers(rows)
    values = {(tuple(state), action): value for *state, action, value in rows[headed:]}
    states = list(dict.fromkeys(state for state, _ in values))
    actions = list(dict.fromkeys(action for _, action in values))
    if len(values) + headed != len(rows) or (len(states), len(actions)) != (seat.repeated.states, len(seat.actions)):
        return None
    headings = rows[0][:-2] if headed else [""] * len(states[0])
    return [[*headings, *actions], *([*state, *(values[state, action] for action in actions)] for state in states)]


def _is_grid(rows: Rows, seat: Seat) -> bool:
    """Whether one player's last action labels the rows, and the other's the columns."""
    game, corner = seat.repeated.game, rows[0][0]
    if seat.repeated.memory != 1 or len(game.shape) != 2 or is_number(corner):
        return False
    sides = [row[0] for row in rows[1:]], rows[0][1:]
    return all(match_labels(side, game.actions[mover]) for side, mover in zip(sides, seat.movers, strict=True))


def _in_state_order(header: list[str], rows: Rows, seat: Seat) -> tuple[list[str], Rows, StateOrder]:
    """The table without the columns that name its states, and with its rows sorted by them."""
    if header and len(rows[0]) > 2 and _has_labels([row[1:] for row in rows], header[1:], seat):
        header, *rows = without_row_numbers([header, *rows])
    width, count = len(rows[0]), len(seat.actions)
    if width == count and header and match_labels(header, seat.actions):
        return header, rows, seat.order
    for keys in _key_columns(width, seat):
        labels = filled_down([[row[column] for column in keys] for row in rows])
        states = _states(labels, [header[column] for column in keys] if header else [], seat)
        numbers = _row_numbers(labels)
        if states is None and numbers is None:
            continue
        rest = [column for column in range(width) if column not in keys]
        if not header and width == count and all(is_number(cell) for row in rows for cell in row):
            if len(rest) == 1 and all(_is_action(row[rest[0]], seat) for row in rows):
                raise InputError(
                    "The rows could hold Q-values, or a state and an action. Add a header: "
                    f"{excerpt(','.join(seat.actions))} for Q-values, or {'state,' * len(keys)}action."
                )
            continue
        ordered = [row for _, row in sorted(zip(states or numbers or [], rows, strict=True))]
        header = [header[column] for column in rest] if header else []
        return header, [[row[column] for column in rest] for row in ordered], "player" if states else seat.order
    if width > 1 and not all(is_number(row[0]) or _is_action(row[0], seat) for row in rows):
        raise _unknown_states([row[0] for row in rows], seat)
    return header, rows, seat.order


def _key_columns(width: int, seat: Seat) -> list[range]:
    """The states take one column, or one for each action in them, at either end of the table."""
    sizes = [size for size in (len(seat.movers) * seat.repeated.memory, 1) if 0 < size < width]
    return [keys for size in sizes for keys in (range(size), range(width - size, width))]


def _has_labels(rows: Rows, header: list[str], seat: Seat) -> bool:
    """Whether some columns name the states, so that row numbers beside them say nothing."""
    if match_labels(header, seat.actions):
        return False
    candidates = ([[row[column] for column in keys] for row in rows] for keys in _key_columns(len(header), seat))
    return any(_states(labels, [], seat) or _row_numbers(labels) for labels in candidates)


def _row_numbers(labels: Rows) -> list[int] | None:
    numbers = [str(state) for state in range(len(labels))]
    texts = [label for label, *_ in labels]
    counted = len(labels[0]) == 1 and all(re.fullmatch(r"(?i)(?:s|state)?[ _]?[0-9]+", text) for text in texts)
    return match_labels(texts, numbers) if counted else None


def _states(labels: Rows, headings: Sequence[str], seat: Seat) -> list[int] | None:
    """The state, in player 1's view, that each row's labels name, if they name every state."""
    repeated, game = seat.repeated, seat.repeated.game
    movers = _movers(headings, seat)
    known = repeated.state_labels(movers[0])
    if movers == sorted(movers[:1]) + sorted(movers[1:]) and sorted(labels) == sorted([label] for label in known):
        state_of = dict(zip(known, repeated.states_in_order(movers[0]), strict=True))
        return [state_of[label] for (label,) in labels]
    size = len(movers) * repeated.memory
    typed = [row if len(row) == size else split_actions(row[0], size, game.actions) or [] for row in labels]
    if not size or not all(typed):
        return None
    columns = []
    for column, mover in zip(transposed(typed), movers * repeated.memory, strict=True):
        spelt = column if len(set(column)) == game.shape[mover] else list(map(fold, column))
        distinct = list(dict.fromkeys(spelt))
        if not (actions := match_labels(distinct, game.actions[mover])):
            return None
        action_of = dict(zip(distinct, actions, strict=True))
        columns.append([action_of[label] for label in spelt])
    states = [_state(history, movers, repeated) for history in zip(*columns, strict=True)]
    return states if len(set(states)) == repeated.states else None


def _state(history: Sequence[int], movers: list[int], repeated: RepeatedGame) -> int:
    state = 0
    for start in range(0, len(history), len(movers)):
        outcome = [action for _, action in sorted(zip(movers, history[start:], strict=False))]
        state = repeated.successor(state, repeated.game.index(outcome))
    return state


def _movers(headings: Sequence[str], seat: Seat) -> list[int]:
    """Headings such as `other,own` or `player 1,player 2` say whose action comes first."""
    own_first = seat._replace(order="own").movers
    count = len(own_first)
    if (own_leads := starts_with_own(headings[:count])) is not None:
        return own_first if own_leads else [*own_first[1:], seat.player]
    return (len(headings) >= count and player_order(headings[:count])) or seat.movers


def _unknown_states(labels: list[str], seat: Seat) -> InputError:
    known = seat.repeated.state_labels(seat.movers[0])
    letters = {re.sub(r"\W|_", "", fold(label)) for label in known}
    odd = [label for label in labels if re.sub(r"\W|_", "", fold(label)) not in letters]
    cause = f"Unknown state '{excerpt(odd[0])}'." if odd else "The rows do not name every state once."
    return InputError(f"{cause} The states are: {excerpt(', '.join(known), 400)}.")


def _action_columns(header: list[str], seat: Seat) -> list[int]:
    if not (actions := match_labels(header, seat.actions)):
        raise InputError(
            f"The header {excerpt(', '.join(header))} does not name player {seat.player + 1}'s actions, which are: "
            f"{excerpt(', '.join(seat.actions), 400)}. Besides the states, a Q-table has one column for each action, "
            "and a policy has one column."
        )
    return sorted(range(len(actions)), key=actions.__getitem__)


def _drawn_action(heading: str, seat: Seat) -> int | None:
    """Of two actions, the one whose probability a lone column holds, if it is headed `P(C)` or `prob_C`."""
    match = _CHANCE.fullmatch(heading)
    named = _by_label([match[1]], seat.actions) if match and len(seat.actions) == 2 else None
    return named[0] if named and named_player(heading) is None else None


def _with_the_rest(chance: float, action: int, heading: str) -> list[float]:
    if not 0 <= chance <= 1:
        raise InputError(f"The column '{excerpt(heading)}' holds {chance:g}, but a probability must lie in [0, 1].")
    rest = float(1 - Fraction(str(chance)))
    return [rest, chance] if action else [chance, rest]


def _check_heading(heading: str, seat: Seat) -> None:
    """A lone column headed `C` or `probability` may hold no actions, even if its entries are all 0 or 1."""
    words = re.findall(r"[^\W\d_]+", fold(heading))
    about_action = named_player(heading) is None and any(_by_label([word], seat.actions) for word in words)
    if len(seat.actions) > 1 and (about_action or any(word.startswith("prob") for word in words)):
        raise InputError(
            f"The column '{excerpt(heading)}' could hold actions, or the probability of one action. List the actions "
            f"under the heading 'action', or probabilities under a heading such as 'P({seat.actions[-1]})'."
        )


def _by_label(cells: Sequence[str], actions: Sequence[str]) -> list[int] | None:
    """The action that each cell names, if all of them name one."""
    distinct = list(dict.fromkeys(cells))
    known = {fold(label): action for action, label in enumerate(actions)} | {a: k for k, a in enumerate(actions)}
    action_of = {cell: known.get(cell, known.get(fold(cell))) for cell in distinct}
    if not any(map(is_number, distinct)) and (matched := match_labels(distinct, actions)):
        action_of = dict(zip(distinct, matched, strict=True))
    found = [action for cell in cells if (action := action_of[cell]) is not None]
    return found if len(found) == len(cells) else None


def _by_number(cells: Sequence[str], actions: Sequence[str]) -> list[int] | None:
    numbers = set(map(str, range(len(actions))))
    return [int(fold(cell)) for cell in cells] if numbers.issuperset(map(fold, cells)) else None


def _is_action(cell: str, seat: Seat) -> bool:
    return bool(_by_label([cell], seat.actions) or _by_number([cell], seat.actions))


def _action_numbers(rows: Rows, captions: list[str], seat: Seat) -> list[list[float]]:
    """Prices 1, 2, 3 have the numbers 0, 1, 2. Where the entries fit both, a title or heading decides."""
    cells = [cell for row in rows for cell in row]
    readings = {"labels": _by_label(cells, seat.actions), "numbers": _by_number(cells, seat.actions)}
    fitting = [actions for actions in readings.values() if actions]
    if not fitting:
        odd = next((f"'{excerpt(cell)}' is no action" for cell in cells if not _is_action(cell, seat)), None)
        raise InputError(
            f"{odd or 'The policy mixes labels and numbers'}. Give player {seat.player + 1}'s actions all by label "
            f"({excerpt(', '.join(seat.actions), 400)}), or all by number, from 0 to {len(seat.actions) - 1}."
        )
    if fitting[0] != fitting[-1]:
        stated = [match.lastgroup for caption in captions if (match := _ENTRIES.fullmatch(caption))]
        if not stated:
            raise InputError(
                f"The entries could be the actions' labels ({excerpt(', '.join(seat.actions))}), or their numbers "
                "from 0. To choose, write '# labels' or '# numbers' on a line above the table."
            )
        fitting = fitting[1:] if stated[0] == "numbers" else fitting[:1]
    actions = iter(fitting[0])
    return [[next(actions) for _ in row] for row in rows]


def _q_value(cell: str, place: list[int]) -> float:
    numerator, _, denominator = cell.partition("/")
    if not is_number(cell) or not float(denominator or 1):
        raise InputError(f"The value {place}, counted from 0, is {excerpt(cell)!r}, but it must be a plain number.")
    return float(numerator) / float(denominator or 1)
