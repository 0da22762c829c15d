"""Results to stdout, messages to stderr."""

import os
import sys
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path

import msgspec

from xor_tui.charset import Charset
from xor_tui.errors import Refusal
from xor_tui.model.numbers import to_float
from xor_tui.text import visible
from xor_tui.views.documents.blocks import Block, to_text


def refuse_to_replace(path: Path | None, force: bool) -> None:
    """Before slow work, whose result would otherwise be refused at the end."""
    if path and os.path.lexists(path) and not force:
        raise Refusal(f"{path} already exists. Choose another name, or add --force.")


def tell(message: str) -> None:
    print(visible(message), file=sys.stderr)


def print_utf8(text: str) -> None:
    """For what is meant for a file: UTF-8, whatever the locale."""
    sys.stdout.flush()
    sys.stdout.buffer.write(text.encode("utf-8", "replace"))


def _json_number(value: object) -> int | float:
    assert isinstance(value, Fraction | float)  # msgspec passes on subclasses of float
    return value.numerator if isinstance(value, Fraction) and value.denominator == 1 else to_float(value)


def print_json(content: object) -> None:
    sys.stdout.flush()
    sys.stdout.buffer.write(msgspec.json.encode(content, enc_hook=_json_number) + b"\n")


def print_blocks(blocks: Sequence[Block], wants_ascii: bool = False) -> None:
    print(Charset.of_terminal(wants_ascii).shown(to_text(blocks)))
