"""A right answer in an ordinary spelling is right, and no spelling is taken for another value."""

from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from xor_tui.errors import Refusal
from xor_tui.lessons.cases.case import RANGE, numbers
from xor_tui.model.algebra import linear, parse_linear, parse_range
from xor_tui.model.numbers import parse, parse_vector

NAMES = "w1", "w2", "b"
VALUES = st.builds(Fraction, st.integers(-40, 40), st.sampled_from([1, 1, 2, 3, 4]))
MINUS = st.sampled_from("-−–—")
TIMES = st.sampled_from(["*", "·", "×", " * ", " × ", "⋅"])


@st.composite
def spelled(draw, value):
    decimal = [f"{float(value):g}"] * (value.denominator != 3)
    return draw(st.sampled_from([str(value), *decimal])).replace("-", draw(MINUS))


@pytest.mark.parametrize(
    ("typed", "weights"),
    [
        ("w1·(-1) + w2·(-1) + b", (-1, -1, 1, 0)),
        ("-1*w1 + -1*w2", (-1, -1, 0, 0)),
        ("5*-2w2", (0, -10, 0, 0)),
        ("2×b", (0, 0, 2, 0)),
        ("b – w1", (-1, 0, 1, 0)),
        ("(-1)W_1 - -w 2", (-1, 1, 0, 0)),
        ("((w1 + b) + [w2 + b])/2", (0.5, 0.5, 1, 0)),
        ("½(w1 - 3) + 0,5 b", (0.5, 0, 0.5, -1.5)),
        ("1/2b + w1*0", (0, 0, 0.5, 0)),
    ],
)
def test_ways_to_type_a_sum(typed, weights):
    assert parse_linear(typed, NAMES) == weights


@pytest.mark.parametrize(
    "typed",
    ["", "w12", "b2", "w1 w2", "w1*b", "1/b", "b/0", "1 1/2", "w3", "(b", "b)", "b +", "()", "(" * 5000],
)
def test_what_is_no_weighted_sum(typed):
    with pytest.raises(Refusal, match="not a sum"):
        parse_linear(typed, NAMES)


@given(st.lists(VALUES, min_size=4, max_size=4), st.data())
def test_a_sum_is_read_however_its_terms_are_written(values, data):
    forms = st.sampled_from(["{0}{2}{1}", "({0}){2}{1}", "{1}{2}({0})", "{1}{2}{0}", "({0}){1}", "{0} {1}"])
    terms = [
        data.draw(forms).format(data.draw(spelled(value)), name, data.draw(TIMES))
        for value, name in zip(values, NAMES)
    ]
    terms = data.draw(st.permutations([*terms, data.draw(spelled(values[3]))]))
    assert parse_linear(" + ".join(terms), NAMES) == tuple(values)
    assert parse_linear(linear(values, NAMES, values[3]), NAMES) == tuple(values)


@given(VALUES, st.sampled_from(["{}", "({})", " ( {} ) ", "t = {}", "{}."]), st.data())
def test_a_number_is_read_however_it_is_written(value, form, data):
    assert parse_vector(form.format(data.draw(spelled(value))), 1) == (value,)


VECTORS = [
    "{0}, {1}",
    "({0},{1})",
    "[{0}; {1}]",
    "<{0}, {1}>",
    "{0} {1}",
    "({0}), ({1})",
    "(({0}), ({1}))",
    "{0} and {1}.",
    "h = ({0}, {1})",
    "w2 = {0}, b = {1}",
    "(b={1}, W2={0})",
    "b: {1} and w2: {0}",
]


@given(VALUES, VALUES, st.sampled_from(VECTORS), st.data())
def test_a_vector_is_read_however_it_is_written(first, second, form, data):
    typed = form.format(data.draw(spelled(first)), data.draw(spelled(second)))
    assert numbers("w2", "b").read(typed) == (first, second)


@pytest.mark.parametrize(
    "typed", ["w1 = 1, b = 2", "b = 1, 2", "b = 1, b = 2", "2(3), 1", "-(1, 2)", "1 - 2", "1, 2, 3"]
)
def test_a_vector_whose_meaning_is_in_doubt_is_refused(typed):
    with pytest.raises(Refusal):
        numbers("w2", "b").read(typed)


RANGES = [
    "{0}, {1}",
    "{0} {1}",
    "[{0}, {1})",
    "]{0}; {1}[",
    "t in ({0}, {1}]",
    "{0} to {1}",
    "from {1} to {0}",
    "From {0} up to just below {1}.",
    "t is between {0} and {1}",
    "{0}..{1}",
    "{0} - {1}",
    "{0}–{1}",
    "{0} <= t < {1}",
    "{0}<b≤{1}",
    "{1} > t ≥ {0}",
    "t < {1} and t >= {0}",
    "t >= {0}, t < {1}",
]


@pytest.mark.parametrize("form", RANGES)
def test_a_range_is_read_however_it_is_written(form):
    for ends in (("2", "5"), ("-12", "-2"), ("-1/2", "3"), ("0.5", "1.25")):
        assert RANGE.read(form.format(*ends)) == tuple(map(Fraction, ends))


@pytest.mark.parametrize("typed", ["2", "t < 5", "t < 2 or t > 5", "2 < t > 5", "2 to 5 to 7", "2 < -t < 5"])
def test_what_is_no_range(typed):
    with pytest.raises(Refusal):
        parse_range(typed)


@given(st.lists(st.sampled_from([*"012()[]<>=+-*/.,; ½", "w1", "b", "t", " to ", " and "]), max_size=12))
def test_any_text_is_read_or_refused(pieces):
    readers = {4: lambda text: parse_linear(text, NAMES), 2: parse_range, 1: lambda text: [parse(text)]}
    for size, read in readers.items():
        with suppress(Refusal):
            assert len(read("".join(pieces))) == size
