"""A step's text, in as few rows as it has."""

from xor_tui.lab.current_step import CurrentStep
from xor_tui.text import Line
from xor_tui.views.documents.blocks import paragraphs, to_lines
from xor_tui.views.formulas import network_blocks

LARGEST_NETWORK = 20  # weights and biases, for its formulas to be shown


def step_lines(now: CurrentStep, width: int, height: int) -> tuple[str, list[Line]]:
    """A caption, and the lines."""
    lines = to_lines(paragraphs(now.step.text), width)
    lines = lines if len(lines) <= height else [line for line in lines if line]
    return "This step" if len(lines) <= height else "This step · more: Esc, Enter", lines


def formula_lines(now: CurrentStep, width: int) -> list[Line]:
    given = now.experiment.given if now.experiment else None
    if not given or given.network.size > LARGEST_NETWORK:
        return []
    return [[], *to_lines(network_blocks(given.network, given.data, 6), width)]
