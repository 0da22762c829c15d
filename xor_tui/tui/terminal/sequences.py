"""From what a terminal sends to Textual's events, a whole sequence at a time.

Textual's parser types out a sequence that it does not know or that arrives in pieces, and reorders a
paste that holds one. So it is given only whole sequences, and never a paste.
"""

import re
from collections.abc import Iterator

from textual import events
from textual._xterm_parser import XTermParser
from textual.message import Message

ESCAPE_SECONDS = 0.12  # a laggy link can part an arrow's Esc from its [A by this much
SEQUENCE_SECONDS = 1.0
PASTE_SECONDS = 3.0
ESC, PASTE_START, PASTE_END, STATUS_OK = "\x1b", "\x1b[200~", "\x1b[201~", "\x1b[0n"

# A control sequence (ECMA-48), with the Linux console's function keys and the old mouse report first.
_WHOLE = re.compile(
    r"\x1b(\[\[[A-E]|\[M...|\[[0-?]*[ -/]*[@-~]|\[\d+\$|O\d*[@-~]|[\]P_].*?(\x07|\x1b\\))", re.S
)
_UNFINISHED = re.compile(r"\x1b(\[\[|\[M.{0,2}|\[[0-?]*[ -/]*|O\d*|[\]P_][\d>][^\x07\x1b]*\x1b?)?", re.S)
_OTHER_KEY = re.compile(r"\x1b\[27;(\d+);(\d+)~")  # xterm's modifyOtherKeys
_WITH_ALT = {
    "b": "alt+left",
    "f": "alt+right",
    "d": "alt+delete",
    "\x7f": "alt+backspace",
    "\x1b[D": "alt+left",
    "\x1b[C": "alt+right",
}


class Delivered(Message):
    """The answer to a status query: the terminal, or a tmux before it, has read all up to the query."""


class SequenceReader:
    def __init__(self, erase: str = "\x7f", term: str = "") -> None:
        """`erase` is what Backspace sends."""
        self._parser, self._erase = XTermParser(), erase
        self._is_console = term.startswith("linux")
        self._held = ""
        self._paste: list[str] | None = None

    @property
    def patience(self) -> float | None:
        """How long to wait for the rest of what has begun; None if nothing has."""
        if self._paste is not None:
            return PASTE_SECONDS
        if not self._held:
            return None
        return ESCAPE_SECONDS if self._held == ESC else SEQUENCE_SECONDS

    def give_up(self) -> Iterator[Message]:
        """Nothing more came."""
        held, self._held = self._held, ""
        if self._paste is not None:
            yield self._pasted(held)
        elif held == ESC:
            yield events.Key("escape", ESC)

    def feed(self, chunk: str) -> Iterator[Message]:
        if not self._held and self._paste is None and (alt := _alt_key(chunk)):
            yield events.Key(alt, None)
            return
        text, self._held, at = self._held + chunk, "", 0
        while at < len(text):
            if self._paste is not None:
                if (end := text.find(PASTE_END, at)) < 0:
                    keep = max(at, len(text) - len(PASTE_END))
                    self._paste.append(text[at:keep])
                    self._held = text[keep:]
                    return
                yield self._pasted(text[at:end])
                at = end + len(PASTE_END)
            elif text[at] != ESC:
                yield from self._character(text[at])
                at += 1
            elif _UNFINISHED.fullmatch(text, at):
                self._held = text[at:]
                return
            elif whole := _WHOLE.match(text, at):
                yield from self._sequence(whole[0])
                at = whole.end()
            elif text[at + 1] == "\t" and self._is_console:  # elsewhere, two keys typed ahead
                yield events.Key("shift+tab", None)
                at += 2
            elif text[at + 1] == "[" and (broken := _UNFINISHED.match(text, at)):
                at = broken.end()
            else:
                yield events.Key("escape", ESC)
                at += 1

    def _pasted(self, last: str) -> events.Paste:
        pieces, self._paste = [*(self._paste or []), last], None
        return events.Paste("".join(pieces).replace("\0", ""))

    def _character(self, character: str) -> Iterator[Message]:
        if character == "\b" and self._erase != "\b":
            yield events.Key("ctrl+backspace", None)
        else:
            yield from self._parser.feed(character)

    def _sequence(self, sequence: str) -> Iterator[Message]:
        sequence = _OTHER_KEY.sub("\x1b[\\2;\\1u", sequence)
        if sequence == PASTE_START:
            self._paste = []
        elif sequence == STATUS_OK:
            yield Delivered()
        elif re.fullmatch(r"\x1b\[(1;\d\d?[A-FH]|\d;\d\d?~|\d{1,5}(;\d\d?)?u)", sequence):
            # With the kitty mode off, Textual would read Alt+Left as Esc and then Left.
            yield from (key.copy() for key in self._parser._parse_extended_key(sequence) or ())
        elif len(sequence) < 32:  # past that, Textual gives up on a sequence and types it
            found = list(self._parser.feed(sequence))
            if len(found) == 1:
                yield found[0]
            else:
                self._parser = XTermParser()  # it is still waiting for an end that it knows


def _alt_key(chunk: str) -> str:
    """Esc and one key in a packet of their own are Alt and that key. With more, they are typed ahead."""
    rest = chunk.removeprefix(ESC)
    if rest == chunk:
        return ""
    if len(rest) == 1 and rest.isprintable() and rest not in "[O":
        return _WITH_ALT.get(rest, f"alt+{rest}")
    return _WITH_ALT.get(rest, "")
