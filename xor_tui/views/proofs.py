"""Proofs that a student can check by hand, and summaries of those too long for that."""

from collections.abc import Iterable
from fractions import Fraction
from functools import partial

import numpy as np

from xor_tui.data.source import table_rows
from xor_tui.experiments.proofs import Verdict
from xor_tui.model.algebra import linear
from xor_tui.model.dataset import as_fractions
from xor_tui.model.numbers import counted, exact, show, show_vector
from xor_tui.model.proofs.boolean import Order
from xor_tui.model.proofs.separability import SeparatingLine, Witness, whole_numbers
from xor_tui.text import one_line
from xor_tui.views.documents.blocks import Block, Heading, Para, Pre, Table, to_text
lazy from xor_tui.views.pictures.proof_plot import proof_figure

IN_FULL = 400
WEIGHT_ROOM = 24
CELL_ROOM = 12
MEAN_ROOM = 7
SHOWN_ROWS = 16
SHOWN_AXES = 4
SUMMARY_ROWS = 6


def verdict_blocks(verdict: Verdict, *, with_plot: bool = True, full_form: str = "") -> list[Block]:
    """`full_form` is a sentence that says where the unrounded proof is."""
    proof = verdict.proof
    blocks: list[Block] = [Para(_headline(verdict), "bold")]
    if verdict.held_out:
        blocks.append(
            Para(
                f"This is about the {counted(len(verdict.labels), 'row')} that the accuracy counts, "
                f"without the {verdict.held_out:,} held out."
            )
        )
    if proof is None:
        return blocks
    evidence = (
        _line_blocks(proof, verdict) if isinstance(proof, SeparatingLine) else _witness_blocks(proof, verdict)
    )
    blocks += evidence
    if verdict.is_rounded:
        blocks.append(Para("The numbers after ~ are rounded. The answer was proved for the real values."))
    elif "~" in to_text(evidence) or (isinstance(proof, Witness) and len(verdict.axes) > SHOWN_AXES):
        blocks.append(Para(f"The proof is shortened here, and was checked exactly. {full_form}".strip()))
    if with_plot and len(verdict.axes) == 2:
        blocks.append(proof_figure(verdict, partial(_name, verdict)))
    return blocks


def _headline(verdict: Verdict) -> str:
    cut = {1: "threshold", 2: "line", 3: "plane"}.get(len(verdict.axes), "hyperplane")
    what = "hidden points" if verdict.is_hidden else "inputs"
    if verdict.proof is None:
        if verdict.is_hidden:
            return (
                f"Too close to call. Whether one {cut} parts these hidden points depends on more digits than "
                "could be worked out in time. Smaller weights, or fewer units or rows, make it easier."
            )
        return "Not known. The time ran out before either answer was proved. Try fewer columns or digits."
    if isinstance(verdict.proof, SeparatingLine):
        headline = f"Separable: one {cut} parts these {what}."
        advice = "So some output weights do work on this hidden layer."
    else:
        headline = f"Not separable: no {cut} parts these {what}."
        advice = "So no output weights could work here: the hidden layer has to change."
    return f"{headline} {advice}" if verdict.is_hidden else headline


def _name(verdict: Verdict, row: int) -> str:
    return verdict.names[row] if verdict.names else f"row {row + 1}"


def _point(verdict: Verdict, row: int) -> list[Fraction]:
    return list(as_fractions(verdict.points[row]))


def _shown(verdict: Verdict, values: Iterable[Fraction], room: int = CELL_ROOM) -> str:
    return show_vector(values, 0 if verdict.is_rounded else room)


