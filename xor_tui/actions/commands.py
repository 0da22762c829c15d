"""The one list of commands. It feeds the menu, the keys, the help and the plain dialogue."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from xor_tui.actions import (
    csv_data,
    documents,
    in_class,
    network_files,
    questions,
    running,
    steps,
    training,
    trying,
)
from xor_tui.actions.ui import Option, Ui, confirm
from xor_tui.experiments.train import as_training
from xor_tui.lab.lab import Lab
from xor_tui.views.results import headline, set_up


@dataclass(frozen=True)
class Command:
    name: str
    title: str
    act: Callable[[Ui], object]
    key: str = ""
    is_offered: Callable[[Lab], object] = lambda _: True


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


COMMANDS = (
    Command("guide", "Step text and goals", steps.show_guide, "ctrl+g"),
    Command("hint", "Hint", steps.show_hint),
    Command("run", "Run", questions.before(running.run), "ctrl+r"),
    Command("train", "Train, or pause", questions.before(training.start_or_pause), "ctrl+t", _can_train),
    Command("epoch", "Train one epoch", questions.before(training.one_epoch), "", _can_train),
    Command("rewind", "Rewind training to its start", training.rewind, "", lambda lab: lab.training),
    Command("seed", "Open a seed, and replay it", training.open_seed, "", training.training_in_view),
    Command("why", "Why did it fail?", trying.why, "", trying.failure_in_view),
    Command("try", "Try the suggested change", trying.try_change, "", trying.failure_in_view),
    Command("answer", "Answer the step's questions", questions.answer, "ctrl+f"),
    Command("explain", "Explain in your own words", lambda ui: ui.explain()),
    Command("reveal", "Reveal the argument", steps.reveal, "", lambda lab: lab.now.step.argument),
    Command("next", "Next step", steps.next_step, "ctrl+n", _in_lesson),
    Command("check-out", "Check-out: a few new cases", steps.check_out, "", lambda lab: lab.lesson.check_out),
    Command("steps", "Steps", steps.choose_step, "", _in_lesson),
    Command("lessons", "Lessons, and the bench", steps.choose_lesson),
    Command("fold", "Fold: watch the plane bend", lambda ui: ui.show_picture("fold"), "ctrl+l", _has_result),
    Command("diagram", "Diagram of the network", lambda ui: ui.show_picture("diagram"), "", _has_result),
    Command("plot", "Larger plot", lambda ui: ui.show_picture("plots"), "", _has_result),
    Command("prove", "Prove: can a line separate them?", running.prove, "", _has_result),
    Command("row", "Arithmetic of a row", running.ask_row, "", _has_result),
    Command("network", "Formulas of the network", running.show_network),
    Command("reference", "Load the reference", running.load_reference),
    Command("undo", "Undo a change to the network", _undo, "ctrl+z", _on_bench),
    Command("csv", "Open a CSV file", csv_data.open_csv, "", _has_files),
    Command("load", "Load a network file", network_files.load_network, "", _has_files),
    Command("save", "Save the network", network_files.save_network, "", _on_bench),
    Command("export", "Export a numpy script", network_files.export_script, "", _on_bench),
    Command("report", "Report: save it", documents.export_report, "ctrl+o"),
    Command("read", "Read the report", documents.read_report),
    Command("name", "Name on the report", documents.ask_name),
    Command(
        "comments",
        "Comments from your instructor",
        in_class.show_comments,
        "",
        lambda lab: lab.returned,
    ),
    Command("class", "What your instructor can see", in_class.show_what_is_seen, "", lambda lab: lab.is_seat),
    Command("history", "History", _history, "", lambda lab: lab.now.course.runs),
    Command("clear", "Clear the history", running.clear, "", lambda lab: lab.now.course.runs),
    Command("unclear", "Undo clearing", running.undo_clear, "", lambda lab: lab.now.course.clearings),
    Command("reset", "Start this step again", steps.reset, "", _in_lesson),
    Command("help", "Help", lambda ui: ui.show_help(), "f1"),
    Command("quit", "Quit", _quit, "ctrl+q"),
)
BY_NAME = frozendict({command.name: command for command in COMMANDS})


def offered(lab: Lab) -> list[Command]:
    return [command for command in COMMANDS if command.is_offered(lab)]
