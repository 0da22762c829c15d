"""A run's result in words and tables, for every kind of experiment."""

from collections.abc import Sequence
from functools import lru_cache

from xor_tui.data.source import GATES, CsvFile, Source, source_name, truth_table
from xor_tui.experiments.guesses import marks
from xor_tui.experiments.kinds import Apply, FindOrder, GradientStep, Grid, Train, worksheet_rows
from xor_tui.experiments.run import Run
from xor_tui.lab.compare import Change, describe_data, labelled
from xor_tui.lab.progress import Course
from xor_tui.model.network import Network, activation_title
from xor_tui.model.numbers import parse, percent, show, show_vector
from xor_tui.views.blocks import Block, Cell, Para, Table
from xor_tui.views.formulas import shortened
from xor_tui.views.tables import result_table, weight_names
from xor_tui.views.training import gradient_blocks, training_blocks

LISTED_ROWS = 50
GATE_NAMES = {table: name.upper() for name, table in GATES.items()}


def network_of(run: Run) -> tuple[Network, Source] | None:
    """The network that a run applied or produced, and its data."""
    experiment, trained = run.experiment, run.outcome.trained
    if isinstance(experiment, Train):
        return (trained.network, experiment.data) if trained and trained.network else None
    return (experiment.network, experiment.data) if isinstance(experiment, Apply | GradientStep) else None


def headline(run: Run) -> str:
    """The result in a few characters."""
    experiment, outcome = run.experiment, run.outcome
    facts = {
        name: shortened(value, 8)
        for name, value in outcome.facts.items()
        if name in ("found", "order", "loss", "new loss", "solved")
    }
    if isinstance(experiment, Grid):
        return f"{facts.get('found')} of 16"
    if isinstance(experiment, FindOrder):
        return f"order {facts.get('order')}"
    if isinstance(experiment, GradientStep):
        return f"loss {facts.get('loss')} → {facts.get('new loss')}"
    if outcome.trained and len(outcome.trained.correct) > 1:
        return f"{facts.get('solved')} of {len(outcome.trained.correct)} solved"
    return (
        "diverged"
        if outcome.trained and outcome.trained.diverged
        else percent(outcome.correct, outcome.total)
    )


def set_up(course: Course, run: Run) -> str:
    """The settings in a line."""
    if run.settings:
        named = ((name, labelled(course.lesson, name, value)[1]) for name, value in run.settings.items())
        return ", ".join(shown if shown[:1].isalpha() else f"{name}={shown}" for name, shown in named)
    experiment, found = run.experiment, network_of(run)
    parts = [source_name(experiment.data)] if not isinstance(experiment, Grid) else []
    if found:
        parts += [
            found[0].shape,
            *dict.fromkeys(activation_title(layer.activation) for layer in found[0].hidden),
        ]
    return ", ".join(parts + ["trained"] * isinstance(experiment, Train))


def changes_text(changes: Sequence[Change], most: int = 6) -> str:
    told = [
        f"{change.label}{':' * change.label[-1:].isdigit()} {change.before} → {change.after}"
        for change in changes[:most]
    ]
    return ", ".join(told) + (f", and {len(changes) - most} more" if len(changes) > most else "")


def data_note(data: Source) -> str:
    if isinstance(data, CsvFile):
        return f"Data: {source_name(data)}. {data.summary} SHA-256: {data.sha256}"
    return f"Data: {describe_data(data)}."


def result_blocks(course: Course | None, run: Run, baseline: Run | None, width: int) -> list[Block]:
    """The table comes first, where there is one."""
    experiment = run.experiment
    if isinstance(experiment, Grid):
        return [gallery(experiment)]
    if isinstance(experiment, FindOrder):
        from xor_tui.model.boolean import order_of
        from xor_tui.views.proofs import order_blocks

        table = truth_table(experiment.data) or ""
        return (
            order_blocks(order, table)
            if (order := order_of(table))
            else [Para("The order could not be verified.")]
        )
    if isinstance(experiment, GradientStep):
        return gradient_blocks(experiment)
    if isinstance(experiment, Train):
        return training_blocks(experiment.recipe, run.outcome)
    if not worksheet_rows(experiment.data):
        return row_listing(experiment.network, experiment.data, width)
    names = weight_names(
        course.lesson if course else None, course.step_of(run) if course else None, experiment.network
    )
    return [result_table(run, baseline, names, width), *_answers(run)]


def _answers(run: Run) -> list[Block]:
    facts, told = run.outcome.facts, []
    if "collapsed" in facts:
        told.append(f"The one map, as (weights..., bias): {shortened(facts['collapsed'])}.")
    if "midpoint" in facts:
        told.append(
            f"Score at the class-1 midpoint: {shortened(facts['midpoint'])}. Mean of the class-1 "
            f"scores: {shortened(facts.get('mean', '?'))}."
        )
    return [Para(" ".join(told))] if told else []


def guess_remark(run: Run) -> str:
    """How the guesses went that have no row of the table to be marked in."""
    told = []
    for mark in marks(run):
        verdict = (
            "right"
            if mark.guess == mark.actual
            else f"{'close' if mark.is_right else 'off'}: it is {shortened(mark.actual)}"
        )
        told += [] if mark.asked.row else [f"Your guess of {mark.guess} was {verdict}."]
    return " ".join(told)


@lru_cache(maxsize=8)
def row_listing(network: Network, source: Source, width: int) -> list[Block]:
    from xor_tui.data.loading import DataGone, load
    from xor_tui.model.evaluate import trace

    try:
        data = load(source)
    except DataGone as gone:
        return [Para(f"{gone} The counts were recorded with the run.")]
    traces = trace(network, data, range(min(LISTED_ROWS, len(data))))
    rows: list[list[Cell]] = [
        [
            data.name(row),
            show_vector(each.inputs[: network.inputs], 8).replace(" ", ""),
            (f"{data.labels[row]:d}", f"class{data.labels[row]:d}"),
            show_vector(each.layers[-2][1], 6).replace(" ", "") if network.hidden else "",
            show(each.score, 8),
            str(each.predicted),
            ("ok", "dim") if each.predicted == data.labels[row] else ("wrong", "wrong"),
        ]
        for row, each in enumerate(traces)
    ]
    header = ["row", "input", "true", "h", "score", "class", ""]
    for left_out in ([] if network.hidden else [3], [3], [1, 3]):
        kept = [place for place in range(len(header)) if place not in left_out]
        table = Table([header[place] for place in kept], [[row[place] for place in kept] for row in rows])
        if table.width <= width:
            break
    return [
        table,
        *[Para(f"The first {LISTED_ROWS} of {len(data):,} rows.", "dim")] * (len(data) > LISTED_ROWS),
    ]


@lru_cache(maxsize=8)
def gallery(grid: Grid) -> Table:
    from xor_tui.model.boolean import grid_search, order_of

    found = grid_search(grid.steps, parse(grid.spacing))
    rows: list[list[Cell]] = []
    for table in (f"{number:04b}" for number in range(16)):
        order = None if table in found else order_of(table)
        status = (
            ("found", "good")
            if table in found
            else ("proved impossible", "wrong")
            if order and order.order > 1
            else ("not found", "changed")
        )
        rows.append(
            [table, GATE_NAMES.get(table, ""), status, show_vector(found[table]) if table in found else ""]
        )
    return Table(["for 00 01 10 11", "name", "on this grid", "(w1, w2, b)"], rows)
