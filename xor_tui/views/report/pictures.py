"""The pictures that stand for a lesson in the report."""

from contextlib import suppress
from dataclasses import replace

from xor_tui.errors import LabError
from xor_tui.experiments.run import Run
from xor_tui.lab.course import Course
from xor_tui.lab.exhibits import exhibited
from xor_tui.lab.workspace import Workspace
from xor_tui.log.journal import Journal
from xor_tui.views.documents.blocks import Figure
from xor_tui.views.results import set_up
from xor_tui.views.run_figures import pictured
from xor_tui.views.runs import usual_plots
lazy from xor_tui.data import loading
lazy from xor_tui.plots.panels import Panels
lazy from xor_tui.views.pictures import fold, scatter
lazy from xor_tui.views.pictures.diagram import diagram

FOLD = "The plane of the inputs, as each stage of the network leaves it."


def key_figures(course: Course, illustrated: bool) -> list[Figure]:
    """The lesson's key figure; then, if `illustrated`, the diagram and the fold of its network."""
    if not (found := _key(course)):
        return []
    run, figure = found
    whose = f"run {course.number(run)}" if run.id else set_up(course, run)
    figure = replace(figure, title=f"{figure.title} ({whose})")
    if not (illustrated and run.subject and run.subject.network.hidden):
        return [figure]
    network, data, *_ = run.subject
    try:
        wired, folded = diagram(network, data), fold.fold(network, data)
    except loading.DataGone:
        return [figure]
    assert isinstance(folded.picture, fold.Fold)
    stages = range(len(fold.stage_names(network)))
    panels = Panels(tuple(map(folded.picture.panel, stages if len(stages) <= 5 else (0, *stages[-2:]))))
    is_projected = any(each.plot.scene.axes == scatter.PROJECTED_AXES for each in panels.panels)
    return [figure, wired, Figure(folded.title, panels, FOLD + f" {scatter.PROJECTED}" * is_projected)]


def _key(course: Course) -> tuple[Run, Figure] | None:
    """The recap could give a step away, so until all are met it is the last run that met a goal."""
    lesson = course.lesson
    if lesson.recap and not lesson.is_copy and course.steps_met == len(lesson.steps):
        with suppress(LabError):
            run = exhibited(Workspace(Journal(log=course.log), course, lesson.steps[-1]), lesson.recap)
            return run, pictured(lesson.recap.picture, run)
    met = [run for step in lesson.steps for state in course.goals(step) for run in state.runs]
    drawn = (
        (run, each) for run in reversed(course.runs[-1:] + met) for each in usual_plots(course, run, None)
    )
    return next(drawn, None)
