"""What is being edited: a step's knobs, and the experiment that they make. The bench is another of these."""

from collections.abc import Iterator
from contextlib import suppress
from typing import ClassVar

from xor_tui.errors import Refusal
from xor_tui.experiments.guesses import Guessable
from xor_tui.experiments.kind import Subject
from xor_tui.experiments.kinds import Experiment, fill
from xor_tui.experiments.learned import NothingLearned
from xor_tui.experiments.run import Run
from xor_tui.experiments.train import Train, as_training
from xor_tui.lab.course import Course
from xor_tui.lessons.knobs import Control
from xor_tui.lessons.schema import Step
from xor_tui.log.journal import Journal
lazy from xor_tui.model.view import View


class Workspace:
    """Made afresh whenever the log changes; the values live in the log."""

    is_bench: ClassVar[bool] = False  # the bench: a prediction is only for recording what is in view
    has_steps: ClassVar[bool] = True
    selectors: ClassVar[tuple[str, ...]] = ()  # knobs that choose what is looked at, and change nothing

    def __init__(self, journal: Journal, course: Course, step: Step) -> None:
        self.journal, self.course = journal, course
        self.lesson, self.step = course.lesson, step

    def default(self, name: str) -> str:
        return self.lesson.knobs[name].default

    def value(self, name: str) -> str:
        knob = self.lesson.knobs[name]
        try:
            return knob.accept(self.journal.get(self.course.key("knobs", name)) or self.default(name))
        except Refusal:  # the lesson file has changed since it was set
            return knob.accept(self.default(name))

    def _put(self, values: dict[str, str]) -> None:
        self.journal.put({self.course.key("knobs", name): value for name, value in values.items()})

    @property
    def settings(self) -> dict[str, str]:
        return {name: self.value(name) for name in self.lesson.knobs_of(self.step)}

    @property
    def view(self) -> View:
        return View()

    def controls(self) -> list[Control]:
        names = self.lesson.knobs_of(self.step) if self.step.knobs is None else self.step.knobs
        return [Control(name, self.lesson.knobs[name], self.value(name)) for name in names]

    def entry_of(self, name: str) -> str:
        """What `compare` calls the thing that a control sets."""
        return name

    def set(self, control: Control, typed: str) -> None:
        value = control.knob.accept(typed)
        with suppress(NothingLearned):  # that is no fault of the value
            self._made(self.settings | {control.name: value})
        self._put({control.name: value})

    def experiment(self) -> Experiment:
        return self._made(self.settings)

    def variation(self, name: str, changes: dict[str, str]) -> Experiment:
        """Any of the lesson's experiments, on the student's own settings but for some changes."""
        name, knobs = name or self.step.experiment, self.lesson.knobs
        own = {each: self.value(each) for each in self.lesson.knobs_in(name)}
        return self._made(own | {each: knobs[each].accept(value) for each, value in changes.items()}, name)

    def _made(self, settings: dict[str, str], name: str = "") -> Experiment:
        return fill(self.lesson.experiments[name or self.step.experiment], settings).made(self._learned())

    def _learned(self) -> Iterator[Subject]:
        return filter(None, (run.kind.learned(run.outcome) for run in reversed(self.course.runs)))

    def guessables(self, experiment: Experiment) -> list[Guessable]:
        return [] if self.step.live else experiment.guessables()

    def usual_baseline(self) -> Run | None:
        """The run to compare with, unless the student has chosen one."""
        reference, runs = self.lesson.reference(self.step), reversed(self.course.runs)
        if self.lesson.baseline == "reference":
            return next((run for run in runs if run.settings == reference), None)
        return next((run for run in runs if run.step == self.step.id), None)

    def training(self) -> Train:
        if found := as_training(self.experiment()):
            return found
        raise Refusal("This step has nothing to train.")

    def take(self, subject: Subject) -> None:
        """Be offered the network that training has come to. A lesson's knobs stay as they are."""

    def snapshot(self) -> Subject | None:
        """What `take` would need to undo a change, where changes can be undone."""
        return None

    def load_reference(self) -> None:
        reference = self.lesson.reference(self.step)
        self._put({control.name: reference[control.name] for control in self.controls()})

    def begin(self) -> None:
        """On coming to a step that names its start: go on from its last run, or else from that start."""
        if self.step.start is None:
            return
        settings = self.lesson.reference(self.step) | self.step.start
        for earlier in (step for step in self.lesson.steps if step.id in self.step.carry):
            for run in (run for state in self.course.goals(earlier) for run in state.runs):
                settings |= run.settings
        settings |= self.reused
        for run in self.course.runs_in(self.step)[-1:]:
            settings |= run.settings
        self._put({name: settings[name] for name in self.lesson.knobs_of(self.step)})

    @property
    def reused(self) -> dict[str, str]:
        """The settings of the student's latest neuron that got this step's data right in another lesson."""
        names, data = (
            self.lesson.neuron_knobs(self.step),
            self.lesson.experiments[self.step.experiment].source,
        )
        for run in reversed(self.course.log.runs) if self.step.reuse else ():
            given, tally = run.experiment.given, run.outcome.tally
            if run.lesson != self.lesson.id and given and given.data == data and tally and tally.is_perfect:
                unit = given.network.layers[0]
                values = (*unit.weights[0], *unit.bias)
                if not given.network.hidden and len(values) == len(names):
                    return dict(zip(names, values))
        return {}

    def restore(self, run: Run) -> None:
        if not run.settings.keys() & self.settings.keys():
            raise Refusal(
                f"Run {self.course.number(run)} has none of this step's settings. Go to its step first."
            )
        self._put({name: value for name, value in run.settings.items() if name in self.settings})
