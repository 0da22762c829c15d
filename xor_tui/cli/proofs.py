"""`xor-tui separable` and `xor-tui census`."""

import sys
from argparse import Namespace
from fractions import Fraction

from xor_tui.cli.data import source_of
from xor_tui.cli.output import print_blocks, print_json
from xor_tui.data.source import truth_table
from xor_tui.experiments.proofs import Verdict, of_inputs
from xor_tui.model.dataset import as_fractions
from xor_tui.model.numbers import exact, parse_whole
from xor_tui.model.proofs import boolean
from xor_tui.model.proofs.separability import SeparatingLine
from xor_tui.views.documents.blocks import Para, Table
lazy from xor_tui.views.proofs import verdict_blocks


def separable(options: Namespace) -> None:
    source = source_of(options)
    verdict = of_inputs(source)
    table = "0110" if source == "corners" else truth_table(source) if isinstance(source, str) else None
    order = boolean.order_of(table) if table else None
    if options.json:
        sys.set_int_max_str_digits(0)  # an exact proof of a wide table can pass Python's 4,300 digits
        held_out = {"held_out": verdict.held_out} if verdict.held_out else {}
        print_json(_json(verdict) | held_out | ({"order": order and order.order} if table else {}))
        return
    told = [Para(f"Its order is {order.order}: the most inputs that one product must see.")] if order else []
    proof = verdict_blocks(verdict, with_plot=False, full_form="--json gives all of it.")
    print_blocks([*proof, *told], options.ascii)


def _json(verdict: Verdict) -> dict[str, object]:
    proof, rows = verdict.proof, len(verdict.labels)
    if proof is None:
        return {"separable": None, "rows": rows}
    if isinstance(proof, SeparatingLine):
        return {"separable": True, "rows": rows, "weights": proof.weights, "bias": proof.bias}

    def entry(row: int, share: Fraction) -> dict[str, object]:
        point = as_fractions(verdict.points[row]).tolist()
        return {
            "input": point,
            "exact_input": list(map(exact, point)),
            "label": int(verdict.labels[row]),
            "weight": share,
            "exact_weight": exact(share),
            "row": row + 1,
        }

    return {"separable": False, "rows": rows, "witness": [entry(*each) for each in proof.shares.items()]}


def census(options: Namespace) -> None:
    inputs = parse_whole(options.inputs, "The number of inputs in a census", 1, boolean.MOST_CENSUS_INPUTS)
    by_order = boolean.census(inputs)
    functions, separable = sum(by_order), sum(by_order[:2])
    if options.json:
        print_json({"functions": functions, "separable": separable, "by_order": by_order})
        return
    table = Table(
        ["order", "functions"], [[str(order), f"{count:,}"] for order, count in enumerate(by_order)]
    )
    print_blocks(
        [
            table,
            Para(
                f"One neuron computes those of order 0 and 1: {separable:,} of {functions:,} are separable."
            ),
        ]
    )
