"""The mistakes that a lesson's text can hold, each with its place and its fix."""

import re
from collections.abc import Callable, Iterable, Iterator

from xor_tui.data.source import GATES, CsvFile
from xor_tui.errors import Refusal, quoted
from xor_tui.experiments.kinds import Learned, Template, fill, ready
from xor_tui.lessons.knobs import Knob
from xor_tui.lessons.schema import EXPLANATION, Lesson, RunGoal, Step, WrittenGoal
from xor_tui.model.network import ACTIVATIONS, activation_name
from xor_tui.model.numbers import parse

MOST_STEPS = 50


def mistakes(lesson: Lesson) -> Iterator[str]:
    """Each mistake that can be found without running anything: its place, then the fix."""
    yield from _bad_ids("id", [lesson.id])
    if not 1 <= len(lesson.steps) <= MOST_STEPS:
        yield f"steps: write 1 to {MOST_STEPS} [[steps]], not {len(lesson.steps)}."
        return
    yield from _bad_ids("steps", [step.id for step in lesson.steps])
    bad_knobs = [problem for name, knob in lesson.knobs.items() for problem in _knob_mistakes(name, knob)]
    yield from bad_knobs
    if bad_knobs:
        return
    defaults = {name: knob.accept(knob.default) for name, knob in lesson.knobs.items()}
    for name, template in lesson.experiments.items():
        yield from _tried(f"experiments.{name}", _check_template, template, defaults)
    for number, step in enumerate(lesson.steps, 1):
        yield from (f"step {number} ({step.id}), {problem}" for problem in _step_mistakes(lesson, step))


def _tried(place: str, check: Callable[..., object], *arguments: object) -> Iterator[str]:
    try:
        check(*arguments)
    except Refusal as refusal:
        yield f"{place}: {refusal}"


def _bad_ids(place: str, ids: list[str]) -> Iterator[str]:
    for name in dict.fromkeys(ids):
        if not re.fullmatch(r"[a-z0-9][a-z0-9-]{0,39}", name):
            yield f"{place}: the id {quoted(name)} must be up to 40 small letters, digits and hyphens."
        if ids.count(name) > 1 or (place != "id" and name == "explanation"):
            yield f"{place}: the id {quoted(name)} is taken. Choose another."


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
    yield from _tried(f"{place}.step", parse, knob.step)
    yield from _tried(f"{place}.default", knob.accept, knob.default)
    for value in knob.values:
        yield from _tried(f"{place}.values", knob.accept, value)


def _check_template(template: Template, defaults: dict[str, str]) -> None:
    filled = fill(template, defaults)
    if isinstance(filled, Learned):
        if filled.activation != "learned":
            activation_name(filled.activation)
    elif isinstance(getattr(filled, "data", None), CsvFile):
        raise Refusal("a lesson cannot name a file. Use built-in data.")
    else:
        try:
            ready(filled)
        except Refusal as refusal:
            hint = " To name a knob there, add it under [knobs]." if "is not a number" in str(refusal) else ""
            raise Refusal(f"{refusal}{hint}") from refusal


def _step_mistakes(lesson: Lesson, step: Step) -> Iterator[str]:
    if step.experiment not in lesson.experiments:
        yield (
            f"experiment: there is no {quoted(step.experiment)}. Use one of: {', '.join(lesson.experiments)}."
        )
        return
    knobs = lesson.knobs_of(step)

    def unknown(place: str, names: Iterable[str], known: list[str]) -> Iterator[str]:
        for name in names:
            if name not in known:
                yield f"{place}: there is no {quoted(name)} in this step. Use one of: {', '.join(known)}."

    def bad_settings(place: str, settings: dict[str, str]) -> Iterator[str]:
        yield from unknown(place, settings, knobs)
        for name in settings.keys() & knobs:
            yield from _tried(f"{place}.{name}", lesson.knobs[name].accept, settings[name])

    yield from unknown("knobs", step.knobs or (), knobs)
    yield from _bad_ids("questions", [*(question.id for question in step.questions), *EXPLANATION])
    for question in step.questions:
        if question.choices:
            yield from unknown(f"question {question.id}, answer", [question.answer], list(question.choices))
    for settings in step.solution:
        yield from bad_settings("solution", settings)
    for number, goal in enumerate(step.goals, 1):
        place = f"goal {number}"
        if isinstance(goal, WrittenGoal):
            yield from unknown(
                f"{place}, fields", goal.fields, [*(each.id for each in step.questions), *EXPLANATION]
            )
        elif isinstance(goal, RunGoal):
            if goal.count < 1:
                yield f"{place}, count: ask for at least 1 run."
            yield from bad_settings(f"{place}, settings", goal.settings)
            yield from unknown(f"{place}, differs_only_in", goal.differs_only_in or (), knobs)
            for accuracy in filter(None, (goal.accuracy_at_least, goal.accuracy_below)):
                yield from _tried(
                    f"{place}, accuracy", Knob("A percentage", "0", least="0", most="100").accept, accuracy
                )
        elif goal.what == "revealed" and not step.argument:
            yield f'{place}: there is nothing to reveal. Add argument = "..." to the step.'
