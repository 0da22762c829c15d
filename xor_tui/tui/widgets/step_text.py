"""A step's text, in as few rows as it has."""

from xor_tui.lessons.schema import Step
from xor_tui.text import Line
from xor_tui.views.blocks import paragraphs, to_lines


def step_lines(step: Step, width: int, height: int) -> tuple[str, list[Line]]:
    """A caption, and the lines."""
    lines = to_lines(paragraphs(step.text), width)
    lines = lines if len(lines) <= height else [line for line in lines if line]
    return "This step" if len(lines) <= height else "This step · more: Esc, Enter", lines
