"""Places where a newcomer could be misled."""

import pytest

from xor_tui.lessons.claims import ProofLine

FOURTH = ProofLine("last", "", "11: ___ <= 0", "w1 + w2 + b", ("w1", "w2", "b"))


@pytest.mark.parametrize("typed", ["w1+w2+b", "w1+w2+b <= 0", "b + w2 + w1<=0 ", "w₁·1 + w₂·1 + b ≤ 0"])
def test_a_sum_may_be_typed_with_the_rest_of_its_line(typed):
    assert FOURTH.accepts(typed)


@pytest.mark.parametrize("typed", ["w1+w2+b > 0", "w1+w2+b <= 10", "w1+w2 <= 0", "<= 0"])
def test_another_inequality_is_not_the_line(typed):
    assert not FOURTH.accepts(typed)
