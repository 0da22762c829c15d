"""What is due, in a line that ends with the command for it."""

from xor_tui.lab import moments
from xor_tui.lab.current_step import CurrentStep
from xor_tui.lab.lab import Lab
from xor_tui.lab.questions import Choosing, Filling, Judging, Solving, Waiting
from xor_tui.lab.summary import last_sitting
from xor_tui.views.faces.step import differences, goal_line, missed_goal


def advice(lab: Lab) -> str:
    now = lab.now
    if now.problem:
        return now.problem
    if lab.has_unfinished_training:
        return "Training is paused (type train). Changing a setting or the step now abandons it."
    if isinstance(lab.moment, Solving) and lab.moment.review:
        return "First, a case on an idea that you missed. Type go for it, or carry on."
    if now.step.demands and not now.unmet:
        compare = "Type go to compare your answer with a model one." if now.to_compare else ""
        return " ".join(filter(None, ["Step met.", now.step.takeaway, compare or f"Type {_onward(now)}."]))
    match due := moments.due(now):
        case Choosing(claim) if claim.when == "before":
            return "First, one question: what do you expect? Type answer."
        case Choosing():
            return "Next: one question about that. Type answer."
        case Waiting():
            return "Your choice is locked. Your instructor is holding this question. Type answer."
        case Judging() if now.follows and not now.runs:
            return "Try all you like. Then check your choice: type answer."
        case Judging() | moments.Unmarkable():
            return "Next: see how your choice did. Type answer."
        case Filling() | Solving():
            return (
                f"Next: {'a fresh case' if isinstance(due, Solving) else 'build the argument'}. Type answer."
            )
        case moments.Comparing():
            return "Next: compare your answer with a model one. Type go."
    if not now.run_goal and now.unmet:
        return f"Next: {now.unmet[0].goal.text} Type {now.unmet[0].goal.command}."
    told = missed_goal(now, lab.shown) if lab.shown else "" if now.step.live else differences(now)
    way = "Type run to record it." if now.step.live else "Type run."
    return " ".join(filter(None, [told, goal_line(now), way * bool(now.run_goal)]))


def _onward(now: CurrentStep) -> str:
    if now.step_number < len(now.lesson.steps):
        return "next"
    return "check-out" if now.lesson.check_out and not last_sitting(now.course) else "report"
