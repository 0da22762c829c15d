from fractions import Fraction
from itertools import product
from math import prod
from time import monotonic
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.awkward_tables import KINDS
from xor_tui.data.loading import load
from xor_tui.data.source import Cloud, truth_table
from xor_tui.model.proofs.boolean import census, grid_search, order_of
from xor_tui.model.proofs.separability import SeparatingLine, Witness, separate


def check_by_hand(proof, points, labels):
    points = [[Fraction(str(value)) for value in point] for point in points]
    if isinstance(proof, SeparatingLine):
        assert all(isinstance(weight, int) for weight in (*proof.weights, proof.bias))
        assert [
            sum(w * x for w, x in zip(proof.weights, point)) + proof.bias > 0 for point in points
        ] == list(labels)
        return
    assert isinstance(proof, Witness)
    for label in (False, True):
        shares = {row: share for row, share in proof.shares.items() if labels[row] == label}
        assert sum(shares.values()) == 1
        assert min(shares.values()) > 0
        assert (
            tuple(
                sum(share * points[row][axis] for row, share in shares.items())
                for axis in range(len(points[0]))
            )
            == proof.point
        )


@pytest.mark.parametrize(("inputs", "separable"), [(1, 4), (2, 14), (3, 104), (4, 1882)])  # OEIS A000609
def test_census(inputs, separable):
    by_order = census(inputs)
    assert (sum(by_order), sum(by_order[:2]), by_order[-1]) == (2**2**inputs, separable, 2)


def test_xor_has_the_shared_midpoint_and_and_has_small_weights():
    assert separate(load("xor").points, load("xor").labels).point == (Fraction(1, 2), Fraction(1, 2))
    assert separate(load("and").points, load("and").labels) == SeparatingLine((2, 2), -3)


@given(
    st.integers(1, 4),
    st.integers(2, 25),
    st.integers(0, 10**6),
    st.sampled_from([1, 10, 1000, 10**7]),
    st.sampled_from([0, 2000]),
)
def test_every_answer_on_decimal_data_checks_by_hand(width, rows, seed, unit, offset):
    random = np.random.default_rng(seed)
    points = (random.integers(-9, 10, (rows, width)) + offset * unit) / unit
    labels = random.random(rows) < 0.5 if seed % 2 else points @ random.normal(size=width) > 0
    check_by_hand(separate(points, labels), points.tolist(), labels.tolist())


@pytest.mark.parametrize("cloud", [Cloud("blobs", 3000, 0.05), Cloud("moons", 3000)])
def test_rows_that_the_solver_never_saw_are_covered(cloud):
    data = load(cloud)
    check_by_hand(separate(data.points, data.labels), data.points.tolist(), data.labels.tolist())


def test_a_gap_below_the_solvers_tolerance_is_found():
    points = np.array([[0, 0], [2, 2], [1, 1.000000000001], [0, 2]])
    labels = np.array([False, False, True, True])
    proof = separate(points, labels)
    assert isinstance(proof, SeparatingLine)
    check_by_hand(proof, points.tolist(), labels.tolist())


@pytest.mark.parametrize("kind", KINDS)
def test_awkward_tables_get_an_answer_that_checks_by_hand(kind):
    for seed in range(25):
        points, labels = kind(np.random.default_rng(seed))
        check_by_hand(separate(points, labels), points.tolist(), labels.tolist())


@given(st.integers(1, 4), st.integers(2, 400), st.integers(0, 10**6))
def test_detail_that_no_float_can_see_is_settled(width, rows, seed):
    random = np.random.default_rng(seed)
    coarse, fine = random.integers(-2, 3, (2, rows, width))
    points = coarse.astype(object) + fine.astype(object) * Fraction(1, 10**40)
    labels = (10 * coarse[:, 0] + fine[:, 0] > 0) ^ (random.random(rows) < 0.02 * (seed % 2))
    check_by_hand(separate(points, labels), points.tolist(), labels.tolist())


@pytest.mark.parametrize("values", [[], [float("inf")] * 4, [float("nan")] * 4])
@pytest.mark.parametrize("gate", ["and", "xor"])
def test_a_solver_that_fails_only_costs_time(monkeypatch, values, gate):
    failure = SimpleNamespace(col_value=values, row_dual=values)
    monkeypatch.setattr("highspy.Highs.getSolution", lambda _: failure)
    data = load(gate)
    check_by_hand(separate(data.points, data.labels), data.points.tolist(), data.labels.tolist())


def test_a_proof_that_runs_out_of_time_is_no_proof():
    assert separate(load("xor").points, load("xor").labels, deadline=monotonic() - 1) is None


@given(
    st.sampled_from([truth_table(f"parity-{n}") for n in range(2, 7)])
    | st.text("01", min_size=16, max_size=16)
)
def test_an_order_comes_with_weights_and_a_witness(table):
    order, labels = order_of(table), [bit == "1" for bit in table]
    rows = product((0, 1), repeat=len(table).bit_length() - 1)
    features = [[prod(row[place] for place in term) for term in order.terms] for row in rows]
    check_by_hand(order.line, features, labels)
    if order.order > 1:
        lower = sum(len(term) < order.order for term in order.terms)
        check_by_hand(order.witness, [row[:lower] for row in features], labels)


@pytest.mark.parametrize("bits", range(1, 9))
def test_parity_needs_every_bit(bits):  # Minsky and Papert, theorem 3.1.1
    assert order_of(truth_table(f"parity-{bits}")).order == bits


def test_parity_gets_the_textbook_weights():
    # x1 xor ... xor x6 is the sum, over products of k inputs, of (-2)^(k-1) times the product.
    line = order_of(truth_table("parity-6")).line
    assert (set(line.weights), line.bias) == ({2, -4, 8, -16, 32, -64}, -1)


def test_the_coarse_grid_misses_nand_and_a_finer_one_only_xor_and_xnor():
    tables = {f"{number:04b}" for number in range(16)}
    assert tables - grid_search(1, Fraction(1)).keys() == {"0110", "1001", "1110"}
    fine = grid_search(2, Fraction(1, 2))
    assert tables - fine.keys() == {"0110", "1001"}
    for table, (w1, w2, b) in fine.items():
        assert "".join(str(int(w1 * x + w2 * y + b > 0)) for x, y in product((0, 1), repeat=2)) == table
