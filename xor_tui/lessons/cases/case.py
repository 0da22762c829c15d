"""What a case is, and what the kinds share."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from random import Random
from typing import NamedTuple

from xor_tui.data.source import table_rows
from xor_tui.errors import Refusal, quoted
from xor_tui.model.algebra import factor, linear, parse_range, signed_sum
from xor_tui.model.numbers import parse_vector, show
from xor_tui.text import listed

type Rational = Fraction | int
type Values = tuple[Rational, ...]
INPUTS = ("x1", "x2")


class Dice:
    """Logs hold seeds, so it uses only `random()`, which Python keeps the same in every release."""

    def __init__(self, seed: str) -> None:
        self._random = Random(seed).random

    def between(self, least: int, most: int) -> int:
        return least + int(self._random() * (most - least + 1))

    def pick[Item](self, items: Sequence[Item]) -> Item:
        return items[self.between(0, len(items) - 1)]

    def signed(self, least: int, most: int) -> int:
        return self.pick((-1, 1)) * self.between(least, most)

    def shuffled[Item](self, items: Iterable[Item]) -> list[Item]:
        return sorted(items, key=lambda _: self._random())


class Dot(NamedTuple):
    name: str
    at: Values
    label: int


@dataclass(frozen=True)
class Sketch:
    """A small figure in exact coordinates. A line is the (w1, w2, b) of w1·x + w2·y + b = 0."""

    title: str
    dots: tuple[Dot, ...] = ()
    axes: tuple[str, str] = INPUTS
    score: Values = ()  # shades the plane, and tells which dots are wrong
    lines: tuple[tuple[str, Values], ...] = ()
    joins: tuple[tuple[Values, Values], ...] = ()
    marks: tuple[tuple[str, Values], ...] = ()
    curve: tuple[Values, ...] = ()  # with one, each axis has a scale of its own


@dataclass(frozen=True)
class AnswerFormat:
    """How an answer is typed."""

    label: str
    read: Callable[[str], Values]  # refuses what is no answer at all, which is then not a try
    write: Callable[[Values], str] = lambda values: ", ".join(map(show, values))
    names: tuple[str, ...] = ()
    likely: range = range(-9, 10)  # what someone who guesses would type


def numbers(*names: str) -> AnswerFormat:
    def read(typed: str) -> Values:
        try:
            return parse_vector(typed, len(names), names)
        except Refusal as refusal:
            if len(names) == 1:
                raise
            raise Refusal(f"Type {len(names)} numbers with commas between: {', '.join(names)}.") from refusal

    return AnswerFormat(", ".join(names), read, names=names)


RANGE = AnswerFormat("lower end, upper end", parse_range, names=("lower end", "upper end"))


def signs(label: str, count: int, no: str, yes: str) -> AnswerFormat:
    """A row of two signs, such as 0 and 1. Brackets, commas and spaces between them do not matter."""

    def read(typed: str) -> Values:
        text = re.sub(r"[\s,;()\[\]]|(?<=y)es|(?<=n)o", "", typed.casefold())
        if len(text) != count or set(text) - {no, yes}:
            raise Refusal(f"{quoted(typed)} is not {count} answers, each {yes} or {no}.")
        return tuple(int(each == yes) for each in text)

    return AnswerFormat(
        label, read, lambda values: " ".join(yes if each else no for each in values), likely=range(2)
    )


@dataclass(frozen=True)
class Case:
    given: str
    question: str
    form: AnswerFormat
    solution: Values
    worked: str  # the solution, with every number substituted
    sketch: Sketch | None = None  # gives nothing away
    solved: Sketch | None = None
    slips: dict[Values, str] = field(default_factory=dict)  # known wrong answers, and their causes
    # Where more than one answer is right: what is wrong with an answer, and that answer drawn.
    fault: Callable[[Values], str] | None = None
    tried: Callable[[Values], Sketch] | None = None

    def accepts(self, typed: str) -> bool:
        try:
            values = self.form.read(typed)
        except Refusal:
            return False
        return not self.fault(values) if self.fault else values == self.solution

    def remark(self, values: Values) -> str:
        """What is wrong with a wrong answer, as nearly as can be told."""
        if self.fault:
            return self.fault(values)
        off = [name for name, mine, true in zip(self.form.names, values, self.solution) if mine != true]
        is_partly_right = 0 < len(off) < len(self.form.names)
        return self.slips.get(values) or (f"Look again at {listed(off)}." if is_partly_right else "")

    def drawn(self, values: Values) -> Sketch | None:
        return self.tried(values) if self.tried else self.solved or self.sketch


def dots_of(data: str) -> tuple[Dot, ...]:
    return tuple(Dot(*row) for row in table_rows(data))


def value_at(line: Values, point: Values) -> Rational:
    """A weighted sum. Weights that outnumber the coordinates end in the bias."""
    return sum(weight * value for weight, value in zip(line, (*point, 1)))


def substituted(line: Values, point: Values) -> str:
    """`2·(-1) - 3·1 + 4 = -1`."""
    terms = [f"{show(weight)}·{factor(value)}" for weight, value in zip(line, point)]
    bias = [show(each) for each in line[len(point) :] if each]
    return f"{signed_sum(terms + bias)} = {show(value_at(line, point))}"


def formula(line: Values, names: Sequence[str] = INPUTS) -> str:
    return linear(line, names, sum(line[len(names) :]))


def first_miss(line: Values, dots: Iterable[Dot]) -> str:
    """The first dot that a score puts in the wrong class, with its arithmetic."""
    for dot in dots:
        if (value_at(line, dot.at) > 0) != dot.label:
            needs = "be above 0" if dot.label else "not be above 0"
            return f"With yours, {dot.name} scores {substituted(line, dot.at)}, but it must {needs}."
    return ""
