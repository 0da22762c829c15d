"""From the text of a CSV file to named columns of cells."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice

from xor_tui.errors import Refusal
from xor_tui.model.source import MOST_ROWS

MOST_COLUMNS = 200
SEPARATORS = ["\t", ";", "|", ",", " "]  # in order of trust: a comma may also be a decimal mark
MISSING = {"", "na", "n/a", "nan", "null", "#n/a", "<na>", "?", "-", "."}
NUMBER_LIKE = re.compile(r"[+\-−]?(\d[\d.,' \xa0\u202f]*|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE)


@dataclass(frozen=True)
class Column:
    name: str
    cells: tuple[str, ...]
    is_named: bool


@dataclass(frozen=True)
class CsvTable:
    columns: list[Column]
    lines: list[int]  # where each row is in the file
    separator: str
    notes: list[str]


def read_table(text: str) -> CsvTable:
    if text.count("\n") > 3 * MOST_ROWS:  # room for blank lines; the exact count comes below
        raise _too_many_rows()
    separator = _separator(text)
    reader = csv.reader(
        io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True, strict=False
    )
    filled = (
        (reader.line_num, cells)
        for row in reader
        if any(cells := [cell.strip() for cell in row])
        and not (cells[0].startswith("# ") or row == ["sep=" + separator])
    )
    try:
        rows = list(islice(filled, MOST_ROWS + 100))
    except csv.Error as error:
        raise Refusal(f"Line {reader.line_num} cannot be read ({error}). Is a quote left open?") from error
    width = Counter(len(cells) for _, cells in rows).most_common(1)[0][0] if rows else 0
    if not 2 <= width <= MOST_COLUMNS:
        raise Refusal(f"It needs 2 to {MOST_COLUMNS} columns (inputs and a label), and has {width}.")
    first = next((place for place, (_, cells) in enumerate(rows) if _is_data(cells, width)), None)
    if first is None:
        raise Refusal("It has no row of numbers.")
    start, header = _header(rows, first, width)
    body = rows[start:]
    if len(body) > MOST_ROWS:
        raise _too_many_rows()
    for line, cells in body:
        if len(cells) < width or any(cells[width:]):
            raise Refusal(f"Line {line} has {len(cells)} cells where the other rows have {width}.")
    columns = [
        Column(
            header[place] if header and header[place] else f"column {place + 1}",
            cells,
            bool(header and header[place]),
        )
        for place, cells in enumerate(zip(*(cells for _, cells in body)))
        if any(cells)
    ]
    notes = [] if header else ["No header row was found."]
    if skipped := start - bool(header):
        notes.append(f"Lines skipped above the table: {skipped}.")
    return CsvTable(columns, [line for line, _ in body], separator, notes)


def _too_many_rows() -> Refusal:
    return Refusal(f"It has more rows than the limit of {MOST_ROWS:,}.")


def _separator(text: str) -> str:
    # The end of the file: a title at the top would mislead the sniffer.
    lines = [line.strip(" ")[:4000] for line in text[-40_000:].splitlines() if line.strip(",;|\t ")]
    sample = [re.sub(r'"[^"]*"', "q", line) for line in lines[len(lines) // 2 :][-30:]]
    sniffer = csv.Sniffer()
    sniffer.preferred = SEPARATORS
    try:
        return sniffer.sniff(re.sub(r"['\"]", "", "\n".join(sample)), "".join(SEPARATORS)).delimiter
    except csv.Error:  # rows of uneven length: reading on lets the message name the line
        return max(SEPARATORS[:-1], key=lambda separator: sum(separator in line for line in sample))


def _is_data(cells: list[str], width: int) -> bool:
    filled = [cell for cell in cells if cell]
    return len(cells) >= width and len(filled) > 1 and any(NUMBER_LIKE.fullmatch(cell) for cell in filled)


def _header(rows: list[tuple[int, list[str]]], first: int, width: int) -> tuple[int, list[str]]:
    """Where the data starts, and the column names (none if the file has no header)."""
    top = rows[first][1][:width]
    below = list(zip(*(cells for _, cells in rows[first + 1 : first + 30] if len(cells) >= width)))
    numeric = [place for place, cells in enumerate(below[:width]) if all(map(NUMBER_LIKE.fullmatch, cells))]
    # Names may be numbers too: years beside a word, or pandas's 0, 1, 2.
    words_over_numbers = any(
        top[place].casefold() not in MISSING and not NUMBER_LIKE.fullmatch(top[place]) for place in numeric
    )
    counting = [cell for cell in top if cell]
    counts_up = len(counting) > 2 and counting == [str(place) for place in range(len(counting))]
    above = [place for place in range(first) if sum(map(bool, rows[place][1])) >= max(2, width - 1)]
    if not above and (words_over_numbers or (counts_up and counting[-1] not in below[-1])):
        return first + 1, top
    if not above:
        return first, []
    # Rows with no number in them may lie between the header and the first full row.
    named = [
        place for place in above if not any(cell and cell.casefold() in MISSING for cell in rows[place][1])
    ]
    place = (named or above)[-1]
    names = rows[place][1][:width]
    return place + 1, [""] * (width - len(names)) + names  # R names no column of row names
