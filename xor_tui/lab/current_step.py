"""Where the student stands: all that follows from the log and the current step."""

from dataclasses import replace
from functools import cached_property

from xor_tui.errors import Refusal
from xor_tui.experiments.guesses import Guessable
from xor_tui.experiments.kinds import Experiment
from xor_tui.experiments.run import Run
from xor_tui.lab.bench import Bench
from xor_tui.lab.compare import Change, setting_changes
from xor_tui.lab.course import Course
from xor_tui.lab.hold import HoldOf, never_held
from xor_tui.lab.questions import OpenQuestion, before_running, open_question
from xor_tui.lab.workspace import Workspace
from xor_tui.lessons.goals import WritingField
from xor_tui.lessons.knobs import Control, Knob
from xor_tui.lessons.loader import BENCH
from xor_tui.lessons.options import choose
from xor_tui.lessons.schema import Lesson, Step
from xor_tui.log.journal import Journal

BASELINE = "baseline"
WORKSPACES: frozendict[str, type[Workspace]] = frozendict({BENCH: Bench})


class CurrentStep:
    def __init__(self, journal: Journal, lesson: Lesson, step: Step, hold: HoldOf = never_held) -> None:
        self.revision, self._hold = journal.revision, hold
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
        is_compared = self.chosen_baseline or (self.needs_prediction and not self.step.live)
        return [*marked, self.baseline_control] if is_compared or not marked else marked

    @cached_property
    def guessables(self) -> list[Guessable]:
        return self.workspace.guessables(self.experiment) if self.experiment else []

    @property
    def needs_prediction(self) -> bool:
        return self.lesson.prediction == "written"

    @property
    def question(self) -> OpenQuestion | None:
        return open_question(self.course, self.step, self._hold)

    @property
    def choice_due(self) -> OpenQuestion | None:
        return before_running(self.course, self.step, self._hold)

    @property
    def guess_due(self) -> Guessable | None:
        """The first guess that an unmet goal asks for, and that has not been typed."""
        unmet = [state.goal for state in self.course.goals(self.step) if not state.is_met]
        lacking = (each for each in self.guessables if each.fact not in self.guesses)
        return next((each for each in lacking if any(goal.wants_guess(each) for goal in unmet)), None)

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
    def field_due(self) -> WritingField:
        """The first that is empty or wrongly chosen, a required one before any other."""

        def is_open(field: WritingField) -> bool:
            text = self.course.text(field.key).strip()
            return not text or bool(field.choices and field.answer and text != field.answer)

        return min(self.fields, key=lambda field: (not is_open(field), not self.step.wants_text(field.id)))
