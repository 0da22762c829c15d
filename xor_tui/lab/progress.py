"""One lesson as a log records it: runs, texts and progress. It only reads."""

from dataclasses import dataclass
from functools import cached_property

from xor_tui.experiments.kinds import Experiment
from xor_tui.experiments.run import Run
from xor_tui.lab.compare import Change, experiment_changes, setting_changes
from xor_tui.lessons.goals import why_not
from xor_tui.lessons.loader import BENCH, BUILT_IN
from xor_tui.lessons.schema import EXPLANATION, Deed, DeedGoal, Goal, Lesson, Step, WrittenGoal
from xor_tui.log.format import Log

NAME = "name"


@dataclass(frozen=True)
class Field:
    """Somewhere to write."""

    id: str
    key: str
    label: str
    prompt: str
    choices: tuple[str, ...] = ()
    answer: str = ""


@dataclass(frozen=True)
class GoalState:
    goal: Goal
    is_met: bool
    runs: tuple[Run, ...] = ()  # those that count
    remark: str = ""


class Course:
    def __init__(self, log: Log, lesson: Lesson) -> None:
        self.log, self.lesson = log, lesson
        self.every_run = [run for run in log.runs if run.lesson == lesson.id]
        self.clearings = {
            key: ids for key, ids in log.state.items() if ids and key.startswith(self.key("cleared/"))
        }
        cleared = set(" ".join(self.clearings.values()).split())
        self.runs = [run for run in self.every_run if run.id not in cleared] if cleared else self.every_run
        self._goals: dict[str, list[GoalState]] = {}

    def key(self, *parts: str) -> str:
        return "/".join((self.lesson.id, *parts))

    def _whole(self, key: str) -> int:
        text = self.log.state.get(key, "")
        return int(text) if text.isdecimal() and len(text) < 9 else 1

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {run.id: number for number, run in enumerate(self.every_run, 1)}

    def number(self, run: Run) -> int:
        """Cleared runs keep their numbers, so a text that cites a run stays true."""
        return self._numbers.get(run.id, 0)

    def find(self, run_id: str) -> Run | None:
        return self.every_run[self._numbers[run_id] - 1] if run_id in self._numbers else None

    @property
    def step(self) -> Step:
        wanted = self.log.state.get(self.key("step"))
        return next((step for step in self.lesson.steps if step.id == wanted), self.lesson.steps[0])

    def step_of(self, run: Run) -> Step | None:
        return next((step for step in self.lesson.steps if step.id == run.step), None)

    def attempt(self, step: Step) -> int:
        return self._whole(self.key("steps", step.id, "attempt"))

    def runs_in(self, step: Step) -> list[Run]:
        attempt = self.attempt(step)
        return [run for run in self.runs if run.step == step.id and run.attempt == attempt]

    def draft_key(self, step: Step) -> str:
        return self.key("steps", step.id, "prediction")

    def deed_key(self, step: Step, deed: Deed) -> str:
        return self.key("steps", step.id, deed)

    def has_done(self, step: Step, deed: Deed) -> bool:
        """In any attempt."""
        return bool(self.log.state.get(self.deed_key(step, deed)))

    def questions(self, step: Step) -> list[Field]:
        return [
            Field(
                each.id,
                self.key("steps", step.id, "answers", each.id),
                each.label,
                each.text,
                each.choices,
                each.answer,
            )
            for each in step.questions
        ]

    @property
    def explanation(self) -> list[Field]:
        return [Field(name, self.key("explanation", name), *words) for name, words in EXPLANATION.items()]

    def text(self, key: str) -> str:
        return self.log.texts.get(key, "")

    def other_texts(self) -> dict[str, str]:
        """What was written for steps or questions that the lesson no longer has."""
        steps = self.lesson.steps
        known = {field.key for step in steps for field in self.questions(step)}
        known |= {*map(self.draft_key, steps), *(field.key for field in self.explanation)}
        return {key: text for key, text in self._texts.items() if key not in known}

    @property
    def _texts(self) -> dict[str, str]:
        return {
            key: text for key, text in self.log.texts.items() if key.startswith(self.key("")) and text.strip()
        }

    @property
    def is_begun(self) -> bool:
        return bool(self.every_run or self._texts or self.steps_met)

    def goals(self, step: Step) -> list[GoalState]:
        if step.id not in self._goals:
            self._goals[step.id] = [self._state_of(goal, step) for goal in step.goals]
        return self._goals[step.id]

    def is_met(self, step: Step) -> bool:
        return bool(step.goals) and all(state.is_met for state in self.goals(step))

    @property
    def steps_met(self) -> int:
        return sum(map(self.is_met, self.lesson.steps))

    def _state_of(self, goal: Goal, step: Step) -> GoalState:
        if isinstance(goal, DeedGoal):
            return GoalState(
                goal, self.log.state.get(self.deed_key(step, goal.what)) == str(self.attempt(step))
            )
        if isinstance(goal, WrittenGoal):
            fields = [
                field for field in (*self.questions(step), *self.explanation) if field.id in goal.fields
            ]
            if not all(self.text(field.key).strip() for field in fields):
                return GoalState(goal, False)
            wrong = [
                field.label for field in fields if field.choices and self.text(field.key) != field.answer
            ]
            return GoalState(
                goal, not wrong, remark=f"Think again about {', '.join(wrong)}." if wrong else ""
            )
        reference = self.lesson.reference(step)
        counting: dict[Experiment, Run] = {}
        for run in self.runs_in(step):
            if not why_not(goal, run, self.lesson, reference):
                counting.setdefault(run.experiment, run)
                if len(counting) >= goal.count:
                    return GoalState(goal, True, tuple(counting.values()))
        return GoalState(
            goal,
            False,
            tuple(counting.values()),
            f"{len(counting)} of {goal.count} so far." if counting else "",
        )

    def changes(self, before: Run, settings: dict[str, str], experiment: Experiment | None) -> list[Change]:
        if self.lesson.id == BENCH:
            return experiment_changes(before.experiment, experiment) if experiment else []
        return setting_changes(self.lesson, before.settings, settings)

    def changes_of(self, run: Run) -> list[Change]:
        """What a run changed from its own baseline."""
        baseline = self.find(run.baseline)
        return self.changes(baseline, run.settings, run.experiment) if baseline else []


def courses(log: Log) -> list[Course]:
    """The lessons that were begun, in teaching order."""
    order = sorted(log.lessons, key=lambda name: BUILT_IN.index(name) if name in BUILT_IN else len(BUILT_IN))
    return [course for name in order if (course := Course(log, log.lessons[name])).is_begun]
