"""Two students who understand nothing, for the checker: one types junk, and one guesses at random."""

from contextlib import suppress
from itertools import cycle, islice

from xor_tui.authoring.playthrough import SEED, answer_rightly, run_solution
from xor_tui.errors import LabError
from xor_tui.lab.lab import Lab
from xor_tui.lab.questions import Choosing, Solving
from xor_tui.lab.summary import Sitting
from xor_tui.lessons.cases.case import Case, Dice
from xor_tui.lessons.cases.kinds import case_of
from xor_tui.lessons.schema import Lesson
from xor_tui.log.journal import Journal

JUNK = (9, 99, 0, 1, None)  # None repeats the solution that was last shown
TRIES = 25
CHECK_OUTS = 400
MOST_LUCK = 0.05


def steps_met_by_junk(lesson: Lesson, seed: str = SEED) -> list[str]:
    """Of the steps with claims or proofs. The runs and the lines of a proof are given: they can be copied."""
    lab, met = Lab(Journal(), lesson, seed=seed), []
    for step in lab.lesson.steps:
        lab.go_to(step)
        with suppress(LabError):
            for settings in step.solution:
                run_solution(lab, settings)
        for goal in step.goals:
            goal.play(lab.now.course.work(step), lab.submit, lab.note)
        _type_junk(lab)
        if (step.claims or step.proofs) and lab.now.course.is_met(step):
            met.append(step.id)
    return met


def _type_junk(lab: Lab) -> None:
    last: Case | None = None
    for junk in islice(cycle(JUNK), TRIES):
        while (question := lab.now.question) and not isinstance(question, Solving):
            if isinstance(question, Choosing):
                lab.answer("choice", question.claim.id, question.claim.options[0].id)
            else:
                answer_rightly(lab, question)
        if not isinstance(question, Solving):
            return
        case = question.case
        values = (last or case).solution if junk is None else (junk,) * len(case.solution)
        lab.answer_case(question, case.form.write(values))
        last = case


def check_outs_by_chance(lesson: Lesson) -> int:
    """How many of CHECK_OUTS are passed with answers of the right form and random content."""
    dice = Dice(SEED)

    def is_lucky(case: Case) -> bool:
        return case.accepts(case.form.write(tuple(dice.pick(case.form.likely) for _ in case.solution)))

    def is_passed(number: int) -> bool:
        marks = [is_lucky(case_of(kind, f"{number}/{place}")) for place, kind in enumerate(lesson.check_out)]
        return Sitting(number, marks, len(marks)).is_passed

    return sum(map(is_passed, range(CHECK_OUTS)))
