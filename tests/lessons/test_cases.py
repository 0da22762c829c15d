"""Fresh cases: their working, and how they are dealt."""

import re
from collections import Counter
from fractions import Fraction
from zlib import crc32

import pytest

from tests.support.case_readers import evaluated
from xor_tui.errors import Refusal
from xor_tui.lessons.cases.kinds import KINDS, case_of, deal
from xor_tui.model.algebra import factor, parse_linear

SEEDS = [str(number) for number in range(150)]


def cases(kind):
    return [case_of(kind, seed) for seed in SEEDS]


@pytest.mark.parametrize("kind", KINDS)
def test_the_working_is_true_and_no_one_answer_goes_far(kind):
    for case in cases(kind):
        assert case.accepts(case.form.write(case.solution))
        assert not any(map(case.accepts, ["x", "", "99"]))
        for sum_text, value in re.findall(r"(-?\d[\d.]*·[-+·\d(). ]+) = (-?\d+(?:\.\d+)?)", case.worked):
            if not re.search(rf"[-+] {re.escape(sum_text)}", case.worked):
                assert evaluated(sum_text) == Fraction(value), case.worked
    commonest = Counter(case.solution for case in cases(kind)).most_common(1)[0][1]
    assert commonest < len(SEEDS) / 6


@pytest.mark.parametrize("kind", KINDS)
def test_a_remark_names_the_part_that_is_wrong(kind):
    for case in cases(kind)[:20]:
        assert all(case.remark(slip) == cause for slip, cause in case.slips.items())
        for place, name in enumerate(() if case.fault else case.form.names):
            mine = tuple(value + 1000 * (at == place) for at, value in enumerate(case.solution))
            assert case.remark(mine) == f"Look again at {name}."


def test_a_new_case_is_not_met_by_anything_typed_or_shown_lately():
    for kind in KINDS:
        earlier = []
        for _ in range(6):
            seed = deal(kind, "me", earlier)
            shown = [case_of(kind, old) for old, _ in earlier]
            assert not any(case_of(kind, seed).accepts(old.form.write(old.solution)) for old in shown)
            earlier.append((seed, "1, 1"))


def test_a_seed_gives_what_it_always_has():
    """Logs hold seeds. If this fails, old answers would be marked against new numbers."""
    solutions = [case.form.write(case.solution) for kind in list(KINDS)[:23] for case in cases(kind)[:20]]
    assert crc32(" ".join(solutions).encode()) == 574070494


@pytest.mark.parametrize(
    "typed", ["w1+w2+2b", "2*b + W2 + w1", "(w1+b) + (w2+b)", "w1 + w2 + 3·b − b", "(2w1+2w2)/2+b*2"]
)
def test_a_sum_may_be_spelled_in_any_way(typed):
    assert parse_linear(typed, ["w1", "w2", "b"]) == (1, 1, 2, 0)


def test_a_factor_is_bracketed_where_it_could_be_misread():
    assert [factor(each) for each in (2, -2, Fraction(1, 2), Fraction(1, 3))] == ["2", "(-2)", "0.5", "(1/3)"]


@pytest.mark.parametrize("typed", ["", "x", "w1*w2", "b/0", "w1 +", "((b))(", "b > 0"])
def test_what_is_no_sum_is_refused(typed):
    with pytest.raises(Refusal):
        parse_linear(typed, ["w1", "w2", "b"])


@pytest.mark.parametrize("kind", ["repair", "truth-table"])
def test_the_last_solution_never_meets_the_next_case_however_many_were_missed(kind):
    earlier, last = [], None
    for _ in range(40):
        case = case_of(kind, seed := deal(kind, "me", earlier))
        assert not (last and case.accepts(last.form.write(last.solution)))
        earlier, last = [*earlier, (seed, "9, 9")], case
