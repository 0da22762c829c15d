"""A lesson's knobs, and the experiment that they make."""

from msgspec.structs import replace

from xor_tui.errors import Refusal
from xor_tui.experiments.kinds import Apply, Experiment, Learned, Train, fill, ready
from xor_tui.experiments.run import Run
from xor_tui.lab.progress import Course
from xor_tui.lessons.knobs import Control
from xor_tui.lessons.schema import Step
from xor_tui.log.autosave import Journal
from xor_tui.model.view import View


class Workspace:
    """Made afresh whenever the log changes; the values live in the log."""

    def __init__(self, journal: Journal, course: Course, step: Step) -> None:
        self.journal, self.course = journal, course
        self.lesson, self.step = course.lesson, step

    def value(self, name: str) -> str:
        knob = self.lesson.knobs[name]
        try:
            return knob.accept(self.journal.get(self.course.key("knobs", name), knob.default))
        except Refusal:  # the lesson file has changed since it was set
            return knob.accept(knob.default)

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

    def set(self, control: Control, typed: str) -> None:
        value = control.knob.accept(typed)
        template = fill(self.lesson.experiments[self.step.experiment], self.settings | {control.name: value})
        if not isinstance(template, Learned):
            ready(template)
        self._put({control.name: value})

    def experiment(self) -> Experiment:
        template = fill(self.lesson.experiments[self.step.experiment], self.settings)
        return ready(self._with_learned_weights(template) if isinstance(template, Learned) else template)

    def _with_learned_weights(self, template: Learned) -> Apply:
        for run in reversed(self.course.runs):
            network = run.outcome.trained and run.outcome.trained.network
            if network and isinstance(run.experiment, Train) and run.outcome.correct == run.outcome.total:
                if template.activation != "learned":
                    hidden = (replace(layer, activation=template.activation) for layer in network.hidden)
                    network = replace(network, layers=(*hidden, network.layers[-1]))
                return Apply(network, run.experiment.data)
        raise Refusal("This step needs a network that has learned. Go back and train one first.")

    def load_reference(self) -> None:
        reference = self.lesson.reference(self.step)
        self._put({control.name: reference[control.name] for control in self.controls()})

    def restore(self, run: Run) -> None:
        if not run.settings.keys() & self.settings.keys():
            raise Refusal(
                f"Run {self.course.number(run)} has none of this step's settings. Go to its step first."
            )
        self._put({name: value for name, value in run.settings.items() if name in self.settings})
