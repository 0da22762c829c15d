"""`xor-tui lessons`."""

from argparse import Namespace

from xor_tui.authoring.answer_key import answer_key
from xor_tui.authoring.bad_students import CHECK_OUTS, MOST_LUCK, check_outs_by_chance, steps_met_by_junk
from xor_tui.authoring.playthrough import Solved, solve
from xor_tui.cli.logs import open_journal
from xor_tui.cli.output import print_blocks, print_utf8
from xor_tui.errors import Refusal
from xor_tui.lab.course import Course
from xor_tui.lab.lab import Lab
from xor_tui.lessons.loader import lesson_and_mistakes
from xor_tui.lessons.schema import Lesson
from xor_tui.model.numbers import counted, percent
from xor_tui.text import listed
from xor_tui.views.documents.blocks import Block, Para, Table
from xor_tui.views.documents.markdown import to_markdown
from xor_tui.views.report.whole import progress


def lessons(options: Namespace) -> None:
    problems = []
    for name in options.check or ():
        try:
            print_blocks(_findings(name, [lesson for lesson, _ in _checked(name)]))
        except Refusal as refusal:
            problems.append(str(refusal))
    if problems:
        raise Refusal("\n".join(problems))
    if options.key:
        print_utf8(to_markdown([block for each in _checked(options.key) for block in answer_key(*each)]))
    if not (options.check or options.key):
        lab = Lab(open_journal(options.log))
        rows = [[each.id, progress(Course(lab.journal.log, each)), each.summary] for each in lab.lessons()]
        print_blocks([Table(["lesson", "met", ""], rows), Para("Open one with: xor-tui --lesson NAME")])


def _checked(name: str) -> list[tuple[Lesson, list[Solved]]]:
    """Each variant, solved. The steps that are free of mistakes are played even if others are not."""
    lesson, problems = lesson_and_mistakes(name)
    variants = lesson.every_variant() if lesson else []
    solved = [(each, solve(each)) for each in variants]
    for each, steps in solved:
        place = f"variant {each.variant}, " if each.variant else ""
        problems += [f"{place}{problem}" for step in steps for problem in step.problems]
    if problems:
        raise Refusal("\n".join(f"{name}: {problem}" for problem in problems))
    return solved


def _findings(name: str, variants: list[Lesson]) -> list[Block]:
    lesson = variants[0]
    size = counted(len(lesson.steps), "step") + (
        f" of {counted(len(variants), 'variant')}" if lesson.variant else ""
    )
    told = [f"{name}: no mistakes in {size}. Each starts unmet, and its solution meets it."]
    if wrong := sum(
        not each.right for step in lesson.steps for claim in step.claims for each in claim.options
    ):
        told.append(f"Wrong options played to their counterexamples: {wrong}.")
    if any(step.claims or step.proofs for step in lesson.steps):
        weak = list(dict.fromkeys(step for each in variants for step in steps_met_by_junk(each)))
        told.append(
            f"Beware: a student who types junk meets {listed(weak)}. Give a claim or a proof there a case."
            if weak
            else "A student who types junk meets no step that has a claim or a proof."
        )
    if lesson.check_out:
        lucky = check_outs_by_chance(lesson)
        told.append(f"Chance passes {percent(lucky, CHECK_OUTS)} of {CHECK_OUTS} check-outs.")
        if lucky >= MOST_LUCK * CHECK_OUTS:
            told.append("Beware: that is too many. Add cases to check_out.")
    return [Para(" ".join(told))]
