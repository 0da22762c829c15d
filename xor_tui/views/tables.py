"""A network's rows as tables. Those of a small truth table come from stored values, without numpy."""

from functools import lru_cache

from xor_tui.data.source import Source, TableRow
from xor_tui.experiments.apply import Apply
from xor_tui.experiments.guesses import Guessable, MarkedGuess
from xor_tui.experiments.kind import worksheet_rows
from xor_tui.experiments.run import Run
from xor_tui.experiments.values import shown_vector
from xor_tui.model.algebra import linear, signed_sum
from xor_tui.model.network import SMOOTH, Network
from xor_tui.model.numbers import TOO_CLOSE, parse, show, show_vector
from xor_tui.views.documents.blocks import Block, Table, TableCell
from xor_tui.views.formulas import pre_name
lazy from xor_tui.data import loading
lazy from xor_tui.model import evaluate

# Which changed values show their old value too, from the widest table to the narrowest.
_ARROWS = (("Wx", "h", "score", "class"), ("h", "score", "class"), ("h", "score"), ("h",), ())


def _has_demands(network: Network) -> bool:
    return not network.hidden and not network.features


def _demand(row: TableRow, names: list[str]) -> str:
    return linear([*row.point, 1], names) + (" > 0" if row.label else " <= 0")


def _table(rows: tuple[TableRow, ...], columns: dict[str, list[TableCell]]) -> Table:
    """Each row's name, input and true class, then the columns."""
    body: list[list[TableCell]] = [
        [
            (row.name, "bold"),
            show_vector(row.point).replace(" ", ""),
            (str(row.label), f"class{row.label}"),
            *cells,
        ]
        for row, *cells in zip(rows, *columns.values())
    ]
    return Table(["", "input", "true", *columns], body)


def blank_table(
    experiment: Apply, names: list[str], baseline: Run | None, title: str
) -> tuple[Table, dict[tuple[int, int], Guessable]]:
    """The worksheet's table, and what is guessed in which of its cells. `title` is the baseline's."""
    network, rows = experiment.network, worksheet_rows(experiment.data)
    columns: dict[str, list[TableCell]] = {}
    unknown: list[TableCell] = [("?", "dim")] * len(rows)
    if network.hidden:
        facts = baseline.outcome.facts() if baseline else {}
        earlier = [shown_vector(facts[name], 6, "") for row in rows if (name := f"h {row.name}") in facts]
        if len(earlier) == len(rows) and sum(map(len, earlier)) <= 14 * len(rows):
            columns[f"h in {title}"] = [(text, "dim") for text in earlier]
        columns[pre_name(network)] = columns["h: your guess"] = unknown
    elif _has_demands(network):
        columns["demand"] = [_demand(row, names) for row in rows]
    columns["score"] = columns["class: your guess"] = unknown
    table, places = _table(rows, columns), {row.name: place for place, row in enumerate(rows)}
    blanks = {
        (places[each.row], table.header.index(f"{'class' if each.is_class else 'h'}: your guess")): each
        for each in experiment.guessables()
        if each.row
    }
    return table, blanks


def result_table(experiment: Apply, run: Run, baseline: Run | None, names: list[str], width: int) -> Table:
    """As much as fits in `width`: old values go first, then digits, then columns."""
    facts, earlier = run.outcome.facts(), baseline.outcome.facts() if baseline else {}
    network, rows = experiment.network, worksheet_rows(experiment.data)
    row_marks = [mark for mark in run.marks if mark.asked.row]

    def built(arrows: tuple[str, ...], room: int, is_narrow: bool = False) -> Table:
        def cell(kind: str, row: TableRow) -> tuple[str, str]:
            new = facts.get(f"{kind} {row.name}")
            old = earlier.get(f"{kind} {row.name}", new)
            text = shown_vector(new, room, "") if new else "?"
            text = text[:39] + "…" if is_narrow and len(text) > 40 else text
            if not (old and new) or old == new or shown_vector(old, 60) == shown_vector(new, 60):
                return text, ""
            return (f"{shown_vector(old, room, '')} → {text}" if kind in arrows else f"{text}*"), "changed"

        def class_cell(row: TableRow) -> TableCell:
            if f"class {row.name}" not in facts:
                return TOO_CLOSE, "changed"
            (text, style), is_right = cell("class", row), facts[f"class {row.name}"] == (str(row.label),)
            return f"{text:2} {'ok' if is_right else 'wrong'}", style if is_right else "wrong"

        columns: dict[str, list[TableCell]] = {}
        if network.hidden:
            if not is_narrow:
                columns[pre_name(network)] = [cell("Wx", row) for row in rows]
            columns["h"] = [cell("h", row) for row in rows]
        elif _has_demands(network) and not is_narrow:
            columns["demand"] = [_demand(row, names) for row in rows]
            columns["your numbers"] = [_with_numbers(network, row) for row in rows]
        columns["score"] = [cell("score", row) for row in rows]
        if network.layers[-1].activation in SMOOTH and not network.hidden:
            columns["output"] = [cell("output", row) for row in rows]
        columns["class"] = [class_cell(row) for row in rows]
        if row_marks:
            columns["your guess"] = [
                _guess_cell([mark for mark in row_marks if mark.asked.row == row.name]) for row in rows
            ]
        return _table(rows, columns)

    for room, arrows in [*((12, arrows) for arrows in _ARROWS), (6, ())]:
        if (table := built(arrows, room)).width <= width:
            return table
    return built((), 6, is_narrow=True)


def _with_numbers(network: Network, row: TableRow) -> str:
    layer = network.layers[0]
    terms = [show(parse(weight) * value) for weight, value in zip(layer.weights[0], row.point) if value]
    return signed_sum([*terms, show(parse(layer.bias[0]))])


def _guess_cell(row_marks: list[MarkedGuess]) -> TableCell:
    wrong = next((mark for mark in row_marks if not mark.is_right), None)
    if not wrong:
        return ("guess right", "good") if row_marks else ""
    return f"off at {wrong.stage}" if wrong.stage else f"{wrong.asked.fact.split()[0]} is off", "wrong"


@lru_cache(maxsize=8)
def row_listing(network: Network, source: Source, width: int) -> list[Block]:
    """Every row of data that is too large to store with a run, yet small enough to read."""
    data = loading.load(source)

    def verdict(trace: evaluate.Trace, label: int) -> list[TableCell]:
        if trace.too_close:
            return ["?", (TOO_CLOSE, "changed")]
        return [str(trace.predicted), ("ok", "dim") if trace.is_right(label) else ("wrong", "wrong")]

    traces = evaluate.trace(network, data, range(len(data)))
    rows: list[list[TableCell]] = [
        [
            data.name(row),
            show_vector(each.inputs[: network.inputs], 8).replace(" ", ""),
            (f"{data.labels[row]:d}", f"class{data.labels[row]:d}"),
            show_vector(each.layers[-2][1], 6).replace(" ", "") if network.hidden else "",
            show(each.score, 8),
            *verdict(each, data.labels[row]),
        ]
        for row, each in enumerate(traces)
    ]
    header = ["row", "input", "true", "h", "score", "class", ""]
    for left_out in ([] if network.hidden else [3], [3], [1, 3]):
        kept = [place for place in range(len(header)) if place not in left_out]
        table = Table([header[place] for place in kept], [[row[place] for place in kept] for row in rows])
        if table.width <= width:
            break
    return [table]
