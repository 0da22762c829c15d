"""Whether a run meets a goal, and if not, why."""

from xor_tui.experiments.guesses import guessables
from xor_tui.experiments.run import Run
from xor_tui.lessons.schema import Lesson, RunGoal
from xor_tui.model.numbers import parse, percent


def why_not(goal: RunGoal, run: Run, lesson: Lesson, reference: dict[str, str]) -> str:
    """Empty if the run counts. Otherwise the first reason, which never gives the answer away."""
    if (allowed := goal.differs_only_in) is not None:
        changed = [name for name, value in reference.items() if run.settings.get(name) != value]
        if extra := [lesson.knobs[name].label for name in changed if name not in allowed]:
            return (
                f"it {'also ' if allowed else ''}differs from the reference in {' and '.join(extra)}. Load "
                "the reference."
            )
        if not changed and allowed:
            return (
                "it is the reference itself. Change "
                f"{' or '.join(lesson.knobs[name].label for name in allowed)}."
            )
    outcome = run.outcome
    if goal.accuracy_at_least and not (
        outcome.total and 100 * outcome.correct >= parse(goal.accuracy_at_least) * outcome.total
    ):
        return f"its accuracy is {_accuracy(run)}, and the goal needs {goal.accuracy_at_least}%."
    if goal.accuracy_below and not 100 * outcome.correct < parse(goal.accuracy_below) * outcome.total:
        return f"its accuracy is {_accuracy(run)}, and the goal needs less than {goal.accuracy_below}%."
    for name, wanted in goal.settings.items():
        if run.settings.get(name) != lesson.knobs[name].accept(wanted):
            return goal.otherwise or f"{lesson.knobs[name].label} is not yet what this step asks for."
    for fact, wanted in goal.facts.items():
        if outcome.facts.get(fact, "").replace(" ", "") != wanted.replace(" ", ""):
            return goal.otherwise or f"its {fact} is {outcome.facts.get(fact, 'missing')}."
    for asked in guessables(run.experiment) if goal.guessed else ():
        if asked.fact not in run.guesses and asked.is_among(goal.guessed):
            return f"it has no guess for {asked.fact}. Type one into the table, and run again."
    return ""


def _accuracy(run: Run) -> str:
    return percent(run.outcome.correct, run.outcome.total) if run.outcome.total else "not defined"
