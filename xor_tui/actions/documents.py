"""Files in and out: the report, networks and data. A seat is offered none that takes a path."""

from collections.abc import Callable
from pathlib import Path

from xor_tui.actions.ui import Option, Ui
from xor_tui.errors import Refusal
from xor_tui.files import free_name, user_path, write_new
from xor_tui.lab.bench import Bench
from xor_tui.lab.course import NAME, courses
from xor_tui.model.source import CsvFile
from xor_tui.views.blocks import Block, Heading, Para, Pre
from xor_tui.views.markdown import to_markdown
from xor_tui.views.report import report
from xor_tui.views.results import data_note

FETCH = "To take your report home, run this on your own computer, with the address that you connect to:"


def ask_name(ui: Ui, then: Callable[[], object] = lambda: None) -> None:
    def keep(typed: str) -> None:
        ui.lab.write(NAME, typed.strip())
        then()

    ui.ask("Your name, for the report:", keep, ui.lab.journal.text(NAME))


def _save_as(ui: Ui, what: str, name: str, text: Callable[[], str]) -> None:
    def save(typed: str) -> None:
        path = user_path(typed)
        path = free_name(path / name) if path.is_dir() else path
        if path.exists():
            raise Refusal(f"{path.name} already exists and is left as it is. {free_name(path).name} is free.")
        ui.work(
            lambda: write_new(path, text()),
            lambda _: ui.page("Saved", [Para(f"{what.capitalize()} is in"), Para(str(path), "bold")]),
        )

    ui.ask(f"Save {what} as:", save, free_name(Path(name)).name)


def _report(ui: Ui, only: str = "") -> list[Block]:
    ui.lab.journal.save()  # takes in what another process wrote; if it fails, memory still has everything
    return report(ui.lab.journal.log.copy(), only)


def read_report(ui: Ui) -> None:
    ui.work(lambda: _report(ui), lambda blocks: ui.page("Your report", blocks))


def export_report(ui: Ui) -> None:
    lab = ui.lab

    def save(only: str) -> None:
        _save_as(ui, "the report", "xor-tui-report.md", lambda: to_markdown(_report(ui, only)))

    def deliver() -> None:
        begun = [course.lesson for course in courses(lab.journal.log)]
        if lab.is_seat:
            ui.page("Your report", [Para(FETCH), Pre(["ssh lab@host report > report.md"])])
        elif len(begun) > 1 and lab.lesson.id in [lesson.id for lesson in begun]:
            options = [
                Option("All the lessons begun", lambda: save("")),
                Option("Only this lesson", lambda: save(lab.lesson.id)),
            ]
            ui.choose("What should the report cover?", options)
        else:
            save("")

    if lab.journal.text(NAME).strip():
        deliver()
    else:
        ask_name(ui, deliver)


def _bench(ui: Ui) -> Bench:
    if bench := ui.lab.now.bench:
        return bench
    raise Refusal("That works on the bench.")


def _hand_over(ui: Ui, what: str, name: str, text: str) -> None:
    if ui.lab.is_seat:
        ui.page(name, [Pre(text.splitlines())])
    else:
        _save_as(ui, what, name, lambda: text)


def save_network(ui: Ui) -> None:
    from xor_tui.model.network_file import network_text

    _hand_over(ui, "the network", "network.json", network_text(_bench(ui).state.network))


def export_script(ui: Ui) -> None:
    from xor_tui.model.network_file import numpy_script

    _hand_over(ui, "the script", "network.py", numpy_script(_bench(ui).state.network))


def load_network(ui: Ui) -> None:
    def load(typed: str) -> None:
        from xor_tui.model.network_file import read_network

        path = _regular_file(typed)
        with ui.lab.changing():
            _bench(ui).use_network(read_network(path))
        ui.say(f"Loaded {path.name}.")

    ui.ask("The network file to load:", load)


def _regular_file(typed: str) -> Path:
    path = user_path(typed)
    if not path.is_file():
        raise Refusal(f"There is no file {path}.")
    return path


def open_csv(ui: Ui) -> None:
    """Asks for what `--label`, `--columns`, `--positive` and `--negative` say, after showing the columns."""

    def columns_of(path: Path) -> str:
        from xor_tui.model.csv_file import column_names

        return ", ".join(column_names(path))

    def opened(wanted: CsvFile) -> CsvFile:
        from xor_tui.model.datasets import open_file

        return open_file(wanted)

    def use(found: CsvFile) -> None:
        with ui.lab.changing():
            _bench(ui).use_data(found)
        ui.page("Data", [Heading(Path(found.path).name), Para(data_note(found))])

    def interview(path: Path, questions: list[str], answers: list[str]) -> None:
        if len(answers) < len(questions):
            ui.ask(
                questions[len(answers)], lambda typed: interview(path, questions, [*answers, typed.strip()])
            )
            return
        label, columns, positive, negative = answers
        names = tuple(filter(None, map(str.strip, columns.split(","))))
        ui.work(lambda: opened(CsvFile(str(path), label, names, positive, negative)), use)

    def begin(path: Path, columns: str) -> None:
        questions = [
            f"Its columns: {columns}. Which holds the label? Leave it empty for the last.",
            f"Its columns: {columns}. Which are the inputs, with commas between? Leave it empty for "
            "all the numeric ones.",
            "Which label is class 1? Leave it empty if the labels are 0/1, -1/1 or yes/no.",
            "Which label is class 0? Leave it empty for all the rest.",
        ]
        interview(path, questions, [])

    def peek(typed: str) -> None:
        path = _regular_file(typed)
        ui.work(lambda: columns_of(path), lambda columns: begin(path, columns))

    ui.ask("The CSV file to open:", peek)
