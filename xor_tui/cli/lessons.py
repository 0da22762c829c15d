"""`xor-tui lessons`."""

from argparse import Namespace

from xor_tui.cli.logs import open_journal
from xor_tui.cli.output import print_blocks, print_utf8
from xor_tui.errors import Refusal
from xor_tui.lab.lab import Lab
from xor_tui.lab.playthrough import Solved, solve
from xor_tui.lab.progress import Course
from xor_tui.lessons.loader import find_lesson
from xor_tui.lessons.rules import mistakes
from xor_tui.lessons.schema import Lesson
from xor_tui.model.numbers import counted
from xor_tui.views.answer_key import answer_key
from xor_tui.views.blocks import Para, Table
from xor_tui.views.markdown import to_markdown
from xor_tui.views.report import progress


def lessons(options: Namespace) -> None:
    for name in options.check or ():
        steps = counted(len(_checked(name)[1]), "step")
        print_blocks([Para(f"{name}: no mistakes in {steps}. Each starts unmet, and its solution meets it.")])
    if options.key:
        print_utf8(to_markdown(answer_key(*_checked(options.key))))
    if not (options.check or options.key):
        lab = Lab(open_journal(options.log))
        rows = [[each.id, progress(Course(lab.journal.log, each)), each.summary] for each in lab.lessons()]
        print_blocks([Table(["lesson", "met", ""], rows), Para("Open one with: xor-tui --lesson NAME")])


def _checked(name: str) -> tuple[Lesson, list[Solved]]:
    lesson = find_lesson(name)
    problems = list(mistakes(lesson))
    solved = [] if problems else solve(lesson)
    if problems := problems + [problem for step in solved for problem in step.problems]:
        raise Refusal("\n".join(f"{name}: {problem}" for problem in problems))
    return lesson, solved
