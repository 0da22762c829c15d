"""Moving through steps and lessons."""

from functools import partial

from xor_tui.actions.ui import Option, Ui, confirm
from xor_tui.errors import Refusal
from xor_tui.lab.progress import Course
from xor_tui.lessons.schema import Lesson, Step
from xor_tui.model.numbers import counted
from xor_tui.views.blocks import Para, paragraphs
from xor_tui.views.guide import step_blocks
from xor_tui.views.report import progress


def go_to(ui: Ui, step: Step) -> None:
    ui.lab.go_to(step)
    ui.show_step()


def next_step(ui: Ui) -> None:
    steps, number = ui.lab.lesson.steps, ui.lab.now.step_number
    if number == len(steps):
        choose_lesson(
            ui,
            "That was this lesson's last step. Report saves what you hand in. The first lesson not "
            "yet met is a good next one.",
        )
    else:
        go_to(ui, steps[number])
        if not ui.lab.now.course.is_met(steps[number - 1]):
            ui.say(f"Step {number} is not met yet. Steps, in the menu, takes you back to it.", "changed")


def choose_step(ui: Ui) -> None:
    now = ui.lab.now
    options = []
    for number, step in enumerate(now.lesson.steps, 1):
        notes = ["here"] * (step.id == now.step.id) + ["met"] * now.course.is_met(step)
        options.append(Option(f"Step {number}. {step.title}", partial(go_to, ui, step), ", ".join(notes)))
    ui.choose("Steps", options)


def choose_lesson(ui: Ui, text: str = "") -> None:
    def open_it(lesson: Lesson) -> None:
        ui.lab.open_lesson(lesson)
        ui.show_step()

    def option(lesson: Lesson) -> Option:
        course = Course(ui.lab.journal.log, lesson)
        note = f"{progress(course)} met" if progress(course) else counted(len(course.runs), "run")
        return Option(
            f"{lesson.id}: {lesson.title}",
            partial(open_it, lesson),
            "here, " * (lesson.id == ui.lab.lesson.id) + note,
        )

    ui.choose("Lessons, in teaching order", [option(lesson) for lesson in ui.lab.lessons()], text)


def show_guide(ui: Ui) -> None:
    ui.page(ui.lab.now.step.title, step_blocks(ui.lab.now.course, ui.lab.now.step))


def show_hint(ui: Ui) -> None:
    ui.page("Hint", [Para(ui.lab.now.step.task, "dim"), *paragraphs(ui.lab.now.step.hint)])


def reveal(ui: Ui) -> None:
    now = ui.lab.now
    if not now.step.argument:
        raise Refusal("This step has no hidden argument.")

    def show() -> None:
        ui.lab.note("revealed")
        ui.page("The argument", paragraphs(now.step.argument))

    unwritten = any(each.goal.command == "explain" and not each.is_met for each in now.course.goals(now.step))
    if unwritten and not now.course.has_done(now.step, "revealed"):
        confirm(
            ui,
            "Reveal it now?",
            "You have not finished writing your own answer.",
            "Yes, reveal the argument",
            show,
        )
    else:
        show()


def reset(ui: Ui) -> None:
    def yes() -> None:
        ui.lab.reset_step()
        ui.show_step()

    confirm(
        ui,
        "Start this step again?",
        "Your runs and texts are kept, but earlier runs stop counting for this step.",
        "Yes, start again",
        yes,
    )
