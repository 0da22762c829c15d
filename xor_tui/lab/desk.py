"""The student's work, and every action on it. `Lab` adds what comes next."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from xor_tui.errors import Refusal
from xor_tui.experiments.guesses import MOST_CHARACTERS, BadGuess
from xor_tui.experiments.kind import Subject
from xor_tui.experiments.kinds import Experiment, Outcome
from xor_tui.experiments.run import Plan, Run
from xor_tui.experiments.values import Vector
from xor_tui.lab.course import ARRIVED, Course, own_variant
from xor_tui.lab.current_step import BASELINE, CurrentStep
from xor_tui.lab.hold import Hold, HoldOf, never_held
from xor_tui.lab.library import lesson_files
from xor_tui.lab.questions import Judging, Solving
from xor_tui.lessons.answer import Answer, AnswerKind
from xor_tui.lessons.goals import Deed
from xor_tui.lessons.knobs import Control
from xor_tui.lessons.loader import BENCH, BUILT_IN, FIRST, TEACHING_ORDER, built_in
from xor_tui.lessons.schema import Lesson, Step
from xor_tui.log.draft import Draft
from xor_tui.log.format import SEED, Log, new_id, now
from xor_tui.log.journal import Journal
from xor_tui.log.record import MARKED
from xor_tui.model.training.recipe import OWN_MACHINE, SHARED_SERVER
lazy from xor_tui.experiments.training_session import TrainingSession
lazy from xor_tui.lab.assigned import Assigned, shown_time
lazy from xor_tui.lab.returned import Returned, returned_to
lazy from xor_tui.lab.saving import Saving


class NeedsPrediction(Refusal):
    pass


class Desk:
    def __init__(
        self,
        journal: Journal,
        lesson: Lesson | None = None,
        *,
        is_seat: bool = False,
        seed: str = "",
        lessons: Sequence[Lesson] = (),
    ) -> None:
        """A seat on a shared account reads and writes no file but its log, and gets smaller jobs.

        `lessons` are a class's own, and `seed` replaces the log's id as the source of cases and variants.
        """
        if seed and journal.get(SEED) != seed:
            journal.put({SEED: seed})
        self.assignments: Callable[[], Sequence[Assigned]] = tuple  # a seat's, as they stand now
        self.hold: HoldOf = never_held
        given = {each.id: each for each in (*lessons, lesson) if each and each.id not in BUILT_IN}
        self.masters = ({} if is_seat else lesson_files(journal.log)) | given
        self.journal, self.is_seat = journal, is_seat
        self.allowance = SHARED_SERVER if is_seat else OWN_MACHINE
        self.training: TrainingSession | None = None
        self._undo: deque[Subject] = deque(maxlen=200)
        self._now: CurrentStep | None = None
        lesson = lesson or self.lesson_named(journal.get("lesson")) or built_in(FIRST)
        self.lesson = own_variant(journal.log, lesson)
        # This process stays on its own step, whatever another does to the log.
        self._step = Course(journal.log, self.lesson).step
        self._shown = ""
        self._resume()

    @property
    def saving(self) -> Saving:
        return self.journal

    @property
    def log(self) -> Log:
        """To read."""
        return self.journal.log

    @property
    def log_path(self) -> Path | None:
        return self.journal.store.path if self.journal.store else None

    @property
    def returned(self) -> list[Returned]:
        return returned_to(self.journal)

    def course_of(self, lesson: Lesson) -> Course:
        return Course(self.log, lesson)

    def remembered(self, key: str) -> str:
        return self.journal.get(key)

    def remember(self, key: str, value: str) -> None:
        """What is no part of the student's work yet: a half-typed answer, or a preference."""
        self.journal.put({key: value})

    def lesson_named(self, name: str) -> Lesson | None:
        return built_in(name) if name in BUILT_IN else (self.journal.log.lessons | self.masters).get(name)

    def lessons(self) -> list[Lesson]:
        own = self.journal.log.lessons | self.masters
        every = [*map(built_in, TEACHING_ORDER), *own.values(), built_in(BENCH)]
        assigned = [name for each in self.assignments() for name in each.lessons]
        return sorted(every, key=lambda each: [*assigned, each.id].index(each.id))

    def opens_at(self, lesson: Lesson) -> datetime | None:
        """Of a lesson that is assigned, but by no assignment that is open yet."""
        own = [each for each in self.assignments() if lesson.id in each.lessons]
        if any(each.is_open for each in own):
            return None
        return min((each.opens for each in own if each.opens), default=None)

    @property
    def now(self) -> CurrentStep:
        """Everything that follows from the log, worked out once per change."""
        current = self._now
        if not current or current.revision != self.journal.revision or current.step is not self._step:
            current = self._now = CurrentStep(
                self.journal, self.lesson, self._step, self._held, self._holds_answers
            )
        return current

    def _held(self, key: str) -> Hold:
        return self.hold(key)  # a class may set its hook after the step has been worked out

    def _holds_answers(self) -> bool:
        return any(each.holds_answers and self.lesson.id in each.lessons for each in self.assignments())

    @property
    def shown(self) -> Run | None:
        """The run whose result is in view; None while the worksheet is."""
        return self.now.course.find(self._shown)

    def show(self, run: Run | None) -> None:
        self._shown = run.id if run else ""

    def baseline_of(self, run: Run | None) -> Run | None:
        """What a run is shown against: the chosen baseline, else the one it was recorded with."""
        now = self.now
        baseline = (now.chosen_baseline or now.course.find(run.baseline)) if run else now.baseline
        return None if baseline is run else baseline

    def _resume(self) -> None:
        runs = self.now.course.runs_in(self._step)
        is_current = runs and runs[-1].experiment == self.now.experiment and not self.now.guesses
        self.show(runs[-1] if is_current and not self.now.workspace.is_bench else None)

    def _touch(self) -> None:
        """Before any change: the log holds the student's place, and the lesson unless it is built in."""
        if self.lesson.id not in BUILT_IN:
            self.journal.keep(self.lesson.for_a_log())
        place = {"lesson": self.lesson.id, self.now.course.key("step"): self._step.id}
        if any(self.journal.get(key) != value for key, value in place.items()):
            self.journal.put(place | {self.now.course.key(ARRIVED): now()})

    def _put(self, values: dict[str, str]) -> None:
        self._touch()
        self.journal.put(values)

    def _keep_mark(self) -> None:
        """The log's copy of a lesson cannot mark answers, so the log notes what the full one found."""
        if self.lesson.id not in BUILT_IN and not self.lesson.is_copy:
            course = self.now.course
            for key, credit in course.credit(self._step, MARKED).items():
                if self.journal.get(key) != (value := credit if course.is_met(self._step) else ""):
                    self.journal.put({key: value})

    def _stop_training(self) -> None:
        if self.training:
            self.training.pause()
        self.training = None

    # Lessons and steps

    def open_lesson(self, lesson: Lesson) -> None:
        if opens := self.opens_at(lesson):
            raise Refusal(f'"{lesson.title}" opens on {shown_time(opens)}.')
        self.lesson = own_variant(self.journal.log, lesson)
        self.go_to(Course(self.journal.log, self.lesson).step)

    def go_to(self, step: Step) -> None:
        self._stop_training()
        self._step = step
        if self.journal.get(self.now.course.key("step")) != step.id:
            self.now.workspace.begin()
        self._touch()
        self._resume()

    def reset_step(self) -> None:
        """A new attempt, from the reference. Runs and texts are kept."""
        course = self.now.course
        self._put({course.key("steps", self._step.id, "attempt"): str(course.attempt(self._step) + 1)})
        self.load_reference()
        self.now.workspace.begin()

    def note(self, deed: Deed) -> None:
        course = self.now.course
        if not course.work(self._step).has_done(deed):
            self._put({course.deed_key(self._step, deed): str(course.attempt(self._step))})
            self.answer("deed", deed)

    # Settings

    @contextmanager
    def changing(self, *, keep_training: bool = False) -> Iterator[None]:
        """Around any change of settings: the old result leaves the table, and the bench can undo it."""
        self._touch()
        before = self.now.workspace.snapshot()
        yield
        if not keep_training:
            self._stop_training()
        self.show(None)
        if before and before != self.now.workspace.snapshot():
            self._undo.append(before)

    def control(self, name: str) -> Control:
        controls = list(
            {each.name: each for each in (*self.now.controls, self.now.baseline_control)}.values()
        )
        for control in controls:
            if name.casefold() in (control.name, control.knob.label.casefold()):
                return control
        raise Refusal(
            f"There is no such setting here. Use one of: {', '.join(each.name for each in controls)}."
        )

    def set(self, name: str, typed: str) -> None:
        control = self.control(name)
        if control.name == BASELINE:
            self._put({self.now.course.key(BASELINE): self.now.baseline_named(typed)})
        elif control.name in self.now.workspace.selectors:
            self._touch()
            self.now.workspace.set(control, typed)
        else:
            with self.changing():
                self.now.workspace.set(control, typed)

    def nudge(self, name: str, direction: int) -> None:
        control = self.control(name)
        if (value := control.knob.moved(control.value, direction)) != control.value:
            self.set(name, value)

    def load_reference(self) -> None:
        with self.changing():
            self.now.workspace.load_reference()

    def restore(self, run: Run, *, keep_training: bool = False) -> None:
        with self.changing(keep_training=keep_training):
            self.now.workspace.restore(run)

    def undo(self) -> None:
        if not (self._undo and self.now.workspace.snapshot()):
            raise Refusal("There is nothing to undo.")
        self._stop_training()
        self.show(None)
        self.now.workspace.take(self._undo.pop())

    # Writing and running

    def text(self, key: str) -> str:
        return self.journal.text(key)

    def draft(self, key: str) -> Draft:
        return Draft(self.journal, key, self.write)

    def write(self, key: str, text: str, was: str | None = None) -> None:
        if self.journal.get("lesson") != self.lesson.id or not self.journal.text(key):
            self._touch()
        self.journal.write(key, text, was)
        self._keep_mark()

    def submit(self, key: str, text: str) -> None:
        """Hand in a written answer, or the choice for a field that has choices."""
        with self.journal.together():
            self.write(key, text)
            self.answer("written", key, text)

    def answer(
        self,
        kind: AnswerKind,
        asked: str = "",
        given: str = "",
        *,
        case: tuple[str, str] = ("", ""),
        sitting: int = 0,
        round: int = 1,
        seen: bool = False,
    ) -> None:
        """Record an answer in this step, or in a sitting of the check-out. `case` is its kind and seed."""
        self._touch()
        place = ("", sitting) if sitting else (self._step.id, self.now.course.attempt(self._step))
        given = given.encode("utf-8", "replace").decode()
        self.journal.add_answer(
            Answer(new_id(), now(), self.lesson.id, *place, kind, asked, given, *case, round, seen)
        )
        self._keep_mark()

    def hear_verdict(self, question: Judging) -> None:
        """The student has now been shown how their choice did, so it can no longer be changed."""
        self.answer("verdict", question.claim.id)

    def answer_case(self, question: Solving, typed: str) -> None:
        case = question.kind, question.seed
        if question.review:
            given = typed.encode("utf-8", "replace").decode()
            self.journal.add_answer(
                Answer(new_id(), now(), question.review, "", 1, "review", question.asked, given, *case)
            )
        else:
            kind: AnswerKind = "check-out" if question.sitting else "case"
            self.answer(kind, question.asked, typed, case=case, sitting=question.sitting)

    def guess(self, fact: str, typed: str) -> None:
        if len(typed) > MOST_CHARACTERS:
            raise BadGuess(fact, f"it holds at most {MOST_CHARACTERS:,} characters. That was not added.")
        self._put({self.now.guess_key(fact): typed})
        self.show(None)

    def prepare(self, experiment: Experiment | None = None) -> Plan:
        """The run about to be made, with the prediction as it stands now."""
        current, typed = self.now, self.now.guesses
        experiment = experiment or current.workspace.experiment()
        if current.choice_due:
            raise Refusal("Answer this step's question first. The result would give it away.")
        if asked := current.guess_due:
            raise BadGuess(asked.fact, "type it first. The result would give it away.")
        if current.prediction_due and not self.text(current.draft_key).strip():
            raise NeedsPrediction("Write your prediction and your reason first, then run.")
        guesses = {
            each.fact: each.accept(typed[each.fact]) for each in current.guessables if each.fact in typed
        }
        return self.new_run(
            self.journal.text(current.draft_key), experiment, current.workspace.settings, guesses
        )

    def new_run(
        self, prediction: str, experiment: Experiment, settings: dict[str, str], guesses: dict[str, Vector]
    ) -> Plan:
        self.journal.check_room()
        course, baseline = self.now.course, self.now.baseline
        place = self.lesson.id, self._step.id, course.attempt(self._step)
        return Plan(
            new_id(),
            now(),
            *place,
            prediction,
            experiment,
            settings,
            guesses,
            baseline.id if baseline else "",
        )

    def add(self, plan: Plan, outcome: Outcome) -> Run:
        """Record a run that was not predicted in the form, and leave the form as it is."""
        self._touch()
        run = plan.giving(outcome)
        self.journal.add(run)
        self._keep_mark()
        return run

    def record(self, plan: Plan, outcome: Outcome) -> Run:
        """Record a run, and take its prediction and guesses out of the form."""
        current = self.now
        with self.journal.together():
            run = self.add(plan, outcome)
            if (run.lesson, run.step) == (self.lesson.id, self._step.id):
                # Whatever was typed while a slow run was under way stays in the form.
                self.journal.write(
                    current.draft_key, self.journal.text(current.draft_key).removeprefix(run.prediction)
                )
                self.journal.put({current.guess_key(fact): "" for fact in run.guesses})
                self.show(run if current.workspace.is_bench or run.experiment == current.experiment else None)
        return run

    # History

    def clear(self) -> None:
        """Hide this lesson's runs. They stay in the log, so it can be undone and no merge undoes it."""
        course = self.now.course
        if not course.runs:
            raise Refusal("There are no runs to clear.")
        self._put({course.key("cleared", f"{now()} {new_id()[:4]}"): " ".join(run.id for run in course.runs)})
        self.show(None)

    def undo_clear(self) -> None:
        if not self.now.course.clearings:
            raise Refusal("Nothing has been cleared.")
        self._put({list(self.now.course.clearings)[-1]: ""})

    # Training

    def begin_training(self) -> TrainingSession:
        """Its prediction is the one that stands now. The bench asks for none."""
        workspace = self.now.workspace
        experiment = workspace.training()
        plan = (
            self.new_run(self.text(self.now.draft_key), experiment, {}, {})
            if workspace.is_bench
            else self.prepare()
        )
        session = TrainingSession(self.lesson.id, experiment, plan, self.allowance)
        self._stop_training()
        self.show(None)
        if before := workspace.snapshot():
            self._undo.append(before)
        self.training = session
        return session

    def adopt(self, finished: TrainingSession) -> bool:
        """Put training that was done aside on the bench, as if done there, unless it left no network."""
        if not ((run := finished.as_run()) and run.subject):
            return False
        self.restore(run)
        self.training = finished
        return True

    @property
    def has_unfinished_training(self) -> bool:
        """Whether leaving now would lose epochs. A replay of a recorded run has none to lose."""
        session = self.training
        return bool(session and not session.finished and (session.plan or self.now.workspace.is_bench))

    def training_rested(self, session: TrainingSession) -> Run | None:
        """On a pause or the end: the bench takes the weights, and a finished training is recorded once."""
        if session is not self.training or not session.outcome:
            return None
        if subject := session.experiment.subject(session.outcome):
            self._touch()
            self.now.workspace.take(subject)
        if session.finished and session.plan:
            plan, session.plan = session.plan, None
            return self.record(plan, session.outcome)
        return None
