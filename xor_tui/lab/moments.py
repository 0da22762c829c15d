"""What comes next. A step is a short run of moments, each with one thing to do.

They follow from a step's goals, claims and questions, so a lesson's author writes no flow.
"""

from dataclasses import dataclass

from xor_tui.experiments.guesses import Guessable
from xor_tui.lab.current_step import CurrentStep
from xor_tui.lab.questions import Choosing, Filling, Judging, OpenQuestion, Solving
from xor_tui.lessons.claims import Choice, Claim, FillInProof
from xor_tui.lessons.goals import DeedGoal, WritingField

SHORT_TEXT = 430  # characters that the smallest window has room for, beside a picture


@dataclass(frozen=True)
class Home:
    pass


@dataclass(frozen=True)
class Opening:
    """The lesson's introduction."""


@dataclass(frozen=True)
class Meeting:
    """The step's text."""


@dataclass(frozen=True)
class Trying:
    """The settings, to change and then run, or to build with while the picture follows."""


@dataclass(frozen=True)
class Predicting:
    pass


@dataclass(frozen=True)
class Guessing:
    asked: Guessable
    runs_after: bool = True


@dataclass(frozen=True)
class Watching:
    """Training that has not finished."""


@dataclass(frozen=True)
class Seeing:
    """The run in view."""


@dataclass(frozen=True)
class Doing:
    goal: DeedGoal


@dataclass(frozen=True)
class Judged:
    claim: Claim
    choice: Choice


@dataclass(frozen=True)
class Marked:
    question: Solving
    typed: str


@dataclass(frozen=True)
class Concluded:
    proof: FillInProof


@dataclass(frozen=True)
class Unmarkable:
    """A question that only the lesson's file can mark, and the file is not at hand."""


@dataclass(frozen=True)
class Composing:
    field: WritingField


@dataclass(frozen=True)
class Picking:
    field: WritingField


@dataclass(frozen=True)
class Comparing:
    """What the student submitted, beside the model answer if that may be shown."""

    field: WritingField


@dataclass(frozen=True)
class Done:
    pass


@dataclass(frozen=True)
class Recap:
    pass


@dataclass(frozen=True)
class Onward:
    """The ways on from a lesson."""


type Moment = (
    Home
    | Opening
    | Meeting
    | Trying
    | Predicting
    | Guessing
    | Watching
    | Seeing
    | Doing
    | OpenQuestion
    | Judged
    | Marked
    | Concluded
    | Unmarkable
    | Composing
    | Picking
    | Comparing
    | Done
    | Recap
    | Onward
)


def due(now: CurrentStep) -> Moment:
    """What the log says is next. What has just been done may be shown first: `Lab` keeps that."""
    if now.workspace.is_bench:
        return Trying()
    if question := now.choice_due:
        return question
    if now.to_compare:
        return Comparing(now.to_compare[0])
    if question := now.question:
        return Unmarkable() if now.lesson.is_copy and isinstance(question, Judging | Filling) else question
    if not now.unmet:
        return Done() if now.step.demands or now.runs else Trying()
    goal = now.unmet[0].goal
    if isinstance(goal, DeedGoal) and (goal.what == "revealed" or now.course.runs):
        return Doing(goal)
    if goal.command == "explain":
        field = next((each for each in now.open_fields if goal.wants_text(each.id)), None)
        return for_field(now, field) if field else Unmarkable()
    return Predicting() if now.prediction_due and not now.leading else Trying()


def for_field(now: CurrentStep, field: WritingField) -> Moment:
    if field.choices:
        return Picking(field)
    return Comparing(field) if now.course.submitted(field.key) else Composing(field)


def opens_with_text(now: CurrentStep) -> bool:
    """Whether a step that has not been begun needs a moment for its text alone."""
    if now.workspace.is_bench or now.runs or now.course.answers_in(now.step) or now.course.is_met(now.step):
        return False
    return not has_room_for_text(now, due(now))


def has_room_for_text(now: CurrentStep, first: Moment) -> bool:
    """Whether the step's text can stand above the first thing that it asks for."""
    words = [now.step.text]
    if isinstance(first, Choosing):
        words += [first.claim.text, *(each.text for each in first.claim.options)]
    elif now.step.live or not isinstance(first, Trying | Predicting):
        return False
    return sum(map(len, words)) <= SHORT_TEXT


def case_in(moment: Moment) -> Solving | None:
    question = moment.question if isinstance(moment, Marked) else moment
    return question if isinstance(question, Solving) else None


def is_in_step(moment: Moment) -> bool:
    """And not about the whole lesson, or the course."""
    if question := case_in(moment):
        return not (question.sitting or question.review)
    return not isinstance(moment, Home | Opening | Recap | Onward)


def closes_step(now: CurrentStep, moment: Moment) -> bool:
    """The last thing to read says that the step is met, so that no key is spent on hearing it."""
    if isinstance(moment, Comparing):
        return now.course.is_met(now.step) and now.to_compare == [moment.field]
    is_last = isinstance(moment, Seeing | Judged | Marked | Concluded | Done) and is_in_step(moment)
    return is_last and isinstance(due(now), Done)
