"""From separated text to rows of cells, for tables of data and rosters alike."""

import csv
import io
import re
from collections.abc import Callable
from typing import NamedTuple

from xor_tui.data.source import MOST_ROWS
from xor_tui.errors import Refusal

SEPARATORS = "\t;|, "  # in order of trust: a comma may also be a decimal mark
MOST_ABOVE = 100  # lines of titles and column names


class TextRow(NamedTuple):
    line: int
    cells: list[str]


def split_rows(text: str, known: Callable[[list[str]], int] | None = None) -> tuple[str, list[TextRow]]:
    """The separator, and the rows that are not blank.

    `known` counts the column names that a caller expects. The rows then start at the line that has most.
    """
    check_length(text.count("\n") // 3)  # room for blank lines; the exact count comes later
    lines = [line.strip(" \n") + "\n" for line in io.StringIO(text, newline=None)]
    start, separators = _header(lines, known) if known else (0, SEPARATORS)
    separator = _sniffed(lines[start:], separators)
    # Strict, or a quote left open would swallow the rows after it.
    reader = csv.reader(lines[start:], delimiter=separator, skipinitialspace=True, strict=True)
    rows: list[TextRow] = []
    line = start + 1
    try:
        for row in reader:
            if any(cells := [cell.strip() for cell in row]) and (line, cells[0]) != (1, "sep="):
                rows.append(TextRow(line, cells))
            check_length(len(rows) - MOST_ABOVE)
            line = start + reader.line_num + 1
    except csv.Error as error:
        raise Refusal(f"Line {line} cannot be read ({error}). Is a quote left open?") from error
    return separator, rows


def check_length(rows: int) -> None:
    if rows > MOST_ROWS:
        raise Refusal(f"It has more rows than the limit of {MOST_ROWS:,}.")


def _header(lines: list[str], known: Callable[[list[str]], int]) -> tuple[int, str]:
    """The first line with the most known names, and the separators that show them. Names hold spaces."""
    counts = [
        {separator: known(line.split(separator)) for separator in SEPARATORS.strip(" ")}
        for line in lines[:MOST_ABOVE] or [""]
    ]
    best = max(counts, key=lambda count: max(count.values()))
    return counts.index(best), "".join(each for each in best if best[each] == max(best.values()))


def _sniffed(lines: list[str], separators: str) -> str:
    # The end of the file: a title at the top would mislead the sniffer.
    filled = [line for line in "".join(lines)[-40_000:].splitlines() if line.strip(SEPARATORS)]
    sample = [
        re.sub(" +", " ", re.sub(r'"[^"]*"|[\'"]', "q", line)).strip(" ")[:4000]
        for line in filled[len(filled) // 2 :][-30:]
    ]
    sniffer = csv.Sniffer()
    sniffer.preferred = list(separators)
    try:
        return sniffer.sniff("\n".join(sample), separators).delimiter
    except csv.Error:  # rows of uneven length: reading on lets the message name the line
        return max(separators, key=lambda separator: sum(separator in line for line in sample))
