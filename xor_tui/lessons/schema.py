"""What a lesson is: data, with knobs and goals from small closed sets."""

import re
from functools import lru_cache
from typing import Any, Literal

from msgspec import convert, field, to_builtins
from msgspec.structs import replace

from xor_tui.experiments.kinds import AnyTemplate, entries
from xor_tui.lessons.claims import Claim, Exhibit, FillInProof, PictureName
from xor_tui.lessons.goals import BaseGoal, Goal
from xor_tui.lessons.knobs import Knob
from xor_tui.lessons.standing import ClaimGoal, ProofGoal
from xor_tui.model.network import Frozen
lazy from xor_tui.lessons.cases.case import Dice

WITHHELD = "The argument is in the lesson's file, which was not found."
NEXT_TEST = "next-test"
EXPLANATION = {
    "observations": (
        "Observations",
        "Over the whole lesson: which runs did you compare, and what did you see?",
    ),
    "interpretation": ("Interpretation", "Over the whole lesson: what caused the differences that you saw?"),
    "limitations": ("Limitations", "What do your runs leave open?"),
    NEXT_TEST: ("Next test", "Which experiment could prove your explanation wrong?"),
}


class WrittenQuestion(Frozen, frozen=True):
    id: str
    label: str
    text: str
    choices: tuple[str, ...] = ()
    answer: str = ""
    points: tuple[str, ...] = ()  # with these to tick, the student is shown the answer after submitting


class ModelAnswer(Frozen, frozen=True):
    """For one of the explanation's fields."""

    answer: str = ""
    points: tuple[str, ...] = ()


class Step(Frozen, frozen=True):
    id: str
    title: str
    task: str
    text: str
    hint: str
    experiment: str = "main"
    knobs: tuple[str, ...] | None = None
    goals: tuple[Goal, ...] = ()
    questions: tuple[WrittenQuestion, ...] = ()
    argument: str = ""
    takeaway: str = ""
    solution: tuple[dict[str, str], ...] = ()
    claims: tuple[Claim, ...] = ()
    proofs: tuple[FillInProof, ...] = ()
    picture: PictureName | None = None
    live: bool = False  # the picture and the table follow the knobs
    start: dict[str, str] | None = None  # changes from the reference; without it, the knobs carry on
    carry: tuple[str, ...] = ()  # earlier steps whose successful settings replace those of `start`
    reuse: bool = False  # start from a neuron of the student's that got this data right, in any lesson
    lead: tuple[str, ...] = ()  # the knobs to put first, where the goals do not tell

    @property
    def demands(self) -> list[BaseGoal]:
        """Every goal, in the order in which a student is led through them: doing, answering, writing."""
        doing: list[BaseGoal] = [goal for goal in self.goals if goal.command != "explain"]
        writing = [goal for goal in self.goals if goal.command == "explain"]
        claims = [ClaimGoal(f"Answer: {claim.label}", claim) for claim in self.claims]
        proofs = [ProofGoal(f"Build the argument: {proof.label}", proof) for proof in self.proofs]
        return [*doing, *claims, *proofs, *writing] if claims or proofs else list(self.goals)

    def wants_text(self, field_id: str) -> bool:
        return any(goal.wants_text(field_id) for goal in self.goals)

    @property
    def asks_explanation(self) -> bool:
        return any(map(self.wants_text, EXPLANATION))

    def without_keys(self) -> Step:
        return replace(
            self,
            solution=(),
            takeaway="",
            argument=self.argument and WITHHELD,
            questions=tuple(replace(each, answer="", points=()) for each in self.questions),
            claims=tuple(each.without_key() for each in self.claims),
            proofs=tuple(each.without_key() for each in self.proofs),
        )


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
    intro: str = ""  # read first, by a student who comes from home or from another lesson
    setup: str = ""
    scope: str = ""
    prediction: Literal["written", "optional"] = "written"
    check_out: tuple[str, ...] = ()  # kinds of case
    recap: Exhibit | None = None  # the lesson's one picture
    explanation: dict[str, ModelAnswer] = field(default_factory=dict)
    variants: tuple[dict[str, str], ...] = ()  # values for the {names} in the lesson's entries
    # The lab sets these three; a file cannot.
    variant: int = 0  # which one has been filled in, from 1
    path: str = ""
    is_copy: bool = False  # a log's, without answers

    def knobs_of(self, step: Step) -> list[str]:
        return self.knobs_in(step.experiment)

    def knobs_in(self, experiment: str) -> list[str]:
        """The knobs that an experiment names, in the lesson's order."""
        named = _named(self.experiments[experiment])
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

    def neuron_symbols(self, step: Step) -> tuple[str, ...]:
        return tuple(self.knobs[name].symbol or name for name in self.neuron_knobs(step))

    @property
    def has_goals(self) -> bool:
        return any(step.demands for step in self.steps)

    @property
    def asks_explanation(self) -> bool:
        return any(step.asks_explanation for step in self.steps)

    def in_variant(self, number: int) -> Lesson:
        content = to_builtins(replace(self, variants=(), variant=number))
        return convert(_filled(content, self.variants[number - 1]), Lesson)

    def every_variant(self) -> list[Lesson]:
        return [self.in_variant(number) for number in range(1, len(self.variants) + 1)] or [self]

    def variant_for(self, seed: str) -> int:
        return Dice(f"{seed}/{self.id}").between(1, len(self.variants)) if self.variants else 0

    def for_a_log(self) -> Lesson:
        """What a student may see of it at any time."""
        steps = tuple(step.without_keys() for step in self.steps)
        return replace(self, steps=steps, recap=None, explanation={}, is_copy=True)


def _filled(content: Any, values: dict[str, str]) -> Any:
    if isinstance(content, str):
        return re.sub(r"\{(\w+)\}", lambda match: values.get(match[1], match[0]), content)
    if isinstance(content, dict):
        return {key: _filled(each, values) for key, each in content.items()}
    return [_filled(each, values) for each in content] if isinstance(content, list | tuple) else content


@lru_cache(maxsize=64)
def _named(template: AnyTemplate) -> frozenset[str]:
    return frozenset(entry.removeprefix("-") for entry in entries(template))
