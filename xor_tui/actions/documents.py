"""The report, and saving a file. A seat is offered nothing that takes a path."""

from collections.abc import Callable
from pathlib import Path

from xor_tui.actions.ui import Option, Ui
from xor_tui.errors import Refusal
from xor_tui.files import free_name, user_path, write_new
from xor_tui.lab.course import NAME, courses
from xor_tui.views.documents.blocks import Block, Para, Pre
lazy from xor_tui.lab.assigned import open_part
lazy from xor_tui.views.documents.markdown import to_markdown
lazy from xor_tui.views.report.whole import report
lazy from xor_tui.views.returned import with_returned

FETCH = "To take your report home, run this on your own computer, with the address that you connect to:"


def ask_name(ui: Ui, then: Callable[[], object] = lambda: None) -> None:
    def keep(typed: str) -> None:
        ui.lab.write(NAME, typed.strip())
        then()

    ui.ask("Your name, for the report:", keep, ui.lab.text(NAME))


def save_as(ui: Ui, what: str, name: str, text: Callable[[], str]) -> None:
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
    # Saving takes in what another process wrote. If it fails, this report may be the only copy.
    is_saved = ui.lab.saving.save()
    log = open_part(ui.lab.log, ui.lab.assignments())
    return with_returned(report(log, only, ui.lab.masters, full=not is_saved), ui.lab.returned)


def read_report(ui: Ui) -> None:
    ui.work(lambda: _report(ui), lambda blocks: ui.page("Your report", blocks))


def export_report(ui: Ui) -> None:
    lab = ui.lab

    def save(only: str) -> None:
        save_as(ui, "the report", "xor-tui-report.md", lambda: to_markdown(_report(ui, only)))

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
