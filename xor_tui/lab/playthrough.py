"""Playing a lesson's stated solutions: the check for authors, and the source of the answer key."""

from dataclasses import dataclass

from xor_tui.errors import LabError
from xor_tui.experiments.perform import perform
from xor_tui.experiments.run import Run
from xor_tui.lab.lab import Lab
from xor_tui.lessons.schema import Lesson, Step
from xor_tui.log.autosave import Journal


@dataclass(frozen=True)
class Solved:
    step: Step
    runs: list[Run]
    problems: list[str]


def solve(lesson: Lesson) -> list[Solved]:
    """Take the steps in order in a lab of their own, as a student would."""
    lab = Lab(Journal(), lesson)
    solved = []
    for number, step in enumerate(lesson.steps, 1):
        lab.go_to(step)
        try:
            runs, problems = _solve_step(lab, step)
        except LabError as error:
            runs, problems = [], [f"solution: {error}"]
        solved.append(Solved(step, runs, [f"step {number} ({step.id}), {problem}" for problem in problems]))
    return solved


def _solve_step(lab: Lab, step: Step) -> tuple[list[Run], list[str]]:
    problems = []
    if not step.goals:
        problems.append("goals: there are none, so the step can never be met. Add a [[steps.goals]].")
    elif lab.now.course.is_met(step):
        problems.append("goals: the step is met before it starts. Add a goal that asks for something new.")
    runs = [_run(lab, settings) for settings in step.solution]
    for number, goal in enumerate(step.goals, 1):
        reason = goal.play(lab.now.course.work(step), lab.write, lab.note)
        if reason or not goal.state(lab.now.course.work(step)).is_met:
            problems.append(
                f"goal {number}: the solution does not meet it: {reason} Mend the solution or the goal."
            )
    return runs, problems


def _run(lab: Lab, settings: dict[str, str]) -> Run:
    """Each solution starts from the reference; knobs that the step hides stay as earlier steps left them."""
    lab.load_reference()
    for name, value in settings.items():
        lab.set(name, value)
    experiment = lab.now.workspace.experiment()
    outcome = perform(experiment)
    guesses = {each.fact: outcome.facts().get(each.fact, ()) for each in experiment.guessables()}
    return lab.add(lab.new_run("solution", experiment, lab.now.workspace.settings, guesses), outcome)
