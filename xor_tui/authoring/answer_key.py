"""An instructor's answer key, computed from a lesson's solutions."""

from msgspec.structs import replace

from xor_tui.authoring.playthrough import Solved
from xor_tui.lab.course import Course
from xor_tui.lessons.schema import Lesson
from xor_tui.log.format import Log
from xor_tui.views.documents.blocks import Block, Bullets, Heading, Para, paragraphs
from xor_tui.views.results import set_up
from xor_tui.views.runs import outcome_blocks


def answer_key(lesson: Lesson, solved: list[Solved]) -> list[Block]:
    course = Course(Log(), lesson)
    variant = f", variant {lesson.variant}" if lesson.variant else ""
    blocks: list[Block] = [Heading(f"Answer key: {lesson.title}{variant}", 1), *paragraphs(lesson.setup)]
    for number, each in enumerate(solved, 1):
        blocks += [Heading(f"Step {number}: {each.step.title}"), Para(each.step.task)]
        for run in each.runs:
            unmarked = replace(run, guesses={})
            blocks += [
                Para(f"Run: {set_up(course, run)}", "bold"),
                *outcome_blocks(course, unmarked, None, 130),
            ]
        for claim in each.step.claims:
            told = [
                f"{option.text} ({'right' if option.right else option.misconception})"
                for option in claim.options
            ]
            blocks += [Para(claim.text, "bold"), Bullets(told)]
        for proof in each.step.proofs:
            blocks += [Para(proof.label, "bold"), Bullets([line.filled for line in proof.lines])]
        for question in each.step.questions:
            blocks += [Para(question.text, "bold"), Para(question.answer or "(The student's own words.)")]
        blocks += [*paragraphs(each.step.argument), *paragraphs(each.step.takeaway)]
    return blocks
