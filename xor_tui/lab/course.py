"""A student's course through one lesson: numbered runs, what changed between them, and what was written."""

from collections.abc import Mapping
from functools import cached_property
from typing import override

from xor_tui.experiments.apply import Apply
from xor_tui.experiments.kinds import Experiment
from xor_tui.experiments.run import Run
from xor_tui.lab.compare import Change, experiment_changes, setting_changes
from xor_tui.lessons.loader import BUILT_IN, built_in
from xor_tui.lessons.schema import NEXT_TEST, Lesson, Step
from xor_tui.log.format import Log
from xor_tui.log.record import LessonRecord

NAME = "name"
ARRIVED = "arrived"  # in a lesson's state: when the student came to their step


def own_variant(log: Log, lesson: Lesson) -> Lesson:
    """A variant once begun is kept, even if its author has since added others."""
    if not lesson.variants:
        return lesson
    begun = log.lessons[lesson.id].variant if lesson.id in log.lessons else 0
    return lesson.in_variant(begun if 1 <= begun <= len(lesson.variants) else lesson.variant_for(log.seed))


class Course(LessonRecord):
    def __init__(self, log: Log, lesson: Lesson) -> None:
        super().__init__(own_variant(log, lesson), log.runs, log.texts, log.state, log.answers)
        self.log, self.seed = log, log.seed

    @override
    def text(self, key: str) -> str:
        return self.log.texts.get(key, "")  # typing replaces the log's texts without making a new course

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {run.id: number for number, run in enumerate(self.every_run, 1)}

    def number(self, run: Run) -> int:
        """Cleared runs keep their numbers, so a text that cites a run stays true."""
        return self._numbers.get(run.id, 0)

    def find(self, run_id: str) -> Run | None:
        return self.every_run[self._numbers[run_id] - 1] if run_id in self._numbers else None

    @cached_property
    def _first_runs(self) -> dict[Experiment, str]:
        return {run.experiment: run.id for run in reversed(self.every_run)}

    def was_seen(self, run: Run) -> bool:
        """Whether an earlier run, cleared or not, had shown the same result."""
        return self._first_runs.get(run.experiment, run.id) != run.id

    @property
    def step(self) -> Step:
        wanted = self.log.state.get(self.key("step"))
        return next((step for step in self.lesson.steps if step.id == wanted), self.lesson.steps[0])

    @property
    def tests(self) -> list[Run]:
        """The runs on the bench that the student made from this lesson's "Next test"."""
        made = {each.given for each in self.answers if each.kind == "deed" and each.asked == NEXT_TEST}
        return [run for run in self.log.runs if run.id in made] if made else []

    def step_of(self, run: Run) -> Step | None:
        return next((step for step in self.lesson.steps if step.id == run.step), None)

    def other_texts(self) -> dict[str, str]:
        """What was written for steps or questions that the lesson no longer has."""
        steps = self.lesson.steps
        known = {field.key for step in steps for field in self.questions(step)}
        known |= {field.key for field in self.explanation}
        known |= {*map(self.second_thought_key, known), *map(self.draft_key, steps)}
        return {key: text for key, text in self._written.items() if key not in known}

    @property
    def _written(self) -> dict[str, str]:
        prefix = self.key("")
        return {key: text for key, text in self.log.texts.items() if key.startswith(prefix) and text.strip()}

    @property
    def is_begun(self) -> bool:
        return bool(self.every_run or self.answers or self._written or self.steps_met)

    @property
    def steps_met(self) -> int:
        return sum(map(self.is_met, self.lesson.steps))

    def changes(self, before: Run, settings: dict[str, str], experiment: Experiment | None) -> list[Change]:
        """Without settings to compare, as on the bench, every entry of the experiment is one."""
        if settings or before.settings:
            return setting_changes(self.lesson, before.settings, settings)
        left = before.subject if isinstance(experiment, Apply) else None  # perhaps by a training
        earlier = Apply.of(left) if left else before.experiment
        return experiment_changes(earlier, experiment) if experiment else []

    def changes_of(self, run: Run) -> list[Change]:
        """What a run changed from its own baseline."""
        baseline = self.find(run.baseline)
        return self.changes(baseline, run.settings, run.experiment) if baseline else []


def courses(log: Log, masters: Mapping[str, Lesson] | None = None) -> list[Course]:
    """The lessons that were begun, in teaching order. `masters` stand in for the log's keyless copies."""
    named = {run.lesson for run in log.runs} | {key.partition("/")[0] for key in (*log.texts, *log.state)}
    own = [(masters or {}).get(name, copy) for name, copy in log.lessons.items()]
    lessons = [*(built_in(name) for name in BUILT_IN if name in named), *own]
    return [course for lesson in lessons if (course := Course(log, lesson)).is_begun]
