"""The mistakes that a lesson's text can hold, each with its place and its fix."""

import re
from collections.abc import Iterator
from itertools import takewhile

from xor_tui.data.source import GATES
from xor_tui.errors import Refusal, quoted
from xor_tui.experiments.kinds import AnyTemplate, fill
from xor_tui.lessons.goals import Offer
from xor_tui.lessons.knobs import Knob
from xor_tui.lessons.schema import EXPLANATION, Lesson, Step
from xor_tui.model.network import ACTIVATIONS
from xor_tui.model.numbers import parse
lazy from xor_tui.lessons.claim_rules import case_mistakes, exhibit_mistakes, question_mistakes
lazy from xor_tui.lessons.mistakes import bad_ids, bad_settings, tried, unknown

MOST_STEPS = 50
MOST_VARIANTS = 50
MOST_POINTS = 5
# The id of a built-in lesson that is newer than format 1. No file can have had a capital in its id, so
# an instructor's own "gradient" keeps its logs, marks and assignments apart from it.
GRADIENT = "Gradient"


def mistakes(lesson: Lesson) -> Iterator[str]:
    """Each mistake that can be found without running anything: its place, then the fix."""
    if len(lesson.variants) > MOST_VARIANTS:
        yield f"variants: write at most {MOST_VARIANTS}, not {len(lesson.variants)}."
        return
    names = {name for values in lesson.variants for name in values}
    for number, values in enumerate(lesson.variants, 1):
        yield from (
            f"variant {number}: it has no {quoted(name)}. Add it." for name in sorted(names - set(values))
        )
    for each in lesson.every_variant():
        place = f"variant {each.variant}, " if lesson.variants else ""
        yield from (f"{place}{problem}" for problem in _mistakes(each))


def _mistakes(lesson: Lesson) -> Iterator[str]:
    if lesson.id != GRADIENT:
        yield from bad_ids("id", [lesson.id])
    if not 1 <= len(lesson.steps) <= MOST_STEPS:
        yield f"steps: write 1 to {MOST_STEPS} [[steps]], not {len(lesson.steps)}."
        return
    yield from bad_ids("steps", [step.id for step in lesson.steps])
    yield from case_mistakes("check_out", *lesson.check_out)
    bad_knobs = [problem for name, knob in lesson.knobs.items() for problem in _knob_mistakes(name, knob)]
    yield from bad_knobs
    if bad_knobs:
        return
    defaults = {name: knob.accept(knob.default) for name, knob in lesson.knobs.items()}
    for name, template in lesson.experiments.items():
        yield from tried(f"experiments.{name}", _check_template, template, defaults)
    yield from unknown("explanation", lesson.explanation, list(EXPLANATION))
    for name, model in lesson.explanation.items():
        yield from _model_mistakes(f"explanation.{name}", model.answer, model.points)
    if lesson.steps[-1].experiment in lesson.experiments:
        yield from (f"recap, {each}" for each in exhibit_mistakes(lesson, lesson.steps[-1], lesson.recap))
    for number, step in enumerate(lesson.steps, 1):
        yield from (f"step {number} ({step.id}), {problem}" for problem in _step_mistakes(lesson, step))


def _model_mistakes(place: str, answer: str, points: tuple[str, ...]) -> Iterator[str]:
    if points and not answer:
        yield f'{place}, points: they are those of a model answer. Add answer = "...".'
    if len(points) > MOST_POINTS:
        yield f"{place}, points: write at most {MOST_POINTS}, not {len(points)}."


def _knob_mistakes(name: str, knob: Knob) -> Iterator[str]:
    place = f"knobs.{name}"
    taken = {
        *ACTIVATIONS,
        *GATES,
        "corners",
        "random",
        "equal",
        "squared",
        "baseline",
        "collapsed",
        "midpoint",
    }
    if not re.fullmatch(r"[a-z][a-z0-9_]*", name) or name in taken:
        yield f"{place}: rename it, with small letters and digits, to a word that is not itself a value."
    if knob.kind == "choice" and not knob.values:
        yield f"{place}: list the choices, as values = [...]."
        return
    yield from tried(f"{place}.step", parse, knob.step)
    yield from tried(f"{place}.default", knob.accept, knob.default)
    for value in knob.values:
        yield from tried(f"{place}.values", knob.accept, value)


def _check_template(template: AnyTemplate, defaults: dict[str, str]) -> None:
    try:
        fill(template, defaults).check()
    except Refusal as refusal:
        hint = " To name a knob there, add it under [knobs]." if "is not a number" in str(refusal) else ""
        raise Refusal(f"{refusal}{hint}") from refusal


def _step_mistakes(lesson: Lesson, step: Step) -> Iterator[str]:
    if step.experiment not in lesson.experiments:
        yield (
            f"experiment: there is no {quoted(step.experiment)}. Use one of: {', '.join(lesson.experiments)}."
        )
        return
    knobs = {name: lesson.knobs[name] for name in lesson.knobs_of(step)}
    fields = [*(question.id for question in step.questions), *EXPLANATION]
    yield from unknown("knobs", step.knobs or (), list(knobs))
    yield from bad_ids("questions", fields)
    yield from unknown("lead", step.lead, list(knobs if step.knobs is None else step.knobs))
    for question in step.questions:
        yield from _model_mistakes(f"question {question.id}", question.answer, question.points)
        if question.choices and not lesson.is_copy:
            yield from unknown(f"question {question.id}, answer", [question.answer], list(question.choices))
    earlier = [each.id for each in takewhile(lambda each: each is not step, lesson.steps)]
    yield from unknown("carry", step.carry, earlier)
    yield from bad_settings("start", step.start or {}, knobs)
    if (step.carry or step.reuse) and step.start is None:
        entry = "carry" if step.carry else "reuse"
        yield f"{entry}: add start = {...} too, for a student who skipped those steps."
    yield from question_mistakes(lesson, step)
    for settings in step.solution:
        yield from bad_settings("solution", settings, knobs)
    offer = Offer(knobs, fields, bool(step.argument))
    for number, goal in enumerate(step.goals, 1):
        yield from (f"goal {number}, {problem}" for problem in goal.mistakes(offer))
