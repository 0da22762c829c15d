"""Opening a CSV file on the bench, by asking for what the command line takes as flags."""

import re
from pathlib import Path

from msgspec.structs import replace

from xor_tui.actions.network_files import bench_of, regular_file
from xor_tui.actions.ui import Ui
from xor_tui.data.source import CsvFile, UnclearClasses, UnclearInputs, column_list
from xor_tui.errors import Refusal
from xor_tui.views.documents.blocks import Para
from xor_tui.views.results import data_note
lazy from xor_tui.data import loading
lazy from xor_tui.data.tables import csv_file

WHICH_INPUTS = "Which are the inputs, with commas between?"


def open_csv(ui: Ui) -> None:
    def peek(typed: str) -> None:
        path = regular_file(typed)
        ui.work(
            lambda: _columns(path),
            lambda columns: _ask_columns(ui, CsvFile(str(path)), f"The columns: {columns}."),
        )

    ui.ask("The CSV file to open:", peek)


def _columns(path: Path) -> str:
    return ", ".join(csv_file.column_names(path))


def _ask_columns(ui: Ui, wanted: CsvFile, known: str) -> None:
    def ask_inputs(label: str) -> None:
        question = f"{WHICH_INPUTS} Leave it empty for all the numeric ones. {known}"
        _ask_inputs(ui, replace(wanted, label=label.strip()), question)

    ui.ask(f"Which column holds the label? Leave it empty for the last. {known}", ask_inputs)


def _ask_inputs(ui: Ui, wanted: CsvFile, question: str) -> None:
    ui.ask(question, lambda typed: _try(ui, replace(wanted, columns=column_list(typed))))


def _without_flags(message: str) -> str:
    """Drop the sentences that name a command-line flag."""
    return re.sub(r" [^.?]*\(--\w+\)\.", "", message)


def _ask_classes(ui: Ui, wanted: CsvFile, known: str) -> None:
    def ask_negative(positive: str) -> None:
        if not positive.strip():
            raise Refusal("Type the label that is class 1.")
        question = "Which label is class 0? Leave it empty for all the rest."
        ui.ask(
            question,
            lambda negative: _try(ui, replace(wanted, positive=positive.strip(), negative=negative.strip())),
        )

    ui.ask(_without_flags(known), ask_negative)


def _try(ui: Ui, wanted: CsvFile) -> None:
    def opened() -> CsvFile | UnclearClasses | UnclearInputs:
        try:
            return loading.open_file(wanted)
        except (UnclearClasses, UnclearInputs) as unclear:
            return unclear

    def use(found: CsvFile | UnclearClasses | UnclearInputs) -> None:
        if isinstance(found, UnclearClasses):
            _ask_classes(ui, wanted, str(found) + " Which label is class 1?" * bool(wanted.positive))
            return
        if isinstance(found, UnclearInputs):
            _ask_inputs(ui, wanted, f"{_without_flags(str(found))} {WHICH_INPUTS}")
            return
        with ui.lab.changing():
            bench_of(ui).use_data(found)
        ui.lab.set("start", "random")  # weights made for other data seldom suit a file's scale
        ui.page("Data", [Para(data_note(found))])

    ui.work(opened, use)
