"""Lines in and lines out."""

import sys
from collections.abc import Callable, Sequence

from xor_tui.actions.commands import BY_NAME
from xor_tui.actions.ui import Option
from xor_tui.charset import Charset
from xor_tui.errors import Refusal, quoted
from xor_tui.lab.lab import Lab
from xor_tui.lessons.options import matching
from xor_tui.log.format import MOST_CHARACTERS
from xor_tui.plain.advice import advice
from xor_tui.text import one_line, visible
from xor_tui.views.documents.blocks import (
    Block,
    Bullets,
    Figure,
    Heading,
    Para,
    Quote,
    to_text,
)

WIDTH = 79
STOP = "stop"


class Stopped(Exception):
    """The student left a question, perhaps with a command."""


def place_of(typed: str, labels: Sequence[str]) -> int:
    """A number is a place in the list. Anything else may be part of one label."""
    numbered = [place for place in range(len(labels)) if typed.strip() == str(place + 1)]
    if len(found := numbered or matching(typed, labels)) != 1:
        raise Refusal(f"{quoted(typed)} does not pick one of the {len(labels)} choices.")
    return found[0]


def _named(option: Option) -> str:
    return f"{option.name}: {option.label}" if option.name else option.label


class Prompter:
    def __init__(self, lab: Lab, charset: Charset) -> None:
        self.lab, self._charset = lab, charset
        self.ahead = ""  # what followed a command's name: the answer to its first question

    def read(self, prompt: str) -> str:
        if self.ahead:
            answer, self.ahead = self.ahead, ""
            return answer
        print(self._charset.shown(one_line(prompt)), end=" ", flush=True)
        if not (line := sys.stdin.readline(4 * MOST_CHARACTERS)):
            raise EOFError
        if not sys.stdin.isatty():
            print()
        self.lab.saving.catch_up()  # the wait may have been long
        return line.rstrip("\r\n")

    def read_answer(self, prompt: str) -> str:
        answer = self.read(prompt)
        if answer.strip().lower() in (STOP, "quit"):
            raise Stopped(answer.strip().lower().removeprefix(STOP))
        return answer

    def reply(self, prompt: str, then: Callable[[str], object]) -> None:
        def give(typed: str) -> None:
            if not typed.strip() or typed.strip().lower() in BY_NAME:
                raise Stopped(typed)
            then(typed)

        self.ask(prompt, give)

    def pick(self, options: Sequence[Option], typed: str) -> None:
        options[place_of(typed, [_named(each) for each in options])].act()

    def list_options(self, options: Sequence[Option]) -> None:
        if not self.ahead:
            notes = [f" ({each.note})" * bool(each.note) for each in options]
            self.tell(
                [
                    Bullets(
                        [
                            f"{n}: {_named(each)}{note}"
                            for n, (each, note) in enumerate(zip(options, notes), 1)
                        ]
                    )
                ]
            )

    def tell(self, blocks: Sequence[Block], *, draw: bool = False) -> None:
        """Figures are told in words: a screen reader would spell out a drawing."""
        for block in blocks:
            told = Para(f"{block.title}: {block.words}") if isinstance(block, Figure) and not draw else block
            text = to_text([told], WIDTH)
            if isinstance(block, Quote):
                print(self._charset.shown(text.replace("│", "|"), is_users=True))
            else:
                print(self._charset.shown(text.replace("→", "->")))
            print(end="" if isinstance(block, Heading) else "\n")

    def say(self, text: str, style: str = "") -> None:
        self.tell([Para(visible(text))])

    def page(self, title: str, blocks: Sequence[Block]) -> None:
        self.tell([Heading(title), *blocks])

    def ask(self, question: str, then: Callable[[str], object], default: str = "") -> None:
        while True:
            is_asked = not self.ahead
            answer = self.read_answer(f"{question} [{default}]" if default else question)
            try:
                then(answer or default)
                return
            except Refusal as refusal:
                if not (is_asked and answer and sys.stdin.isatty()):
                    raise  # a script's next line is a command, not another try
                self.say(str(refusal))

    def choose(self, title: str, options: Sequence[Option], text: str = "") -> None:
        if not self.ahead:
            self.tell([Heading(f"{title} {text}")])
            self.list_options(options)
        if answer := self.read_answer("A number, or Enter to go back:").strip():
            self.pick(options, answer)

    def advise(self) -> None:
        if text := advice(self.lab):
            self.say(text)
