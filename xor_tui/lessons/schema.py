"""What a lesson is: data, with knobs and goals from small closed sets."""

from functools import lru_cache
from typing import Literal

from msgspec import field
from msgspec.structs import replace

from xor_tui.experiments.kinds import AnyTemplate, entries
from xor_tui.lessons.goals import Goal
from xor_tui.lessons.knobs import Knob
from xor_tui.model.network import Frozen

EXPLANATION = {
    "observations": (
        "Observations",
        "Over the whole lesson: which runs did you compare, and what did you see?",
    ),
    "interpretation": ("Interpretation", "What caused it?"),
    "limitations": ("Limitations", "What does your evidence leave open?"),
    "next-test": ("Next test", "Which experiment could prove you wrong?"),
}


class Question(Frozen, frozen=True):
    id: str
    label: str
    text: str
    choices: tuple[str, ...] = ()
    answer: str = ""


class Step(Frozen, frozen=True):
    id: str
    title: str
    task: str
    text: str
    hint: str
    experiment: str = "main"
    knobs: tuple[str, ...] | None = None
    goals: tuple[Goal, ...] = ()
    questions: tuple[Question, ...] = ()
    argument: str = ""
    takeaway: str = ""
    solution: tuple[dict[str, str], ...] = ()


class Lesson(Frozen, frozen=True):
    format: Literal[1]
    id: str
    title: str
    summary: str
    steps: tuple[Step, ...]
    experiments: dict[str, AnyTemplate]
    knobs: dict[str, Knob] = field(default_factory=dict)
    baseline: Literal["reference", "previous"] = "previous"
    both_planes: bool = False
    setup: str = ""
    scope: str = ""

    def knobs_of(self, step: Step) -> list[str]:
        """The knobs that a step's experiment names, in the lesson's order."""
        named = _named(self.experiments[step.experiment])
        return [name for name in self.knobs if name in named]

    def reference(self, step: Step) -> dict[str, str]:
        return {name: self.knobs[name].accept(self.knobs[name].default) for name in self.knobs_of(step)}

    def neuron_knobs(self, step: Step) -> tuple[str, ...]:
        """The knobs that are the first unit's weights and bias, if all of those are knobs."""
        if not (given := self.experiments[step.experiment].given):
            return ()
        layer = given.network.layers[0]
        names = (*layer.weights[0], *layer.bias)
        return names if set(names) <= self.knobs.keys() else ()

    @property
    def has_goals(self) -> bool:
        return any(step.goals for step in self.steps)

    def for_a_log(self) -> "Lesson":
        """Without solutions and model answers. Keys of choices stay, to mark them when the file is gone."""

        def bare(step: Step) -> Step:
            questions = tuple(each if each.choices else replace(each, answer="") for each in step.questions)
            return replace(step, solution=(), questions=questions)

        return replace(self, steps=tuple(map(bare, self.steps)))


@lru_cache(maxsize=64)
def _named(template: AnyTemplate) -> frozenset[str]:
    return frozenset(entry.removeprefix("-") for entry in entries(template))
