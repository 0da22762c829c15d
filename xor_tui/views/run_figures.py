"""Which pictures a run has, whatever its kind."""

from dataclasses import replace

from xor_tui.experiments.run import Run
from xor_tui.lab.current_step import CurrentStep
from xor_tui.lessons.claims import PictureName
from xor_tui.lessons.schema import Step
from xor_tui.model.view import View
from xor_tui.views import lesson_figures
from xor_tui.views.documents.blocks import Figure
from xor_tui.views.kinds.presenter import plane_of
from xor_tui.views.presenters import presenter
lazy from xor_tui.views.pictures import closeups


def main_figure(run: Run, baseline: Run | None, view: View) -> Figure:
    return presenter(run.experiment).figure(run, run.outcome, baseline, view)


def all_figures(run: Run, baseline: Run | None, view: View) -> list[Figure]:
    return presenter(run.experiment).figures(run, run.outcome, baseline, view)


def pictured(picture: PictureName, run: Run) -> Figure:
    """The picture that a lesson names, or the run's usual one where it has no such picture."""
    if picture == "loss" and (curves := presenter(run.experiment).companions(run.outcome)):
        return curves[0]
    return (run.subject and lesson_figures.of_network(picture, run.subject)) or main_figure(run, None, View())


def before_run(now: CurrentStep) -> list[Figure]:
    """The step's picture, as far as it gives no result away."""
    experiment, picture = now.experiment, now.step.picture
    if not experiment or picture == "none":
        return []
    if picture != "data" and (opening := presenter(experiment).opening()):
        return [opening]
    return (
        [lesson_figures.of_givens(picture, source, experiment.given)]
        if picture and (source := experiment.source)
        else []
    )


def in_step(step: Step | None, run: Run, baseline: Run | None, view: View) -> list[Figure]:
    """A run in the picture that its step names, then what can stand beside that. Nothing if it names none."""
    if not (step and step.picture and run.subject) or step.picture in ("data", "result", "none"):
        return []
    named, usual = pictured(step.picture, run), main_figure(run, baseline, view)
    has_both = run.subject.network.hidden and step.picture in ("inputs", "units", "diagonals")
    return [named, usual] if has_both else [named]


def figure_of_step(step: Step | None, run: Run) -> Figure:
    return next(iter(in_step(step, run, None, View())), None) or main_figure(run, None, View())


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
        before = closeups.in_the_frame_of(this, main_figure(baseline, None, view))
        beside.append(named(before, f"{titles[1]} (baseline)"))
    if other := other_plane(run, view):
        beside.append(named(other, titles[0]))
    beside += presenter(run.experiment).companions(run.outcome)
    return [[each, this] for each in beside] or [[this]]
