"""The one list of commands. It feeds the menu, the keys, the help and the plain dialogue."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from xor_tui.actions import (
    csv_data,
    documents,
    in_class,
    network_files,
    running,
    steps,
    training,
    trying,
)
from xor_tui.actions.ui import Option, Ui, confirm
from xor_tui.experiments.train import as_training
from xor_tui.lab.lab import Lab
from xor_tui.lab.moments import Home
from xor_tui.views.results import headline, set_up


@dataclass(frozen=True)
class Command:
    name: str
    title: str
    act: Callable[[Ui], object]
    group: str = ""  # in the menu
    key: str = ""
    is_offered: Callable[[Lab], object] = lambda _: True
    shows_result: bool = False  # so the step's choice and guesses come first
    warning: Callable[[Lab], str] = lambda _: ""  # the screen asks first, since a key may slip

    def fits(self, lab: Lab) -> bool:
        needs_lesson = self.group not in ("", REPORT)
        return not (needs_lesson and isinstance(lab.moment, Home)) and bool(self.is_offered(lab))


def _on_bench(lab: Lab) -> bool:
    return lab.now.workspace.is_bench


def _in_lesson(lab: Lab) -> bool:
    return lab.now.workspace.has_steps


def _has_files(lab: Lab) -> bool:
    return _on_bench(lab) and not lab.is_seat


def _can_train(lab: Lab) -> bool:
    return _on_bench(lab) or bool(as_training(lab.now.experiment))


def _has_result(lab: Lab) -> bool:
    return lab.now.follows or bool(lab.now.course.runs)


def _history(ui: Ui) -> None:
    course = ui.lab.now.course
    options = [
        Option(
            f"Run {course.number(run)}: {set_up(course, run)}",
            partial(running.offer_run, ui, run),
            headline(run),
        )
        for run in course.runs
    ]
    ui.choose("History", options)


def _undo(ui: Ui) -> None:
    ui.lab.undo()
    ui.say("Undone.")


def _quit(ui: Ui) -> None:
    warnings = []
    if problem := ui.lab.saving.problem:
        warnings.append(
            f"Your latest work is not saved: {problem}. If you quit, the lab saves a copy elsewhere or "
            "prints your report."
        )
    if ui.lab.has_unfinished_training:
        warnings.append("Training has not finished. If you quit, it is not recorded, and cannot go on later.")
    if warnings:
        confirm(ui, "Quit?", " ".join(warnings), "Yes, quit", ui.leave)
    else:
        ui.leave()


LOOK, TRY, WRITE, MOVE = "Look closer", "Experiment", "Questions and writing", "Steps of this lesson"
FILES, REPORT = "Files", "Your report"
COMMANDS = (
    Command("hint", "Hint", steps.show_hint, WRITE),
    Command("back", "Go back a moment", steps.go_back, MOVE, "", lambda lab: lab.way_back),
    Command("guide", "Step text and goals", steps.show_guide, LOOK, "ctrl+g"),
    Command(
        "fold", "Fold: watch the plane bend", lambda ui: ui.show_picture("fold"), LOOK, "ctrl+l", _has_result
    ),
    Command(
        "diagram", "Diagram of the network", lambda ui: ui.show_picture("diagram"), LOOK, "", _has_result
    ),
    Command("plot", "Larger plot", lambda ui: ui.show_picture("plots"), LOOK, "", _has_result),
    Command("details", "Details of this run", running.show_details_in_view, LOOK, "", lambda lab: lab.shown),
    Command("prove", "Prove: can a line separate them?", running.prove, LOOK, "", _has_result),
    Command("row", "Arithmetic of a row", running.ask_row, LOOK, "", _has_result),
    Command("network", "Formulas of the network", running.show_network, LOOK),
    Command("run", "Run", running.run, TRY, "ctrl+r", shows_result=True),
    Command(
        "guess",
        "Guess the results first",
        lambda ui: ui.show_blanks(),
        TRY,
        "",
        lambda lab: lab.now.guessables,
    ),
    Command(
        "train", "Train, or pause", training.start_or_pause, TRY, "ctrl+t", _can_train, shows_result=True
    ),
    Command("epoch", "Train one epoch", training.one_epoch, TRY, "", _can_train, shows_result=True),
    Command("rewind", "Rewind training to its start", training.rewind, TRY, "", lambda lab: lab.training),
    Command("seed", "Open a seed, and replay it", training.open_seed, TRY, "", training.training_in_view),
    Command("why", "Why did it fail?", trying.why, TRY, "", trying.failure_in_view),
    Command("try", "Try the suggested change", trying.try_change, TRY, "", trying.failure_in_view),
    Command("reference", "Load the reference", running.load_reference, TRY),
    Command("undo", "Undo a change to the network", _undo, TRY, "ctrl+z", _on_bench),
    Command("history", "History", _history, TRY, "", lambda lab: lab.now.course.runs),
    Command("clear", "Clear the history", running.clear, TRY, "", lambda lab: lab.now.course.runs),
    Command("unclear", "Undo clearing", running.undo_clear, TRY, "", lambda lab: lab.now.course.clearings),
    Command("answer", "Answer the open question", steps.answer, WRITE, "ctrl+f"),
    Command("explain", "Explain in your own words", lambda ui: ui.explain(), WRITE),
    Command("reveal", "Reveal the argument", steps.reveal, WRITE, "", lambda lab: lab.now.step.argument),
    Command(
        "test", "Next test: take it to the bench", steps.test_on_bench, WRITE, "ctrl+p", steps.has_next_test
    ),
    Command("next", "Next step", steps.next_step, MOVE, "ctrl+n", _in_lesson, warning=steps.skip_warning),
    Command("steps", "Steps", steps.choose_step, MOVE, "", _in_lesson),
    Command(
        "check-out",
        "Check-out: a few new cases",
        lambda ui: ui.lab.begin_check_out(),
        MOVE,
        "",
        lambda lab: lab.lesson.check_out,
    ),
    Command("reset", "Start this step again", steps.reset, MOVE, "", _in_lesson),
    Command("csv", "Open a CSV file", csv_data.open_csv, FILES, "", _has_files),
    Command("load", "Load a network file", network_files.load_network, FILES, "", _has_files),
    Command("save", "Save the network", network_files.save_network, FILES, "", _on_bench),
    Command("export", "Export a numpy script", network_files.export_script, FILES, "", _on_bench),
    Command("report", "Report: save it", documents.export_report, REPORT, "ctrl+o"),
    Command("read", "Read the report", documents.read_report, REPORT),
    Command("name", "Name on the report", documents.ask_name, REPORT),
    Command(
        "comments",
        "Comments from your instructor",
        in_class.show_comments,
        REPORT,
        "",
        lambda lab: lab.returned,
    ),
    Command(
        "class",
        "What your instructor can see",
        in_class.show_what_is_seen,
        REPORT,
        "",
        lambda lab: lab.is_seat,
    ),
    Command("lessons", "Home: the lessons, review and the bench", lambda ui: ui.lab.turn_to(Home())),
    Command("help", "Help", lambda ui: ui.show_help(), "", "f1"),
    Command("quit", "Quit", _quit, "", "ctrl+q"),
)
BY_NAME = frozendict({command.name: command for command in COMMANDS})


def offered(lab: Lab) -> list[Command]:
    return [command for command in COMMANDS if command.fits(lab)]
