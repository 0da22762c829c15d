"""What a lesson is: data, with knobs and goals from small closed sets."""

from functools import lru_cache
from typing import Literal

from msgspec import field

from xor_tui.experiments.kinds import Template, entries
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

Deed = Literal["revealed", "proved-hidden", "opened-stuck"]


class BaseGoal(Frozen, frozen=True, tag_field="kind"):
    text: str


class RunGoal(BaseGoal, frozen=True, tag="run"):
    settings: dict[str, str] = field(default_factory=dict)
    differs_only_in: tuple[str, ...] | None = None
    accuracy_at_least: str = ""
    accuracy_below: str = ""
    facts: dict[str, str] = field(default_factory=dict)
    guessed: tuple[str, ...] = ()
    count: int = 1
    otherwise: str = ""


class WrittenGoal(BaseGoal, frozen=True, tag="written"):
    fields: tuple[str, ...]


class DeedGoal(BaseGoal, frozen=True, tag="did"):
    what: Deed


Goal = RunGoal | WrittenGoal | DeedGoal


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
    experiments: dict[str, Template]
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


@lru_cache(maxsize=64)
def _named(template: Template) -> frozenset[str]:
    return frozenset(entry.removeprefix("-") for entry in entries(template))
