"""A step's text, with its goals and how they stand."""

from xor_tui.lab.course import Course
from xor_tui.lessons.schema import Step
from xor_tui.views.documents.blocks import Block, Heading, Para, Table, TableCell, paragraphs


def step_blocks(course: Course, step: Step) -> list[Block]:
    blocks = [Para(step.task, "bold"), *paragraphs(step.text)]
    if step.demands:
        rows: list[list[TableCell]] = [
            [("met", "good") if state.is_met else ("to do", "changed"), f"{state.goal.text} {state.remark}"]
            for state in course.goals(step)
        ]
        blocks.append(Table(["", "goal"], rows))
    if step.argument and course.has_done(step, "revealed"):
        blocks += [Heading("The argument"), *paragraphs(step.argument)]
    return blocks
