"""Which pictures a run has."""

from dataclasses import replace

from xor_tui.data.loading import DataGone
from xor_tui.experiments.kinds import FindOrder, Grid, Train
from xor_tui.experiments.run import Run
from xor_tui.model.numbers import counted
from xor_tui.model.view import View
from xor_tui.text import Line, Span, side_by_side
from xor_tui.views.blocks import Block, Cell, Figure, Para, Table, to_lines
from xor_tui.views.curves import loss_curve
from xor_tui.views.histogram import histogram
from xor_tui.views.planes import plane
from xor_tui.views.results import gallery, network_of

INPUTS = View("inputs")


def _panel(title: str, *blocks: Block) -> Figure:
    return Figure(
        title, lambda width, height: [[(" ", ""), *line] for line in to_lines(blocks, width - 1)[:height]]
    )


def plane_of(run: Run, view: View, beside: Run | None = None) -> Figure:
    found, other = network_of(run), beside and network_of(beside)
    if not found:
        return _panel("No network", Para("Training diverged, so there is nothing to draw."))
    try:
        return plane(*found, view, other if other and other[1] == found[1] else None)
    except DataGone as gone:
        return _panel("No plot", Para(str(gone)))


def main_figure(run: Run, baseline: Run | None, view: View) -> Figure:
    experiment, trained = run.experiment, run.outcome.trained
    if isinstance(experiment, Grid):
        return Figure("The 16 truth tables", lambda width, _: _gallery_lines(experiment, width))
    if isinstance(experiment, FindOrder):
        order = run.outcome.facts.get("order", "")
        rows: list[list[Cell]] = [
            [
                f"order {k}",
                f"up to {counted(k, 'input')}",
                ("enough", "good") if str(k) == order else ("impossible", "wrong"),
            ]
            for k in range(1, int(order) + 1 if order in tuple("12345678") else 0)
        ]
        return _panel(f"Least order of {experiment.data}", Table(["", "a term sees", ""], rows))
    if trained and len(trained.correct) > 1:
        return histogram(trained, run.outcome.total)
    return plane_of(run, view, baseline)


def _gallery_lines(grid: Grid, width: int) -> list[Line]:
    cells = gallery(grid).cells()[1:]

    def half(rows: list[list[Span]]) -> list[Line]:
        pad = max(len(name) for _, (name, _), _, _ in rows)
        return [
            [table, (f" {name:{pad}} ", "dim"), (status.removeprefix("proved "), style)]
            for table, (name, _), (status, style), _ in rows
        ]

    return side_by_side([(half(cells[:8]), width // 2), (half(cells[8:]), width - width // 2)])


def other_plane(run: Run, view: View) -> Figure | None:
    """The input plane for a plot of hidden points, and the other way round."""
    found = network_of(run)
    if not found or not found[0].hidden:
        return None
    return plane_of(run, INPUTS if view.kind == "layer" else View())


def training_figures(run: Run, view: View) -> list[Figure]:
    """The regions and the hidden points, or the histogram; then the loss."""
    trained = run.outcome.trained
    assert trained and isinstance(run.experiment, Train)
    first = plane_of(run, view if view.kind == "inputs" else INPUTS)
    second: Figure | None
    if len(trained.correct) > 1:
        first = replace(first, title=f"{first.title}, seed {trained.seed}")
        second = histogram(trained, run.outcome.total)
    else:
        second = other_plane(run, INPUTS) if view.kind == "inputs" else plane_of(run, view)
    return [first, *filter(None, [second]), loss_curve(trained, run.experiment.recipe.epochs)]


def pairs(run: Run, baseline: Run | None, view: View, titles: tuple[str, str]) -> list[list[Figure]]:
    """What the larger view can put side by side. `titles` names the run and its baseline."""

    def named(figure: Figure, title: str) -> Figure:
        return replace(figure, title=f"{figure.title}, {title}")

    this = named(main_figure(run, baseline, view), titles[0])
    found = []
    if baseline and type(baseline.experiment) is type(run.experiment):
        found.append([named(main_figure(baseline, run, view), f"{titles[1]} (baseline)"), this])
    if other := other_plane(run, view):
        found.append([named(other, titles[0]), this])
    if run.outcome.trained and isinstance(run.experiment, Train):
        found.append([loss_curve(run.outcome.trained, run.experiment.recipe.epochs), this])
    return found or [[this]]
