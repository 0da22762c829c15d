"""Places where a newcomer could be misled."""

import pytest

from xor_tui.lessons.cases.affine import ONE_MAP
from xor_tui.lessons.claims import ProofLine

FOURTH = ProofLine("last", "", "11: ___ <= 0", "w1 + w2 + b", ("w1", "w2", "b"))


@pytest.mark.parametrize("typed", ["w1+w2+b", "w1+w2+b <= 0", "b + w2 + w1<=0 ", "w₁·1 + w₂·1 + b ≤ 0"])
def test_a_sum_may_be_typed_with_the_rest_of_its_line(typed):
    assert FOURTH.accepts(typed)


@pytest.mark.parametrize("typed", ["w1+w2+b > 0", "w1+w2+b <= 10", "w1+w2 <= 0", "<= 0"])
def test_another_inequality_is_not_the_line(typed):
    assert not FOURTH.accepts(typed)


def test_a_case_that_asks_for_a_score_takes_it_as_a_sum_too():
    assert ONE_MAP.read("10 + 6x1 - 14·x2") == ONE_MAP.read("w1 = 6, w2 = -14, b = 10") == (6, -14, 10)
