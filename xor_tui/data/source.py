"""Where a dataset comes from. The small tables are spelled out here, without numpy."""

import re
from decimal import Decimal
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from xor_tui.errors import Refusal, quoted
from xor_tui.model.network import Frozen
from xor_tui.model.numbers import LARGEST, MOST_EXPONENT

GATES = {"xor": "0110", "xnor": "1001", "and": "0001", "or": "0111", "nand": "1110", "nor": "1000"}
CLOUDS = ("xor-cloud", "circle", "moons", "spiral", "blobs")
SPIRAL_NOISE = 0.03  # with more, its arms run together
MOST_BITS = 8
MOST_ROWS = 200_000
LONGEST_CELL = 400
NAMES = f"corners, {', '.join(GATES)}, parity-N, a truth table such as 0110, {', '.join(CLOUDS)}"

_DECIMAL = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d{1,4})?", re.IGNORECASE)


def cell_problem(text: str) -> str:
    """Why a decimal cannot be an input, as the end of a sentence; nothing if it can."""
    if len(text) > LONGEST_CELL:
        return f"is longer than the limit of {LONGEST_CELL} characters."
    if _DECIMAL.fullmatch(text):
        size = Decimal(text).copy_abs()
        if size <= LARGEST and size.adjusted() >= -MOST_EXPONENT:
            return ""
    return f"is past the limit of 1e15, or nearer to 0 than 1e-{MOST_EXPONENT}."


def _check_held_out(share: float) -> None:
    if not 0 <= share <= 0.9:
        raise Refusal(f"The held-out share must be from 0 to 0.9, not {share:g}.")


class Cloud(Frozen, frozen=True, tag="cloud", tag_field="kind"):
    name: str
    points: int = 200
    noise: float = 0.1
    seed: int = 0
    hold_out: float = 0.0

    def __post_init__(self) -> None:
        if self.name not in CLOUDS:
            raise Refusal(f"Unknown cloud {quoted(self.name)}. Use one of: {', '.join(CLOUDS)}.")
        if not 4 <= self.points <= MOST_ROWS:
            raise Refusal(f"A cloud has 4 to {MOST_ROWS:,} points, not {self.points:,}.")
        if not 0 <= self.noise <= 10:
            raise Refusal(f"The noise must be from 0 to 10, not {self.noise:g}.")
        _check_held_out(self.hold_out)
        if not 0 <= self.seed < 2**32:
            raise Refusal(f"The data seed must be from 0 to {2**32 - 1}.")


class CsvFile(Frozen, frozen=True, tag="file", tag_field="kind"):
    """A file and how to read it. Once read it also holds the hash, a summary and, if few, the rows."""

    path: str
    label: str = ""
    columns: tuple[str, ...] = ()
    positive: str = ""
    negative: str = ""
    sha256: str = ""
    summary: str = ""
    # Each row's inputs, then its class. A cell is text where its float would lose digits.
    rows: tuple[tuple[float | str, ...], ...] = ()
    hold_out: float = 0.0

    def __post_init__(self) -> None:
        _check_held_out(self.hold_out)
        for row in self.rows:
            fits = (not cell_problem(cell) if isinstance(cell, str) else abs(cell) <= LARGEST for cell in row)
            if len(row) != len(self.columns) + 1 or row[-1] not in (0, 1) or not all(fits):
                raise Refusal("A stored row must hold one number per column and then a class, 0 or 1.")


class UnclearClasses(Refusal):
    """A file is readable, but which label is which class has to be said, or said again."""


class UnclearInputs(Refusal):
    """A file is readable, but one of its columns may not be meant as an input."""


type Source = str | Cloud | CsvFile


class TableRow(NamedTuple):
    name: str
    point: tuple[int, ...]
    label: int


def truth_table(name: str) -> str | None:
    """The outputs of the Boolean function that a name stands for, if it stands for one."""
    if name in GATES:
        return GATES[name]
    if parity := re.fullmatch(r"parity-(-?\d{1,20})", name):
        if not 1 <= int(parity[1]) <= MOST_BITS:
            raise Refusal(f"{name} is past the limit: parity-N takes N from 1 to {MOST_BITS}.")
        return "".join(str(row.bit_count() % 2) for row in range(2 ** int(parity[1])))
    if not re.fullmatch(r"[01]+", name):
        return None
    if len(name).bit_count() != 1 or not 2 <= len(name) <= 2**MOST_BITS:
        raise Refusal(
            f"A truth table has 2, 4, 8, ... digits, one per row, up to {2**MOST_BITS}; "
            f"{quoted(name)} has {len(name)}."
        )
    return name


@lru_cache(maxsize=32)
def table_rows(source: Source) -> tuple[TableRow, ...]:
    """The rows of the corners or of a Boolean function; nothing for other sources."""
    if source == "corners":
        corners = zip("ABCD", [(-1, -1), (1, 1), (-1, 1), (1, -1)])
        return tuple(TableRow(name, point, int(point[0] != point[1])) for name, point in corners)
    table = truth_table(source) if isinstance(source, str) else None
    if table is None:
        return ()
    points = product((0, 1), repeat=len(table).bit_length() - 1)
    return tuple(TableRow("".join(map(str, point)), point, int(bit)) for point, bit in zip(points, table))


def built_in(typed: str) -> str | Cloud | None:
    name = typed.strip().lower()
    if name == "spiral":
        return Cloud(name, noise=SPIRAL_NOISE)
    return Cloud(name) if name in CLOUDS else name if table_rows(name) else None


def checked_source(source: Source) -> Source:
    if not isinstance(source, str):
        return source
    found = built_in(source)
    if found is None:
        raise Refusal(f"Unknown data {quoted(source)}. Use {NAMES}.")
    # Lessons and logs that name a cloud have always meant the struct's own noise.
    return Cloud(found.name) if isinstance(found, Cloud) else found


def column_list(typed: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, typed.split(","))))


def input_names(source: Source) -> tuple[str, ...]:
    if isinstance(source, CsvFile):
        return source.columns
    rows = table_rows(source)
    return tuple(f"x{place + 1}" for place in range(len(rows[0].point) if rows else 2))


def source_name(source: Source) -> str:
    if isinstance(source, CsvFile):
        return re.split(r"[/\\]", source.path)[-1]
    return source if isinstance(source, str) else source.name
