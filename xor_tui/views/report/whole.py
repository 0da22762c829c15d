"""The report that a student hands in: an account of each lesson that was begun."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date

from xor_tui.errors import Refusal, quoted
from xor_tui.lab.course import NAME, Course, courses
from xor_tui.lessons.schema import Lesson
from xor_tui.log.format import Log
from xor_tui.text import one_line
from xor_tui.views.documents.blocks import Block, Bullets, Heading, Para, Table, paragraphs
from xor_tui.views.report import answers, comparisons, pictures, writing

COLUMNS = ("lesson", "steps met", "first answers right", "check-out", "runs")


def report(
    log: Log,
    only: str = "",
    masters: Mapping[str, Lesson] | None = None,
    *,
    brief: bool = False,
    full: bool = False,
    illustrated: bool = False,
) -> list[Block]:
    """`brief` stops at what was found, and `full` leaves nothing out. `illustrated` is for HTML."""
    begun = [course for course in courses(log, masters) if only in ("", course.lesson.id)]
    if only and not begun:
        names = ", ".join(course.lesson.id for course in courses(log)) or "none yet"
        raise Refusal(f"This log holds no work on {quoted(only)}. Lessons begun: {names}.")
    name = one_line(log.texts.get(NAME, "")) or "(not given)"
    blocks: list[Block] = [Heading("XOR lab report", 1), Bullets([f"Name: {name}", f"Date: {date.today()}"])]
    if not begun:
        return [*blocks, Para("No lesson has been begun.")]
    lessons = [(each, answers.standing(each), pictures.key_figures(each, illustrated)) for each in begun]
    if len(begun) > 1:
        rows = [{"lesson": course.lesson.title} | standing for course, standing, _ in lessons]
        header = [name for name in COLUMNS if any(name in row for row in rows)]
        blocks.append(Table(header, [[row.get(name, "") for name in header] for row in rows]))
        if illustrated:
            blocks += [
                replace(shown[0], title=each.lesson.title, words="") for each, _, shown in lessons if shown
            ]
    for course, standing, shown in lessons:
        told = " ".join(f"{name.capitalize()}: {value}." for name, value in standing.items())
        blocks += [Heading(course.lesson.title, 2), Para(told)]
        if found := [*shown[:1], *writing.own_words(course, full), *answers.ideas(course), *shown[1:]]:
            blocks += [Heading("What I found", 3), *found]
        if not brief:
            blocks += [*comparisons.section(course, full), *answers.proofs(course)]
        if full:
            blocks += [*_steps(course), *answers.every_answer(course), *writing.drafts(course)]
    return blocks


def progress(course: Course) -> str:
    return f"{course.steps_met} of {len(course.lesson.steps)}" if course.lesson.has_goals else ""


def _steps(course: Course) -> list[Block]:
    rows, arguments = [], list[Block]()
    for number, step in enumerate(course.lesson.steps, 1):
        states = course.goals(step)
        runs = sorted({course.number(run) for state in states for run in state.runs})
        left = " ".join(state.goal.text for state in states if not state.is_met)
        evidence = f"run{'s' * (len(runs) > 1)} {', '.join(map(str, runs))}" if runs else "in writing"
        if step.claims or step.proofs:
            evidence = f"{evidence}, and answers" if runs else "answers"
        if course.is_credited(step) and not course.lesson.is_copy:
            evidence = "met under an earlier version of the lesson"
        rows.append(
            [f"{number}: {step.title}", "met" if course.is_met(step) else "not yet", left or evidence]
        )
        if step.argument and course.has_done(step, "revealed"):
            title = f"Step {number}: the lab's argument, revealed on request"
            arguments += [Heading(title, 3), *paragraphs(step.argument)]
    table = Table(["step", "state", "evidence, or what is left"], rows)
    return [Heading(f"Steps met: {progress(course)}", 3), table, *arguments] if progress(course) else []
