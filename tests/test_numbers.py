from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from xor_tui.errors import Refusal
from xor_tui.model.numbers import canonical, exact, parse, parse_vector, percent, show


@pytest.mark.parametrize("typed", ["0,5", ".5", "1/2", " 0.50 ", "5e-1", "+.5", "½", "1 / 2", "−1/−2"])
def test_ways_to_type_a_half(typed):
    assert parse(typed) == Fraction(1, 2)


@pytest.mark.parametrize(
    "typed",
    [
        "nan",
        "inf",
        "1e3000000",
        "1e-3000000",
        "two",
        "",
        "1/0",
        "1_0",
        "1,000",
        "−1,000",
        "1,000/3",
        "1½",
        "9" * 5000,
        "1e16",
    ],
)
def test_what_is_refused(typed):
    with pytest.raises(Refusal):
        parse(typed)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (Fraction(2), "2"),
        (-0.0, "0"),
        (Fraction(-1, 2), "-0.5"),
        (Fraction(1, 3), "1/3"),
        (0.1 + 0.2, "~0.3"),
        (2e-22 / 3, "~6.667e-23"),
    ],
)
def test_numbers_read_as_a_student_writes_them(value, text):
    assert show(value) == text


@pytest.mark.parametrize(
    "typed", ["(0.5, 1)", "0.5,1", "0.5 1", "0,5; 1", "0,5 1", "[1/2, 1]", "0,5, 1", "(0.5 ,1)"]
)
def test_ways_to_type_a_vector(typed):
    assert parse_vector(typed, 2) == (Fraction(1, 2), 1)


def test_rounding_never_gives_all_or_nothing():
    assert [percent(part, 100_000) for part in (0, 1, 99_999, 100_000)] == ["0%", "0.1%", "99.9%", "100%"]


@given(st.fractions(-(10**6), 10**6, max_denominator=10**6))
def test_what_is_shown_in_full_reads_back(value):
    assert parse(exact(value)) == value


@given(st.text("0123456789.,/e-+ −x", max_size=12))
def test_any_entry_is_refused_or_stored_exactly(typed):
    try:
        stored = canonical(typed)
    except Refusal:
        return
    assert parse(stored) == parse(typed)
