"""From a CSV file to labelled points, with an account of every choice made on the way."""

import hashlib
import re
import unicodedata
from decimal import Decimal
from pathlib import Path

import numpy as np

from xor_tui.data.source import CsvFile, UnclearClasses, cell_problem
from xor_tui.data.tables.csv_inputs import guessed_inputs, is_index, refuse_doubtful
from xor_tui.data.tables.csv_table import (
    FLAGS,
    GROUPED,
    MISSING,
    PLAIN,
    CsvTable,
    TableColumn,
    flag_words,
    read_table,
)
from xor_tui.errors import Refusal, quoted
from xor_tui.files import decode, read_bytes
from xor_tui.model.activations import Array
from xor_tui.model.dataset import Dataset
from xor_tui.model.network import MOST_UNITS
from xor_tui.model.numbers import LARGEST, counted

MOST_MEGABYTES = 50
SELF_EVIDENT = [("0", "1"), ("-1", "1"), ("negative", "positive"), *FLAGS]

FLOAT_DIGITS = 15  # a decimal this short is the shortest that gives its float
_SHORT = re.compile(r"-?\d{1,7}(\.\d{1,8})?", re.ASCII)  # a column of these needs no check cell by cell
# What other code pages look like when read as Windows-1252: whole words of accents, or signs among letters.
_GARBLED = re.compile(r"[^\0-\x7f]{3}|^[À-ÿ]{2}$|[^\W\d][¡-¬¯¸-¹¼-¿×÷ƒˆ˜†‡‰][^\W\d]|[a-z]³[a-z]|\ufffd")
_NO_LABEL, _OTHER_LABEL = -1, -2


def read_csv(wanted: CsvFile) -> tuple[CsvFile, Dataset]:
    path = Path(wanted.path)
    content = read_bytes(path, MOST_MEGABYTES)
    text = decode(content, path)
    try:
        table = read_table(text)
        label, inputs = _chosen_columns(table, wanted)
        if not wanted.sha256 and not text.isascii() and text == content.decode("cp1252", "replace"):
            _refuse_garbled([*(column.name for column in (label, *inputs)), *dict.fromkeys(label.cells)])
        numbers, long_cells = zip(*(_numbers(table, column) for column in inputs))
        points = np.column_stack(numbers) + 0.0
        classes, kinds, meaning = _classes(label, wanted)
        complete = ~np.isnan(points).any(axis=1) & (classes != _NO_LABEL)
        if not wanted.columns:
            refuse_doubtful(table, inputs, points[complete], label, kinds[complete])
    except Refusal as refusal:
        raise type(refusal)(f"{path.name}: {refusal}") from refusal
    used = complete & (classes != _OTHER_LABEL)
    if not used.any():
        raise Refusal(f"{path.name}: every row has an empty or NA cell in the columns used.")
    names = tuple(column.name for column in inputs)
    summary = [
        f"{counted(int(used.sum()), 'row')}. Inputs: {', '.join(names)}. Label: {label.name} ({meaning}).",
        f"Left out for empty or NA cells: {counted(int((~complete).sum()), 'row')}.",
    ]
    if others := int((complete & ~used).sum()):
        summary.append(f"Left out for another label: {counted(others, 'row')}.")
    summary += _unused_columns(table, {label.name, *names}) + table.notes
    digest = hashlib.sha256(content).hexdigest()
    found = CsvFile(
        str(path.absolute()), label.name, names, wanted.positive, wanted.negative, digest, " ".join(summary)
    )
    written = _written(inputs, points, long_cells)[used] if any(long_cells) else None
    return found, Dataset(points[used], classes[used] == 1, names, written=written)


def _refuse_garbled(words: list[str]) -> None:
    """A few labels cannot show which code page they are in, only that it is not the one assumed."""
    if garbled := next(filter(_GARBLED.search, words), None):
        raise Refusal(
            f"{quoted(garbled)} seems to be garbled text from an older code page. "
            'Save the file as UTF-8 (in Excel, "CSV UTF-8").'
        )


def _written(inputs: list[TableColumn], points: Array, long_cells: tuple[dict[str, str], ...]) -> Array:
    columns = [
        [long.get(cell, number) for cell, number in zip(column.cells, numbers)]
        for column, numbers, long in zip(inputs, points.T.tolist(), long_cells)
    ]
    return np.array(columns, dtype=object).T


def column_names(path: Path) -> list[str]:
    return [column.name for column in read_table(decode(read_bytes(path, MOST_MEGABYTES), path)).columns]


def _chosen_columns(table: CsvTable, wanted: CsvFile) -> tuple[TableColumn, list[TableColumn]]:
    label = _find(table, wanted.label) if wanted.label else table.columns[-1]
    inputs = [_find(table, name) for name in wanted.columns] or guessed_inputs(table, label)
    if any(column is label for column in inputs):
        raise Refusal(f"{quoted(label.name)} is the label, so it cannot be an input too.")
    if not 1 <= len(inputs) <= MOST_UNITS:
        raise Refusal(
            f"It needs 1 to {MOST_UNITS} columns of numbers beside the label, and has {len(inputs)}."
        )
    # A run records its columns by name, and must find the same ones again.
    names = [column.name for column in table.columns]
    for column in (label, *inputs):
        if names.count(column.name) > 1:
            raise Refusal(f"Two columns have the same name, {quoted(column.name)}. Rename one.")
    return label, inputs


def _unused_columns(table: CsvTable, used: set[str]) -> list[str]:
    names = [
        column.name + (" (taken as an index)" if is_index(table, column) else "")
        for column in table.columns
        if column.name not in used
    ]
    return [f"Columns not used: {', '.join(names)}."] if names else []


