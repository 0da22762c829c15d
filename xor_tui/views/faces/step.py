"""A step's own moments: its text, its experiment and result, writing, and its end."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from xor_tui.experiments.kind import worksheet_rows
from xor_tui.experiments.run import Run
from xor_tui.experiments.values import shown_vector
from xor_tui.lab.current_step import CurrentStep
from xor_tui.lab.lab import Lab
from xor_tui.lessons.goals import GoalState, WritingField
from xor_tui.lessons.schema import EXPLANATION
from xor_tui.lessons.standing import ClaimWork
from xor_tui.text import USER, cut, listed
from xor_tui.views.documents.blocks import Block, Figure, Para, Quote, Table, paragraphs
from xor_tui.views.faces.face import Face
from xor_tui.views.kinds.presenter import panel
from xor_tui.views.results import changes_text, guess_remark, headline, sentences, set_up
lazy from xor_tui.views.run_figures import before_run, figure_of_step

MOST_LISTED_RUNS = 8
LONGEST_REPEAT = 110  # of a prediction, beside its result


def meeting(now: CurrentStep) -> Face:
    reused = [Para("The settings start as you left them in an earlier lesson.", "dim")]
    blocks = [*paragraphs(now.step.text), *reused * bool(now.workspace.reused), Para(now.step.task, "bold")]
    return Face("", blocks, givens_figure(now))


def givens_figure(now: CurrentStep) -> Callable[[], Figure | None] | None:
    """What can be shown before the step's first result: its picture, or else the run that it starts from."""
    if now.step.picture not in (None, "none"):
        return lambda: next(iter(before_run(now)), None)
    if not (baseline := now.baseline) or now.step.picture:
        return None
    return lambda: replace(figure_of_step(None, baseline), title=f"Before: run {now.course.number(baseline)}")


def _expectation(now: CurrentStep, run: Run | None) -> list[Block]:
    """The student's prediction for this goal, in their words or by their choice."""
    written = [each.prediction for each in (*now.runs, run) if each and each.prediction.strip()]
    if run and written:
        return [Para(f"You predicted: {cut(written[-1], LONGEST_REPEAT)}", f"dim {USER}")]
    for claim in (claim for claim in now.step.claims if claim.when == "before"):
        for chosen in ClaimWork(claim, now.course.answers_in(now.step)).choices[-1:]:
            if option := claim.option(chosen.given):
                return [Para(f"You chose: {option.text}", "dim")]
    return []


def _result(lab: Lab, run: Run) -> list[Block]:
    remark = guess_remark(run)
    if remark and lab.now.course.was_seen(run):
        remark += " You had seen that result before."
    told = [sentences(run, lab.baseline_of(run)), remark]
    if marks := [mark.is_right for mark in run.marks if mark.asked.row]:
        told.insert(0, f"You guessed {sum(marks)} of {len(marks)} rightly.")
    return [Para(" ".join(filter(None, told)), "bold")]


def missed_goal(now: CurrentStep, run: Run) -> str:
    """Why the latest run counts for no goal, if it does not."""
    wanted = [state.goal for state in now.unmet if state.goal.command == "run"]
    if not wanted or now.runs[-1:] != [run] or any(run in each.runs for each in now.course.goals(now.step)):
        return ""
    work = now.course.work(now.step)
    goal = next((goal for goal in wanted if goal.is_aimed_at_by(run, work)), wanted[0])
    reason = goal.why_not(run, work) or "it repeats an earlier run."
    return f"Run {now.course.number(run)} does not meet the goal: {reason}"


def goal_line(now: CurrentStep, reached: GoalState | None = None) -> str:
    """The next goal, unless another has been `reached` before it."""
    goals = [state for state in now.course.goals(now.step) if state.goal.command == "run"]
    if not (state := reached or next((each for each in goals if not each.is_met), None)):
        return ""
    place = f" {goals.index(state) + 1} of {len(goals)}" if len(goals) > 1 else ""
    return f"Goal{place}: {state.goal.text} {state.remark}".strip()


def differences(now: CurrentStep) -> str:
    if not now.changes:
        return ""
    against = f"run {now.course.number(now.baseline)}" if now.baseline else "the reference"
    is_bench, is_compared = now.workspace.is_bench, now.lesson.baseline == "reference" or now.chosen_baseline
    if len(now.changes) == 1 or is_bench or not is_compared:
        return f"Changed from {against}: {changes_text(now.changes, 1 if is_bench else 3)}."
    labels = [change.label for change in now.changes[:3]]
    named = listed([*labels, "more"] if len(now.changes) > 3 else labels)
    return f"{named} differ from {against}. Change one thing at a time."


