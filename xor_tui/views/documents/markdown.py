"""Blocks as Markdown. Text is escaped only where it could be taken for markup, so it reads well raw."""

import re
from collections.abc import Sequence
from functools import lru_cache

from xor_tui.text import one_line, plain, visible, width_of
from xor_tui.views.documents.blocks import (
    FIGURE_SIZE,
    Block,
    Bullets,
    Figure,
    Heading,
    Para,
    Pre,
    Quote,
    Table,
)

_INLINE = re.compile(
    r"""(?P<email>(?a: (?<![\w.+@/-]) [\w.+/-]* @ [\w+@/-]* \. [\w.+@/-]* [\w+@/-] ))
      | [\\`*|$]
      | (?<![^\W_])_ | _(?![^\W_])      # an underscore inside a word is no emphasis
      | ~(?!-?\d) | (?<=[^\s(,])~ | (?<=[(,])~(?=-)    # ~0.5 and ~-0.5 close no strikethrough
      | <(?![\s=]) | <(?==\S*@) | &(?=[\w\#])
      | \](?=[(:\[]) | \[(?=[!^]|[ xX]\])
      | :(?=//) | (?<=www)\.            # nor does an address become a link
    """,
    re.VERBOSE,
)
_LINE_START = re.compile(r"^( *)([#>]|[-+=:](?=[-+=: ]|$))|^( *\d+)([.)](?= |$))")


def _as_text(match: re.Match[str]) -> str:
    """No backslash keeps what looks like an email address, such as W@x.T, from becoming a link; code does."""
    return f"`{match[0]}`" if match["email"] else f"\\{match[0]}"


@lru_cache(maxsize=1024)  # a long table repeats itself
def escape(text: str) -> str:
    """One line of text, safe anywhere that Markdown reads inline text."""
    line = _LINE_START.sub(
        lambda match: f"{match[1] or match[3] or ''}\\{match[2] or match[4]}", _INLINE.sub(_as_text, text)
    )
    return "&#32;" + line[1:] if line.startswith(" ") else line


def _prose(text: str, prefix: str = "") -> str:
    lines = [escape(line.rstrip()) for line in visible(text).strip("\n").split("\n")]
    # Two spaces keep a line break.
    kept = (line + "  " * bool(line and following) for line, following in zip(lines, [*lines[1:], ""]))
    return "\n".join(prefix + line if line else prefix.rstrip() for line in kept)


def _fenced(lines: Sequence[str]) -> str:
    body = "\n".join(visible(line).rstrip() for line in lines)
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", body))])
    return f"{fence}text\n{body}\n{fence}"


def _table(table: Table) -> str:
    header, *rows = ([escape(text) for text, _ in row] for row in table.cells())
    widths = [min(40, max(3, *map(width_of, column))) for column in zip(header, *rows)]
    padded = (
        (text + " " * (width - width_of(text)) for text, width in zip(row, widths))
        for row in (header, ["-" * width for width in widths], *rows)
    )
    return "\n".join(f"| {' | '.join(row)} |" for row in padded)


def _block(block: Block) -> str:
    match block:
        case Heading():
            return "#" * block.level + " " + re.sub(r"(?<= )#(?=#*$)", r"\\#", escape(one_line(block.text)))
        case Para():
            return f"**{escape(one_line(block.text))}**" if block.style == "bold" else _prose(block.text)
        case Quote():
            return _prose(block.text, "> ")
        case Bullets():
            return "\n".join(f"- {escape(one_line(item))}" for item in block.items)
        case Pre():
            return _fenced(block.lines)
        case Table():
            return _table(block)
        case Figure():
            return _fenced([plain(line) for line in block.lines(*FIGURE_SIZE)]) + "\n\n" + _prose(block.words)


def to_markdown(blocks: Sequence[Block]) -> str:
    parts = []
    for before, block in zip([None, *blocks], blocks):
        is_reply = isinstance(before, Para) and isinstance(block, Quote)  # it stays with its question
        parts += ["\n" if is_reply else "\n\n", _block(block)]
    return "".join(parts[1:]) + "\n"
