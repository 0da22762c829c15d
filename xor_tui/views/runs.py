"""One run told in full, for the report, the dialogue and the details page."""

from xor_tui.experiments.run import Run
from xor_tui.lessons.loader import BENCH
from xor_tui.lessons.schema import Step
from xor_tui.model.view import View
from xor_tui.views.documents.blocks import Block, Figure, Para, Quote
from xor_tui.views.formulas import network_blocks
from xor_tui.views.presenters import presenter
from xor_tui.views.results import changes_text, data_note, guess_table, headline, result_blocks, set_up
lazy from xor_tui.lab.course import Course
lazy from xor_tui.views.run_figures import all_figures, in_step

SEEN_BEFORE = "An earlier run had already shown this result."


def outcome_blocks(course: Course | None, run: Run, baseline: Run | None, width: int) -> list[Block]:
    """The result alone."""
    totals = presenter(run.experiment).totals(run.outcome, in_full=run.lesson == BENCH)
    return [*result_blocks(course, run, baseline, width), *totals]


def plot_blocks(run: Run, baseline: Run | None, view: View, step: Step | None = None) -> list[Figure]:
    figures = in_step(step, run, baseline, view) or all_figures(run, baseline, view)
    return [figure for figure in figures if figure.words]


def difference(course: Course, run: Run) -> str:
    baseline = course.find(run.baseline)
    if not baseline:
        return "No baseline."
    changes = changes_text(course.changes_of(run), 12) or "nothing"
    return (
        f"Changed from run {course.number(baseline)}: {changes}. Result: {headline(baseline)} → "
        f"{headline(run)}."
    )


def run_blocks(course: Course, run: Run, width: int, *, plots: bool = True) -> list[Block]:
    baseline, subject, source = course.find(run.baseline), run.subject, run.experiment.source
    blocks: list[Block] = [Para(f"Settings: {set_up(course, run)}. {difference(course, run)}")]
    if source and run.lesson == BENCH:
        blocks.append(Para(data_note(source)))
    blocks += presenter(run.experiment).method()
    if subject:
        blocks += network_blocks(subject.network, subject.data, room=12)
    if run.prediction.strip():
        blocks += [Para("Prediction and reason", "bold"), Quote(run.prediction)]
    if course.was_seen(run) and (run.guesses or run.prediction.strip()):
        blocks.append(Para(SEEN_BEFORE, "changed"))
    blocks.append(Para("Result", "bold"))
    blocks += outcome_blocks(course, run, baseline, width)
    if run.guesses:
        blocks.append(guess_table(run))
    return [*blocks, *usual_plots(course, run, baseline)] if plots else blocks


def usual_plots(course: Course, run: Run, baseline: Run | None) -> list[Figure]:
    return plot_blocks(run, baseline, View("inputs") if run.lesson == BENCH else View(), course.step_of(run))
