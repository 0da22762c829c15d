"""From the text of a CSV file to named columns of cells."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from xor_tui.data.tables.arff import split_arff
from xor_tui.data.tables.rows import MOST_ABOVE, TextRow, check_length, split_rows
from xor_tui.errors import Refusal
from xor_tui.model.numbers import counted

MOST_COLUMNS = 200
MISSING = {"", "na", "n/a", "nan", "null", "#n/a", "<na>", "?", "-", "."}
# Wider than what is read as a number, so that 1,234.5 is refused and not taken for a word.
NUMBER_LIKE = re.compile(r"[+\-−]?(\d+([.,' \xa0\u202f]\d{3})*([.,]\d*)?|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE)
PLAIN = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?", re.IGNORECASE)
GROUPED = re.compile(r"[+\-−]?[1-9]\d{0,2}[.,]\d{3}")
FLAGS = [("false", "true"), ("no", "yes"), ("off", "on"), ("f", "t"), ("n", "y")]  # 0, then 1

_FLAG_WORDS = {word for pair in FLAGS for word in pair}


@dataclass(frozen=True)
class TableColumn:
    name: str
    cells: tuple[str, ...]
    is_named: bool


@dataclass(frozen=True)
class CsvTable:
    columns: list[TableColumn]
    lines: list[int]  # where each row is in the file
    separator: str
    notes: list[str]

    @cached_property
    def decimal_marks(self) -> set[str]:
        """The marks that some cell, such as 0,5, shows to be no thousands separator."""
        return {
            mark
            for mark in ",."
            if any(
                mark in cell and not GROUPED.fullmatch(cell) and PLAIN.fullmatch(cell.replace(mark, "."))
                for column in self.columns
                for cell in column.cells
            )
        }


def flag_words(cells: Iterable[str]) -> dict[str, int]:
    """The words in a column that stand for 0 and 1. A lone letter needs its opposite: F may face M."""
    words = {cell.casefold() for cell in cells}
    pairs = [pair for pair in FLAGS if len(words.intersection(pair)) >= (2 if len(pair[0]) == 1 else 1)]
    return {word: value for pair in pairs for value, word in enumerate(pair)}


def read_table(text: str) -> CsvTable:
    declared, text = split_arff(text.replace("\r\n", "\n").replace("\r", "\n"))
    separator, rows = split_rows(text)
    shape = _Shape(rows)
    # A comment as wide as the table may be its header or a row, so it stays.
    rows = [row for row in rows if len(row.cells) == shape.width or not row.cells[0].startswith("# ")]
    if declared and len(declared) != shape.filled:
        raise Refusal(
            f"It declares {counted(len(declared), 'attribute')}, but its rows have {shape.filled} cells."
        )
    start, names = (0, declared) if declared else _header(rows, shape)
    body = rows[start:]
    check_length(len(body))
    for row in body:
        if len(row.cells) < shape.width or any(row.cells[shape.width :]):
            raise _uneven(row, shape.width)
    columns = [
        TableColumn(name or f"column {place}", cells, bool(name))
        for place, (name, cells) in enumerate(
            zip(names + [""] * shape.width, zip(*(row.cells for row in body))), 1
        )
        if name or any(cells)
    ]
    if not columns:
        raise Refusal("It has no row of numbers.")
    notes = [] if names else ["No header row was found."]
    if (skipped := start - bool(names)) > 0:
        notes.append(f"Lines skipped above the table: {skipped}.")
    return CsvTable(columns, [row.line for row in body], separator, notes)


def _uneven(row: TextRow, width: int) -> Refusal:
    return Refusal(
        f"Line {row.line} has {counted(len(row.cells), 'cell')} where the other rows have {width}."
    )


def _is_number(cell: str) -> bool:
    return bool(NUMBER_LIKE.fullmatch(cell))


def _is_flag(cell: str) -> bool:
    return cell.casefold() in _FLAG_WORDS


def _is_word(cell: str) -> bool:
    return cell.casefold() not in MISSING and not _is_number(cell)


class _Shape:
    """What the rows of data look like, so that titles and column names stand out."""

    def __init__(self, rows: list[TextRow]) -> None:
        with_numbers = (row.cells for row in rows if any(map(_is_number, row.cells)))
        sample = list(islice(with_numbers, 500))
        with_flags = (row.cells for row in rows[:500] if sum(map(_is_flag, row.cells)) > 1)
        sample = max(sample, list(with_flags), key=len)
        if not sample:
            raise Refusal("It has no row of numbers parted by commas, semicolons, tabs or spaces.")
        self.width = Counter(map(len, reversed(sample))).most_common(1)[0][0]
        if not 2 <= self.width <= MOST_COLUMNS:
            raise Refusal(f"It needs 2 to {MOST_COLUMNS} columns (inputs and a label), and has {self.width}.")
        self.columns = list(zip(*(cells for cells in sample if len(cells) == self.width)))
        # A spreadsheet may add empty columns on the right.
        self.filled = max(place for place, cells in enumerate(self.columns, 1) if any(cells))
        # Not in the last column: its usual name, y, would pass for a row's "yes".
        self.flags = [
            flag_words(cells) if at < self.filled else {} for at, cells in enumerate(self.columns, 1)
        ]
        self.numeric = []
        for place, cells in enumerate(self.columns):
            numbers = sum(self._is_value(cell, place) for cell in cells)
            self.numeric.append(numbers >= max(1, sum(self._is_stray(cell, place) for cell in cells)))

    def _is_value(self, cell: str, place: int) -> bool:
        return _is_number(cell) or cell.casefold() in self.flags[place]

    def _is_stray(self, cell: str, place: int) -> bool:
        return _is_word(cell) and cell.casefold() not in self.flags[place]

    def numbers(self, cells: list[str]) -> int:
        return sum(
            self.numeric[at] and self._is_value(cell, at) for at, cell in enumerate(cells[: self.width])
        )

    def words(self, cells: list[str]) -> int:
        """How many words stand where the data has numbers."""
        return sum(
            self.numeric[at] and self._is_stray(cell, at) for at, cell in enumerate(cells[: self.width])
        )

    def is_data(self, cells: list[str]) -> bool:
        is_full = len(cells) >= self.width and 2 * sum(map(bool, cells)) > self.filled
        return is_full and self.numbers(cells) > self.words(cells)

    def repeats(self, cells: list[str]) -> bool:
        """Whether it shares a word, such as a label, with the rows of data."""
        return any(_is_word(cell) and cell in column for cell, column in zip(cells, self.columns))

    def is_row(self, cells: list[str]) -> bool:
        """Whether it is more than a title, which a spreadsheet pads to the table's width."""
        fits = len(cells) == self.width and (sum(map(bool, cells)) > 1 or self.repeats(cells))
        return fits or self.is_data(cells)

    def names(self, cells: list[str]) -> list[str]:
        """A header's cells, each above its column; none if they do not fit."""
        if len(cells) >= self.filled and not any(cells[self.width :]):
            return [cells[0].removeprefix("# "), *cells[1:]]
        # R gives its column of row names no cell in the header.
        has_row_names = len(set(self.columns[0])) == len(self.columns[0]) and not any(
            re.fullmatch(r"-?\d*[.,]\d+", cell) for cell in self.columns[0]
        )
        return ["", *cells] if len(cells) == self.width - 1 and has_row_names else []


