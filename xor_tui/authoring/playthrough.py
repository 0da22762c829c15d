"""Playing a lesson's stated solutions: the check for authors, and the source of the answer key."""

from collections.abc import Iterator
from dataclasses import dataclass

from xor_tui.errors import LabError
from xor_tui.experiments.perform import perform
from xor_tui.experiments.run import Run
from xor_tui.experiments.values import agree, written_vector
from xor_tui.lab.exhibits import PLACEHOLDER, exhibited, findings
from xor_tui.lab.lab import Lab
from xor_tui.lab.questions import Choosing, Filling, Judging, OpenQuestion, Solving
from xor_tui.lessons.claims import Exhibit
from xor_tui.lessons.schema import Lesson, Step
from xor_tui.log.journal import Journal

SEED = "checker"


@dataclass(frozen=True)
class Solved:
    step: Step
    runs: list[Run]
    problems: list[str]


def solve(lesson: Lesson) -> list[Solved]:
    """Take the steps in order in a lab of their own, as a student would."""
    return solve_in(Lab(Journal(), lesson, seed=SEED))


def solve_in(lab: Lab) -> list[Solved]:
    solved = []
    for number, step in enumerate(lab.lesson.steps, 1):
        lab.go_to(step)
        try:
            runs, problems = _solve_step(lab, step)
        except LabError as error:
            runs, problems = [], [f"solution: {error}"]
        solved.append(Solved(step, runs, [f"step {number} ({step.id}), {problem}" for problem in problems]))
    return solved


def answer_rightly(lab: Lab, question: OpenQuestion) -> None:
    match question:
        case Choosing(claim, round, seen):
            right = next(each for each in claim.options if each.right)
            lab.answer("choice", claim.id, right.id, round=round, seen=seen)
        case Judging():
            lab.hear_verdict(question)
        case Filling(work, line):
            lab.answer("line", work.asked(line), line.answer)
        case Solving():
            lab.answer_case(question, question.case.form.write(question.case.solution))
        case _:
            raise LabError("That question is being held.")


def _solve_step(lab: Lab, step: Step) -> tuple[list[Run], list[str]]:
    problems = []
    if not step.demands:
        problems.append("goals: there are none, so the step can never be met. Add a [[steps.goals]].")
    elif lab.now.course.is_met(step):
        problems.append("goals: the step is met before it starts. Add a goal that asks for something new.")
    while question := lab.now.choice_due:
        answer_rightly(lab, question)
    runs = [run_solution(lab, settings) for settings in step.solution]
    for number, goal in enumerate(step.goals, 1):
        reason = goal.play(lab.now.course.work(step), lab.submit, lab.note)
        if reason or not goal.state(lab.now.course.work(step)).is_met:
            problems.append(
                f"goal {number}: the solution does not meet it: {reason} Mend the solution or the goal."
            )
    while question := lab.now.question:
        answer_rightly(lab, question)
    return runs, [*problems, *_exhibit_problems(lab, step)]


def run_solution(lab: Lab, settings: dict[str, str]) -> Run:
    """Each solution starts from the reference; knobs that the step hides stay as they were."""
    lab.load_reference()
    for name, value in settings.items():
        lab.set(name, value)
    experiment = lab.now.workspace.experiment()
    outcome = perform(experiment)
    guesses = {each.fact: outcome.facts().get(each.fact, ()) for each in lab.now.guessables}
    return lab.add(lab.new_run("solution", experiment, lab.now.workspace.settings, guesses), outcome)


def _exhibit_problems(lab: Lab, step: Step) -> Iterator[str]:
    """Play every option to what it shows, and every line of a proof."""
    shown = [
        (f"claim {claim.id}, option {option.id}", claim.exhibit(option), option.reply)
        for claim in step.claims
        for option in claim.options
    ]
    for proof in step.proofs:
        shown += [
            (f"proof {proof.id}, line {each.id}", each.show or proof.show, each.text) for each in proof.lines
        ]
        shown.append((f"proof {proof.id}", proof.show, proof.conclusion))
    for place, exhibit, text in shown:
        yield from (f"{place}: {problem}" for problem in _unfounded(lab, exhibit, text))


def _unfounded(lab: Lab, exhibit: Exhibit | None, text: str) -> Iterator[str]:
    try:
        found = findings(exhibited(lab.now.workspace, exhibit)) if exhibit else {}
    except LabError as error:
        yield f"what it shows cannot be run: {error}"
        return
    wanted = exhibit.facts if exhibit else {}
    for name in dict.fromkeys([*PLACEHOLDER.findall(text), *wanted]):
        if name not in found:
            yield f"what it shows gives no {{{name}}}. Use one of: {', '.join(found) or 'none; add show'}."
        elif name in wanted and not agree(written_vector(wanted[name]), written_vector(found[name])):
            yield f"what it shows has {name} = {found[name]}, not {wanted[name]}. Mend one of the two."
