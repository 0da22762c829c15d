"""Opening a CSV file on the bench, by asking for what the command line takes as flags."""

import re
from pathlib import Path

from msgspec.structs import replace

from xor_tui.actions.documents import bench_of, regular_file
from xor_tui.actions.ui import Ui
from xor_tui.data.source import CsvFile, UnclearClasses, column_list
from xor_tui.errors import Refusal
from xor_tui.views.blocks import Para
from xor_tui.views.results import data_note


def open_csv(ui: Ui) -> None:
    def peek(typed: str) -> None:
        path = regular_file(typed)
        ui.work(
            lambda: _columns(path),
            lambda columns: _ask_columns(ui, CsvFile(str(path)), f"Its columns: {columns}."),
        )

    ui.ask("The CSV file to open:", peek)


def _columns(path: Path) -> str:
    from xor_tui.data.csv_file import column_names

    return ", ".join(column_names(path))


def _ask_columns(ui: Ui, wanted: CsvFile, known: str) -> None:
    def ask_inputs(label: str) -> None:
        def go(typed: str) -> None:
            _try(ui, replace(wanted, label=label.strip(), columns=column_list(typed)))

        ui.ask(
            f"{known} Which are the inputs, with commas between? Leave it empty for all the numeric ones.", go
        )

    ui.ask(f"{known} Which holds the label? Leave it empty for the last.", ask_inputs)


def _ask_classes(ui: Ui, wanted: CsvFile, known: str) -> None:
    def ask_negative(positive: str) -> None:
        if not positive.strip():
            raise Refusal("Type the label that is class 1.")
        question = "Which label is class 0? Leave it empty for all the rest."
        ui.ask(
            question,
            lambda negative: _try(ui, replace(wanted, positive=positive.strip(), negative=negative.strip())),
        )

    # Without the sentences that name a flag.
    ui.ask(re.sub(r" [^.?]*\(--\w+\)\.", "", known), ask_negative)


def _try(ui: Ui, wanted: CsvFile) -> None:
    def opened() -> CsvFile | UnclearClasses:
        from xor_tui.data.loading import open_file

        try:
            return open_file(wanted)
        except UnclearClasses as unclear:
            return unclear

    def use(found: CsvFile | UnclearClasses) -> None:
        if isinstance(found, UnclearClasses):
            _ask_classes(ui, wanted, str(found) + " Which label is class 1?" * bool(wanted.positive))
            return
        with ui.lab.changing():
            bench_of(ui).use_data(found)
        ui.lab.set("start", "random")  # weights made for other data seldom suit a file's scale
        ui.page("Data", [Para(data_note(found))])

    ui.work(opened, use)
