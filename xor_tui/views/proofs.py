"""Proofs that a student can check by hand."""

from collections.abc import Callable, Sequence
from fractions import Fraction

import numpy as np

from xor_tui.data.source import table_rows
from xor_tui.experiments.proofs import Verdict
from xor_tui.model.boolean import Order
from xor_tui.model.dataset import as_fractions
from xor_tui.model.numbers import counted, exact, show, show_vector
from xor_tui.model.separability import Line, Witness
from xor_tui.text import one_line
from xor_tui.views.blocks import Block, Heading, Para, Pre, Table
from xor_tui.views.formulas import linear

IN_FULL = 400
SHOWN_ROWS = 16


def verdict_blocks(verdict: Verdict, *, with_plot: bool = True) -> list[Block]:
    proof, what = verdict.proof, "hidden points" if verdict.is_hidden else "inputs"
    cut = {1: "threshold", 2: "line", 3: "plane"}.get(len(verdict.axes), "hyperplane")
    if proof is None:
        return [
            Para(
                f"Not known. These {what} come so close to a {cut} that neither answer could be verified.",
                "bold",
            )
        ]

    def name(row: int) -> str:
        return verdict.names[row] if verdict.names else f"row {row + 1}"

    def point(row: int) -> list[Fraction]:
        return list(as_fractions(verdict.points[row : row + 1])[0])

    if isinstance(proof, Line):
        headline = f"Separable: one {cut} parts these {what}."
        advice = "So some output weights do work on this hidden layer."
        evidence = _line_blocks(proof, verdict, name, point)
    else:
        headline = f"Not separable: no {cut} parts these {what}."
        advice = "So no output weights could work here: the hidden layer has to change."
        evidence = _witness_blocks(proof, lambda row: (name(row), int(verdict.labels[row]), point(row)))
    blocks = [Para(f"{headline} {advice}" if verdict.is_hidden else headline, "bold"), *evidence]
    if verdict.is_rounded:
        blocks.append(
            Para(
                "The proof is exact for the hidden values as computed, which are rounded to about 16 digits."
            )
        )
    if with_plot and len(verdict.axes) == 2:
        from xor_tui.views.proof_plot import proof_figure

        blocks.append(proof_figure(verdict, name))
    return blocks


def _line_blocks(
    line: Line, verdict: Verdict, name: Callable[[int], str], point: Callable[[int], list[Fraction]]
) -> list[Block]:
    rows: Sequence[int] = range(len(verdict.labels))
    blocks: list[Block] = [
        Pre([f"score = {linear(line.weights, list(map(one_line, verdict.axes)), line.bias, IN_FULL)}"])
    ]
    if len(rows) > SHOWN_ROWS:
        rough = verdict.points.astype(float) @ np.array(line.weights, dtype=float) + float(line.bias)
        blocks.append(
            Para(
                "It is above 0 on class 1 and below 0 on class 0, checked exactly on all "
                f"{len(rows):,} rows. The closest:"
            )
        )
        rows = sorted(np.argsort(abs(rough))[:6].tolist())
    scores = (
        sum(weight * value for weight, value in zip(line.weights, point(row))) + line.bias for row in rows
    )
    cells = [
        [name(row), show_vector(point(row)), f"{verdict.labels[row]:d}", show(score)]
        for row, score in zip(rows, scores)
    ]
    return [*blocks, Table(["", "point", "class", "score"], cells)]


def _witness_blocks(witness: Witness, about: Callable[[int], tuple[str, int, list[Fraction]]]) -> list[Block]:
    lines = []
    for label in (0, 1):
        rows = [(share, *about(row)) for row, share in witness.shares.items() if about(row)[1] == label]
        terms = " + ".join(f"{share}·{show_vector(point, IN_FULL)}" for share, _, _, point in rows)
        lines.append(
            f"class {label} ({', '.join(name for _, name, _, _ in rows)}): {terms} = "
            f"{show_vector(witness.point, IN_FULL)}"
        )
    return [
        Para("A weighted mean of each class lands on the same point:"),
        Pre(lines),
        Para(
            "A weighted sum plus a constant, taken at such a mean, is the mean of its values. "
            "Class 0 would make it at most 0 there, and class 1 above 0. It cannot be both."
        ),
    ]


def order_blocks(order: Order, table: str) -> list[Block]:
    names = ["·".join(f"x{place + 1}" for place in term) for term in order.terms]
    blocks: list[Block] = [
        Heading(f"Order {order.order} is enough", 5),
        Pre([f"score = {linear(order.line.weights, names, order.line.bias, IN_FULL)}"]),
    ]
    if not order.witness:
        return blocks
    rows, below = table_rows(table), order.order - 1
    lines = [
        f"class {label}: "
        + " + ".join(
            f"{share}·[{rows[row].name}]"
            for row, share in order.witness.shares.items()
            if rows[row].label == label
        )
        for label in (0, 1)
    ]
    means: dict[str, list[str]] = {}
    for name, mean in zip(names, order.witness.point):
        means.setdefault(exact(mean), []).append(name)
    return [
        *blocks,
        Heading(f"Order {below} is not", 5),
        Para(
            "Take these weighted means of the rows. Every product of at most "
            f"{counted(below, 'input')} has the same mean in both:"
        ),
        Pre(lines),
        Pre([f"mean {mean}: {', '.join(names)}" for mean, names in means.items()]),
        Para(
            "So any score made of those products has one mean over both classes. It would have to be "
            "at most 0, and above 0."
        ),
    ]