def trying(lab: Lab) -> Face:
    """With a result in view, it says what that lacks. The step's text is there until it has been acted on."""
    now, shown = lab.now, lab.shown
    text = [] if now.runs or now.course.answers_in(now.step) else paragraphs(now.step.text)
    has_several = sum(goal.command == "run" for goal in now.step.goals) > 1
    task = goal_line(now) if now.runs or has_several else ""
    if now.problem:
        below: list[Block] = [Para(now.problem, "wrong")]
    elif shown:
        missed = missed_goal(now, shown)
        below = [*_result(lab, shown), *[Para(missed, "wrong")] * bool(missed)]
    elif len(now.changes) > 1 and now.run_goal and now.run_goal.differs_only_in is not None:
        below = [Para(differences(now), "changed")]
    else:
        below = _expectation(now, None)
    return Face("", [*text, Para(task or now.step.task, "bold")], givens_figure(now), below, len(text))


def building(now: CurrentStep, state: Run) -> Face:
    """`state` is what the settings give as they stand."""
    text, told, goal = paragraphs(now.step.text), Para(sentences(state, None)), now.run_goal
    onward = "what is missing?" if goal else ""
    if reached := now.advanced_by(state):
        is_reused = state.settings == now.workspace.reused
        how = "This is the neuron that you built in an earlier lesson." if is_reused else told.text
        told, onward = Para(f"Goal reached! {how}", "good"), ""
    elif goal and not goal.why_not(state, now.course.work(now.step)):
        told = Para("You have recorded this one. Now find another way.")
    elif now.lacking:
        told = Para(f"First change {listed([each.knob.label for each in now.lacking])}.")
    has_several = sum(each.command == "run" for each in now.step.goals) > 1
    task = goal_line(now, reached) if now.runs or has_several else ""
    if now.step.picture == "none":  # so the text can stay in sight
        figure, text = partial(panel, "This step", *text), []
    else:
        figure = None
    return Face("", [*text, Para(task or now.step.task, "bold")], figure, [told], len(text), onward=onward)


def first_demand(run: Run) -> str:
    """What the first wrong row of a small table needs."""
    rows = worksheet_rows(run.experiment.source) if run.experiment.source else ()
    for row in rows:
        facts = run.outcome.facts()
        if (score := facts.get(f"score {row.name}")) and facts.get(f"class {row.name}") != (str(row.label),):
            needs = "above 0" if row.label else "0 or less"
            return (
                f"{row.name} is class {row.label}, so its score must be {needs}. It is {shown_vector(score)}."
            )
    return ""


def seeing(lab: Lab) -> Face:
    run = lab.shown
    return Face("", [*_result(lab, run), *_expectation(lab.now, run)] if run else [])


def _latest_figure(now: CurrentStep) -> Callable[[], Figure] | None:
    runs = now.runs or now.course.runs
    return partial(figure_of_step, now.course.step_of(runs[-1]), runs[-1]) if runs else None


def composing(now: CurrentStep, field: WritingField) -> Face:
    fields = [each for each in now.fields if now.step.wants_text(each.id) and not each.choices]
    place = (
        f"Question {fields.index(field) + 1} of {len(fields)}. "
        if field in fields[len(fields) == 1 :]
        else ""
    )
    blocks = [Para(f"{place}{field.prompt}", "bold")]
    if field.id not in EXPLANATION or not (runs := now.course.runs[-MOST_LISTED_RUNS:]):
        return Face("", blocks)
    rows = [[str(now.course.number(run)), set_up(now.course, run), headline(run)] for run in runs]
    return Face("", blocks, _latest_figure(now), [Table(["run", "settings", "result"], rows)], is_wide=True)


def picking(now: CurrentStep, field: WritingField) -> Face:
    chosen = now.course.text(field.key)
    miss = [Para(f"Not “{chosen}”. Think again.", "wrong")] if chosen and field in now.open_fields else []
    return Face(field.label, [Para(field.prompt, "bold"), *miss])


def comparing(now: CurrentStep, field: WritingField) -> Face:
    submitted = now.course.submitted(field.key)
    blocks: list[Block] = [Para(field.prompt, "dim"), Quote(submitted.given if submitted else "")]
    if now.has_model(field):
        blocks += [
            Para(f"A model answer: {field.answer}"),
            Para("The lab cannot mark prose, so you judge. Which points did yours make?", "bold"),
        ]
    elif field.points:
        blocks.append(Para("Submitted. The model answer comes when your work is returned.", "dim"))
    return Face(field.label, blocks, _latest_figure(now), spare=1, is_wide=True)


def closing(now: CurrentStep, face: Face) -> Face:
    """The same face, as the last of its step."""
    return replace(face, below=[*face.below, Para(f"Step met. {now.step.takeaway}".strip(), "good")])


def done(lab: Lab) -> Face:
    now = lab.now
    if not now.runs:
        return Face("", [Para(now.step.task, "dim")], givens_figure(now))
    return Face("", [Para(now.step.task, "dim"), *_result(lab, now.runs[-1])], _latest_figure(now))