def _line_blocks(line: SeparatingLine, verdict: Verdict) -> list[Block]:
    formula = linear(line.weights, list(map(one_line, verdict.axes)), line.bias, WEIGHT_ROOM)
    blocks: list[Block] = [Pre([f"score = {formula}"])]
    rows = list(range(len(verdict.labels)))
    if len(rows) > SHOWN_ROWS:
        blocks.append(
            Para(
                f"It is above 0 on class 1 and below 0 on class 0, checked on all {len(rows):,} rows. "
                "The closest:"
            )
        )
        rows = _closest(line, verdict)
    room = max(WEIGHT_ROOM // len(verdict.axes), CELL_ROOM)
    table = [["", "point", "class", "score"]]
    for row in rows:
        point = _point(verdict, row)
        score = sum((weight * value for weight, value in zip(line.weights, point)), Fraction(line.bias))
        table.append(
            [
                _name(verdict, row),
                _shown(verdict, point, room),
                f"{verdict.labels[row]:d}",
                _shown(verdict, [score]),
            ]
        )
    if len(verdict.axes) > SHOWN_AXES and max(len(cells[1]) for cells in table) > 40:
        table = [[name, *rest] for name, _, *rest in table]
    return [*blocks, Table(table[0], table[1:])]


def _closest(line: SeparatingLine, verdict: Verdict) -> list[int]:
    if verdict.points.dtype.hasobject:  # floats may not tell these apart
        whole, unit = whole_numbers(verdict.points)
        scores = whole.dot(np.array(line.weights, dtype=object)) + line.bias * unit
    else:
        weights, bias = line.rough()
        scores = verdict.points @ weights + bias
    return sorted(np.argsort(abs(scores))[:SUMMARY_ROWS].tolist())


def _witness_blocks(witness: Witness, verdict: Verdict) -> list[Block]:
    classes = [[row for row in witness.shares if verdict.labels[row] == label] for label in (0, 1)]
    write = _means_in_short if len(verdict.axes) > SHOWN_AXES else _means
    return [
        Para("A weighted mean of each class lands on the same point:"),
        Pre(write(witness, verdict, classes)),
        Para(
            "A weighted sum plus a constant, taken at such a mean, is the mean of its values. "
            "Class 0 would make it at most 0 there, and class 1 above 0. It cannot be both."
        ),
    ]


def _share(witness: Witness, verdict: Verdict, row: int) -> str:
    share = witness.shares[row]
    if verdict.is_rounded and share != 1:
        return show(share, 0)
    return str(share) if share.denominator < 100 else show(share, MEAN_ROOM)


def _means(witness: Witness, verdict: Verdict, classes: list[list[int]]) -> list[str]:
    lines, mean = [], _shown(verdict, witness.point, MEAN_ROOM)
    for label, rows in enumerate(classes):
        names = ", ".join(_name(verdict, row) for row in rows)
        terms = (f"{_share(witness, verdict, row)}·{_shown(verdict, _point(verdict, row))}" for row in rows)
        lines.append(f"class {label} ({names}): {' + '.join(terms)} = {mean}")
    return lines


def _means_in_short(witness: Witness, verdict: Verdict, classes: list[list[int]]) -> list[str]:
    """The rows with the largest shares, and the first coordinates of the mean."""
    lines = []
    for label, rows in enumerate(classes):
        largest = sorted(rows, key=lambda row: -witness.shares[row])[: SUMMARY_ROWS // 2]
        terms = [f"{_share(witness, verdict, row)}·[{_name(verdict, row)}]" for row in largest]
        if len(rows) > len(largest):
            terms.append(counted(len(rows) - len(largest), "more row"))
        lines.append(f"class {label}: {' + '.join(terms)}")
    first = zip(verdict.axes[: SHOWN_AXES - 1], witness.point)
    coordinates = ", ".join(
        f"{one_line(axis)} = {_shown(verdict, [value], MEAN_ROOM)}" for axis, value in first
    )
    return [*lines, f"both give {coordinates}, and {len(verdict.axes) - SHOWN_AXES + 1} more"]


def order_blocks(order: Order, table: str) -> list[Block]:
    names = ["·".join(f"x{place + 1}" for place in term) for term in order.terms]
    blocks: list[Block] = [Heading(f"Order {order.order} is enough", 5), _order_score(order, names)]
    if not order.witness:
        return blocks
    rows, shares, below = table_rows(table), order.witness.shares, order.order - 1
    classes = [[row for row in shares if rows[row].label == label] for label in (0, 1)]

    def mean(members: list[int]) -> str:
        if len(members) > SUMMARY_ROWS and len({shares[row] for row in members}) == 1:
            return f"the plain mean of {_some([rows[row].name for row in members])}"
        return " + ".join(f"{shares[row]}·[{rows[row].name}]" for row in members)

    means: dict[str, list[str]] = {}
    for name, value in zip(names, order.witness.point):
        means.setdefault(exact(value), []).append(name)
    return [
        *blocks,
        Heading(f"Order {below} is not", 5),
        Para(
            f"Each term of at most {counted(below, 'input')} has the same mean in both classes, so any "
            "score of them has too. That mean cannot be both at most 0 and above 0."
        ),
        Pre([f"mean over class {label}: {mean(members)}" for label, members in enumerate(classes)]),
        Pre([f"both means are {value} for {_some(terms)}" for value, terms in means.items()]),
    ]


def _some(terms: list[str]) -> str:
    return (
        ", ".join(terms) if len(terms) <= SHOWN_AXES else f"{', '.join(terms[:2])} and {len(terms) - 2} more"
    )


def _order_score(order: Order, names: list[str]) -> Block:
    """A long score is told by the size of its terms, where the terms of each size share one weight."""
    by_size: dict[int, dict[str, Fraction | int]] = {}
    for term, name, weight in zip(order.terms, names, order.line.weights):
        by_size.setdefault(len(term), {})[name] = weight
    if len(names) <= 7 or any(len(set(terms.values())) > 1 for terms in by_size.values()):
        return Pre([f"score = {linear(order.line.weights, names, order.line.bias, IN_FULL)}"])
    rows = [
        [counted(size, "input"), show(next(iter(terms.values()))), _some(list(terms))]
        for size, terms in by_size.items()
    ]
    return Table(["a term of", "weighs", "terms"], [["the bias", show(order.line.bias), ""], *rows])
