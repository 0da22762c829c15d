"""Moving through steps and lessons."""

from functools import partial

from xor_tui.actions.ui import Option, Ui, confirm
from xor_tui.errors import Refusal
from xor_tui.lab.lab import Lab
from xor_tui.lab.moments import Composing, Onward, Picking, case_in, due, is_in_step
from xor_tui.lab.questions import Filling, Solving
from xor_tui.lessons.schema import NEXT_TEST, Lesson, Step
from xor_tui.views.documents.blocks import Para, paragraphs
lazy from xor_tui.views.faces.questions import worked_example
lazy from xor_tui.views.guide import step_blocks


def go_to(ui: Ui, step: Step) -> None:
    ui.lab.go_to(step)
    ui.show_step()


def go_on(ui: Ui) -> None:
    step = ui.lab.now.step
    ui.lab.go_on()
    if ui.lab.now.step is not step:
        ui.show_step()


def go_back(ui: Ui) -> None:
    ui.lab.go_back()
    ui.show_step()


def next_step(ui: Ui) -> None:
    lab, number = ui.lab, ui.lab.now.step_number
    if review := reviewing(lab):
        lab.end_review(review.asked)
        return
    lab.next_step(Onward())
    if lab.now.step_number > number:
        ui.show_step()


def reviewing(lab: Lab) -> Solving | None:
    case = case_in(lab.moment)
    return case if case and case.review else None


def skip_warning(lab: Lab) -> str:
    told = "This step is not met yet. If you skip it, you can come back to it under Steps."
    return told if lab.now.unmet and not reviewing(lab) else ""


def answer(ui: Ui) -> None:
    """Turn to the step's open question. An essay is not one, while there are runs still to make."""
    now = ui.lab.now
    if now.question or isinstance(due(now), Composing | Picking):
        ui.lab.turn_to(None)
    elif now.unmet and (not now.runs or any(state.goal.command == "answer" for state in now.unmet)):
        raise Refusal(f"The next question comes after this: {now.unmet[0].goal.text}")
    else:
        ui.explain()


def choose_field(ui: Ui) -> None:
    now = ui.lab.now
    options = [
        Option(each.label, partial(ui.lab.write_in, each), "" if is_open else "submitted", is_open)
        for each in now.fields
        for is_open in [each in now.open_fields]
    ]
    if len(options) == 1:
        options[0].act()
    else:
        ui.choose("Explain in your own words", options)


def unmet_steps(lab: Lab) -> list[Step]:
    return [step for step in lab.lesson.steps if step.demands and not lab.now.course.is_met(step)]


def open_lesson(ui: Ui, lesson: Lesson) -> None:
    ui.lab.begin(lesson)
    ui.show_step()


def revisit(ui: Ui, lesson: Lesson, step: Step) -> None:
    ui.lab.revisit(lesson, step)
    ui.show_step()


def has_next_test(lab: Lab) -> bool:
    return lab.now.workspace.has_steps and bool(
        lab.now.course.submitted(lab.now.course.key("explanation", NEXT_TEST))
    )


def test_on_bench(ui: Ui) -> None:
    ui.lab.test_on_bench()
    ui.show_step()
    ui.say("What you now record or train here goes into your report, under your next test.")


def choose_step(ui: Ui) -> None:
    now, options = ui.lab.now, []
    coming = next(iter(unmet_steps(ui.lab)), now.step)
    for number, step in enumerate(now.lesson.steps, 1):
        notes = {"here": step.id == now.step.id, "met": now.course.is_met(step)}
        note = ", ".join(word for word, holds in notes.items() if holds)
        options.append(Option(f"Step {number}. {step.title}", partial(go_to, ui, step), note, step is coming))
    ui.choose("Steps", options)


def show_guide(ui: Ui) -> None:
    ui.page(ui.lab.now.step.title, step_blocks(ui.lab.now.course, ui.lab.now.step))


def show_hint(ui: Ui) -> None:
    """For what is being asked now, which may not be the step's own task."""
    lab, moment = ui.lab, ui.lab.moment
    if is_in_step(moment):
        lab.answer("hint")
    if case := case_in(moment):
        ui.page("Hint: another case, worked", worked_example(case))
    elif isinstance(moment, Filling) and moment.line.help:
        ui.page("Hint", [Para(moment.line.blank, "dim"), Para(moment.line.help)])
    else:
        ui.page("Hint", [Para(lab.now.step.task, "dim"), *paragraphs(lab.now.step.hint)])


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
