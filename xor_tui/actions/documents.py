"""Files in and out: the report and networks. A seat is offered none that takes a path."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from xor_tui.actions.ui import Option, Ui
from xor_tui.data.networks.foreign import ORIENTATIONS, NeedsActivation, NeedsOrientation
from xor_tui.data.networks.network_file import network_text, read_network
from xor_tui.data.networks.script import numpy_script
from xor_tui.data.source import input_names
from xor_tui.errors import Refusal
from xor_tui.files import free_name, user_path, write_new
from xor_tui.lab.bench import Bench
from xor_tui.lab.course import NAME, courses
from xor_tui.model.network import ACTIVATIONS
from xor_tui.views.documents.blocks import Block, Para, Pre
from xor_tui.views.documents.markdown import to_markdown
from xor_tui.views.report.whole import report
from xor_tui.views.returned import with_returned

FETCH = "To take your report home, run this on your own computer, with the address that you connect to:"


def ask_name(ui: Ui, then: Callable[[], object] = lambda: None) -> None:
    def keep(typed: str) -> None:
        ui.lab.write(NAME, typed.strip())
        then()

    ui.ask("Your name, for the report:", keep, ui.lab.text(NAME))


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
    ui.lab.saving.save()  # takes in what another process wrote; if it fails, memory still has everything
    return with_returned(report(ui.lab.log.copy(), only, ui.lab.masters), ui.lab.returned)


def read_report(ui: Ui) -> None:
    ui.work(lambda: _report(ui), lambda blocks: ui.page("Your report", blocks))


def export_report(ui: Ui) -> None:
    lab = ui.lab

    def save(only: str) -> None:
        _save_as(ui, "the report", "xor-tui-report.md", lambda: to_markdown(_report(ui, only)))

    def deliver() -> None:
        begun = [course.lesson for course in courses(lab.log)]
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

    if lab.text(NAME).strip():
        deliver()
    else:
        ask_name(ui, deliver)


def bench_of(ui: Ui) -> Bench:
    if isinstance(workspace := ui.lab.now.workspace, Bench):
        return workspace
    raise Refusal("That works on the bench.")


def _hand_over(ui: Ui, what: str, name: str, text: str) -> None:
    if ui.lab.is_seat:
        ui.page(name, [Pre(text.splitlines())])
    else:
        _save_as(ui, what, name, lambda: text)


def save_network(ui: Ui) -> None:
    _hand_over(ui, "the network", "network.json", network_text(bench_of(ui).state.network))


def export_script(ui: Ui) -> None:
    _hand_over(ui, "the script", "network.py", numpy_script(bench_of(ui).state.network))


def load_network(ui: Ui) -> None:
    def load(path: Path, activation: str = "", orientation: str = "") -> None:
        inputs = len(input_names(bench_of(ui).state.data))
        try:
            network = read_network(path, inputs, activation, orientation)
        except NeedsOrientation:
            ways = [
                Option(told[0].upper() + told[1:], partial(load, path, activation, way))
                for way, told in ORIENTATIONS.items()
            ]
            ui.choose("Which way round are its square matrices?", ways)
        except NeedsActivation:
            question = f"The activation of its hidden layers ({', '.join(ACTIVATIONS)}):"
            ui.ask(question, lambda typed: load(path, typed.strip(), orientation))
        else:
            with ui.lab.changing():
                bench_of(ui).use_network(network)
            ui.say(f"Loaded {path.name}.")

    ui.ask("The network file to load:", lambda typed: load(regular_file(typed)))


def regular_file(typed: str) -> Path:
    path = user_path(typed)
    if not path.is_file():
        raise Refusal(f"There is no file {path}.")
    return path
