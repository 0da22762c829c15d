"""What the lab says to keep a student moving: the next thing to do, and a step's text and goals."""

from dataclasses import dataclass
from typing import Literal

from xor_tui.experiments.run import Run
from xor_tui.lab.course import Course
from xor_tui.lab.current_step import CurrentStep
from xor_tui.lab.lab import Lab
from xor_tui.lab.questions import Choosing, Filling, Judging, OpenQuestion, Solving, Waiting
from xor_tui.lab.summary import sittings
from xor_tui.lessons.goals import GoalState
from xor_tui.lessons.loader import FIRST, TEACHING_ORDER
from xor_tui.lessons.schema import Step
from xor_tui.text import listed
from xor_tui.views.documents.blocks import Block, Heading, Para, Table, TableCell, paragraphs
from xor_tui.views.results import changes_text, guess_remark

type State = Literal["problem", "training", "met", "missed", "changed", "goal", "none"]
_STYLES: dict[State, str] = {"problem": "wrong", "met": "good", "goal": "goal", "none": ""}


@dataclass(frozen=True)
class Advice:
    state: State
    text: str = ""
    way: str = ""  # how to do it in this interface

    @property
    def told(self) -> str:
        return _joined(self.text, self.way)

    @property
    def style(self) -> str:
        return _STYLES.get(self.state, "changed")


def _joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


def advice(lab: Lab, how: dict[str, str]) -> Advice:
    """`how` says how this interface reaches each command."""
    now, shown = lab.now, lab.shown
    if now.problem:
        return Advice("problem", now.problem)
    if lab.training and lab.has_unfinished_training:
        state = f"is {'running' if lab.training.is_running else 'paused'} ({how['train']})"
        return Advice("training", f"Training {state}. Changing a setting or the step now abandons it.")
    unmet = [state for state in now.course.goals(now.step) if not state.is_met]
    latest = shown if shown and now.course.runs[-1:] == [shown] and shown.step == now.step.id else None
    remark = guess_remark(latest) if latest else ""
    if latest and remark and now.course.was_seen(latest):
        remark += " You had seen that result before."
    if now.step.demands and not unmet and (shown or now.follows or not _has_moved_on(now)):
        return Advice("met", _joined(remark, "Step met.", now.step.takeaway), how[_onward(now)])
    if question := now.question:
        return Advice("goal", _joined(remark, _invitation(now, question)), how["answer"])
    if latest and (reason := _miss(now, latest, unmet)):
        missed = f"Run {now.course.number(latest)} does not meet the goal: {reason}"
        return Advice("missed", _joined(remark, missed))
    is_compared = now.lesson.baseline == "reference" or now.chosen_baseline
    is_running_next = not unmet or (unmet[0].goal.command == "run" and is_compared and not now.step.live)
    if not shown and now.changes and is_running_next:
        return Advice("changed", _differences(now), how["run"] if unmet and len(now.changes) == 1 else "")
    if not unmet:
        return Advice("none")
    if (now.lesson.id, now.step_number) == (FIRST, 1) and not (now.course.log.runs or now.course.log.answers):
        return Advice(
            "goal", f"This core lesson stands alone. New to neurons? {how['lessons']} {TEACHING_ORDER[0]}."
        )
    goal, opening = unmet[0].goal, "Next" if len(unmet) < len(now.step.demands) else "Goal"
    way = how["record" if goal.command == "run" and now.step.live else goal.command]
    return Advice("goal", _joined(remark, f"{opening}: {goal.text}", unmet[0].remark), way)


def _onward(now: CurrentStep) -> str:
    if now.step_number < len(now.lesson.steps):
        return "next"
    is_taken = any(each.is_complete for each in sittings(now.course))
    return "check-out" if now.lesson.check_out and not is_taken else "report"


def _invitation(now: CurrentStep, question: OpenQuestion) -> str:
    match question:
        case Choosing() if question.claim.when == "before":
            return "First, one question: what do you expect?"
        case Choosing():
            return "Next: one question about that."
        case Waiting():
            return "Your choice is locked. Your instructor is holding this question."
        case Judging() if now.step.live and not now.course.runs_in(now.step):
            return "Try all you like. Then check your choice:"
        case Judging():
            return "Next: see how your choice did."
        case Filling():
            return "Next: build the argument, line by line."
        case Solving():
            return "Next: a fresh case."


def _has_moved_on(now: CurrentStep) -> bool:
    """Whether the settings have been changed since the step's last run."""
    return (
        bool(now.changes and now.course.runs_in(now.step))
        and now.course.runs[-1].experiment != now.experiment
    )


def _miss(now: CurrentStep, run: Run, unmet: list[GoalState]) -> str:
    wanted = [state.goal for state in unmet if state.goal.command == "run"]
    if not wanted or any(run in state.runs for state in now.course.goals(now.step)):
        return ""
    work = now.course.work(now.step)
    goal = next((goal for goal in wanted if goal.is_aimed_at_by(run, work)), wanted[0])
    return goal.why_not(run, work) or "it repeats an earlier run."


def _differences(now: CurrentStep) -> str:
    against = f"run {now.course.number(now.baseline)}" if now.baseline else "the reference"
    is_bench, is_compared = now.workspace.is_bench, now.lesson.baseline == "reference" or now.chosen_baseline
    if len(now.changes) == 1 or is_bench or not is_compared:
        return f"Changed from {against}: {changes_text(now.changes, 1 if is_bench else 3)}."
    labels = [change.label for change in now.changes[:3]]
    named = listed([*labels, "more"] if len(now.changes) > 3 else labels)
    return f"{named} differ from {against}. Change one thing at a time."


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
