"""One lesson as a log records it: where its texts and state are kept, and which goals they meet."""

from collections.abc import Sequence
from dataclasses import replace

from xor_tui.experiments.run import Run
from xor_tui.lessons.answer import Answer
from xor_tui.lessons.claims import Claim
from xor_tui.lessons.goals import Deed, GoalState, Work, WritingField
from xor_tui.lessons.schema import EXPLANATION, Lesson, ModelAnswer, Step

# Two records of a step having been met, for when that cannot be worked out again.
EARLIER = "met"  # under the goals of an earlier release
MARKED = "marked"  # while the lesson's file was at hand; it counts only while that is not


class LessonRecord:
    """It only reads."""

    def __init__(
        self,
        lesson: Lesson,
        runs: list[Run],
        texts: dict[str, str],
        state: dict[str, str],
        answers: Sequence[Answer] = (),
    ) -> None:
        self.lesson, self._texts, self._state = lesson, texts, state
        self.every_run = [run for run in runs if run.lesson == lesson.id]
        self.answers = [each for each in answers if each.lesson == lesson.id]
        prefix = self.key("cleared/")
        self.clearings = {key: ids for key, ids in state.items() if ids and key.startswith(prefix)}
        cleared = set(" ".join(self.clearings.values()).split())
        self.runs = [run for run in self.every_run if run.id not in cleared] if cleared else self.every_run
        self._goals: dict[str, list[GoalState]] = {}
        self._on_credit: set[str] = set()

    def key(self, *parts: str) -> str:
        return "/".join((self.lesson.id, *parts))

    def text(self, key: str) -> str:
        return self._texts.get(key, "")

    def submitted(self, key: str) -> Answer | None:
        """The first text that was submitted for a field, in any attempt. It is the one that is marked."""
        return next((each for each in self.answers if each.kind == "written" and each.asked == key), None)

    def ticks(self, key: str) -> tuple[bool, ...] | None:
        """Which of the model answer's points the student found in their own. None until they look."""
        given = [each.given for each in self.answers if each.kind == "compared" and each.asked == key]
        return tuple(mark == "1" for mark in given[-1]) if given else None

    def second_thought_key(self, key: str) -> str:
        return f"{key}/second-thought"

    def attempt(self, step: Step) -> int:
        text = self._state.get(self.key("steps", step.id, "attempt"), "")
        return int(text) if text.isdecimal() and len(text) < 9 else 1

    def runs_in(self, step: Step) -> list[Run]:
        attempt = self.attempt(step)
        return [run for run in self.runs if run.step == step.id and run.attempt == attempt]

    def answers_in(self, step: Step) -> list[Answer]:
        attempt = self.attempt(step)
        return [each for each in self.answers if each.step == step.id and each.attempt == attempt]

    def claim_key(self, step: Step, claim: Claim) -> str:
        return self.key(step.id, claim.id)

    def draft_key(self, step: Step) -> str:
        return self.key("steps", step.id, "prediction")

    def deed_key(self, step: Step, deed: Deed) -> str:
        return self.key("steps", step.id, deed)

    def has_done(self, step: Step, deed: Deed) -> bool:
        """In any attempt."""
        return bool(self._state.get(self.deed_key(step, deed)))

    def questions(self, step: Step) -> list[WritingField]:
        prefix = self.key("steps", step.id, "answers")
        return [
            WritingField(
                each.id, f"{prefix}/{each.id}", each.label, each.text, each.choices, each.answer, each.points
            )
            for each in step.questions
        ]

    @property
    def explanation(self) -> list[WritingField]:
        models = {name: self.lesson.explanation.get(name, ModelAnswer()) for name in EXPLANATION}
        return [
            WritingField(
                name, self.key("explanation", name), *EXPLANATION[name], (), each.answer, each.points
            )
            for name, each in models.items()
        ]

    def work(self, step: Step) -> Work:
        return Work(
            self.lesson.knobs,
            self.lesson.reference(step),
            self.runs_in(step),
            [*self.questions(step), *self.explanation],
            self.text,
            lambda deed: self._state.get(self.deed_key(step, deed)) == str(self.attempt(step)),
            self.answers_in(step),
            self.submitted,
        )

    def goals(self, step: Step) -> list[GoalState]:
        if step.id not in self._goals:
            work = self.work(step)
            states = [goal.state(work) for goal in step.demands]
            runs = self.credited(step, EARLIER)
            if runs is None and self.lesson.is_copy:
                runs = self.credited(step, MARKED)
            if runs is not None and not all(each.is_met for each in states):
                self._on_credit.add(step.id)
                states = [
                    each if each.is_met else replace(each, is_met=True, runs=runs, remark="")
                    for each in states
                ]
            self._goals[step.id] = states
        return self._goals[step.id]

    def is_met(self, step: Step) -> bool:
        states = self.goals(step)
        return bool(states) and all(state.is_met for state in states)

    def is_credited(self, step: Step) -> bool:
        """Whether it is met only by the log's word."""
        return self.is_met(step) and step.id in self._on_credit

    def credit(self, step: Step, name: str) -> dict[str, str]:
        """The state that keeps a met step met, whatever its goals become."""
        runs = dict.fromkeys(run.id for state in self.goals(step) for run in state.runs)
        return {self.key("steps", step.id, name): " ".join([str(self.attempt(step)), *runs])}

    def credited(self, step: Step, name: str) -> tuple[Run, ...] | None:
        """The runs behind a step's credit. Starting the step again, or clearing those runs, ends it."""
        attempt, *ids = self._state.get(self.key("steps", step.id, name), "").split() or [""]
        if attempt != str(self.attempt(step)):
            return None
        runs = tuple(run for run in self.runs if run.id in ids)
        return runs if len(runs) >= len(ids) else None
