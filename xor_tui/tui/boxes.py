"""Borders with titles in them."""

from xor_tui.text import Line, fit, line_width, one_line

EDGE = ("│", "border")


def rule(title: str, width: int, *, is_focused: bool = False, note: str = "") -> Line:
    """A stretch of border. Focus has brackets as well as a style."""
    title = one_line(title)
    label: Line = [(f"[ {title} ]", "focus")] if is_focused else [("─", "border"), (f" {title} ", "title")]
    end: Line = [(f" {note} ", "dim")] if note and line_width(label) + len(note) + 2 <= width else []
    return fit(label if title else [], width - line_width(end), ("─", "border")) + end


def framed(left: str, inside: Line, right: str) -> Line:
    return [(left, "border"), *inside, (right, "border")]


def padded(lines: list[Line], width: int, height: int) -> list[Line]:
    return [fit(line, width) for line in (lines + [[]] * height)[:height]]


def key_rule(keys: list[tuple[str, str]], width: int) -> Line:
    """The bottom border, with as many keys as fit."""
    line: Line = []
    for key, meaning in keys:
        entry = [(f" {key}", "key"), (f" {meaning} ", "")]
        if line_width(line + entry) <= width:
            line += entry
    return fit(line, width, ("─", "border"))


def box(
    title: str, lines: list[Line], keys: list[tuple[str, str]], width: int, height: int, note: str = ""
) -> list[Line]:
    body = (framed("│ ", line, " │") for line in padded(lines, width - 4, height - 2))
    return [
        framed("┌", rule(title, width - 2, is_focused=True, note=note), "┐"),
        *body,
        framed("└", key_rule(keys, width - 2), "┘"),
    ]


def position(top: int, height: int, count: int) -> str:
    """What a scrollbar would say."""
    return (
        ""
        if count <= height
        else f"{'↑' * bool(top)}{'↓' * (top + height < count)} {top + 1}-{min(count, top + height)} "
        f"of {count}"
    )
