"""What this terminal can show."""

import codecs
import locale
import os
import sys
from contextlib import suppress
from dataclasses import dataclass

from xor_tui.text import to_ascii, width_of


def _clients_encoding() -> str:
    """Python writes UTF-8 in any locale. SSH passes the student's on, and the server may lack that one."""
    names = (os.environ.get(name, "") for name in ("LC_ALL", "LC_CTYPE", "LANG"))
    name = next((name for name in names if name and name != "C.UTF-8"), "")  # that one is Python's own guess
    with suppress(LookupError):
        if "." in name:
            return codecs.lookup(locale.normalize(name).partition(".")[2]).name
        # ASCII means only that the locale is missing, or C. A Windows console takes UTF-8 regardless.
        if sys.platform != "win32" and (known := codecs.lookup(locale.getencoding()).name) != "ascii":
            return known
    return ""


@dataclass(frozen=True)
class Charset:
    encoding: str = "utf-8"
    is_ascii: bool = False  # for the lab's own text; a student's is shown if the encoding has it
    has_colour: bool = True

    @classmethod
    def of_terminal(cls, wants_ascii: bool) -> Charset:
        encoding = codecs.lookup(sys.stdout.encoding).name
        if encoding == "utf-8":
            encoding = _clients_encoding() or encoding
        is_old = os.environ.get("TERM", "").startswith("vt")
        return cls(
            encoding, wants_ascii or is_old or encoding != "utf-8", not (is_old or os.environ.get("NO_COLOR"))
        )

    def shown(self, text: str, is_users: bool = False) -> str:
        if not self.is_ascii or text.isascii():
            return text
        if not is_users:
            return to_ascii(text)
        return "".join(
            each if each.encode(self.encoding, "ignore") else "?" * width_of(each) for each in text
        )
