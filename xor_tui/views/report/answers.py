"""A student's answers in the report: what they come to, and each one."""

from xor_tui.lab.course import Course
from xor_tui.lab.summary import LessonSummary, summary
from xor_tui.lessons.answer import Answer
from xor_tui.lessons.cases.kinds import KINDS, case_of, is_right
from xor_tui.lessons.schema import Step
from xor_tui.views.documents.blocks import Block, Bullets, Heading, Para, Table


def standing(course: Course) -> dict[str, str]:
    """The few figures that a lesson's page opens with."""
    lesson, done = course.lesson, summary(course)
    found = {"steps met": f"{done.steps_met} of {len(lesson.steps)}"} if lesson.has_goals else {}
    if done.claims and lesson.is_copy:
        found["first answers right"] = "not marked without the lesson's file"
    elif done.claims:
        found["first answers right"] = (
            f"{done.first_right} of {done.first_asked}" if done.first_asked else "none given"
        )
        found["ideas corrected"] = f"{done.corrected} of {done.held}" if done.held else "none needed"
    if lesson.check_out:
        results = [
            f"{each.right} of {each.total}{', passed' if each.is_passed else ''}"
            for each in done.sittings
            if each.is_complete
        ]
        found["check-out"] = "; then ".join(results) or ("begun" if done.sittings else "not taken")
    return found | {"runs": str(len(course.runs))}


def ideas(done: LessonSummary) -> list[Block]:
    told = [
        f"{'Corrected' if claim.is_corrected else 'Still open'}: {claim.misconception}."
        for claim in done.claims
        if claim.misconception
    ]
    return [Para("Ideas held at first:"), Bullets(told)] if told else []


def _mark(is_so: bool) -> str:
    return "right" if is_so else "wrong"


def _row(step: Step | None, answer: Answer, has_keys: bool) -> list[str]:
    """What was asked, what was given, and its mark. Nothing for what the lesson no longer asks."""
    if answer.case in KINDS:
        case = case_of(answer.case, answer.seed)
        return [
            f"{case.given} {case.question}",
            answer.given,
            _mark(is_right(answer.case, answer.seed, answer.given)),
        ]
    for claim in step.claims if step and answer.kind == "choice" else ():
        if claim.id == answer.asked and (option := claim.option(answer.given)):
            notes = [_mark(option.right)] if has_keys else []
            notes += ["after seeing the result"] if answer.seen else []
            notes += [f"vote {answer.round}"] if answer.round > 1 else []
            return [claim.text, option.text, ", ".join(notes)]
    for proof in step.proofs if step else ():
        for line in (line for line in proof.lines if answer.asked == f"{proof.id}/{line.id}"):
            return [line.blank, answer.given, _mark(line.accepts(answer.given)) if has_keys else ""]
    return []


def answer_blocks(course: Course) -> list[Block]:
    steps = {step.id: (str(number), step) for number, step in enumerate(course.lesson.steps, 1)}
    rows = []
    for answer in course.answers:
        place, step = steps.get(answer.step, (answer.step or f"check-out {answer.attempt}", None))
        if row := _row(step, answer, not course.lesson.is_copy):
            rows.append([place, *row])
    hints = sum(answer.kind == "hint" for answer in course.answers)
    blocks: list[Block] = [Table(["step", "asked", "answer", "mark"], rows)] if rows else []
    if hints:
        blocks.append(Para(f"Hints opened: {hints}."))
    return [Heading("Answers", 3), *blocks] if blocks else []
