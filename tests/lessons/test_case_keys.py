"""A case's words, its key and its figures must tell one story. Each kind needs a reader in case_readers."""

import re
from dataclasses import fields
from fractions import Fraction
from functools import cache
from itertools import product

import numpy as np
import pytest

from tests.support.case_readers import NUMBER, READERS, Words, dot
from xor_tui.lessons.cases.kinds import KINDS, case_of
from xor_tui.plots.scene import Path, Straight
from xor_tui.views.pictures.case_figure import sketch_figure

SEEDS = [str(number) for number in range(20)]


@cache
def readings(kind):
    assert kind in READERS, "write a reader for this kind in tests/support/case_readers.py"
    cases = [case_of(kind, seed) for seed in SEEDS]
    return [(case, READERS[kind](Words(f"{case.given}\n{case.question}"))) for case in cases]


def assert_holds(sketch, expected):
    """Nothing more and nothing less, so a figure shown with the question gives nothing away."""
    assert (sketch is None) == (expected is None)
    if sketch is None:
        return
    held = {each.name: getattr(sketch, each.name) for each in fields(sketch)}
    expected = {"axes": ("x1", "x2"), "titled": None} | expected
    titled, curve = expected.pop("titled"), expected.pop("curve", None)
    assert list(map(float, re.findall(f"= ({NUMBER})", held.pop("title")))) == [titled] * (titled is not None)
    assert bool(sketch.curve) == bool(curve) and all(curve(x) == y for x, y in held.pop("curve"))
    held["dots"] = {name: (at, label) for name, at, label in sketch.dots}
    held |= {"lines": dict(sketch.lines), "marks": dict(sketch.marks), "joins": list(sketch.joins)}
    assert {key: part for key, part in held.items() if part} == {
        k: part for k, part in expected.items() if part
    }


@pytest.mark.parametrize("kind", KINDS)
def test_the_key_is_the_answer_to_the_printed_question(kind):
    for case, reading in readings(kind):
        if reading.is_right:
            for mine in [case.solution, *reading.trials]:
                assert case.accepts(case.form.write(mine)) == reading.is_right(*mine), (case.given, mine)
        else:
            names = case.form.names or range(len(case.solution))
            assert list(zip(names, case.solution)) == list(reading.answer.items()), case.given


@pytest.mark.parametrize("kind", KINDS)
def test_the_working_reaches_the_key(kind):
    for case, reading in readings(kind):
        for words in reading.told:
            assert re.search(rf"(?<![-\d]){re.escape(words)}", case.worked), (words, case.worked)
        if reading.answer and case.form.names:
            assert set(case.solution) <= set(map(Fraction, re.findall(NUMBER, case.worked))), case.worked


@pytest.mark.parametrize("kind", KINDS)
def test_the_figures_hold_what_the_words_say(kind):
    for case, reading in readings(kind):
        assert_holds(case.sketch, reading.sketch)
        assert_holds(case.solved, reading.solved)
        assert bool(case.tried) == bool(reading.tried)
        for mine in [case.solution, *reading.trials[::5]] if case.tried else []:
            assert_holds(case.drawn(mine), reading.tried(*mine))


# What the readers take for granted, by how a case would begin to say it.
GRANTED = {
    "The inputs are ": "0 or 1",
    "a score above ": "0 is class 1",
    "ReLU(z) = ": "max(0, z)",
    "Step(z) is ": "1 for z > 0, else 0",
    "Step gives ": "1 above 0, else 0",
}


def test_a_definition_is_the_usual_one():
    text = "\n".join(case_of(kind, "0").given for kind in KINDS)
    for start, rest in GRANTED.items():
        assert text.count(start) == text.count(start + rest) > 0, start


def floats(values):
    return np.array(values, dtype=float).tolist()


@pytest.mark.parametrize("kind", KINDS)
def test_a_figure_is_drawn_as_it_is_held(kind):
    cases = [case_of(kind, seed) for seed in SEEDS[:4]]
    for sketch in filter(None, [each for case in cases for each in (case.sketch, case.drawn(case.solution))]):
        scene = sketch_figure(sketch).picture.scene
        lines = [*sketch.lines, *[("", sketch.score)] * bool(sketch.score)]
        assert [
            (each.name, [*each.weights, each.bias]) for each in scene.strokes if isinstance(each, Straight)
        ] == [(name, floats(line)) for name, line in lines]
        paths = [each.at.tolist() for each in scene.strokes if isinstance(each, Path)]
        assert paths == [floats(each) for each in (*sketch.joins, sketch.curve) if each]
        assert [(each.name, [*each.at]) for each in scene.marks] == [
            (n, floats(at)) for n, at in sketch.marks
        ]
        assert scene.axes == sketch.axes
        if sketch.score:
            places = list(product((-1, 2), (0, 3)))
            assert scene.field.value(np.array(places)) == pytest.approx(
                [dot(sketch.score, at) for at in places]
            )
        if sketch.dots:
            points = scene.points
            drawn = zip(points.names, points.at.tolist(), points.labels, points.is_wrong)
            assert list(drawn) == [
                (name, floats(at), label, bool(sketch.score) and (dot(sketch.score, at) > 0) != label)
                for name, at, label in sketch.dots
            ]
