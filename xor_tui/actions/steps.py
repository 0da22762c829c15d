"""Moving through steps and lessons."""

from functools import partial

from xor_tui.actions import documents, questions
from xor_tui.actions.ui import Option, Ui, confirm
from xor_tui.errors import Refusal
from xor_tui.lab.lab import Lab
from xor_tui.lab.summary import summary
from xor_tui.lessons.schema import Lesson, Step
from xor_tui.model.numbers import counted
from xor_tui.views.documents.blocks import Para, paragraphs
from xor_tui.views.guide import step_blocks
from xor_tui.views.report.whole import progress


def go_to(ui: Ui, step: Step) -> None:
    ui.lab.go_to(step)
    ui.show_step()


def next_step(ui: Ui) -> None:
    steps, number = ui.lab.lesson.steps, ui.lab.now.step_number
    if number == len(steps):
        end_of_lesson(ui)
    else:
        go_to(ui, steps[number])
        if not ui.lab.now.course.is_met(steps[number - 1]):
            ui.say(f"Step {number} is not met yet. You can go back to it under Steps.", "changed")


def check_out(ui: Ui) -> None:
    questions.check_out(ui, partial(end_of_lesson, ui))


def _unmet_steps(lab: Lab) -> list[Step]:
    return [step for step in lab.lesson.steps if step.demands and not lab.now.course.is_met(step)]


def _next_lesson(lab: Lab) -> Lesson | None:
    """The first with steps left, looking on from this one and then round from the start."""
    lessons = lab.lessons()
    place = [each.id for each in lessons].index(lab.lesson.id)
    others = (lab.course_of(each) for each in (*lessons[place + 1 :], *lessons[:place]))
    unfinished = (
        each for each in others if each.lesson.has_goals and each.steps_met < len(each.lesson.steps)
    )
    return next((each.lesson for each in unfinished), None)


def _open(ui: Ui, lesson: Lesson) -> None:
    ui.lab.open_lesson(lesson)
    ui.show_step()


def end_of_lesson(ui: Ui) -> None:
    """What is left to do here comes first, but none of it bars the way on."""
    lab, course = ui.lab, ui.lab.now.course
    best, following = summary(course).best, _next_lesson(lab)
    options = [
        Option(
            f"Back to step {lab.lesson.steps.index(step) + 1}: {step.title}",
            partial(go_to, ui, step),
            "not met",
        )
        for step in _unmet_steps(lab)[:1]
        if step is not lab.now.step
    ]
    if lab.lesson.check_out:
        label = "The check-out again, with new cases" if best else "The check-out: a few new cases"
        note = f"best {best.right} of {best.total}" if best else ""
        options.append(Option(label, partial(check_out, ui), note, is_next=not (best and best.is_passed)))
    if following:
        options.append(Option(f"Next lesson: {following.title}", partial(_open, ui, following), is_next=True))
    options += [
        Option("Save the report", partial(documents.export_report, ui), is_next=True),
        Option("Explain this lesson in your own words", ui.explain),
        Option("All lessons, and the bench", partial(choose_lesson, ui)),
    ]
    ui.choose("What next?", options, f"That was the last step. Steps met: {progress(course)}.")


def choose_step(ui: Ui) -> None:
    now, options = ui.lab.now, []
    coming = next(iter(_unmet_steps(ui.lab)), now.step)
    for number, step in enumerate(now.lesson.steps, 1):
        notes = {"here": step.id == now.step.id, "met": now.course.is_met(step)}
        note = ", ".join(word for word, holds in notes.items() if holds)
        options.append(Option(f"Step {number}. {step.title}", partial(go_to, ui, step), note, step is coming))
    ui.choose("Steps", options)


def choose_lesson(ui: Ui) -> None:
    lab, following = ui.lab, _next_lesson(ui.lab)
    is_done = lab.lesson.has_goals and not _unmet_steps(lab)

    def option(lesson: Lesson) -> Option:
        course = lab.course_of(lesson)
        note = f"{progress(course)} met" if progress(course) else counted(len(course.runs), "run")
        return Option(
            f"{lesson.id}: {course.lesson.title}",
            partial(_open, ui, lesson),
            f"here, {note}" if lesson.id == lab.lesson.id else note,
            bool(is_done and following and following.id == lesson.id),
        )

    ui.choose("Lessons, in teaching order", [option(lesson) for lesson in lab.lessons()])


def show_guide(ui: Ui) -> None:
    ui.page(ui.lab.now.step.title, step_blocks(ui.lab.now.course, ui.lab.now.step))


def show_hint(ui: Ui) -> None:
    ui.lab.answer("hint")
    ui.page("Hint", [Para(ui.lab.now.step.task, "dim"), *paragraphs(ui.lab.now.step.hint)])


def reveal(ui: Ui) -> None:
    now = ui.lab.now
    if not now.step.argument:
        raise Refusal("This step has no hidden argument.")

    def show() -> None:
        ui.lab.note("revealed")
        ui.page("The argument", paragraphs(now.step.argument))

    is_early = any(
        each.goal.command in ("explain", "answer") and not each.is_met for each in now.course.goals(now.step)
    )
    if is_early and not now.course.has_done(now.step, "revealed"):
        confirm(
            ui,
            "Reveal it now?",
            "You have not finished your own answer.",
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
        "Your runs, answers and texts are kept, but the earlier ones stop counting for this step.",
        "Yes, start again",
        yes,
    )
