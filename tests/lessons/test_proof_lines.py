"""Places where a newcomer could be misled."""

import pytest

from tests.support.drive import sitting
from xor_tui.lessons.claims import ProofLine

FOURTH = ProofLine("last", "", "11: ___ <= 0", "w1 + w2 + b", ("w1", "w2", "b"))


@pytest.mark.parametrize("typed", ["w1+w2+b", "w1+w2+b <= 0", "b + w2 + w1<=0 ", "w₁·1 + w₂·1 + b ≤ 0"])
def test_a_sum_may_be_typed_with_the_rest_of_its_line(typed):
    assert FOURTH.accepts(typed)


@pytest.mark.parametrize("typed", ["w1+w2+b > 0", "w1+w2+b <= 10", "w1+w2 <= 0", "<= 0"])
def test_another_inequality_is_not_the_line(typed):
    assert not FOURTH.accepts(typed)


async def test_live_demands_use_the_names_of_the_settings():
    async with sitting("hidden-layer") as student:
        assert "Live" in student.screen
        assert "a1 + a2 + a0 > 0" in student.screen


async def test_the_worksheet_names_the_key_for_the_next_blank():
    async with sitting() as student:
        await student.press("tab")
        assert "Enter next blank" in student.screen.splitlines()[-1]
