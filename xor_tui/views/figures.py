"""Which pictures a run has, whatever its kind."""

from dataclasses import replace

from xor_tui.experiments.run import Run
from xor_tui.model.view import View
from xor_tui.views.blocks import Figure
from xor_tui.views.kinds.presenter import plane_of
from xor_tui.views.presenters import presenter


def main_figure(run: Run, baseline: Run | None, view: View) -> Figure:
    return presenter(run.experiment).figure(run, run.outcome, baseline, view)


def all_figures(run: Run, baseline: Run | None, view: View) -> list[Figure]:
    return presenter(run.experiment).figures(run, run.outcome, baseline, view)


def training_figures(run: Run, view: View) -> list[Figure]:
    """The regions and the hidden points, or the histogram; then the loss."""
    return all_figures(run, None, view)


def other_plane(run: Run, view: View) -> Figure | None:
    """The input plane for a plot of hidden points, and the other way round."""
    if not (run.subject and run.subject.network.hidden):
        return None
    return plane_of(run.subject, View("inputs") if view.kind == "layer" else View())


def pairs(run: Run, baseline: Run | None, view: View, titles: tuple[str, str]) -> list[list[Figure]]:
    """What the larger view can put side by side. `titles` names the run and its baseline."""

    def named(figure: Figure, title: str) -> Figure:
        return replace(figure, title=f"{figure.title}, {title}")

    this = named(main_figure(run, baseline, view), titles[0])
    beside = []
    if baseline and type(baseline.experiment) is type(run.experiment):
        beside.append(named(main_figure(baseline, run, view), f"{titles[1]} (baseline)"))
    if other := other_plane(run, view):
        beside.append(named(other, titles[0]))
    beside += presenter(run.experiment).companions(run.outcome)
    return [[each, this] for each in beside] or [[this]]
