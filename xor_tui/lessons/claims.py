"""Claims and fill-in proofs, as an author writes them."""

import re
from fractions import Fraction
from typing import Literal

from msgspec import field
from msgspec.structs import replace

from xor_tui.errors import Refusal
from xor_tui.lessons.options import choose
from xor_tui.model.algebra import parse_linear
from xor_tui.model.network import Frozen
from xor_tui.model.numbers import parse_vector, plainly

type PictureName = Literal[
    "data", "inputs", "hidden", "units", "curve", "sigmoid", "midpoint", "diagonals", "result", "loss", "none"
]


class Exhibit(Frozen, frozen=True):
    """An experiment to run and draw. Knobs that it leaves out keep the student's own values."""

    picture: PictureName = "result"
    experiment: str = ""  # the step's own, unless named
    settings: dict[str, str] = field(default_factory=dict)
    facts: dict[str, str] = field(default_factory=dict)  # what the checker must find in its result


class Choice(Frozen, frozen=True):
    id: str
    text: str
    right: bool = False
    misconception: str = ""
    reply: str = ""  # may hold {placeholders} for what the exhibit gives
    show: Exhibit | None = None  # the claim's own, unless given


class Claim(Frozen, frozen=True):
    id: str
    label: str
    text: str
    options: tuple[Choice, ...]
    when: Literal["before", "after"] = "before"  # the step's runs
    show: Exhibit | None = None
    case: str = ""

    def option(self, name: str) -> Choice | None:
        return next((each for each in self.options if each.id == name), None)

    def exhibit(self, choice: Choice) -> Exhibit | None:
        return choice.show or self.show

    def without_key(self) -> Claim:
        return replace(self, options=tuple(Choice(each.id, each.text) for each in self.options), show=None)


class ProofLine(Frozen, frozen=True):
    id: str
    text: str
    blank: str  # the line, with ___ where the answer goes
    answer: str = ""
    names: tuple[str, ...] = ()  # with these, the answer is a weighted sum of them
    choices: tuple[str, ...] = ()
    help: str = ""  # said after a miss
    show: Exhibit | None = None  # the proof's own, unless given

    def read(self, typed: str) -> tuple[Fraction, ...] | str:
        if self.choices:
            return choose(typed, self.choices, "The answer")
        if self.names:
            return self.read_sum(typed)
        return parse_vector(typed, self.answer.count(",") + 1)

    def read_sum(self, typed: str) -> tuple[Fraction, ...]:
        """What follows the blank, such as `<= 0`, may be typed as well."""
        ending = r"\s*".join(map(re.escape, plainly(self.blank).partition("___")[2].replace(" ", "")))
        return parse_linear(re.sub(rf"(?=[<>=]){ending}$", "", plainly(typed)), self.names)

    def accepts(self, typed: str) -> bool:
        try:
            return self.read(typed) == self.read(self.answer)
        except Refusal:
            return False

    @property
    def filled(self) -> str:
        return self.blank.replace("___", self.answer)


class FillInProof(Frozen, frozen=True):
    id: str
    label: str
    lines: tuple[ProofLine, ...]
    conclusion: str = ""
    show: Exhibit | None = None
    case: str = ""

    def without_key(self) -> FillInProof:
        lines = tuple(replace(line, answer="", help="", show=None) for line in self.lines)
        return replace(self, lines=lines, conclusion="", show=None)
