"""Playing a lesson's stated solutions: the check for authors, and the source of the answer key."""

from dataclasses import dataclass

from xor_tui.errors import LabError
from xor_tui.experiments.guesses import guessables
from xor_tui.experiments.perform import perform
from xor_tui.experiments.run import Outcome, Run
from xor_tui.lab.lab import Lab
from xor_tui.lessons.goals import why_not
from xor_tui.lessons.schema import DeedGoal, Lesson, RunGoal, Step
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
    for field in lab.now.fields:
        if any(field.id in getattr(goal, "fields", ()) for goal in step.goals):
            lab.write(field.key, field.answer or "(the student's own words)")
    for goal in step.goals:
        if isinstance(goal, DeedGoal):
            lab.note(goal.what)
            if goal.what == "opened-stuck" and not any(_has_stuck(run.outcome) for run in runs):
                problems.append("solution: none of its runs has a stuck start to open. Add one that has.")
            if goal.what == "proved-hidden" and not any("h1" in run.outcome.facts for run in runs):
                problems.append("solution: none of its runs has hidden points. Add one that has.")
    for number, state in enumerate(lab.now.course.goals(step), 1):
        if not state.is_met:
            reason = "it has no run."
            if runs and isinstance(state.goal, RunGoal):
                reason = (
                    why_not(state.goal, runs[-1], lab.lesson, lab.lesson.reference(step))
                    or "it has too few different runs."
                )
            problems.append(
                f"goal {number}: the solution does not meet it: {reason} Mend the solution or the goal."
            )
    return runs, problems


def _has_stuck(outcome: Outcome) -> bool:
    return bool(outcome.trained and min(outcome.trained.correct) < outcome.total)


def _run(lab: Lab, settings: dict[str, str]) -> Run:
    """Each solution starts from the reference; knobs that the step hides stay as earlier steps left them."""
    lab.load_reference()
    for name, value in settings.items():
        lab.set(name, value)
    experiment = lab.now.workspace.experiment()
    outcome = perform(experiment)
    guesses = {each.fact: outcome.facts[each.fact] for each in guessables(experiment)}
    return lab.add(lab.new_run("solution", experiment, lab.now.workspace.settings, guesses), outcome)
