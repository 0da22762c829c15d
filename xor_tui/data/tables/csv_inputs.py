"""Which columns are inputs when nobody has said. A row number or a second label would flip a verdict."""

import re
from collections.abc import Iterator
from itertools import chain, combinations, islice

import numpy as np

from xor_tui.data.source import UnclearInputs
from xor_tui.data.tables.csv_table import MISSING, NUMBER_LIKE, CsvTable, TableColumn, flag_words
from xor_tui.errors import quoted
from xor_tui.model.activations import Array

FEWEST_ROWS = 4  # fewer show no pattern

# These match a name's words, in lower case with single spaces: StudentID is "student id".
_IDENTIFIER = re.compile(r"(.* )?(id|uid|uuid)|id .*|(row|user|student|subject|patient|sample|passenger)id")
_INDEX = re.compile(r"index|idx|row|rownames|#|no|nr|unnamed 0( \d)?|\.\.\.1")
_MAY_NUMBER_ROWS = re.compile(
    r"(.* )?(no|nr|num|number|#|index|idx|serial|timestamp|date)"
    r"|trial|run|case|sample|subject|participant|student|patient|obs|observation|record"
)
_MAY_BE_LABEL = re.compile(r"(label|class|target|output|out|predicted|prediction)( \d+| code)?")
_COORDINATE = re.compile(r"[xyz]\d*|X\d+")  # not X, which is R's name for an index


def guessed_inputs(table: CsvTable, label: TableColumn) -> list[TableColumn]:
    """Those that mostly hold numbers: a stray word in one is then refused, and never drops the column."""
    return [
        column
        for column in table.columns
        if column is not label and _is_numeric(column) and not is_index(table, column)
    ]


def _is_numeric(column: TableColumn) -> bool:
    present = (cell for cell in column.cells if cell.casefold() not in MISSING)
    filled = [cell.strip("%$€£ \xa0") for cell in islice(present, 500)]
    flags = flag_words(filled)
    numbers = sum(cell.casefold() in flags or bool(NUMBER_LIKE.fullmatch(cell)) for cell in filled)
    return 2 * numbers >= max(len(filled), 1)


def _words(name: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z\d])", " ", name).casefold()
    return name if name.startswith("...") else " ".join(re.findall(r"[^\W_]+|#", spaced))


def is_index(table: CsvTable, column: TableColumn) -> bool:
    """Whether the header leaves no doubt that it only names the rows."""
    if len(table.columns) < 3:
        return False
    if column.is_named:
        name = _words(column.name)
        is_named_so = bool(
            _IDENTIFIER.fullmatch(name)
            or (_INDEX.fullmatch(name) and len(set(column.cells)) == len(column.cells))
        )
    else:
        is_named_so = column is table.columns[0] and any(other.is_named for other in table.columns)
    return is_named_so and not re.search(r"[.,]\d*[1-9]", " ".join(column.cells))


def refuse_doubtful(
    table: CsvTable, inputs: list[TableColumn], points: Array, label: TableColumn, labels: Array
) -> None:
    """`points` and `labels` (a number for each distinct one) hold the rows that have no empty cell."""
    if len(inputs) < 2 or len(points) < FEWEST_ROWS:
        return
    doubts: dict[int, str] = {}
    for at, doubt in chain(_row_numbers(inputs, points), _other_labels(inputs, points, label, labels)):
        doubts.setdefault(at, doubt)
    if not doubts:
        return

    def typed(column: TableColumn) -> str:
        is_plain = column.is_named and "," not in column.name
        return column.name if is_plain else str(table.columns.index(column) + 1)

    reasons = " ".join(f"Column {quoted(typed(inputs[at]))} {doubts[at]}." for at in sorted(doubts)[:3])
    others = [typed(column) for at, column in enumerate(inputs) if at not in doubts]
    rest = f" The others are {','.join(others)}." if others else ""
    raise UnclearInputs(
        f"{reasons} As an input it could decide the answer, so name the inputs (--columns).{rest}"
    )


def _row_numbers(inputs: list[TableColumn], points: Array) -> Iterator[tuple[int, str]]:
    for at, (column, values) in enumerate(zip(inputs, points.T)):
        if _COORDINATE.fullmatch(column.name) or (values % 1).any():
            continue
        steps, distinct = np.diff(values), len(np.unique(values))
        is_sorted = (steps > 0).all() or (steps < 0).all()
        is_shuffled_count = distinct == len(values) >= 8 and np.ptp(values) < 1.1 * len(values)
        if is_shuffled_count or (is_sorted and (abs(steps) == 1).mean() > 0.6):
            yield at, "counts the rows"
        elif _MAY_NUMBER_ROWS.fullmatch(_words(column.name)) and (distinct == len(values) or at == 0):
            yield at, "may only number the rows"


def _other_labels(
    inputs: list[TableColumn], points: Array, label: TableColumn, labels: Array
) -> Iterator[tuple[int, str]]:
    kinds, first = np.unique(labels, return_index=True)
    if not 2 <= len(kinds) <= len(labels) // 2:
        return
    by_label = points[first][np.searchsorted(kinds, labels)]
    varies = points.min(axis=0) < points.max(axis=0)
    for at in np.flatnonzero((by_label == points).all(axis=0) & varies).tolist():
        # In the truth table of y = x1, each setting of the other inputs comes with both values of x1.
        if _distinct_rows(points) < 2 * _distinct_rows(np.delete(points, at, axis=1)):
            yield at, f"repeats the label {quoted(label.name)} in other words"
    is_two_valued = ((points == points.min(axis=0)) | (points == points.max(axis=0))).all(axis=0) & varies
    for at in _one_hot(points, is_two_valued, labels):
        yield at, f"and {quoted(label.name)} look like parts of one label"
    for at in _further_outputs(points, is_two_valued) if (is_two_valued == varies).all() else ():
        yield at, "follows from the truth table before it, so it may be another output"
    for at, column in enumerate(inputs):
        if _MAY_BE_LABEL.fullmatch(_words(column.name)):
            yield at, "is named like a label"


def _distinct_rows(points: Array) -> int:
    return len({row.tobytes() for row in np.ascontiguousarray(points)})


def _one_hot(points: Array, is_two_valued: Array, labels: Array) -> list[int]:
    """Two or more neighbouring columns, of which exactly one is on wherever the label is off."""
    if len(kinds := np.unique(labels)) != 2:
        return []
    is_on = points == points.max(axis=0)
    for kind in kinds:
        apart = np.flatnonzero(is_two_valued & ~is_on[labels == kind].any(axis=0))
        elsewhere = is_on[labels != kind][:, apart]
        counts = elsewhere.sum(axis=0)
        for first, last in combinations(range(len(apart)), 2):
            group = slice(first, last + 1)
            if counts[group].sum() == len(elsewhere) and elsewhere[:, group].any(axis=1).all():
                return list(apart[group].tolist())
    return []


def _further_outputs(points: Array, is_two_valued: Array) -> list[int]:
    """In `a, b, and, or, xor`, the columns after those that run through every combination."""
    bits = np.flatnonzero(is_two_valued).tolist()
    rows = _distinct_rows(points)
    width = rows.bit_length() - 1
    is_complete = width >= 2 and rows == 2**width == _distinct_rows(points[:, bits[:width]])
    return list(bits[width:]) if is_complete else []
