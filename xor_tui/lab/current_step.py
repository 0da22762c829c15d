"""Where the student stands: all that follows from the log and the current step."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

from xor_tui.errors import Refusal
from xor_tui.experiments.guesses import Guessable
from xor_tui.experiments.kinds import Experiment
from xor_tui.experiments.run import Run
from xor_tui.lab.bench import Bench
from xor_tui.lab.compare import Change, setting_changes
from xor_tui.lab.course import Course
from xor_tui.lab.hold import HoldOf
from xor_tui.lab.questions import OpenQuestion, before_running, open_question
from xor_tui.lab.workspace import Workspace
from xor_tui.lessons.goals import GoalState, RunGoal, WritingField
from xor_tui.lessons.knobs import Control, Knob
from xor_tui.lessons.loader import BENCH
from xor_tui.lessons.options import choose
from xor_tui.lessons.schema import Lesson, Step
from xor_tui.log.journal import Journal

BASELINE = "baseline"
WORKSPACES: frozendict[str, type[Workspace]] = frozendict({BENCH: Bench})


class CurrentStep:
    def __init__(
        self, journal: Journal, lesson: Lesson, step: Step, hold: HoldOf, holds_answers: Callable[[], bool]
    ) -> None:
        self.revision, self._hold, self._holds_answers = journal.revision, hold, holds_answers
        self.journal, self.lesson, self.step = journal, lesson, step
        self.course = Course(journal.log, lesson)
        self.workspace = WORKSPACES.get(lesson.id, Workspace)(journal, self.course, step)
        self.draft_key = self.course.draft_key(step)
        self.step_number = [each.id for each in lesson.steps].index(step.id) + 1

    @cached_property
    def _experiment_or_problem(self) -> Experiment | str:
        try:
            return self.workspace.experiment()
        except Refusal as refusal:
            return str(refusal)

    @property
    def experiment(self) -> Experiment | None:
        found = self._experiment_or_problem
        return None if isinstance(found, str) else found

    @property
    def problem(self) -> str:
        """Why there is no experiment."""
        found = self._experiment_or_problem
        return found if isinstance(found, str) else ""

    @property
    def chosen_baseline(self) -> Run | None:
        chosen = self.journal.get(self.course.key(BASELINE))
        return next((run for run in self.course.runs if run.id == chosen), None) if chosen else None

    @property
    def _wants_none(self) -> bool:
        return self.journal.get(self.course.key(BASELINE)) == "none"

    @cached_property
    def baseline(self) -> Run | None:
        if self._wants_none:
            return None
        return self.chosen_baseline or self.workspace.usual_baseline()

    @cached_property
    def changes(self) -> list[Change]:
        """What differs from the baseline or, until it has been run, from the reference."""
        if self.baseline:
            return self.course.changes(self.baseline, self.workspace.settings, self.experiment)
        if self.lesson.baseline == "reference" and not self._wants_none:
            return setting_changes(self.lesson, self.lesson.reference(self.step), self.workspace.settings)
        return []

    @cached_property
    def baseline_control(self) -> Control:
        chosen, number = self.chosen_baseline, self.course.number
        choices = (self.lesson.baseline, *(f"run {number(run)}" for run in self.course.runs), "none")
        knob = Knob(
            "Compare with",
            choices[0],
            "choice",
            choices,
            help="The baseline: the recorded run that the next run is compared with.",
        )
        return Control(
            BASELINE, knob, "none" if self._wants_none else f"run {number(chosen)}" if chosen else choices[0]
        )

    def baseline_named(self, typed: str) -> str:
        """What to store for "run 3", "3", "none" or the lesson's own choice."""
        choices = self.baseline_control.knob.values
        choice = choose(
            f"run {typed.strip()}" if typed.strip().isdecimal() else typed, choices, "The baseline"
        )
        place = choices.index(choice)
        return "" if not place else choice if choice == "none" else self.course.runs[place - 1].id

    @cached_property
    def controls(self) -> list[Control]:
        was = {change.name: change.before for change in self.changes}
        entry = self.workspace.entry_of
        marked = [
            replace(control, was=was.get(entry(control.name), "")) for control in self.workspace.controls()
        ]
        has_choice = self.lesson.prediction == "written" and not self.step.live and len(self.course.runs) > 1
        return [*marked, self.baseline_control] if has_choice or self.chosen_baseline else marked

    @cached_property
    def leading(self) -> list[Control]:
        """The settings that this part of the step is about, and any other that is in its way."""
        last = (goal for goal in reversed(self.step.goals) if isinstance(goal, RunGoal))
        goal, settings = self.run_goal or next(last, None), self.workspace.settings
        if self.step.lead:
            names = set(self.step.lead)
        elif goal and goal.differs_only_in is not None:
            reference = self.lesson.reference(self.step)
            names = {
                *goal.differs_only_in,
                *(name for name in reference if settings[name] != reference[name]),
            }
        elif goal and goal.settings and not (goal.facts or goal.accuracy_at_least or goal.accuracy_below):
            names = set(goal.settings)
        elif self.workspace.is_bench:
            return self.controls
        else:
            names = set(settings)
        return [each for each in self.controls if each.name in names]

    @cached_property
    def runs(self) -> list[Run]:
        return self.course.runs_in(self.step)

    @cached_property
    def unmet(self) -> list[GoalState]:
        return [state for state in self.course.goals(self.step) if not state.is_met]

    @property
    def run_goal(self) -> RunGoal | None:
        """The next that asks for a run."""
        return next((state.goal for state in self.unmet if isinstance(state.goal, RunGoal)), None)

    @property
    def lacking(self) -> list[Control]:
        """The settings to change before a run is worth making."""
        goal = self.run_goal
        names = goal.lacks(self.workspace.settings, self.course.work(self.step)) if goal else []
        return [each for each in self.controls if each.name in names]

    def advanced_by(self, run: Run) -> GoalState | None:
        """The unmet goal that a run would count for, if it were recorded."""
        work = self.course.work(self.step)
        for state in self.unmet:
            is_new = all(each.experiment != run.experiment for each in state.runs)
            if isinstance(state.goal, RunGoal) and is_new and not state.goal.why_not(run, work):
                return state
        return None

    @cached_property
    def guessables(self) -> list[Guessable]:
        return self.workspace.guessables(self.experiment) if self.experiment else []

    @property
    def prediction_due(self) -> bool:
        """Once for each goal, not for each try, and never on top of a choice that asked the same."""
        if self.lesson.prediction != "written" or self.step.live:
            return False
        if self.workspace.is_bench or not self.runs:
            return not any(claim.when == "before" for claim in self.step.claims)
        met = [state for state in self.course.goals(self.step) if state.is_met]
        return bool(self.run_goal) and any(self.runs[-1] in state.runs for state in met)

    @property
    def question(self) -> OpenQuestion | None:
        return open_question(self.course, self.step, self._hold)

    @property
    def choice_due(self) -> OpenQuestion | None:
        return before_running(self.course, self.step, self._hold)

    @property
    def guess_due(self) -> Guessable | None:
        """The first guess that an unmet goal asks for, and that has not been typed."""
        blank = (each for each in self.guessables if each.fact not in self.guesses)
        return next(
            (each for each in blank if any(state.goal.wants_guess(each) for state in self.unmet)), None
        )

    @property
    def follows(self) -> bool:
        """Whether the picture and the table follow the knobs."""
        return self.workspace.is_bench or bool(self.step.live and self.experiment and not self.choice_due)

    def typed_key(self, asked: str) -> str:
        """Where an answer is kept until it is given."""
        return self.course.key("steps", self.step.id, "typed", asked)

    def guess_key(self, fact: str) -> str:
        return self.course.key("steps", self.step.id, "guesses", fact)

    @cached_property
    def guesses(self) -> dict[str, str]:
        """As typed."""
        typed = {each.fact: self.journal.get(self.guess_key(each.fact)) for each in self.guessables}
        return {fact: text for fact, text in typed.items() if text.strip()}

    @property
    def fields(self) -> list[WritingField]:
        """The four fields of the explanation come once a lesson, not under each step's own questions."""
        own, is_last = self.course.questions(self.step), self.step_number == len(self.lesson.steps)
        is_here = self.step.asks_explanation or (is_last and not self.lesson.asks_explanation)
        return [*own, *self.course.explanation] if is_here or not own else own

    @property
    def open_fields(self) -> list[WritingField]:
        """Those that have not been submitted, or are wrongly chosen."""

        def is_open(field: WritingField) -> bool:
            if not field.choices:
                return not self.course.submitted(field.key)
            chosen = self.course.text(field.key)
            return not chosen or bool(field.answer and chosen != field.answer)

        return list(filter(is_open, self.fields))

    def has_model(self, field: WritingField) -> bool:
        """Whether its model answer may be shown, once the student's own is in."""
        return bool(field.points) and not field.choices and not self._holds_answers()

    @property
    def to_compare(self) -> list[WritingField]:
        """Only once a goal's last field is in, since one model answer can give away the next."""
        met = [state.goal for state in self.course.goals(self.step) if state.is_met]
        return [
            field
            for field in self.fields
            if any(goal.wants_text(field.id) for goal in met)
            and self.course.submitted(field.key)
            and self.course.ticks(field.key) is None
            and self.has_model(field)
        ]