def _header(rows: list[TextRow], shape: _Shape) -> tuple[int, list[str]]:
    """Where the data starts, and the column names (none if the file has no header)."""
    top = [row.cells for row in rows[:MOST_ABOVE]]
    first = next((place for place, cells in enumerate(top) if shape.is_data(cells)), len(top))
    wordy = [
        place
        for place, cells in enumerate(top[:first])
        if shape.words(shape.names(cells) or cells) and not any(map(_is_number, cells))
    ]
    if fitting := [place for place in wordy if shape.names(top[place]) and sum(map(bool, top[place])) > 1]:
        header = max(fitting, key=lambda at: (len(set(top[at]) - {""}), not shape.repeats(top[at]), at))
        start = header + 1
        while start in wordy and not shape.repeats(top[start]):  # a row of units, for one
            start += 1
        return start, shape.names(top[header])
    start = next((place for place, cells in enumerate(top) if shape.is_row(cells)), 0)
    if _is_numbered_header(rows[start].cells, rows[start + 1 :], shape):
        return start + 1, rows[start].cells
    if start and sum(map(bool, top[start - 1])) > 1:
        # Skipping it as a title would hide decimal commas that split the cells of every row.
        raise Refusal(
            f"{_uneven(rows[start - 1], shape.width)} If it is the header, give each column one name, and "
            "quote cells that hold the separator. If it is a title, remove it."
        )
    return start, []


def _is_numbered_header(cells: list[str], below: list[TextRow], shape: _Shape) -> bool:
    """Names may be numbers too: pandas's 0, 1, 2, or years."""
    numbers = [cell for cell in cells if _is_number(cell)]
    if (
        len(cells) < shape.filled
        or not numbers
        or not all(cell.isdecimal() and len(cell) < 5 for cell in numbers)
    ):
        return False
    lowest = int(numbers[0])
    counts_up = numbers == [str(lowest + step) for step in range(len(numbers))]
    if not (counts_up and lowest == 0) and min(map(int, numbers)) < 100:
        return False
    last = shape.filled - 1
    labels = {row.cells[last] for row in below if len(row.cells) > last}
    if cells[last] not in labels and len(labels) > 1:
        return bool(shape.words(cells)) or (counts_up and len(numbers) > 1)
    is_over_index = not cells[0] and [row.cells[0] for row in below[:3]] == ["0", "1", "2"]
    return counts_up and is_over_index
