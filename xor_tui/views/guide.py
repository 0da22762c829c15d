"""What the lab says to keep a student moving: the next thing to do, and a step's text and goals."""

from xor_tui.experiments.run import Run
from xor_tui.lab.current_step import CurrentStep
from xor_tui.lab.lab import Lab
from xor_tui.lab.progress import Course, GoalState
from xor_tui.lessons.goals import why_not
from xor_tui.lessons.schema import DeedGoal, RunGoal, Step, WrittenGoal
from xor_tui.text import Span, listed
from xor_tui.views.blocks import Block, Cell, Heading, Para, Table, paragraphs
from xor_tui.views.results import changes_text, guess_remark

_COMMAND_FOR = {"revealed": "reveal", "proved-hidden": "prove", "opened-stuck": "seed"}


def advice(lab: Lab, how: dict[str, str]) -> Span:
    """`how` says how this interface reaches each command."""
    now, shown = lab.now, lab.shown
    if now.problem:
        return now.problem, "wrong"
    if lab.live and not lab.live.finished:
        state = "is running" if lab.live.is_running else "is paused"
        return (
            f"Training {state} ({how['train']}). Changing a setting or the step now abandons it.",
            "changed",
        )
    unmet = [state for state in now.course.goals(now.step) if not state.is_met]
    is_new = shown and now.course.runs[-1:] == [shown] and shown.step == now.step.id
    remark = guess_remark(shown) if shown and is_new else ""
    remark += " " if remark else ""
    if (
        now.step.goals
        and not unmet
        and (shown or not now.changes or not now.course.runs_in(now.step) or _is_as_last_run(now))
    ):
        is_last = now.step_number == len(now.lesson.steps)
        return f"{remark}Step met. {now.step.takeaway} {how['report' if is_last else 'next']}".replace(
            "  ", " "
        ), "good"
    if shown and is_new and (reason := _miss(now, shown, unmet)):
        return f"{remark}Run {now.course.number(shown)} does not meet the goal: {reason}", "changed"
    needs_run = not unmet or isinstance(unmet[0].goal, RunGoal)
    if (
        not shown
        and now.changes
        and needs_run
        and (now.lesson.baseline == "reference" or now.chosen_baseline or not unmet)
    ):
        return _differences(now), "changed"
    if not unmet:
        return "", ""
    goal = unmet[0].goal
    way = (
        how["explain"]
        if isinstance(goal, WrittenGoal)
        else how[_COMMAND_FOR[goal.what]]
        if isinstance(goal, DeedGoal)
        else ""
    )
    has_begun = len(unmet) < len(now.step.goals)
    return " ".join(
        filter(None, [f"{remark}{'Next' if has_begun else 'Goal'}: {goal.text}", unmet[0].remark, way])
    ), "goal"


def _is_as_last_run(now: CurrentStep) -> bool:
    return now.course.runs[-1].experiment == now.experiment


def _miss(now: CurrentStep, run: Run, unmet: list[GoalState]) -> str:
    wanted = [state.goal for state in unmet if isinstance(state.goal, RunGoal)]
    if not wanted or any(run in state.runs for state in now.course.goals(now.step)):
        return ""
    reference = now.lesson.reference(now.step)
    # Of several goals, speak of the one that the run was aimed at.
    changed = {name for name, value in reference.items() if run.settings.get(name) != value}
    aimed = [goal for goal in wanted if changed and changed == set(goal.differs_only_in or ())]
    return why_not((aimed or wanted)[0], run, now.lesson, reference) or "it repeats an earlier run."


def _differences(now: CurrentStep) -> str:
    against = f"run {now.course.number(now.baseline)}" if now.baseline else "the reference"
    if len(now.changes) == 1 or now.bench or (now.lesson.baseline != "reference" and not now.chosen_baseline):
        return f"Changed from {against}: {changes_text(now.changes, 1 if now.bench else 3)}."
    labels = listed([change.label for change in now.changes[:3]] + ["more"] * (len(now.changes) > 3))
    return f"{labels} differ from {against}. Change one thing at a time."


def step_blocks(course: Course, step: Step) -> list[Block]:
    blocks = [Para(step.task, "bold"), *paragraphs(step.text)]
    if step.goals:
        rows: list[list[Cell]] = [
            [("met", "good") if state.is_met else ("to do", "changed"), f"{state.goal.text} {state.remark}"]
            for state in course.goals(step)
        ]
        blocks.append(Table(["", "goal"], rows))
    if step.argument and course.has_done(step, "revealed"):
        blocks += [Heading("The argument"), *paragraphs(step.argument)]
    return blocks
