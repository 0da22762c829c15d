"""The lab: the student's desk, and what comes next. Interfaces draw `moment`, and send intents back."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import override

from xor_tui.errors import Refusal
from xor_tui.experiments.kinds import Outcome
from xor_tui.experiments.run import Plan, Run
from xor_tui.lab.course import Course, courses
from xor_tui.lab.desk import Desk
from xor_tui.lab.moments import (
    Comparing,
    Concluded,
    Home,
    Judged,
    Marked,
    Meeting,
    Moment,
    Onward,
    Opening,
    Predicting,
    Recap,
    Seeing,
    Trying,
    Unmarkable,
    Watching,
    closes_step,
    due,
    for_field,
    is_in_step,
    opens_with_text,
)
from xor_tui.lab.questions import Choosing, Filling, Judging, Solving, check_out_case
from xor_tui.lessons.answer import LONGEST_ANSWER, Answer
from xor_tui.lessons.goals import WritingField
from xor_tui.lessons.loader import BENCH, built_in
from xor_tui.lessons.schema import NEXT_TEST, Lesson, Step
from xor_tui.log.format import new_id, now
lazy from xor_tui.lab import review
lazy from xor_tui.lab.summary import last_sitting, sittings


class Lab(Desk):
    _aside: Moment | None = None  # what this window shows ahead of what is due
    _came_from: Moment | None = None  # to return to, after writing that was not due
    _tested = ""  # the lesson whose "Next test" is being tried on the bench

    @property
    def moment(self) -> Moment:
        if self._aside:
            return self._aside
        is_watching = self.has_unfinished_training and not self.now.workspace.is_bench
        return Watching() if is_watching else due(self.now)

    def turn_to(self, moment: Moment | None) -> None:
        """None turns to what is due."""
        self._aside = moment

    def go_on(self, *, may_leave_step: bool = True) -> None:
        """From a moment that asks for nothing."""
        moment = self.moment
        is_last = closes_step(self.now, moment)
        if isinstance(moment, Comparing) and self.now.has_model(moment.field):
            self._keep_ticks(moment.field)
        self._aside = None
        match moment:
            case Marked(question) if question.sitting:
                is_over = sittings(self.now.course)[-1].is_complete
                self._aside = Onward() if is_over else check_out_case(self.now.course)
            case Marked(question) if question.review:
                self._review(question.asked)
            case Opening():
                self._resume()
            case Recap():
                has_one = self.lesson.check_out and not last_sitting(self.now.course)
                self._aside = check_out_case(self.now.course) if has_one else Onward()
            case Comparing() if self._came_from:
                self._aside, self._came_from = self._came_from, None
            case _ if may_leave_step and (is_last or isinstance(moment, Unmarkable)):
                self.next_step(Recap())
            case _:
                self._hear_verdict(has_just_chosen=isinstance(moment, Meeting))

    def look_again(self) -> None:
        """While a question is held."""
        self._hear_verdict(has_just_chosen=True)

    @property
    def way_back(self) -> str:
        """To the experiment, and from there to the step's text."""
        moment = self.moment
        if not (self.now.workspace.has_steps and is_in_step(moment)) or isinstance(moment, Meeting):
            return ""
        is_at_experiment = isinstance(moment, Trying | Predicting | Judging)
        return "the text" if is_at_experiment or self.now.choice_due else "the settings"

    def go_back(self) -> None:
        if self.way_back == "the text":
            self._aside = Meeting()
        else:
            self._aside = Trying()
            self.show(self.now.runs[-1] if self.now.runs and not self.now.follows else None)

    # Steps and lessons

    @override
    def _resume(self) -> None:
        super()._resume()
        self._aside, self._came_from = Meeting() if opens_with_text(self.now) else None, None

    def next_step(self, after_the_last: Moment) -> None:
        if self.now.step_number < len(self.lesson.steps):
            self.go_to(self.lesson.steps[self.now.step_number])
        else:
            self._aside = after_the_last

    @override
    def open_lesson(self, lesson: Lesson) -> None:
        super().open_lesson(lesson)
        self._tested = ""

    def begin(self, lesson: Lesson) -> None:
        """Open it as the course does: a new one starts with review, and then its introduction."""
        self.open_lesson(lesson)
        if lesson.has_goals and not self.now.course.is_begun:
            self._review(lesson.id)

    def revisit(self, lesson: Lesson, step: Step) -> None:
        """From its text, even if it is met."""
        if lesson.id != self.lesson.id:
            self.open_lesson(lesson)
        self.go_to(next(each for each in self.lesson.steps if each.id == step.id))
        self._aside = Meeting()

    @override
    def reset_step(self) -> None:
        super().reset_step()
        self._resume()

    # Experiments

    @override
    @contextmanager
    def changing(self, *, keep_training: bool = False) -> Iterator[None]:
        with super().changing(keep_training=keep_training):
            yield
        if not (self.now.step.live and isinstance(self.moment, Judging)):
            self._aside = Trying()

    @override
    def record(self, plan: Plan, outcome: Outcome) -> Run:
        run = super().record(plan, outcome)
        if self._tested and run.lesson == BENCH:
            self.journal.add_answer(Answer(new_id(), now(), self._tested, "", 1, "deed", NEXT_TEST, run.id))
        if (run.lesson, run.step) == (self.lesson.id, self.now.step.id) and is_in_step(self.moment):
            # A result that leaves more to try stands beside the settings, and a live one has been seen.
            is_news = self.shown and not (self.now.follows or isinstance(due(self.now), Trying))
            self._aside = Seeing() if is_news else None
        return run

    def test_on_bench(self) -> None:
        """Take the lesson's network there. What is then run stands under the student's "Next test"."""
        lesson, runs = self.lesson, self.now.course.runs
        subjects = (each.subject for each in (self.shown, *reversed(runs)) if each)
        given = self.now.experiment.given if self.now.experiment else None
        if not (subject := next(filter(None, subjects), given)):
            raise Refusal("This lesson has no network to take along.")
        self.open_lesson(built_in(BENCH))
        with self.changing():
            self.now.workspace.take(subject)
        self._tested = lesson.id

    # Questions

    def choose(self, question: Choosing, option: str) -> None:
        self.answer("choice", question.claim.id, option, round=question.round, seen=question.seen)
        self._aside = None
        self._hear_verdict(has_just_chosen=True)

    def _hear_verdict(self, *, has_just_chosen: bool) -> None:
        """If one is due. Where the picture follows the settings, the student tries their choice out first."""
        question = self.moment
        is_trying_out = has_just_chosen and self.now.step.live and not self.now.runs
        if isinstance(question, Judging) and not is_trying_out:
            self.hear_verdict(question)
            self._aside = Judged(question.claim, question.choice)

    def fill(self, question: Filling, typed: str) -> None:
        proof, line = question.work.proof, question.line
        line.read(_short(typed))
        self.answer("line", question.work.asked(line), typed.strip())
        self._aside = Concluded(proof) if line is proof.lines[-1] and line.accepts(typed) else None

    def solve(self, question: Solving, typed: str) -> None:
        question.case.form.read(_short(typed))
        self.answer_case(question, typed.strip())
        self._aside = Marked(question, typed)

    def begin_check_out(self) -> None:
        self._aside = check_out_case(self.now.course)

    # Writing

    def hand_in(self, field: WritingField, text: str) -> None:
        """Submit it. A required answer's model comes with its goal; an optional one's comes now."""
        if not text.strip():
            raise Refusal("Write your answer first. A few words will do.")
        self.submit(field.key, text)
        is_optional = not self.now.step.wants_text(field.id)
        if is_optional and self.now.has_model(field):
            self._aside = Comparing(field)
        else:
            self._aside, self._came_from = self._came_from, None

    def ticked(self, field: WritingField) -> list[bool]:
        marks = self.remembered(self.now.typed_key(field.id))
        kept = [mark == "1" for mark in marks] or self.now.course.ticks(field.key) or ()
        return [place < len(kept) and kept[place] for place in range(len(field.points))]

    def tick(self, field: WritingField, point: int) -> None:
        marks = [each != (place == point) for place, each in enumerate(self.ticked(field))]
        self.remember(self.now.typed_key(field.id), _as_digits(marks))

    def _keep_ticks(self, field: WritingField) -> None:
        if tuple(marks := self.ticked(field)) != self.now.course.ticks(field.key):
            self.answer("compared", field.key, _as_digits(marks))

    def write_in(self, field: WritingField) -> None:
        self._came_from = Onward() if self.moment == Onward() else self._came_from
        self._aside = for_field(self.now, field)

    # Review

    @property
    def courses(self) -> list[Course]:
        return courses(self.log, self.masters)

    def begin_review(self) -> None:
        self._review(f"{review.FROM_HOME}{new_id()}")

    def _review(self, occasion: str) -> None:
        if case := next(iter(review.cases_due(self.courses, occasion)), None):
            self._aside = case
        else:
            self.end_review(occasion)

    def end_review(self, occasion: str) -> None:
        self._resume()
        if occasion.startswith(review.FROM_HOME):
            self._aside = Home()
        elif self.lesson.intro:
            self._aside = Opening()


def _short(typed: str) -> str:
    if len(typed) > LONGEST_ANSWER:
        raise Refusal(f"An answer has at most {LONGEST_ANSWER} characters.")
    return typed.strip()


def _as_digits(marks: Sequence[bool]) -> str:
    return "".join("01"[mark] for mark in marks)
