"""A network's worksheet before a run, and its table after. Both come from stored values, without numpy."""

from xor_tui.data.source import TableRow
from xor_tui.experiments.guesses import Mark, marks
from xor_tui.experiments.kinds import Apply, worksheet_rows
from xor_tui.experiments.run import Outcome, Run
from xor_tui.lessons.schema import Lesson, Step
from xor_tui.model.network import SMOOTH, Network
from xor_tui.model.numbers import parse, percent, show, show_vector
from xor_tui.views.blocks import Cell, Table
from xor_tui.views.formulas import linear, pre_name, shortened, signed_sum

# Which changed values show their old value too, from the widest table to the narrowest.
_ARROWS = (("Wx", "h", "score", "class"), ("h", "score", "class"), ("h", "score"), ("h",), ())
_STAGES = {"Wx": "Wx", "activation": "the activation", "score": "the score"}


def accuracy(outcome: Outcome) -> str:
    return f"{percent(outcome.correct, outcome.total)} ({outcome.correct:,} of {outcome.total:,})"


def confusion(outcome: Outcome) -> str:
    cells = outcome.facts.get("confusion", "").split()
    return (
        "class 0: {0} right, {1} wrong · class 1: {3} right, {2} wrong".format(*cells)
        if len(cells) == 4
        else ""
    )


def weight_names(lesson: Lesson | None, step: Step | None, network: Network) -> list[str]:
    """What a single neuron's weights and bias are called: by the lesson's knobs, where it has them."""
    usual = [*(f"w{place + 1}" for place in range(len(network.layers[0].weights[0]))), "b"]
    template = lesson.experiments[step.experiment] if lesson and step else None
    if lesson and isinstance(template, Apply):
        own = [*template.network.layers[0].weights[0], *template.network.layers[0].bias]
        if len(own) == len(usual) and set(own) <= lesson.knobs.keys():
            return own
    return usual


def _has_demands(network: Network) -> bool:
    return not network.hidden and not network.features


def _demand(row: TableRow, names: list[str]) -> str:
    return linear([*row.point, 1], names) + (" > 0" if row.label else " <= 0")


def _given(row: TableRow) -> list[Cell]:
    return [
        (row.name, "bold"),
        show_vector(row.point).replace(" ", ""),
        (str(row.label), f"class{row.label}"),
    ]


def worksheet(
    experiment: Apply, guesses: dict[str, Cell], names: list[str], baseline: Run | None, title: str
) -> Table:
    """`guesses` has the cell to show for each fact that can be guessed."""
    network, rows = experiment.network, worksheet_rows(experiment.data)
    columns: dict[str, list[Cell]] = {}
    unknown: list[Cell] = [("?", "dim")] * len(rows)
    if network.hidden:
        earlier = baseline.outcome.facts if baseline else {}
        if all(f"h {row.name}" in earlier for row in rows):
            columns[f"h in {title}"] = [(shortened(earlier[f"h {row.name}"], 6), "dim") for row in rows]
        if sum(len(cell[0]) for cell in next(iter(columns.values()), [])) > 14 * len(rows):
            columns.clear()
        columns[pre_name(network)] = unknown
        columns["h: your guess"] = [guesses[f"h {row.name}"] for row in rows]
    elif _has_demands(network):
        columns["demand"] = [_demand(row, names) for row in rows]
    columns["score"] = unknown
    columns["class: your guess"] = [guesses[f"class {row.name}"] for row in rows]
    return Table(
        ["", "input", "true", *columns],
        [[*_given(row), *cells] for row, *cells in zip(rows, *columns.values())],
    )


def result_table(run: Run, baseline: Run | None, names: list[str], width: int) -> Table:
    """As much as fits in `width`: old values go first, then digits."""
    for room, arrows in [*((12, arrows) for arrows in _ARROWS), (6, ())]:
        table = _result_table(run, baseline, names, arrows, room)
        if table.width <= width:
            return table
    return _result_table(run, baseline, names, (), 6, is_narrow=True)


def _result_table(
    run: Run,
    baseline: Run | None,
    names: list[str],
    arrows: tuple[str, ...],
    room: int,
    is_narrow: bool = False,
) -> Table:
    assert isinstance(run.experiment, Apply)
    network, facts = run.experiment.network, run.outcome.facts
    rows = worksheet_rows(run.experiment.data)
    earlier = baseline.outcome.facts if baseline else {}

    def cell(kind: str, row: TableRow) -> tuple[str, str]:
        new = facts.get(f"{kind} {row.name}", "?")
        old = earlier.get(f"{kind} {row.name}", new)
        text = shortened(new, room)
        text = text if not is_narrow or len(text) <= 34 else text[:33] + "…"
        if old == new:
            return text, ""
        return (f"{shortened(old, room)} → {text}" if kind in arrows else f"{text}*"), "changed"

    def is_right(row: TableRow) -> bool:
        return facts.get(f"class {row.name}") == str(row.label)

    columns: dict[str, list[Cell]] = {}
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
    words = ("not met", "met") if "demand" in columns else ("wrong", "ok")
    classes = ((*cell("class", row), is_right(row)) for row in rows)
    columns["class"] = [
        (f"{text:2} {words[right]}", style if right else "wrong") for text, style, right in classes
    ]
    if row_marks := [mark for mark in marks(run) if mark.asked.row]:
        columns["your guess"] = [
            _guess_cell([mark for mark in row_marks if mark.asked.row == row.name]) for row in rows
        ]
    return Table(
        ["", "input", "true", *columns],
        [[*_given(row), *cells] for row, *cells in zip(rows, *columns.values())],
    )


def _with_numbers(network: Network, row: TableRow) -> str:
    layer = network.layers[0]
    terms = [show(parse(weight) * value) for weight, value in zip(layer.weights[0], row.point) if value]
    return signed_sum([*terms, show(parse(layer.bias[0]))])


def _guess_cell(row_marks: list[Mark]) -> Cell:
    wrong = next((mark for mark in row_marks if not mark.is_right), None)
    if not wrong:
        return ("guess right", "good") if row_marks else ""
    return f"off at {wrong.stage}" if wrong.stage else f"{wrong.asked.fact.split()[0]} is off", "wrong"


def guess_table(run: Run) -> Table:
    def verdict(mark: Mark) -> Cell:
        if mark.is_right:
            return "right" if mark.guess == mark.actual else "close enough", "good"
        return f"first went wrong at {_STAGES[mark.stage]}" if mark.stage else "wrong", "wrong"

    rows = [[mark.asked.fact, mark.guess, shortened(mark.actual), verdict(mark)] for mark in marks(run)]
    return Table(["guess for", "you said", "result", "mark"], rows)
