"""One run told in full, for the report, the dialogue and the details page."""

from xor_tui.experiments.kinds import Apply, Train, worksheet_rows
from xor_tui.experiments.run import Run
from xor_tui.lab.progress import Course
from xor_tui.lessons.loader import BENCH
from xor_tui.model.view import View
from xor_tui.views.blocks import Block, Para, Quote
from xor_tui.views.formulas import network_blocks
from xor_tui.views.results import changes_text, data_note, headline, network_of, result_blocks, set_up
from xor_tui.views.tables import accuracy, confusion, guess_table


def outcome_blocks(course: Course | None, run: Run, baseline: Run | None, width: int) -> list[Block]:
    """The result alone."""
    blocks = [*result_blocks(course, run, baseline, width)]
    if isinstance(run.experiment, Apply):
        parts = [f"Accuracy: {accuracy(run.outcome)}"]
        if run.lesson == BENCH or not worksheet_rows(run.experiment.data):
            parts.append(confusion(run.outcome).replace(" · c", ". C").replace("c", "C", 1))
        if "held out" in run.outcome.facts:
            parts.append(f"Held out: {run.outcome.facts['held out']} right")
        blocks.append(Para(". ".join(parts) + "."))
    return blocks


def plot_blocks(run: Run, baseline: Run | None, view: View) -> list[Block]:
    from xor_tui.views.figures import main_figure, training_figures

    figures = training_figures(run, view) if run.outcome.trained else [main_figure(run, baseline, view)]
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


def run_blocks(course: Course, run: Run, width: int) -> list[Block]:
    baseline, found, experiment = course.find(run.baseline), network_of(run), run.experiment
    blocks: list[Block] = [Para(f"Settings: {set_up(course, run)}. {difference(course, run)}")]
    if run.lesson == BENCH and isinstance(experiment, Apply | Train):
        blocks.append(Para(data_note(experiment.data)))
    if isinstance(experiment, Train):
        recipe = experiment.recipe
        start = (
            "the given weights" if recipe.network else f"{experiment.start} weights, from seed {recipe.seed}"
        )
        batch = f"batches of {recipe.batch}" if recipe.batch else "the whole data per update"
        blocks.append(
            Para(
                f"Trained from {start}: {recipe.loss_name} loss, rate {experiment.rate}, momentum "
                f"{experiment.momentum}, {batch}."
            )
        )
    if found:
        blocks += network_blocks(*found, room=12)
    blocks += [Para("Prediction and reason", "bold"), Quote(run.prediction), Para("Result", "bold")]
    blocks += outcome_blocks(course, run, baseline, width)
    if run.guesses:
        blocks.append(guess_table(run))
    return blocks + plot_blocks(run, baseline, View("inputs") if run.lesson == BENCH else View())
