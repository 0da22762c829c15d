from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from xor_tui.errors import Refusal
from xor_tui.model.numbers import (
    Rounded,
    canonical,
    exact,
    is_unsettled,
    parse,
    parse_vector,
    percent,
    restored,
    show,
    stored,
)


@pytest.mark.parametrize("typed", ["0,5", ".5", "1/2", " 0.50 ", "5e-1", "+.5", "½", "1 / 2", "−1/−2"])
def test_ways_to_type_a_half(typed):
    assert parse(typed) == Fraction(1, 2)


@pytest.mark.parametrize(
    "typed", ["-0", "0.10", "01", "-1.5", "0.000000001", "0.0000000001", "-0.00000000012", "9" * 15 + ".9"]
)
def test_a_plain_decimal_reads_as_it_does_after_a_space(typed):
    assert (parse(typed), canonical(typed)) == (Fraction(typed), canonical(f" {typed}"))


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
        (-0.0, "~0"),
        (1.0, "~1"),
        (Fraction(1, 10**400), "~1e-400"),
        (Fraction(12345, 10**4) + Fraction(1, 10**40), "~1.235"),
        (Rounded(Decimal("-2.5e-900")), "~-2.5e-900"),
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
        kept = canonical(typed)
    except Refusal:
        return
    assert parse(kept) == parse(typed)


def test_huge_fractions_are_written_out_and_shown():
    value = Fraction(10**20_000 + 1, 3 * 10**9_000)
    assert exact(-value) == f"-1{'0' * 19_999}1/3{'0' * 9_000}"
    assert exact(3 * value) == f"1{'0' * 11_000}.{'0' * 8_999}1"
    assert show(value) == show(restored(stored(value))) == "~3.333e10999"


@given(st.fractions() | st.floats(allow_nan=False, allow_infinity=False))
def test_a_stored_number_comes_back_as_exact_or_as_rounded_as_it_was(value):
    back = restored(stored(value))
    assert (back, show(back), isinstance(back, float)) == (value, show(value), isinstance(value, float))


def test_tiny_and_unsettled_numbers_can_be_stored():
    values = Rounded(Decimal("1e-900")), Rounded(0), Rounded(0, False), Rounded(2, False), Fraction(0)
    back = [restored(stored(value)) for value in values]
    assert [(show(each), each > 0, is_unsettled(each)) for each in back] == [
        ("~1e-900", True, False),
        ("~0", False, True),
        ("~?", False, True),
        ("~?", True, False),
        ("0", False, False),
    ]


@pytest.mark.parametrize("text", ["", "1/0", "~nan", "1e999999999", "1" * 5000])
def test_what_is_not_a_stored_number(text):
    with pytest.raises(ValueError, match="not a stored number"):
        restored(text)