def _folded(cell: str) -> str:
    """One spelling for Yes, YES and "yes.", and for 1, +1 and 1.0."""
    text = " ".join(unicodedata.normalize("NFKC", cell).casefold().replace("−", "-").split())
    if PLAIN.fullmatch(number := text.replace(",", ".")):
        return f"{float(number) + 0.0:.15g}"
    return text.removesuffix(".") or text


def _find(table: CsvTable, name: str) -> TableColumn:
    matches = [column for column in table.columns if column.name == name] or [
        column
        for column in table.columns
        if _folded(column.name) in (_folded(name), f"column {name.strip()}")
    ]
    place = name.removeprefix("column ")
    if not matches and place.isdecimal() and len(place) < 9 and 1 <= int(place) <= len(table.columns):
        return table.columns[int(place) - 1]
    if len(matches) != 1:
        names = ", ".join(column.name for column in table.columns)
        raise Refusal(
            f"It has {len(matches) or 'no'} columns named {quoted(name)}. Its columns are: {names}."
        )
    return matches[0]


def _numbers(table: CsvTable, column: TableColumn) -> tuple[Array, dict[str, str]]:
    """A column as floats, with NaN for a missing cell, and the full text of cells that a float rounds."""

    def refuse(cell: str, problem: str) -> Refusal:
        line = table.lines[column.cells.index(cell)]
        return Refusal(f"Line {line}, column {quoted(column.name)}: {quoted(cell)} {problem}")

    if all(map(_SHORT.fullmatch, column.cells)) and _is_decimal_mark(table, "."):
        return np.array(column.cells, dtype=float), {}
    distinct = dict.fromkeys(column.cells, np.nan)
    filled = [cell for cell in distinct if cell.casefold() not in MISSING]
    commas, points = ([cell for cell in filled if mark in cell] for mark in ",.")
    if commas and points:
        raise refuse(
            commas[0],
            f"has a comma, while {quoted(points[0])} has a point. Use one decimal mark, and no "
            "thousands separators.",
        )
    marked, mark = (commas, ",") if commas else (points, ".")
    if marked and all(map(GROUPED.fullmatch, marked)) and not _is_decimal_mark(table, mark):
        raise refuse(
            marked[0], "could be a decimal or a thousand. Save the file without thousands separators."
        )
    flags, long_cells = flag_words(filled), {}
    for cell in filled:
        if flags and cell.casefold() in flags:
            distinct[cell] = flags[cell.casefold()]
            continue
        text = cell.replace(",", ".").replace("−", "-")
        if not PLAIN.fullmatch(text):
            raise refuse(cell, "is not a number. Mend or empty the cell, or choose other columns.")
        distinct[cell] = number = float(text)
        is_short = len(text) <= FLOAT_DIGITS and "e" not in text.lower()
        if not is_short and (repr(number) != text or abs(number) > LARGEST):
            if problem := cell_problem(text):
                raise refuse(cell, problem)
            if Decimal(repr(number)) != Decimal(text):
                long_cells[cell] = text
    return np.array([distinct[cell] for cell in column.cells], dtype=float), long_cells


def _is_decimal_mark(table: CsvTable, mark: str) -> bool:
    """1,234 is a decimal only where the file says so: by a cell such as 0,5, or else by a semicolon."""
    return mark in (table.decimal_marks or {"," if table.separator == ";" else "."})


def _classes(label: TableColumn, wanted: CsvFile) -> tuple[Array, Array, str]:
    """Each row's class (1, 0, _NO_LABEL or _OTHER_LABEL) and label's number, and what the classes mean."""
    folded = {cell: _folded(cell) for cell in dict.fromkeys(label.cells)}
    positive, negative = _folded(wanted.positive), _folded(wanted.negative)
    absent = MISSING - {name for name in (positive, negative) if name} - ({"-"} if positive == "+" else set())
    values = [value for value in dict.fromkeys(folded.values()) if value not in absent]
    positive = _positive(label, values, positive, negative)
    rest = [negative] if negative else [value for value in values if value != positive]
    codes = dict.fromkeys(absent, _NO_LABEL) | dict.fromkeys(rest, 0) | {positive: 1}
    places = {value: place for place, value in enumerate(dict.fromkeys(folded.values()))}
    kinds = np.array([places[folded[cell]] for cell in label.cells])
    classes = np.array([codes.get(value, _OTHER_LABEL) for value in places])[kinds]
    # Spelled out, so that a misspelt label does not join class 0 unseen.
    others = negative or ("the rest" + (f": {_listed(rest)}" if rest else ""))
    return classes, kinds, f"class 1 is {positive}, class 0 is {others}"


def _positive(label: TableColumn, values: list[str], positive: str, negative: str) -> str:
    """The label of class 1: the one asked for, or the one that the labels leave no doubt about."""
    holds = (
        f"Column {quoted(label.name)} holds: {_listed(values) or 'nothing'}. "
        "If the labels are in another column, name it (--label)."
    )
    if not values:
        raise Refusal(f"No row has a label. {holds}")
    for asked in (positive, negative):
        if asked and asked not in values:
            raise UnclearClasses(f"No row has the label {quoted(asked)}. {holds}")
    if positive and positive == negative:
        raise Refusal("The positive and the negative label must differ.")
    if positive:
        return positive
    evident = [pair[1] for pair in SELF_EVIDENT if set(values) <= set(pair)]
    candidates = [value for value in values if value != negative] if negative else evident[:1]
    if len(candidates) != 1:
        raise UnclearClasses(f"Which label is class 1? Name it (--positive). {holds}")
    return candidates[0]


def _listed(values: list[str]) -> str:
    return ", ".join(value[:40] for value in values[:8]) + (", ..." if len(values) > 8 else "")
